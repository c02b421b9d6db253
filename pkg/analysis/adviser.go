package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/moments"
)

const (
	// A search of all steps measures the error about globalTrials times, and one near a known step localTrials.
	globalTrials, localTrials = 30, 8
	// The scout is the highest order, up to maxScoutOrder, at which a trial takes at most scoutTrial seconds.
	maxScoutOrder, scoutTrial = 6, 3e-3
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
	switch e := e.(type) {
	case exactEngine:
		return a.exactly(ctx, e)
	case *moments.Expansion:
		return a.byExpansion(ctx, e)
	}
	return a.bySimulation(ctx, noEngine)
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
		return s.bestStep(ctx, a.Budget)
	}
	return s.fewestSamples(ctx, a.Target)
}

// finish searches with a gauge whose answer is the advice.
func (a *adviser) finish(ctx context.Context, g gauge, find func(context.Context, gauge) (Choice, error)) (Choice, error) {
	choice, err := find(ctx, g)
	if err == nil && a.Budget > 0 && choice.MSE >= a.terrain.initial*(1-1e-12) {
		err = lsa.Absent(fmt.Sprintf("no step improves on θ₀, whose error is %s", short(a.terrain.initial)))
	}
	if err == nil && g.notes != nil {
		var notes []string
		notes, err = g.notes(ctx, choice)
		a.notes = append(a.notes, notes...)
	}
	return choice, err
}

func (a *adviser) exactly(ctx context.Context, e exactEngine) (Choice, error) {
	choice, err := a.finish(ctx, a.exactGauge(e), a.run)
	if _, blind := errors.AsType[unmeasured](err); blind {
		return a.bySimulation(ctx, err)
	}
	return choice, err
}

// byExpansion lets one low order scout all the steps, since it is cheap and its best step is near
// the true one. The expansion proper then searches around that. If it cannot afford to, a
// simulation takes over. If that cannot either, the run is long and so the step is small, which is
// where the scout is accurate: the expansion then only measures its step.
func (a *adviser) byExpansion(ctx context.Context, e *moments.Expansion) (Choice, error) {
	scout, err := a.scoutGauge(ctx, e)
	var guess Choice
	if err == nil {
		guess, err = a.run(ctx, scout)
	}
	if failure(err) != nil {
		return Choice{}, err
	}
	if err != nil {
		return a.bySimulation(ctx, err)
	}
	choice, err := a.near(ctx, e, guess, localTrials)
	if _, blind := errors.AsType[unmeasured](err); !blind {
		return choice, err
	}
	choice, err = a.bySimulation(ctx, err)
	if !errors.Is(err, errTooLong) {
		return choice, err
	}
	a.basis, a.notes = ByExpansion, nil
	return a.near(ctx, e, guess, 1)
}

// near searches with the expansion around a guess, in about so many trials.
func (a *adviser) near(ctx context.Context, e *moments.Expansion, guess Choice, trials int) (Choice, error) {
	g, err := a.expansionGauge(ctx, e, guess.Samples, trials)
	if err != nil {
		return Choice{}, err
	}
	return a.finish(ctx, g, func(ctx context.Context, g gauge) (Choice, error) {
		s := &search{gauge: g, terrain: a.terrain}
		switch {
		case a.Budget > 0 && trials == 1:
			return s.only(ctx, guess.Step, a.Budget)
		case a.Budget > 0:
			return s.minimiseNear(ctx, []int64{a.Budget}, guess.Step)
		}
		// The scout's count may be too low, but hardly by half.
		first, err := s.firstBelow(ctx, guess.Step, a.Target, guess.Samples/2, min(2*guess.Samples+everyTimeUpTo, maxSamples))
		switch {
		case failure(err) != nil || err == nil && trials == 1:
			return first, err
		case err != nil:
			return Choice{}, unmeasured{lsa.Absent(fmt.Sprintf("the expansion does not confirm the step of its lowest orders (%v)", err))}
		}
		return s.descend(ctx, first, a.Target)
	})
}

// bySimulation is the last resort, for the given reason.
func (a *adviser) bySimulation(ctx context.Context, reason error) (Choice, error) {
	a.basis, a.notes = BySimulation, []string{fmt.Sprintf("the steps were compared by simulation, on common random numbers, because %v", reason)}
	if a.Budget > 0 {
		g, err := a.simulationGauge(a.Budget)
		if err != nil {
			return Choice{}, err
		}
		return a.finish(ctx, g, a.run)
	}
	// A simulation's cost grows with the run, so it looks no further ahead than it must.
	for horizon := int64(everyTimeUpTo); ; horizon *= horizonGrowth {
		g, err := a.simulationGauge(horizon)
		if err != nil {
			return Choice{}, err
		}
		choice, err := a.finish(ctx, g, a.run)
		if !errors.Is(err, errNotReached) {
			return choice, err
		}
	}
}
