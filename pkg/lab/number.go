package lab

import (
	"fmt"
	"math"
	"strings"

	"github.com/lsalab/lsalab/pkg/lsa"
)

// Number is a lazy number, or the reason why there is none. It prints with the verbs of a
// float64 or with %d, and a table shows an absent one as a dash with a note.
type Number struct{ lazy Lazy[reading] }

// reading is a number with what a reader must know to trust it, such as that it is approximate.
type reading struct {
	value  float64
	note   string
	stdErr float64 // of a simulated value
}

// NumberOf takes the results of a function of the full API, as in NumberOf(bounds.MaxStep(c, options)).
func NumberOf(value float64, err error) Number {
	return Number{later(func() (reading, error) { return reading{value: value}, err })}
}

// noted returns a number for a table, with a note.
func noted(value float64, note string) Number {
	return Number{later(func() (reading, error) { return reading{value: value, note: note}, nil })}
}

// Value computes the number. If there is none, it fails the cell with the reason.
func (n Number) Value() float64 { return n.lazy.Value().value }

// Absent returns why there is no such number, or "" if there is one. A mistake fails the cell.
func (n Number) Absent() string {
	if reason := lsa.Reason(n.lazy.Err()); reason != "" {
		return string(reason)
	}
	n.lazy.Value()
	return ""
}

// Over returns the ratio of two numbers, which is absent if either is.
func (n Number) Over(other Number) Number {
	return Number{then(n.lazy, func(above reading) (reading, error) {
		below, err := other.lazy.get()
		ratio := above.value / below.value
		// To first order, and as if two simulations were independent.
		stdErr := math.Hypot(above.stdErr, ratio*below.stdErr) / math.Abs(below.value)
		return reading{value: ratio, stdErr: stdErr, note: joinNotes(above.note, below.note)}, err
	})}
}

// Near tells whether a simulated number is within so many of its standard errors of another.
func (n Number) Near(other Number, standardErrors float64) bool {
	return math.Abs(n.Value()-other.Value()) <= standardErrors*n.lazy.Value().stdErr
}

// Format prints the number, to four digits for %v, or the reason why there is none.
func (n Number) Format(f fmt.State, verb rune) {
	switch reason := n.Absent(); {
	case reason != "":
		fmt.Fprintf(f, "none (%s)", reason)
	case verb == 'v' || verb == 's':
		fmt.Fprintf(f, "%.4g", n.Value())
	case verb == 'd':
		fmt.Fprintf(f, fmt.FormatString(f, verb), int64(math.Round(n.Value())))
	default:
		fmt.Fprintf(f, fmt.FormatString(f, verb), n.Value())
	}
}

// inTable returns the number as a table holds it: an absent one is NaN, with its reason as the note.
func (n Number) inTable() (reading, error) {
	r, err := n.lazy.get()
	if reason := lsa.Reason(err); reason != "" {
		return reading{value: math.NaN(), stdErr: math.NaN(), note: string(reason)}, nil
	}
	return r, err
}

func (n Number) shown() ([]any, error) {
	r, err := n.inTable()
	return []any{r.shown()}, err
}

// shown returns the number, or a text if there is more to say.
func (r reading) shown() any {
	if r.stdErr > 0 {
		r.note = joinNotes(fmt.Sprintf("simulated, with a standard error of %.2g", r.stdErr), r.note)
	}
	switch {
	case r.note == "":
		return r.value
	case math.IsNaN(r.value):
		return "No value: " + r.note
	}
	return fmt.Sprintf("%.5g (%s)", r.value, r.note)
}

func joinNotes(notes ...string) string {
	var said []string
	for _, note := range notes {
		if note != "" {
			said = append(said, note)
		}
	}
	return strings.Join(said, "; ")
}

// approximate returns the note for a value from an expansion, and none for an exact one.
func approximate(accuracy lsa.Accuracy) string {
	if accuracy.Order == 0 {
		return ""
	}
	return fmt.Sprintf("from an expansion %v", accuracy)
}
