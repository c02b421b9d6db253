package analysis

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/moments"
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
func (a *adviser) choose(ctx context.Context, e engine, noEngine error, c lsa.Constants, edge Value) (Choice, error) {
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
