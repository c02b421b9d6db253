package lab

import (
	"errors"

	"github.com/lsalab/lsalab/pkg/analysis"
	"github.com/lsalab/lsalab/pkg/bounds"
	"github.com/lsalab/lsalab/pkg/internal/remark2"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/moments"
)

// SteadyError returns the level at which the exact error settles.
func (r Run) SteadyError() Number {
	return Number{then(r.limit(), func(limit moments.Limit) (reading, error) {
		return reading{value: limit.MSE, note: joinNotes(approximate(limit.Accuracy), joinNotes(limit.Notes...))}, nil
	})}
}

// Bias returns the limit of E θ_k − θ*.
func (r Run) Bias() Numbers {
	limit := r.limit().Value()
	if limit.Bias == nil {
		return Must(Numbers{}, errors.New("the bias is not known: "+joinNotes(limit.Notes...)))
	}
	return limit.Bias
}

func (r Run) limit() Lazy[moments.Limit] {
	return ofRun(r, func(model lsa.Model, plan lsa.Plan) (moments.Limit, error) {
		return analysis.Steady(Context(), model, plan)
	})
}

// SteadyBound returns the level at which Theorem 7's bound settles.
func (r Run) SteadyBound() Number {
	const latest = 1e18 // If the theorem covers the run at all, it does so then.
	return r.ofConstants(func(c lsa.Constants, step float64) (float64, error) {
		if _, err := r.At(latest).Bound().Last().lazy.get(); err != nil {
			return 0, err
		}
		return bounds.Steady(c, step, bounds.Options{})
	})
}

// SteadyCertificate returns the level at which our certificate settles.
func (r Run) SteadyCertificate() Number {
	return Number{then(r.At().Report(), func(report *analysis.Report) (reading, error) {
		return readingOf(report.SteadyCertificate, lsa.Accuracy{})
	})}
}

// MixingTime returns the paper's τ at this step.
func (r Run) MixingTime() Number {
	return r.ofConstants(func(c lsa.Constants, step float64) (float64, error) {
		tau, err := c.Tau(remark2.Delta(step, c.Scale))
		return float64(tau), err
	})
}

// ofConstants returns a number that depends on the problem's constants and a constant step.
func (r Run) ofConstants(compute func(c lsa.Constants, step float64) (float64, error)) Number {
	return Number{then(r.problem.constants(), func(c lsa.Constants) (reading, error) {
		if err := r.plan.Check(); err != nil {
			return reading{}, err
		}
		if !r.plan.Step.IsConstant() {
			return reading{}, lsa.Absent("the step is not constant")
		}
		value, err := compute(c, r.plan.Step.At(0))
		return reading{value: value}, err
	})}
}
