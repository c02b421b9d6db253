package analysis

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/moments"
)

const (
	// The scout is the highest order, up to maxScoutOrder, at which a trial takes at most scoutTrial seconds.
	maxScoutOrder, scoutTrial = 6, 5e-3
	// scoutPrecision is that to which a search at order 0 is worth taking.
	scoutPrecision = 1e-2
	// leastOrder is the first at which an expansion has an estimate of its error.
	leastOrder = 2
	// An error more than maxSurprise times the scout's shows that its minimum was not the true one.
	maxSurprise = 1.5
	// enoughRuns is how many runs make a simulation a better guide than the lowest order.
	enoughRuns = 2000

	errUnconfirmed = lsa.Absent("the expansion does not confirm the step that its low orders prefer")
	errTooDear     = lsa.Absent("a search with the expansion would pass the limit on work")
)

// byExpansion lets one low order scout all the steps, since it is cheap and its best step is near
// the true one. A higher order then searches around that, and the expansion proper confirms the
// result. Where any of that fails, a simulation takes over.
func (a *adviser) byExpansion(ctx context.Context, e *moments.Expansion) (Choice, error) {
	order, err := a.scoutOrder(ctx, e)
	var guess Choice
	if err == nil {
		guess, err = a.run(ctx, a.orderGauge(ctx, e, order))
	}
	choice := guess
	if err == nil && order < leastOrder {
		choice, err = a.sharpen(ctx, e, guess)
	}
	// A run too long to simulate well has a small step, which is where the scout is accurate.
	if errors.Is(err, errTooDear) && a.affordableRuns(guess.Samples) < enoughRuns {
		choice, err = guess, nil
	}
	if err == nil {
		choice, err = a.confirm(ctx, e, choice)
	}
	if lsa.Reason(err) == "" || guess.Samples == 0 && errors.Is(err, errNotReached) {
		return choice, err
	}
	if errors.Is(err, errNotReached) {
		err = errUnconfirmed
	}
	return a.bySimulation(ctx, err, guess)
}

// scoutOrder returns the highest order that is cheap, or why no order could confirm its step.
func (a *adviser) scoutOrder(ctx context.Context, e *moments.Expansion) (order int, err error) {
	if _, err := e.Cost(ctx, leastOrder); err != nil {
		return 0, err
	}
	for order < maxScoutOrder && a.orderGauge(ctx, e, order+1).cost(cmp.Or(a.Budget, longRun)) <= scoutTrial {
		order++
	}
	return order, nil
}

// sharpen moves a low order's choice to the best one nearby at the least order that can be trusted.
func (a *adviser) sharpen(ctx context.Context, e *moments.Expansion, guess Choice) (Choice, error) {
	g, trials := a.orderGauge(ctx, e, leastOrder), localTrials
	if a.Budget == 0 {
		trials = globalTrials
	}
	if float64(trials)*g.cost(guess.Samples) > a.effort(1).Work {
		return Choice{}, errTooDear
	}
	return a.near(ctx, g, guess)
}

// confirm measures one order's choice by the expansion proper, with its estimated error.
func (a *adviser) confirm(ctx context.Context, e *moments.Expansion, guess Choice) (choice Choice, err error) {
	s := &search{terrain: a.terrain, gauge: gauge{curve: func(ctx context.Context, plan lsa.Plan) (lsa.Curve, error) {
		plan.Metric, plan.Effort = a.Metric, lsa.Effort{Tolerance: a.effort(1).Tolerance, Work: a.Effort.Work}
		curve, err := e.MSE(ctx, plan)
		a.notes = curve.Notes
		return curve, err
	}}}
	times := []int64{guess.Samples}
	if a.Budget == 0 {
		times = around(guess.Samples)
	}
	choices, err := s.measure(ctx, guess.Step, times)
	if err != nil {
		return Choice{}, err
	}
	i := slices.IndexFunc(choices, func(c Choice) bool { return c.MSE <= cmp.Or(a.Target, maxSurprise*guess.MSE) })
	if i < 0 {
		return Choice{}, cmp.Or(choices[0].Absent, errUnconfirmed)
	}
	return choices[i], nil
}

// around returns times near k: densest at it, and out to its margin on either side.
func around(k int64) []int64 {
	const eachSide = 200
	times := []int64{k}
	for _, distance := range lsa.LogTimes(1, margin(k)-k, eachSide) {
		times = append(times, max(1, k-distance), k+distance)
	}
	return slices.Compact(slices.Sorted(slices.Values(times)))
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
