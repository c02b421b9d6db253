package lab

import (
	"fmt"

	"github.com/lsalab/lsalab/pkg/analysis"
)

// Advise finds the constant step with the least error after a budget of updates.
func (p Problem) Advise(budget int64) Lazy[*analysis.Advice] {
	return p.advise(analysis.Goal{Budget: budget})
}

// Reach finds the constant step that brings the error down to a target in the fewest updates.
func (p Problem) Reach(target float64) Lazy[*analysis.Advice] {
	return p.advise(analysis.Goal{Target: target})
}

func (p Problem) advise(goal analysis.Goal) Lazy[*analysis.Advice] {
	return then(p.subject, func(s subject) (*analysis.Advice, error) {
		goal.Metric = s.metric
		return analysis.Advise(Context(), s.model, goal)
	})
}

// AdviseAmong ranks methods on a problem by their least error after a budget of updates, each
// at its own best step. They must share the problem and the measure. "value" is a fair one, since their θ* may differ.
func AdviseAmong(budget int64, rivals ...Problem) Lazy[*analysis.Advice] {
	return later(func() (*analysis.Advice, error) {
		var candidates []analysis.Candidate
		for _, p := range rivals {
			s, err := p.subject.get()
			if err != nil {
				return nil, err
			}
			if got, want := p.contest(), rivals[0].contest(); got != want {
				return nil, fmt.Errorf("methods can be ranked only by one error on one problem, and these have %s and %s", want, got)
			}
			candidates = append(candidates, analysis.Candidate{Method: p.method, Problem: s.model, Metric: s.metric})
		}
		return analysis.AdviseAmong(Context(), candidates, analysis.Goal{Budget: budget})
	})
}

// contest names what a problem that has loaded is judged by.
func (p Problem) contest() string {
	return fmt.Sprintf("the %v on %s", p.subject.Value().metric, p.source.Value().Name)
}
