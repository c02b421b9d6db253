package analysis_test

import (
	"context"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/analysis"
	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/moments"
	"github.com/lsalab/lsalab/pkg/simulate"
	"github.com/lsalab/lsalab/pkg/td"
)

func randomSystem(t *testing.T, seed int) *lsa.System {
	t.Helper()
	rng := testproblem.Rand(seed)
	if seed%2 == 0 {
		return testproblem.System(t, testproblem.General(rng, 3, 2))
	}
	spec := testproblem.Rewards(rng, 4, 2, 3, seed%4 == 1)
	spec.Theta0 = []float64{3, -2}
	return testproblem.Method(t, spec, td.Method{})
}

// At the largest admissible step the bound is above the exact error, and the simulation
// is within five standard errors of it.
func TestTheThreeCurvesAgree(t *testing.T) {
	for seed := range 8 {
		sys := randomSystem(t, seed)
		report, err := analysis.Analyze(t.Context(), sys, lsa.Plan{Step: lsa.Constant(1)})
		if err != nil || report.MaxStep.Absent != "" {
			t.Fatalf("seed %d: error %v, report %v", seed, err, report)
		}
		plan := lsa.Plan{Step: lsa.Constant(report.MaxStep.Value), At: []int64{500, 5000}}
		curves, err := analysis.Compare(t.Context(), sys, plan, simulate.Options{Runs: 400, Seed: 1})
		if err != nil {
			t.Fatal(err)
		}
		for i, exact := range curves[1].Values() {
			bound, simulated := curves[0].Points[i], curves[2].Points[i]
			if above, near := bound.Value >= exact, math.Abs(simulated.Value-exact) <= 5*simulated.StdErr; !above || !near {
				t.Errorf("seed %d:\n%s", seed, analysis.Table(curves...))
			}
		}
	}
}

// coin is a user's own source: A = −1, and b = ±1 independently.
type coin struct{}

func (coin) Theta0() []float64                             { return []float64{1} }
func (coin) FixedPoint(context.Context) ([]float64, error) { return []float64{0}, nil }

func (coin) Updates(rng *rand.Rand) iter.Seq[*lsa.Update] {
	return func(yield func(*lsa.Update) bool) {
		var u lsa.Update
		for u.Set([][]float64{{-1}}, []float64{float64(2*rng.IntN(2) - 1)}) == nil && yield(&u) {
			continue
		}
	}
}

type boundedCoin struct{ coin }

func (boundedCoin) Constants(context.Context) (lsa.Constants, error) {
	tau := func(float64) (int64, error) { return 1, nil }
	return lsa.Constants{AMax: 1, BMax: 1, GammaMin: 0.5, GammaMax: 0.5, InitialError: 1, Tau: tau}, nil
}

func TestOwnSourcesAreBoundedByTheirConstants(t *testing.T) {
	plan := lsa.Plan{Step: lsa.Constant(1e-4), At: []int64{1000}}
	for src, want := range map[lsa.Source][]bool{coin{}: {false, false, true}, boundedCoin{}: {true, false, true}} {
		curves, err := analysis.Compare(t.Context(), src, plan, simulate.Options{Runs: 10})
		if err != nil {
			t.Fatal(err)
		}
		for i, c := range curves {
			if present := c.Last().Absent == ""; present != want[i] {
				t.Errorf("%T: %s is %+v", src, c.Name, c.Last())
			}
		}
	}
}

// leastErrors returns, for each k up to last, the least exact error over a fine grid of steps.
func leastErrors(t *testing.T, sys *lsa.System, last int64) []float64 {
	t.Helper()
	plan, least := lsa.Plan{}, slices.Repeat([]float64{math.Inf(1)}, int(last)+1)
	for k := range last + 1 {
		plan.At = append(plan.At, k)
	}
	for _, step := range floats.LogSpan(make([]float64, 300), 1e-3, 10) {
		plan.Step = lsa.Constant(step)
		curve, err := moments.MSE(t.Context(), sys, plan)
		if err != nil {
			t.Fatal(err)
		}
		for k, v := range curve.Values() {
			if v < least[k] {
				least[k] = v
			}
		}
	}
	return least
}

func TestAdviceIsAtLeastAsGoodAsAGrid(t *testing.T) {
	for seed := range 4 {
		sys := randomSystem(t, seed)
		least := leastErrors(t, sys, 200)
		for _, k := range []int64{1, 7, 200} {
			advice, err := analysis.Advise(t.Context(), sys, analysis.Goal{Budget: k})
			// The grid's steps are 3% apart, so it misses a minimum by under 1%.
			if err != nil || !(advice.Exact.MSE <= least[k]*(1+1e-9) && advice.Exact.MSE > 0.99*least[k]) {
				t.Errorf("seed %d, budget %d: %v, error %v; the grid reaches %v", seed, k, advice, err, least[k])
			}
		}
		target := 1.2 * least[200]
		want := int64(slices.IndexFunc(least, func(v float64) bool { return v <= target }))
		advice, err := analysis.Advise(t.Context(), sys, analysis.Goal{Target: target})
		if err != nil || advice.Exact.Samples > want || advice.Exact.Samples < want-1 || advice.Exact.MSE > target {
			t.Errorf("seed %d: %v, error %v; the grid needs %d", seed, advice, err, want)
		}
	}
}

// Appendix E from θ₀ = 1 has a closed form, which checks the search at large counts.
func TestAdviceOnAppendixE(t *testing.T) {
	spec := testproblem.AppendixE()
	spec.Theta0 = []float64{1}
	sys := testproblem.System(t, spec)
	exact := func(e, k float64) float64 {
		// m′ = (1 − ε/2)m, and q′ = (1 − ε + 2.5ε²)q + 3ε²m + ε².
		q, m := math.Exp(k*math.Log1p(-e+2.5*e*e)), math.Exp(k*math.Log1p(-e/2))
		return q + e/(1-2.5*e)*(1-q) + 3*e*(m-q)/(0.5-2.5*e)
	}
	const target = 1e-7
	advice, err := analysis.Advise(t.Context(), sys, analysis.Goal{Target: target})
	if err != nil {
		t.Fatal(err)
	}
	step, k := advice.Exact.Step, float64(advice.Exact.Samples)
	if math.Abs(exact(step, k)/target-1) > 1e-6 || math.Abs(advice.MaxStableStep.Value/0.4-1) > 1e-6 {
		t.Errorf("%v: the closed form gives %v", advice, exact(step, k))
	}
	for _, other := range floats.LogSpan(make([]float64, 1000), step/2, 2*step) {
		if exact(other, k*(1-1e-6)) <= target {
			t.Fatalf("step %v needs fewer updates than %v", other, advice)
		}
	}
	if advice.Theorem7.Samples <= advice.Exact.Samples {
		t.Errorf("the theorem beats the truth: %v", advice)
	}
}

func TestAdviceSaysWhenThereIsNothingToChoose(t *testing.T) {
	atTarget := testproblem.System(t, testproblem.AppendixE())
	if a, err := analysis.Advise(t.Context(), atTarget, analysis.Goal{Budget: 100}); err != nil || a.Exact.Absent == "" {
		t.Errorf("advice %v, error %v; want no step to improve on θ*", a, err)
	}
	if a, err := analysis.Advise(t.Context(), atTarget, analysis.Goal{Target: 0.1}); err != nil || a.Exact.Samples != 0 {
		t.Errorf("advice %v, error %v; want 0 samples", a, err)
	}
	growing := testproblem.System(t, lsa.Spec{Transition: [][]float64{{1}}, A: [][][]float64{{{1}}}, B: [][]float64{{1}}})
	if a, err := analysis.Advise(t.Context(), growing, analysis.Goal{Target: 0.1}); err != nil || a.Exact.Absent == "" {
		t.Errorf("advice %v, error %v; want a reason", a, err)
	}
}

func TestATableShowsEscapesAsText(t *testing.T) {
	text := analysis.Table(lsa.Curve{Name: "a\x1b", Points: []lsa.Point{{K: 1, Value: 1}}, Notes: []string{"b\u202e"}})
	if got, want := strings.Fields(text), strings.Fields(`k a\u001b 1 1 a\u001b: b\u202e`); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
