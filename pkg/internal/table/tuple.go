package table

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// Tuple returns the name of the state at a point: its coordinates, as Python prints a tuple.
func Tuple(x []float64) string {
	text := []byte("(")
	for i, value := range x {
		if i > 0 {
			text = append(text, ", "...)
		}
		text = appendNumber(text, value)
	}
	if len(x) == 1 {
		return string(text[1:])
	}
	return string(append(text, ')'))
}

// appendNumber writes x in the fewest digits, and a whole number without a point or an exponent.
func appendNumber(text []byte, x float64) []byte {
	if -1e15 < x && x < 1e15 && x == float64(int64(x)) {
		return strconv.AppendInt(text, int64(x), 10)
	}
	return strconv.AppendFloat(text, x, 'g', -1, 64)
}

// Coordinates appends to x the numbers in a state's name, which is a number or a printed
// tuple, list or array of them.
func Coordinates(x []float64, name string) ([]float64, error) {
	if all, ok := appendCoordinates(x, name); ok {
		return all, nil
	}
	if all, ok := appendCoordinates(x, Plain(name)); ok {
		return all, nil
	}
	if strings.Contains(name, "...") {
		return nil, fmt.Errorf("the state %s was shortened when it was printed; save each entry in a column, or the arrays as .npz", Quote(name))
	}
	if decimal.MatchString(name) && strings.Contains(name, ",") {
		return nil, fmt.Errorf("the state %s may be one number or two; write it with a decimal point, or in brackets", Quote(name))
	}
	return nil, fmt.Errorf("the state %s is neither a finite number nor a list of them", Quote(name))
}

func appendCoordinates(x []float64, name string) ([]float64, bool) {
	before := len(x)
	for entry := range strings.SplitSeq(name, ", ") {
		value, err := ParseNumber(strings.Trim(entry, "()"), '.')
		if err != nil || strings.Contains(entry, ",") {
			return nil, false
		}
		x = append(x, value)
	}
	return x, len(x) > before
}

// Plain returns the one spelling of a name that Python prints in several. All of (0,3), [0 3],
// array([0., 3.]) and (np.int64(0), np.int64(3)) are (0, 3), and both 3.0 and tensor([3]) are 3.
// Any other name is its own plain spelling.
func Plain(name string) string {
	text := Narrow(name)
	if !strings.HasSuffix(text, ")") && !strings.HasSuffix(text, "]") {
		if text == name && !strings.ContainsAny(name, ".+") || !wholeNumber.MatchString(text) {
			return name
		}
		plain, _ := plainWord(text)
		return cmp.Or(plain, name)
	}
	p := printed{rest: text}
	if plain, ok := p.value(0); ok && p.rest == "" {
		return plain
	}
	return name
}

// Narrow returns a text with its full-width characters and no-break spaces as their usual ones.
func Narrow(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return text
	}
	return strings.ReplaceAll(width.Fold.String(text), "\u00a0", " ")
}

var (
	// wholeNumber matches 3, 3.0 and 3.0e+00, but not 007, a version such as 3.10, or a code such as 3e1.
	wholeNumber = regexp.MustCompile(`^-?(?:(?:0|[1-9]\d{0,14})(?:\.0+)?|\d(?:\.\d+)?[eE]\+\d\d)$`)
	// wrapper opens a NumPy, PyTorch or JAX value, and keywords close it.
	wrapper  = regexp.MustCompile(`^(?:(?:np|numpy)\.\w+|[aA]rray|tensor)\(`)
	keywords = regexp.MustCompile(`^(?:,\s*\w+=[^,()]+)*\)`)
)

// maxNesting is far deeper than any state, and bounds the copying of a nested one.
const maxNesting = 16

// printed is the unread rest of a value that Python has printed.
type printed struct{ rest string }

// value reads a number, a truth value, a quoted text or a sequence, and returns its plain spelling.
func (p *printed) value(depth int) (string, bool) {
	switch {
	case p.rest == "" || depth > maxNesting:
		return "", false
	case p.rest[0] == '(':
		return p.sequence(")", depth)
	case p.rest[0] == '[':
		return p.sequence("]", depth)
	case p.rest[0] == '\'':
		text, rest, closed := strings.Cut(p.rest[1:], "'")
		p.rest = rest
		return "'" + text + "'", closed
	case p.skip(wrapper):
		plain, ok := p.value(depth + 1)
		return plain, ok && p.skip(keywords)
	}
	end := strings.IndexAny(p.rest, ",)] \t\n")
	if end < 0 {
		return "", false
	}
	word := p.rest[:end]
	p.rest = p.rest[end:]
	return plainWord(word)
}

func (p *printed) skip(pattern *regexp.Regexp) bool {
	found := pattern.FindString(p.rest)
	p.rest = p.rest[len(found):]
	return found != ""
}

func (p *printed) sequence(closing string, depth int) (string, bool) {
	var entries []string
	for p.rest = p.rest[1:]; ; {
		p.rest = strings.TrimLeft(p.rest, ", \t\n")
		if rest, closed := strings.CutPrefix(p.rest, closing); closed {
			p.rest = rest
			break
		}
		entry, ok := p.value(depth + 1)
		if !ok {
			return "", false
		}
		entries = append(entries, entry)
	}
	if len(entries) == 1 && !strings.HasPrefix(entries[0], "(") { // an array of one number stands for it
		return entries[0], true
	}
	return "(" + strings.Join(entries, ", ") + ")", true
}

func plainWord(word string) (string, bool) {
	switch word {
	case "True", "np.True_":
		return "1", true
	case "False", "np.False_":
		return "0", true
	case "None":
		return word, true
	}
	x, err := strconv.ParseFloat(word, 64)
	// Digits stay as they are: 01 is not 1, and a long number is no float.
	if err != nil || !strings.ContainsAny(word, ".eE") {
		return word, err == nil
	}
	return string(appendNumber(nil, x)), true
}
