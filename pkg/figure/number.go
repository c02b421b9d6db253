package figure

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

var raised = strings.NewReplacer("-", "⁻", "0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴",
	"5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹")

// power writes 10^n.
func power(n int) string { return "10" + raised.Replace(strconv.Itoa(n)) }

// number writes v to three digits.
func number(v float64) string { return digits(v, 3) }

// digits writes v to n significant digits, as 0.025 or 2.5×10⁻⁷.
func digits(v float64, n int) string {
	switch size := math.Abs(v); {
	case math.IsNaN(v):
		return "–"
	case v < 0:
		return "−" + digits(size, n)
	case math.IsInf(v, 0):
		return "∞"
	case v == 0:
		return "0"
	case v == math.Trunc(v) && v < 1e5:
		return strconv.Itoa(int(v))
	}
	rounded := strconv.FormatFloat(v, 'e', n-1, 64)
	mantissa, exponent, _ := strings.Cut(rounded, "e")
	e, _ := strconv.Atoi(exponent)
	if e >= -3 && e < 5 {
		v, _ = strconv.ParseFloat(rounded, 64)
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	mantissa = strings.TrimRight(strings.TrimRight(mantissa, "0"), ".")
	if mantissa == "1" {
		return power(e)
	}
	return mantissa + "×" + power(e)
}

// distinctNumbers writes sorted values with enough digits to tell them apart.
func distinctNumbers(values []float64) []string {
	labels := make([]string, len(values))
	for n := 3; n <= 17; n++ {
		for i, v := range values {
			labels[i] = digits(v, n)
		}
		if len(slices.Compact(slices.Clone(labels))) == len(labels) {
			break
		}
	}
	return labels
}
