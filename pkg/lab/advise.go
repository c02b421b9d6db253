package lab

import "github.com/lsalab/lsalab/pkg/analysis"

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
// at its own best step. Give them a common measure, such as "value": their θ* may differ.
func AdviseAmong(budget int64, rivals ...Problem) Lazy[*analysis.Advice] {
	return later(func() (*analysis.Advice, error) {
		var candidates []analysis.Candidate
		for _, p := range rivals {
			s, err := p.subject.get()
			if err != nil {
				return nil, err
			}
			candidates = append(candidates, analysis.Candidate{Method: p.method, Problem: s.model, Metric: s.metric})
		}
		return analysis.AdviseAmong(Context(), candidates, analysis.Goal{Budget: budget})
	})
}
