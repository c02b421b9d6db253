package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/moments"
)

const (
	// A search of all steps measures the error about globalTrials times, and one near a known step localTrials.
	globalTrials, localTrials = 30, 8
	// The scout is the highest order, up to maxScoutOrder, at which a trial takes at most scoutTrial seconds.
	maxScoutOrder, scoutTrial = 6, 5e-3
	// leastOrder is the first at which an expansion has an estimate of its error.
	leastOrder = 2
	// An error more than maxSurprise times the scout's shows that its minimum was not the true one.
	maxSurprise = 1.5
	// enoughRuns is how many runs make a simulation a better guide than the lowest order.
	enoughRuns = 2000
	// simulatedGrowth is the factor by which a simulation looks further ahead for a target each time.
	simulatedGrowth = 4

	errUnconfirmed = lsa.Absent("the expansion does not confirm the step that its low orders prefer")
	errTooDear     = lsa.Absent("a search with the expansion would pass the limit on work")
)

// adviser decides how to measure the error for one goal, and has a [search] find the step.
type adviser struct {
	Goal
	problem lsa.Model
	terrain terrain

	basis Basis // of the answer, or of the last attempt at one
	notes []string
}

// choose returns the best step, by the best basis that can reach it.
func (a *adviser) choose(ctx context.Context, c lsa.Constants, edge Value) (Choice, error) {
	e, basis, noEngine := engineOf(a.problem)
	a.basis = cmp.Or(basis, BySimulation)
	metric, err := a.Metric.For(ctx, a.problem)
	if err != nil {
		return Choice{}, err
	}
	t := terrain{initial: metric.Eval(a.problem.Theta0()), floor: metric.Eval(metric.Target), edge: edge}
	switch {
	case a.Budget == 0 && t.initial <= a.Target:
		return Choice{Step: math.NaN(), MSE: t.initial}, nil
	case a.Budget == 0 && t.floor >= a.Target:
		return Choice{}, lsa.Absent(fmt.Sprintf("even the best θ has the error %s", short(t.floor)))
	}
	t.unit, err = unitStep(a.problem, c)
	if err != nil {
		return Choice{}, err
	}
	a.terrain = t
	var choice Choice
	switch e := e.(type) {
	case exactEngine:
		choice, err = a.exactly(ctx, e)
	case *moments.Expansion:
		choice, err = a.byExpansion(ctx, e)
	default:
		choice, err = a.bySimulation(ctx, noEngine, Choice{})
	}
	if err == nil && a.Budget > 0 && choice.MSE >= t.initial*(1-1e-12) {
		err = lsa.Absent(fmt.Sprintf("no step improves on θ₀, whose error is %s", short(t.initial)))
	}
	return choice, err
}

// unitStep returns a step at which one update can move θ by about its own size.
func unitStep(problem lsa.Model, c lsa.Constants) (float64, error) {
	m, unit := model.Of(problem), 1/(c.Scale*c.AMax)
	switch {
	case m != nil && m.Rule != nil:
		return m.Rule.Unit, nil
	case c.NotBounded != "" && m != nil && m.Traced(): // The traces are unbounded, and the features are not.
		largest := 0.0
		for _, phi := range m.TD.Features {
			largest = max(largest, phi.Norm())
		}
		unit = 1 / (largest * largest)
	case c.NotBounded != "":
		return 0, c.NotBounded
	}
	if !(unit > 0 && unit < math.Inf(1)) {
		return 0, lsa.Absent("A is 0, so nothing pulls θ towards its target")
	}
	return unit, nil
}

// run searches all steps with a gauge.
func (a *adviser) run(ctx context.Context, g gauge) (Choice, error) {
	s := &search{gauge: g, terrain: a.terrain}
	if a.Budget > 0 {
		return s.minimise(ctx, []int64{a.Budget}, 0)
	}
	return s.fewestSamples(ctx, a.Target)
}

// near searches with a gauge around the step that another one has chosen.
func (a *adviser) near(ctx context.Context, g gauge, guess Choice) (Choice, error) {
	s := &search{gauge: g, terrain: a.terrain}
	if a.Budget > 0 {
		return s.minimiseNear(ctx, []int64{a.Budget}, guess.Step)
	}
	first, err := s.firstBelow(ctx, guess.Step, a.Target, margin(guess.Samples))
	if errors.Is(err, errNotReached) { // The step settles above the target, so a smaller one is needed.
		first, err = s.minimiseNear(ctx, []int64{margin(guess.Samples)}, guess.Step)
	}
	if err == nil && first.MSE > a.Target {
		err = errNotReached
	}
	if err != nil {
		return Choice{}, err
	}
	return s.descend(ctx, first, a.Target)
}

// margin returns a number of updates that a rough gauge's count hardly falls short of.
func margin(k int64) int64 { return min(k+k/2+lastFew, maxSamples) }

func (a *adviser) exactly(ctx context.Context, e exactEngine) (Choice, error) {
	choice, err := a.run(ctx, a.exactGauge(e))
	if _, blind := errors.AsType[unmeasured](err); blind {
		return a.bySimulation(ctx, err, Choice{})
	}
	return choice, err
}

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
