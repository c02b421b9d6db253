package estimate

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/internal/linalg"
	"github.com/lsalab/lsalab/pkg/internal/model"
)

const (
	// fewVisits is the number of visits below which an interval tends to be too narrow.
	fewVisits = 20
	// rankTolerance is the share of the features' strongest direction below which another counts
	// as absent. The equations for θ see its square.
	rankTolerance = 1e-7
)

// states gives the features of a log's states, and counts their visits.
type states struct {
	given *catalog.Features // nil for tabular features

	index  map[string]int
	names  []string // by index, which is the order of first appearance in either column
	visits []int64  // rows that leave the state
	left   []int    // the states with a visit, in order of the first

	here, next []float64 // tabular features, which are 1 at from and to
	from, to   int
}

func newStates(given *catalog.Features) *states {
	return &states{given: given, index: map[string]int{}}
}

// visit counts a record, and returns its features, which are valid until the next call.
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
		return s.given.Rows[record.State], s.given.Rows[s.names[to]], nil
	}
	s.here, s.next = grow(s.here, len(s.names)), grow(s.next, len(s.names))
	s.here[s.from], s.next[s.to] = 0, 0
	s.here[from], s.next[to] = 1, 1
	s.from, s.to = from, to
	return s.here, s.next, nil
}

// atDeadEnd tells whether the last record led to a tabular state that has not been left.
func (s *states) atDeadEnd() bool { return s.given == nil && s.visits[s.to] == 0 }

func (s *states) find(name string) (int, error) {
	i, known := s.index[name]
	switch {
	case known:
		return i, nil
	case s.given == nil && len(s.names) == model.MaxDim:
		return 0, fmt.Errorf("tabular features are limited to %d states, and %q is one more: give features", model.MaxDim, name)
	case s.given != nil:
		if _, err := featuresOf(s.given, name); err != nil {
			return 0, err
		}
	}
	s.index[name] = len(s.names)
	s.names, s.visits = append(s.names, name), append(s.visits, 0)
	return len(s.names) - 1, nil
}

func featuresOf(features *catalog.Features, state string) ([]float64, error) {
	row, ok := features.Rows[state]
	if !ok {
		return nil, fmt.Errorf("state %q has no row of features", state)
	}
	return row, model.CheckVector(fmt.Sprintf("the feature row of state %q", state), row, len(features.Names))
}

// estimate returns e's estimate, with what the visits say about it.
func (s *states) estimate(e Estimator) (*Estimate, error) {
	features, names, visits := s.support()
	result, err := e.estimate(features, names)
	if err != nil {
		return nil, err
	}
	if s.given != nil && result.span == nil {
		result.setSpan(s.span())
	}
	var rare []string
	for i, n := range visits {
		if n < fewVisits && !math.IsNaN(result.StdErr[i]) {
			rare = append(rare, names[i])
		}
		if n <= 1 { // a single sample fits itself exactly, whatever its noise
			result.StdErr[i], result.Low[i], result.High[i] = math.NaN(), math.NaN(), math.NaN()
		}
	}
	if rare != nil {
		result.notef("fewer than %d transitions bear on %s: an interval there may be too narrow, and one transition gives none", fewVisits, some(rare))
	}
	if ends := s.neverLeft(); ends != nil && s.given == nil {
		result.notef("the log reaches but never leaves %s: the value there is taken as 0, as at an episode's end", some(ends))
	}
	return result, nil
}

// support lists the features to estimate, with the number of rows on which each is not 0.
func (s *states) support() (features []int, names []string, visits []int64) {
	if s.given == nil {
		for _, i := range s.left {
			names, visits = append(names, s.names[i]), append(visits, s.visits[i])
		}
		return s.left, names, visits
	}
	for j, name := range s.given.Names {
		features, names, visits = append(features, j), append(names, name), append(visits, 0)
		for _, i := range s.left {
			if s.given.Rows[s.names[i]][j] != 0 {
				visits[j] += s.visits[i]
			}
		}
	}
	return features, names, visits
}

func (s *states) neverLeft() (names []string) {
	for i, n := range s.visits {
		if n == 0 {
			names = append(names, s.names[i])
		}
	}
	return names
}

// span returns a basis of the given features' span on the visited states, or nil if they are independent.
func (s *states) span() *mat.Dense {
	visited := mat.NewDense(len(s.given.Names), len(s.left), nil)
	for column, i := range s.left {
		visited.SetCol(column, s.given.Rows[s.names[i]])
	}
	return linalg.Span(visited, rankTolerance)
}
