package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/simulate"
)

const (
	// A simulation spends simulationShare of the work, unless that would leave it fewer than
	// minRuns. At maxRuns the standard error is usually 1 or 2%.
	simulationShare, minRuns, maxRuns = 0.25, 30, 4000
	// simulatedGrowth is the factor by which it looks further ahead for a target each time.
	simulatedGrowth = 4

	errTooLong = lsa.Absent("simulating runs of that length would pass the limit on work, which can be raised")
)

// bySimulation is the last resort, for the given reason. It starts from a guess, if there is one.
func (a *adviser) bySimulation(ctx context.Context, reason error, guess Choice) (choice Choice, err error) {
	a.basis, a.notes = BySimulation, []string{fmt.Sprintf("the steps were compared by simulation, on common random numbers, because %v", reason)}
	// A simulation's cost grows with the run, so it looks no further ahead for a target than it must.
	horizon := cmp.Or(a.Budget, max(everyTimeUpTo, margin(guess.Samples)))
	for err = errNotReached; errors.Is(err, errNotReached); horizon *= simulatedGrowth {
		var g gauge
		g, err = a.simulationGauge(horizon)
		switch {
		case err != nil:
		case a.Budget == 0 && guess.Samples > everyTimeUpTo:
			choice, err = a.near(ctx, g, guess)
			guess = Choice{}
		default:
			choice, err = a.run(ctx, g)
		}
	}
	a.notes = append(a.notes, fewRunsWarning(lsa.Curve{Runs: choice.Runs, Points: []lsa.Point{{Value: choice.MSE, StdErr: choice.StdErr}}})...)
	return choice, err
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
