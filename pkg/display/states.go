package display

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/figure"
	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/markov"
	"github.com/lsalab/lsalab/pkg/td"
)

// A state's features, or its matrix A, are listed up to these lengths of θ. Longer ones do not fit a line.
const mostListedFeatures, mostListedDimensions = 8, 3

// states is a chain, with whatever else is known of each state.
type states struct {
	chain   *markov.Chain
	names   []string  // nil for numbers
	shares  []float64 // nil for the chain's stationary law
	columns []any     // further names and slices, as for [Columns]
}

// parts returns a paragraph that begins with the subject, a table of the states and a diagram.
func (s states) parts(subject string) ([]any, error) {
	if s.names == nil {
		s.names = model.Numbered(s.chain.States())
	}
	about := fmt.Sprintf("%s on %s.", subject, counted(len(s.names), "state"))
	if period := s.chain.Period(); period > 1 {
		about += fmt.Sprintf(" The chain has period %d.", period)
	}
	var err error
	if s.shares == nil {
		s.shares, err = s.chain.Stationary(Context())
	}
	columns := []any{"state", s.names}
	switch reason := lsa.Reason(err); {
	case reason != "":
		about += fmt.Sprintf(" It has no stationary law to show: %s.", reason)
	case err != nil:
		return nil, err
	default:
		columns = append(columns, "stationary probability", s.shares)
	}
	table := Columns(append(columns, s.columns...)...)
	if s.chain.States() != len(s.names) {
		return []any{about + " Each state is drawn afresh, so there is no trajectory to draw.", table}, nil
	}
	return []any{about, table, figure.Diagram(s.chain, s.names)}, nil
}

func processParts(p *td.Process) ([]any, error) {
	spec := p.Spec()
	if len(spec.Transitions) == 0 {
		return nil, errors.New("display: the process was not made by td.New")
	}
	s := states{chain: p.Chain(), names: p.States(), shares: spec.Independent}
	kind, features := "A continuing", "tabular features"
	if slices.ContainsFunc(spec.Transitions, func(t td.Transition) bool { return t.Terminal }) {
		kind = "An episodic"
	}
	if spec.TargetPolicy != nil {
		kind += ", off-policy"
	}
	if spec.Features != nil {
		features = counted(len(spec.Features[0]), "feature")
		if len(spec.Features[0]) <= mostListedFeatures {
			s.columns = []any{"features", spec.Features}
		}
	}
	return s.parts(fmt.Sprintf("%s reward process with discount %v and %s,", kind, spec.Discount, features))
}

func systemParts(m *model.System) ([]any, error) {
	s := states{chain: (*markov.Chain)(m.Chain())}
	if m.TD != nil && m.TD.Tabular && len(m.Names) == s.chain.States() {
		s.names = m.Names
	}
	if m.Dim <= mostListedDimensions && hasAnUpdateForEachState(m) {
		s.columns = updateColumns(m)
	}
	return s.parts(fmt.Sprintf("A recursion in %s,", counted(m.Dim, "dimension")))
}

// hasAnUpdateForEachState is true of a general recursion. In TD an update belongs to a transition.
func hasAnUpdateForEachState(m *model.System) bool {
	for outcome, next := range m.Next {
		if int(next) != outcome {
			return false
		}
	}
	return m.TD == nil && m.Rule == nil && m.Traces == nil && len(m.Next) == m.Chain().States()
}

// updateColumns returns A and b in each state, as plain numbers if θ is one.
func updateColumns(m *model.System) []any {
	var as, bs []any
	for state := range m.Next {
		var u model.Update
		m.Update(state, &u)
		a, b := (*lsa.Update)(&u).Matrices()
		if m.Dim == 1 {
			as, bs = append(as, a.At(0, 0)), append(bs, b[0])
			continue
		}
		rows := make([][]float64, m.Dim)
		for i := range rows {
			rows[i] = mat.Row(nil, i, a)
		}
		as, bs = append(as, rows), append(bs, b)
	}
	return []any{"A", as, "b", bs}
}
