package moments

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/internal/linalg"
	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/lsa"
)

const errOffSpan = lsa.Absent("while its traces build up, the rule moves θ in directions that its mean update leaves alone")

// checkSpan tries some seeded runs of a rule, to see that θ stays on its span. That is the span of
// the updates at the mean traces, and a degenerate problem's first updates can leave it.
func (e *Expansion) checkSpan(span model.Span, step float64) error {
	const runs, updates, rounding = 20, 50, 1e-8
	if span.Basis == nil || e.source.Rule == nil {
		return nil
	}
	if step == anyStep {
		step = firstStep * e.source.Rule.Unit
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for range runs {
		theta, k := e.problem.Theta0(), 0
		for u := range e.problem.Updates(rng) {
			u.Apply(theta, step)
			k++
			if k == updates {
				break
			}
		}
		if floats.Distance(theta, span.Lift(linalg.MulVec(span.Basis.T(), theta)), 2) > rounding*floats.Norm(theta, 2) {
			return errOffSpan
		}
	}
	return nil
}
