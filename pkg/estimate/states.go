package estimate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/internal/linalg"
	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/internal/table"
)

// rankTolerance is the share of the features' strongest direction below which another counts
// as absent. The equations for θ see its square.
const rankTolerance = 1e-7

// states is the encoder of states that have names.
type states struct {
	given      *catalog.Features // nil for tabular features
	givenNames map[string]string // of its rows, by their plain spellings

	index  map[string]int // by each spelling met, and by the plain one
	names  []string       // by index, which is the order of first appearance in either column
	rows   [][]float64    // the given features
	visits []int64        // rows that leave the state
	left   []int          // the states with a visit, in order of the first

	twoSpellings []string // of the first state that was met in two

	here, next []float64 // tabular features, which are 1 at from and to
	from, to   int
}

func newStates(given *catalog.Features) *states {
	s := &states{given: given, index: map[string]int{}, givenNames: map[string]string{}}
	if given != nil {
		for _, name := range slices.Sorted(maps.Keys(given.Rows)) {
			s.givenNames[table.Plain(name)] = name
		}
	}
	return s
}

func (s *states) visit(record catalog.Record) (here, next []float64, err error) {
	from, err := s.find(record.State)
	if err != nil {
		return nil, nil, err
	}
	s.visits[from]++
	if s.visits[from] == 1 {
		s.left = append(s.left, from)
	}
	to := from // any state will do on a terminal record, whose next features are not used
	if !record.Terminal {
		to, err = s.find(record.Next)
		if err != nil {
			return nil, nil, fmt.Errorf("%w; if an episode ends there, say so in a column \"terminal\"", err)
		}
	}
	if s.given != nil {
		return s.rows[from], s.rows[to], nil
	}
	s.here, s.next = grow(s.here, len(s.names)), grow(s.next, len(s.names))
	s.here[s.from], s.next[s.to] = 0, 0
	s.here[from], s.next[to] = 1, 1
	s.from, s.to = from, to
	return s.here, s.next, nil
}

func (s *states) atDeadEnd() bool { return s.given == nil && s.visits[s.to] == 0 }

// find returns the index of a state, which it adds if it is new.
func (s *states) find(name string) (int, error) {
	i, known := s.index[name]
	if !known {
		i, known = s.index[table.Plain(name)]
	}
	if known {
		if s.names[i] != name && s.twoSpellings == nil {
			s.twoSpellings = []string{s.names[i], name}
		}
		s.index[name] = i
		return i, nil
	}
	if s.given == nil && len(s.names) == model.MaxDim {
		return 0, fmt.Errorf("tabular features are limited to %d states, and %q is one more: give features, or a family such as tiles:8", model.MaxDim, name)
	}
	if s.given != nil {
		row, err := s.givenRow(name)
		if err != nil {
			return 0, err
		}
		s.rows = append(s.rows, row)
	}
	s.index[name], s.index[table.Plain(name)] = len(s.names), len(s.names)
	s.names, s.visits = append(s.names, name), append(s.visits, 0)
	return len(s.names) - 1, nil
}

func (s *states) givenRow(state string) ([]float64, error) {
	if _, exact := s.given.Rows[state]; !exact {
		state = cmp.Or(s.givenNames[table.Plain(state)], state)
	}
	row, ok := s.given.Rows[state]
	if !ok {
		return nil, fmt.Errorf("state %q has no row of features", state)
	}
	return row, model.CheckVector(fmt.Sprintf("the feature row of state %q", state), row, len(s.given.Names))
}

func (s *states) featuresOf(state string) (model.Vector, error) {
	if s.given != nil {
		row, err := s.givenRow(state)
		return model.Vector{Value: row}, err
	}
	for _, name := range []string{state, table.Plain(state), table.Plain("(" + state + ")")} {
		if i, known := s.index[name]; known {
			return model.Unit(i), nil
		}
	}
	return model.Vector{}, errUnvisited
}

// name returns a state's as the log has it, or the plain one if the log spells states in several ways.
func (s *states) name(i int) string {
	if s.twoSpellings != nil {
		return table.Plain(s.names[i])
	}
	return s.names[i]
}

func (s *states) remark(e *Estimate) {
	if s.twoSpellings != nil {
		e.notef("%q and %q are taken for one state, and so is any other that is printed in two ways", s.twoSpellings[0], s.twoSpellings[1])
	}
	if s.given != nil {
		if e.span == nil {
			e.setSpan(s.span())
		}
		return
	}
	if ends := s.neverLeft(); ends != nil {
		e.notef("the log reaches but never leaves %s: the value there is taken as 0, as at an episode's end", some(ends))
	}
	if _, err := table.Coordinates(nil, s.names[0]); err == nil && len(s.left) >= minSamples && 2*s.leftOnce() > len(s.left) {
		e.notef("most states are met only once; if they are measurements, give a family of features, such as tiles:8,tiles=8")
	}
}

func (s *states) leftOnce() (n int) {
	for _, visits := range s.visits {
		if visits == 1 {
			n++
		}
	}
	return n
}

func (s *states) support() (features []int, names []string, visits []int64) {
	if s.given == nil {
		for _, i := range s.left {
			names, visits = append(names, s.name(i)), append(visits, s.visits[i])
		}
		return s.left, names, visits
	}
	for j, name := range s.given.Names {
		features, names, visits = append(features, j), append(names, name), append(visits, 0)
		for _, i := range s.left {
			if s.rows[i][j] != 0 {
				visits[j] += s.visits[i]
			}
		}
	}
	return features, names, visits
}

func (s *states) neverLeft() (names []string) {
	for i, n := range s.visits {
		if n == 0 {
			names = append(names, s.name(i))
		}
	}
	return names
}

// span returns a basis of the given features' span on the visited states, or nil if they are independent.
func (s *states) span() *mat.Dense {
	visited := mat.NewDense(len(s.given.Names), len(s.left), nil)
	for column, i := range s.left {
		visited.SetCol(column, s.rows[i])
	}
	return linalg.Span(visited, rankTolerance)
}
