package analysis

import (
	"context"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/moments"
)

const (
	// Without sampling, a curve costs as much as following it for longRun updates, or as far as it goes.
	longRun = 1000
	// A search of all steps measures the error about globalTrials times, and one near a known step localTrials.
	globalTrials, localTrials = 30, 8
)

// gauge measures the error of a constant step.
type gauge struct {
	curve     func(ctx context.Context, plan lsa.Plan) (lsa.Curve, error) // given the step and the times
	cost      func(last int64) float64                                    // of a curve, in estimated seconds
	precision float64                                                     // the relative difference of errors that means nothing

	// A search for a target looks this far ahead at first, and at most.
	firstHorizon, horizon int64

	steady func(ctx context.Context, step float64) (float64, error) // may be nil
}

// unmeasured is the reason why a gauge cannot serve, where another one might.
type unmeasured struct{ lsa.Absent }

func (u unmeasured) Unwrap() error { return u.Absent }

func (a *adviser) exactGauge(e exactEngine) gauge {
	// In seconds: setting out, reading an outcome, and in each update an outcome's parameter and a node's moment.
	const setup, reading, parameter, moment = 1e-4, 5e-7, 15e-9, 4e-9
	m := model.Of(e.sys)
	outcomes, d := float64(len(m.Next)), float64(m.Dim)
	update := outcomes*(d+2)*parameter + float64(len(m.Laws))*d*d*moment
	return gauge{
		curve: func(ctx context.Context, plan lsa.Plan) (lsa.Curve, error) {
			plan.Metric = a.Metric
			return e.MSE(ctx, plan)
		},
		cost:      func(last int64) float64 { return setup + reading*outcomes + update*float64(min(last, longRun)) },
		precision: 1e-10, firstHorizon: everyTimeUpTo, horizon: maxSamples,
		steady: func(ctx context.Context, step float64) (float64, error) {
			limit, err := moments.Steady(ctx, e.sys, step, a.Metric)
			return limit.MSE, err
		},
	}
}
