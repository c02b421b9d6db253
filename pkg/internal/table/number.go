package table

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/width"
)

var (
	// decimal has at most one mark, and no thousands separator.
	decimal = regexp.MustCompile(`^[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?$`)
	// twoWays is a decimal whose mark could also separate thousands.
	twoWays = regexp.MustCompile(`^[+-]?[1-9]\d{0,2}[.,]\d{3}$`)
	// grouped has thousands separators: it captures the integer and the decimals.
	grouped = regexp.MustCompile(`^([+-]?[1-9]\d{0,2}(?:,\d{3})+)(\.\d+)?$` +
		`|^([+-]?[1-9]\d{0,2}(?:\.\d{3})+)(,\d+)?$` +
		`|^([+-]?[1-9]\d{0,2}(?:[\p{Zs}'’]\d{3})+)([.,]\d+)?$`)
	notDigit = regexp.MustCompile(`[^\d+-]`)
)

// ParseNumber returns the finite number in text: a decimal with a point or a
// comma, a fraction such as 1/3, or a percentage. The mark, '.' or ',', is the
// file's usual one: 1.234 or 1,234 with the other mark is refused as ambiguous.
func ParseNumber(text string, mark byte) (float64, error) {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || mark != '.' || strings.ContainsAny(text, "xX_") {
		x, err = parseTyped(text, mark)
		if err != nil {
			return 0, err
		}
	}
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, fmt.Errorf("%s is not a finite number", Quote(text))
	}
	return x, nil
}

func parseTyped(text string, mark byte) (float64, error) {
	s := strings.ReplaceAll(width.Fold.String(strings.TrimSpace(text)), "−", "-")
	if s == "" {
		return 0, errEmpty
	}
	if len(s) > 2 && s[0] == '(' && s[len(s)-1] == ')' { // an accountant's minus
		s = "-" + s[1:len(s)-1]
	}
	parts := strings.Split(s, "/")
	if number, ok := strings.CutSuffix(s, "%"); ok {
		parts = []string{number, "100"}
	}
	var values []float64
	for _, part := range parts {
		part = strings.TrimSpace(part)
		if twoWays.MatchString(part) && strings.IndexByte(part, mark) < 0 {
			whole := notDigit.ReplaceAllString(part, "")
			return 0, fmt.Errorf("%s is ambiguous where the decimal mark is %q; write %s, or %s%c%s",
				Quote(text), mark, whole, whole[:len(whole)-3], mark, whole[len(whole)-3:])
		}
		x, ok := parseDecimal(part)
		if !ok || len(parts) > 2 {
			return 0, fmt.Errorf("%s is not a number", Quote(text))
		}
		values = append(values, x)
	}
	if len(values) == 2 {
		return values[0] / values[1], nil
	}
	return values[0], nil
}

// parseDecimal reads a number whose single mark, if it has one, is the decimal mark.
func parseDecimal(s string) (float64, bool) {
	if !decimal.MatchString(s) {
		m := grouped.FindStringSubmatch(s)
		if m == nil {
			return 0, false
		}
		s = notDigit.ReplaceAllString(m[1]+m[3]+m[5], "") + m[2] + m[4] + m[6]
	}
	// The syntax is sound, so the only error is an overflow, which gives ±Inf.
	x, _ := strconv.ParseFloat(strings.Replace(s, ",", ".", 1), 64)
	return x, true
}

// evidentMark returns the decimal mark of a cell that can be read in only one way, or 0.
func evidentMark(cell string) byte {
	i := strings.LastIndexAny(cell, ".,")
	if i < 0 || !decimal.MatchString(cell) || twoWays.MatchString(cell) {
		return 0
	}
	return cell[i]
}
