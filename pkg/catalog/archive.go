package catalog

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lsalab/lsalab/pkg/internal/npz"
	"github.com/lsalab/lsalab/pkg/internal/table"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/td"
)

// archiveFields gives the other names under which an archive may have the fields of a JSON problem.
var archiveFields = map[string][]string{
	"transition": {"P", "transitions", "T"}, "reward": {"R", "rewards"}, "features": {"Phi"}, "discount": {"gamma"},
	"initial": nil, "theta0": nil, "A": nil, "b": nil, "version": nil, "kind": nil, "name": nil, "description": nil,
}

// archive is a problem's arrays, by field. Its getters keep the first fault.
type archive struct {
	arrays  map[string]*npz.Array
	numbers int // read so far
	err     error
}

// readArchive reads a problem that NumPy has saved.
func readArchive(ctx context.Context, r io.Reader, file string) (*draft, error) {
	d := newDraft(0)
	d.source, d.keepsStates = file, true
	arrays, err := npz.Open(ctx, r)
	if err == nil {
		err = d.setArrays(arrays)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return d, nil
}

func (d *draft) setArrays(arrays []*npz.Array) error {
	a, err := d.sortArrays(arrays)
	if err != nil {
		return err
	}
	if version := a.read("version"); version != nil && version[0] != jsonVersion {
		return fmt.Errorf("version: this program reads version %d, not %v", jsonVersion, version[0])
	}
	d.name, d.description = a.text("name"), a.text("description")
	p := a.arrays["transition"]
	switch {
	case len(p.Shape) == 3 && a.arrays["A"] == nil:
		return d.setDecisionArrays(a)
	case len(p.Shape) != 2 || p.Shape[0] != p.Shape[1]:
		return fmt.Errorf("array %s has the shape %s, and must be N×N", table.Quote(p.Name), p.Dimensions())
	}
	n := p.Shape[0]
	transition, start := a.rows("transition", n), a.read("initial", n)
	if a.err != nil {
		return a.err
	}
	if err := d.checkChain(transition, start); err != nil {
		return err
	}
	if a.arrays["A"] != nil {
		return d.setGeneralArrays(a, transition, start)
	}
	d.numberStates(n)
	reward := a.reward(func(t td.Transition) int { return t.From*n + t.To }, n, n)
	d.spec.Transitions, err = td.RewardProcess(transition, make([]float64, n))
	return cmp.Or(err, d.finishRewardArrays(a, start, reward))
}

// sortArrays gives each array to its field.
func (d *draft) sortArrays(arrays []*npz.Array) (*archive, error) {
	a := &archive{arrays: make(map[string]*npz.Array)}
	var names []string
	for _, array := range arrays {
		names = append(names, array.Name)
		switch field := fieldOf(array.Name); {
		case field == "":
			d.notef("%s: array %s is ignored", d.source, table.Quote(array.Name))
		case a.arrays[field] != nil:
			return nil, fmt.Errorf("the arrays %s and %s are both the field %s; leave one out", table.Quote(a.arrays[field].Name), table.Quote(array.Name), field)
		default:
			a.arrays[field] = array
		}
	}
	if a.arrays["transition"] != nil && (a.arrays["reward"] != nil || a.arrays["A"] != nil && a.arrays["b"] != nil) {
		return a, nil
	}
	err := fmt.Errorf("a problem needs the arrays P and R, or P, A and b, as from np.savez(file, P=P, R=R), and there are %s", some(names))
	if a.arrays["transition"] == nil && len(arrays) > 1 && !strings.HasPrefix(names[0], "arr_") {
		err = fmt.Errorf("%w; %w", err, ErrLog)
	}
	return nil, err
}

func fieldOf(name string) string {
	for field, synonyms := range archiveFields {
		if slices.ContainsFunc(append([]string{field}, synonyms...), func(known string) bool { return strings.EqualFold(known, name) }) {
			return field
		}
	}
	return ""
}

func (d *draft) setGeneralArrays(a *archive, transition [][]float64, start []float64) error {
	n := len(transition)
	b := a.rows("b", n)
	if a.err != nil {
		return a.err
	}
	dim := len(b[0])
	entries := slices.Collect(slices.Chunk(a.read("A", n, dim, dim), dim))
	d.general = &lsa.Spec{Transition: transition, A: slices.Collect(slices.Chunk(entries, dim)), B: b, Start: start, Theta0: a.read("theta0", dim)}
	return a.err
}

// setDecisionArrays reads a P with actions: A×N×N as the MDP toolboxes have it, or N×A×N.
func (d *draft) setDecisionArrays(a *archive) error {
	p := a.arrays["transition"]
	n, actions := p.Shape[2], p.Shape[0]
	at := func(t td.Transition) int { return (t.Action*n+t.From)*n + t.To }
	switch {
	case p.Shape[0] == n && p.Shape[1] == n:
		return fmt.Errorf("array %s has as many actions as states, so its axes can be read in two ways; save it as a transition table", table.Quote(p.Name))
	case p.Shape[0] == n:
		actions = p.Shape[1]
		at = func(t td.Transition) int { return (t.From*actions+t.Action)*n + t.To }
	case p.Shape[1] != n:
		return fmt.Errorf("array %s has the shape %s, and must be N×N, or with A actions A×N×N or N×A×N", table.Quote(p.Name), p.Dimensions())
	}
	probabilities, l := a.read("transition", p.Shape...), laws{file: d.source}
	if a.err != nil {
		return a.err
	}
	for i := range n {
		for action := range actions {
			d.action(d.state(strconv.Itoa(i)), strconv.Itoa(action))
			law := probabilities[at(td.Transition{From: i, Action: action}):][:n]
			if err := l.normalize(law, func() string { return fmt.Sprintf("array %s, state %d, action %d", table.Quote(p.Name), i, action) }); err != nil {
				return err
			}
			for j, chance := range law {
				if chance > 0 {
					d.spec.Transitions = append(d.spec.Transitions, td.Transition{From: i, Action: action, To: j, Probability: chance})
				}
			}
		}
	}
	l.report(d)
	var reward func(td.Transition) float64
	if r := a.arrays["reward"]; len(r.Shape) == 2 {
		reward = a.reward(func(t td.Transition) int { return t.From*actions + t.Action }, n, actions)
	} else {
		reward = a.reward(at, p.Shape...)
	}
	return d.finishRewardArrays(a, a.read("initial", n), reward)
}

// finishRewardArrays completes a process that has its states and transitions.
func (d *draft) finishRewardArrays(a *archive, start []float64, reward func(td.Transition) float64) error {
	s := &d.spec
	s.Start, s.Features = start, a.rows("features", len(s.States))
	dim := len(s.States)
	if s.Features != nil {
		dim = len(s.Features[0])
	}
	s.Theta0 = a.read("theta0", dim)
	discount := a.read("discount")
	if a.err != nil {
		return a.err
	}
	d.needsDiscount = discount == nil
	if discount != nil {
		s.Discount = discount[0]
	}
	for r, t := range s.Transitions {
		s.Transitions[r].Reward = reward(t)
	}
	return nil
}

// reward reads one that is paid on leaving each state, or else one of the given shape.
func (a *archive) reward(at func(td.Transition) int, shape ...int) func(td.Transition) float64 {
	if axes := squeezed(a.arrays["reward"].Shape); len(axes) <= 1 {
		states := shape[0]
		if len(shape) == 3 {
			states = shape[2]
		}
		rewards := a.read("reward", states)
		return func(t td.Transition) float64 { return rewards[t.From] }
	}
	rewards := a.read("reward", shape...)
	return func(t td.Transition) float64 { return rewards[at(t)] }
}

// rows reads a matrix with n rows, or a vector as its one column.
func (a *archive) rows(field string, n int) [][]float64 {
	width := 1
	if array := a.arrays[field]; array != nil && len(array.Shape) > 1 {
		width = max(1, array.Shape[1])
	}
	return slices.Collect(slices.Chunk(a.read(field, n, width), width))
}

// read returns the finite numbers of a field, which must have a shape but for axes of length 1.
// They are nil if the field is missing.
func (a *archive) read(field string, shape ...int) []float64 {
	array := a.arrays[field]
	if array == nil || a.err != nil {
		return nil
	}
	var numbers []float64
	numbers, a.err = a.load(array, shape)
	return numbers
}

func (a *archive) load(array *npz.Array, shape []int) ([]float64, error) {
	count := 1.0
	for _, n := range shape {
		count *= float64(n)
	}
	switch {
	case !slices.Equal(squeezed(array.Shape), squeezed(shape)):
		return nil, fmt.Errorf("array %s has the shape %s, and needs %s", table.Quote(array.Name), array.Dimensions(), (&npz.Array{Shape: shape}).Dimensions())
	case float64(a.numbers)+count > maxNumbers:
		return nil, fmt.Errorf("with array %s there are more than the limit of %d numbers", table.Quote(array.Name), maxNumbers)
	}
	values, err := array.Load()
	if err != nil {
		return nil, err
	}
	if values.Number == nil {
		return nil, fmt.Errorf("array %s holds text, such as %s, and needs numbers", table.Quote(array.Name), table.Quote(values.Text(0)))
	}
	numbers := make([]float64, int(count))
	a.numbers += len(numbers)
	for i := range numbers {
		numbers[i] = values.Number(i)
		if math.IsNaN(numbers[i]) || math.IsInf(numbers[i], 0) {
			return nil, fmt.Errorf("array %s: entry %d, counted row by row from 0, is %v, not a finite number", table.Quote(array.Name), i, numbers[i])
		}
	}
	return numbers, nil
}

// text returns a field's first entry, or "" if it is missing.
func (a *archive) text(field string) string {
	if a.arrays[field] == nil || a.err != nil {
		return ""
	}
	values, err := a.arrays[field].Load()
	if err != nil {
		a.err = err
		return ""
	}
	return values.Text(0)
}

// squeezed returns a shape without its axes of length 1.
func squeezed(shape []int) []int {
	return slices.DeleteFunc(slices.Clone(shape), func(n int) bool { return n == 1 })
}
