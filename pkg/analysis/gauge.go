package analysis

import (
	"context"
	"math"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/moments"
	"github.com/lsalab/lsalab/pkg/simulate"
)

const (
	// Without sampling, a curve costs as much as following it for longRun updates, or as far as it goes.
	longRun = 1000
	// scoutPrecision is that to which a search at order 0 is worth taking.
	scoutPrecision = 1e-2

	// A simulation spends simulationShare of the work, unless that would leave it fewer than
	// minRuns. At maxRuns the standard error is usually 1 or 2%.
	simulationShare, minRuns, maxRuns = 0.25, 30, 4000

	errTooLong = lsa.Absent("simulating runs of that length would pass the limit on work, which can be raised")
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

// orderGauge returns one order of an expansion, whose errors are rough. It costs +Inf if it is too large.
func (a *adviser) orderGauge(ctx context.Context, e *moments.Expansion, order int) gauge {
	update, err := e.Cost(ctx, order)
	if err != nil {
		update = math.Inf(1)
	}
	// At unstable steps the lowest orders have dips that are not real.
	ceiling := 2 * a.terrain.unit
	if a.terrain.edge.Absent == "" {
		ceiling = a.terrain.edge.Value
	}
	g := gauge{
		curve: func(ctx context.Context, plan lsa.Plan) (lsa.Curve, error) {
			if order < leastOrder && plan.Step.At(0) > ceiling {
				return absentCurve("", plan, "the step is too large for so low an order"), nil
			}
			plan.Metric, plan.Effort = a.Metric, a.effort(1.0/localTrials)
			return e.AtOrder(ctx, plan, order)
		},
		cost:      func(last int64) float64 { return update * float64(min(last, longRun)) },
		precision: a.effort(1).Tolerance / 10, firstHorizon: everyTimeUpTo, horizon: maxSamples,
	}
	if order == 0 { // It is often off by several percent.
		g.precision = max(g.precision, scoutPrecision)
	}
	return g
}

// runCost estimates the seconds of one simulated run.
func (a *adviser) runCost(last int64) float64 {
	const overhead, parameter = 20e-9, 1e-9 // of an update
	return (overhead + parameter*float64(len(a.problem.Theta0()))) * float64(last)
}

// affordableRuns returns how many runs each trial of a search could have, if it took all the work.
func (a *adviser) affordableRuns(last int64) float64 {
	return a.effort(1).Work / (globalTrials * a.runCost(last))
}

// simulationGauge returns a simulation with as many runs as the work allows, up to a time. Every
// step sees the same random numbers, so the error is a smooth function of the step.
func (a *adviser) simulationGauge(horizon int64) (gauge, error) {
	affordable := a.affordableRuns(horizon)
	if affordable < minRuns {
		return gauge{}, errTooLong
	}
	opts := simulate.Options{Runs: int(min(max(simulationShare*affordable, minRuns), maxRuns)), Seed: a.Seed}
	return gauge{
		curve: func(ctx context.Context, plan lsa.Plan) (lsa.Curve, error) {
			plan.Metric = a.Metric
			return simulate.MSE(ctx, a.problem, plan, opts)
		},
		cost: func(last int64) float64 { return float64(opts.Runs) * a.runCost(last) },
		// A tenth of the usual standard error.
		precision: 0.1 / math.Sqrt(float64(opts.Runs)), firstHorizon: horizon, horizon: horizon,
	}, nil
}
