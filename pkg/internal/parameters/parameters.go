// Package parameters reads the arguments that follow the name of a problem or of a family of features.
package parameters

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/lsalab/lsalab/pkg/internal/table"
)

// List holds the arguments after a name, as in "states=50,seed=2". The first
// may go without its name. The getters keep the first fault.
type List struct {
	typed map[string]string
	asked []string
	err   error
}

// Read calls build, and returns an error if an argument is faulty or unused.
func Read[T any](arguments string, build func(*List) (T, error)) (T, error) {
	var none T
	p := &List{typed: make(map[string]string)}
	for argument := range strings.FieldsFuncSeq(arguments, func(r rune) bool { return r == ',' }) {
		name, value, named := strings.Cut(argument, "=")
		if !named {
			name, value = "", argument
		}
		name = strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "center", "centre")
		if _, twice := p.typed[name]; twice || !named && len(p.typed) > 0 {
			return none, fmt.Errorf("%s is out of place; give each parameter once, as name=value, with a decimal point", table.Quote(argument))
		}
		p.typed[name] = value
	}
	result, err := build(p)
	if len(p.typed) > 0 {
		name, known := slices.Min(slices.Collect(maps.Keys(p.typed))), cmp.Or(strings.Join(p.asked, ", "), "none")
		return none, fmt.Errorf("%s is not a parameter, or is given twice; the parameters are: %s", table.Quote(cmp.Or(name, p.typed[name])), known)
	}
	return result, cmp.Or(p.err, err)
}

// Number uses up a parameter.
func (p *List) Number(name string, otherwise float64) float64 {
	key := name
	if _, named := p.typed[name]; !named && len(p.asked) == 0 {
		key = ""
	}
	p.asked = append(p.asked, name)
	typed, ok := p.typed[key]
	if !ok {
		return otherwise
	}
	delete(p.typed, key)
	x, err := table.ParseNumber(typed, '.')
	if err != nil {
		p.err = cmp.Or(p.err, fmt.Errorf("%s: %w", name, err))
		return otherwise
	}
	return x
}

// Whole uses up a parameter that is a whole number, no less than least.
func (p *List) Whole(name string, least, otherwise int) int {
	x := p.Number(name, float64(otherwise))
	if x != math.Trunc(x) || x < float64(least) || x > math.MaxInt32 {
		p.err = cmp.Or(p.err, fmt.Errorf("%s must be a whole number from %d to %d, not %v", name, least, math.MaxInt32, x))
		return otherwise
	}
	return int(x)
}

// Numbers uses up a parameter that is a list such as -1.2:0.6. It is nil if it is not given.
func (p *List) Numbers(name string) []float64 {
	p.asked = append(p.asked, name)
	typed, ok := p.typed[name]
	if !ok {
		return nil
	}
	delete(p.typed, name)
	var list []float64
	for entry := range strings.SplitSeq(typed, ":") {
		x, err := table.ParseNumber(entry, '.')
		if err != nil {
			p.err = cmp.Or(p.err, fmt.Errorf("%s: %w", name, err))
		}
		list = append(list, x)
	}
	return list
}

// Discard uses up all parameters, where the name before them is the fault to report.
func (p *List) Discard() { clear(p.typed) }
