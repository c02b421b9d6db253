package analysis

import (
	"context"
	"fmt"
	"math"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/moments"
	"github.com/lsalab/lsalab/pkg/simulate"
)

const (
	// Without sampling, a curve costs as much as following it for longRun updates, or as far as it goes.
	longRun = 1000
	// farHorizon is how far a search looks for a target if it knows no step that settles below it.
	farHorizon = 1e12

	// A simulation spends simulationShare of the work, unless that would leave it fewer than
	// minRuns. At maxRuns the standard error is usually 1 or 2%.
	simulationShare, minRuns, maxRuns = 0.25, 30, 4000
	// horizonGrowth is the factor by which it looks further ahead each time.
	horizonGrowth = 8

	errTooLong = lsa.Absent("simulating runs of that length would pass the limit on work, which can be raised")
)

// gauge measures the error of a constant step.
type gauge struct {
	curve     func(ctx context.Context, plan lsa.Plan) (lsa.Curve, error) // given the step and the times
	cost      func(last int64) float64                                    // of a curve, in estimated seconds
	precision float64                                                     // the relative difference of errors that means nothing
	horizon   int64                                                       // the last time that a search may try on its own

	// These may be nil.
	steady func(ctx context.Context, step float64) (float64, error)
	notes  func(ctx context.Context, c Choice) ([]string, error)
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
		precision: 1e-10, horizon: farHorizon, steady: a.steadyBy(e, lsa.Effort{}),
	}
}

func (a *adviser) steadyBy(e engine, effort lsa.Effort) func(context.Context, float64) (float64, error) {
	return func(ctx context.Context, step float64) (float64, error) {
		limit, err := e.Steady(ctx, step, a.Metric, effort)
		return limit.MSE, err
	}
}

// orderCost returns the cost of a curve at one order of an expansion.
func orderCost(ctx context.Context, e *moments.Expansion, order int) (func(last int64) float64, error) {
	update, err := e.Cost(ctx, order)
	return func(last int64) float64 { return update * float64(min(last, longRun)) }, err
}

// scoutGauge returns one low order of an expansion, whose errors are rough.
func (a *adviser) scoutGauge(ctx context.Context, e *moments.Expansion) (gauge, error) {
	last, effort := a.Budget, a.effort(1.0/globalTrials)
	if last == 0 {
		last = longRun
	}
	// Without the orders that estimate an error, the scout's step could not be confirmed.
	if _, err := e.Cost(ctx, leastOrder); err != nil {
		return gauge{}, err
	}
	order := 0
	cost, err := orderCost(ctx, e, order)
	for ; order < maxScoutOrder; order++ {
		next, err := orderCost(ctx, e, order+1)
		if err != nil || next(last) > scoutTrial {
			break
		}
		cost = next
	}
	return gauge{
		curve: func(ctx context.Context, plan lsa.Plan) (lsa.Curve, error) {
			plan.Metric, plan.Effort = a.Metric, effort
			return e.AtOrder(ctx, plan, order)
		},
		// Its steady state is its error after any time that matters.
		steady: func(ctx context.Context, step float64) (float64, error) {
			curve, err := e.AtOrder(ctx, lsa.Plan{Step: lsa.Constant(step), At: []int64{min(maxSamples, int64(min(settled*a.terrain.unit/step, float64(maxSamples))))}, Metric: a.Metric, Effort: effort}, order)
			if err == nil && curve.Last().Absent != "" {
				err = curve.Last().Absent
			}
			return curve.Last().Value, err
		},
		cost: cost, precision: effort.Tolerance, horizon: farHorizon,
	}, err
}

// settled is the εk‖A‖ by which all but the slowest problems have reached their steady state.
const settled = 1e7

// leastOrder is the first at which an expansion has an estimate of its error.
const leastOrder = 2

// expansionGauge returns the expansion proper, if so many trials up to a time fit in the work.
func (a *adviser) expansionGauge(ctx context.Context, e *moments.Expansion, last int64, trials int) (gauge, error) {
	cost, err := orderCost(ctx, e, leastOrder)
	if work := a.effort(1).Work; err == nil && trials > 1 && float64(trials)*cost(last) > work {
		return gauge{}, unmeasured{lsa.Absent(fmt.Sprintf("a search with the expansion would take about %.2g s, past the limit on work of %.3g s", float64(trials)*cost(last), work))}
	}
	var notes []string
	return gauge{
		curve: func(ctx context.Context, plan lsa.Plan) (lsa.Curve, error) {
			plan.Metric, plan.Effort = a.Metric, a.effort(1/float64(trials))
			curve, err := e.MSE(ctx, plan)
			notes = curve.Notes
			return curve, err
		},
		notes: func(context.Context, Choice) ([]string, error) { return notes, nil },
		cost:  cost, precision: a.effort(1).Tolerance,
	}, err
}

// simulationGauge returns a simulation with as many runs as the work allows, up to a time. Every
// step sees the same random numbers, so the error is a smooth function of the step.
func (a *adviser) simulationGauge(horizon int64) (gauge, error) {
	const overhead, parameter = 20e-9, 1e-9 // the seconds of an update
	run := func(last int64) float64 {
		return (overhead + parameter*float64(len(a.problem.Theta0()))) * float64(last)
	}
	affordable := a.effort(1).Work / (globalTrials * run(horizon))
	if affordable < minRuns {
		return gauge{}, errTooLong
	}
	opts := simulate.Options{Runs: int(min(max(simulationShare*affordable, minRuns), maxRuns)), Seed: a.Seed}
	return gauge{
		curve: func(ctx context.Context, plan lsa.Plan) (lsa.Curve, error) {
			plan.Metric = a.Metric
			return simulate.MSE(ctx, a.problem, plan, opts)
		},
		notes: func(_ context.Context, c Choice) ([]string, error) {
			return fewRunsWarning(lsa.Curve{Runs: c.Runs, Points: []lsa.Point{{Value: c.MSE, StdErr: c.StdErr}}}), nil
		},
		cost: func(last int64) float64 { return float64(opts.Runs) * run(last) },
		// A tenth of the usual standard error.
		precision: 0.1 / math.Sqrt(float64(opts.Runs)), horizon: horizon,
	}, nil
}
