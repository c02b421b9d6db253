package analysis_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/analysis"
	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/moments"
	"github.com/lsalab/lsalab/pkg/td"
)

func advise(t *testing.T, problem lsa.Model, goal analysis.Goal) *analysis.Advice {
	return must(analysis.Advise(t.Context(), problem, goal))
}

func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("its searches take minutes under the race detector")
	}
}

func load(t *testing.T, name string, method td.Method) lsa.Model {
	return must(must(catalog.Load(t.Context(), name, catalog.Options{})).Model(method))
}

// rugged returns a small problem whose error has several minima: it rotates, or its chain is slow
// or nearly periodic, or its rewards share a large mean.
func rugged(t *testing.T, rng *rand.Rand) *lsa.System {
	if rng.IntN(2) == 0 {
		spec := testproblem.Rewards(rng, 3+rng.IntN(3), 2, 1+rng.IntN(2), false)
		for i := range spec.Transitions {
			spec.Transitions[i].Reward += 5
		}
		return testproblem.Method(t, spec, td.Method{})
	}
	spec, spin, stay := testproblem.General(rng, 2, 2), 2*rng.Float64(), []float64{0.02, 0.5, 0.999}[rng.IntN(3)]
	for _, a := range spec.A {
		a[0][1], a[1][0] = a[0][1]+spin, a[1][0]-spin
	}
	spec.Transition = [][]float64{{stay, 1 - stay}, {1 - stay, stay}}
	return testproblem.System(t, spec)
}

// Both goals must be as good as a fine grid of steps, and each must agree with the other.
func TestBudgetAndTargetAgree(t *testing.T) {
	problems := 40
	if testing.Short() {
		problems = 4
	}
	for seed := range problems {
		rng := testproblem.Rand(seed)
		sys, budget := rugged(t, rng), int64(math.Pow(300, rng.Float64()))
		best := advise(t, sys, analysis.Goal{Budget: budget}).Exact
		if best.Absent != "" {
			continue
		}
		for _, step := range floats.LogSpan(make([]float64, 600), 1e-3, 30) {
			curve, _ := moments.MSE(t.Context(), sys, lsa.Plan{Step: lsa.Constant(step), At: []int64{budget}})
			if curve.Last().Value < best.MSE*(1-1e-6) {
				t.Errorf("seed %d: step %v gives %v, and the advice is %+v", seed, step, curve.Last().Value, best)
				break
			}
		}
		target := best.MSE * (1 + 1e-6)
		fewest := advise(t, sys, analysis.Goal{Target: target}).Exact
		if fewest.Absent != "" || fewest.Samples > budget || fewest.MSE > target {
			t.Errorf("seed %d: a budget gives %+v, and its error as a target %+v", seed, best, fewest)
		}
		if fewest.Samples > 1 {
			if earlier := advise(t, sys, analysis.Goal{Budget: 1 + rng.Int64N(fewest.Samples-1)}).Exact; earlier.MSE <= target {
				t.Errorf("seed %d: a target gives %+v, but a budget %+v", seed, fewest, earlier)
			}
		}
	}
}

func TestAdviceFindsWhatADescentMisses(t *testing.T) {
	// The first two are dips that brute force finds. The chain stays in a state for thousands of updates.
	slow := testproblem.System(t, lsa.Spec{
		Transition: [][]float64{{0.99986, 0.00014}, {0.00006, 0.99994}},
		A:          [][][]float64{{{-0.734, 1.2405}, {-1.2277, -0.9604}}, {{-0.7779, 1.1739}, {-1.1793, -0.9736}}},
		B:          [][]float64{{1.1374, 0.7275}, {-1.0274, -1.3663}},
	})
	if a := advise(t, slow, analysis.Goal{Budget: 10}); math.Abs(a.Exact.Step-0.7885) > 1e-3 || a.Exact.Step < a.MaxStableStep.Value {
		t.Errorf("want the narrow dip past the edge of stability, got %v", a)
	}
	if a := advise(t, load(t, "non-normal", td.Method{}), analysis.Goal{Target: 0.527}); a.Exact.Samples != 11 {
		t.Errorf("want the early dip, got %v", a)
	}
	// The second coordinate is in units a thousand times too small, which hides the steps at the edge.
	scaled := testproblem.System(t, lsa.Spec{
		Transition: [][]float64{{0.36, 0.173, 0.467}, {0, 0.515, 0.485}, {0.745, 0.255, 0}},
		A:          [][][]float64{{{-0.903, 3.1e-5}, {-57, -0.735}}, {{-0.995, -2.42e-5}, {-2087, -0.41}}, {{-0.891, -1.33e-5}, {2033, -0.83}}},
		B:          [][]float64{{0, 0.12}, {-0.1, 0.04}, {0.12, 0.14}},
	})
	if a := advise(t, scaled, analysis.Goal{Budget: 10}); !(a.MaxStableStep.Value > 2 && a.MaxStableStep.Value < 2.1) {
		t.Errorf("want an edge between 2 and 2.1, got %v", a)
	}
}

func TestAdviceWithTracesMatchesTheExpansion(t *testing.T) {
	skipIfShort(t)
	problem := load(t, "boyan", td.Method{Lambda: 0.7})
	e, _ := moments.NewExpansion(problem)
	errorAt := func(step float64, k int64) float64 {
		curve, _ := e.MSE(t.Context(), lsa.Plan{Step: lsa.Constant(step), At: []int64{k}, Effort: lsa.Effort{Tolerance: 1e-5}})
		return curve.Last().Value
	}
	best := advise(t, problem, analysis.Goal{Budget: 300}).Exact
	if best.Basis != analysis.ByExpansion || math.Abs(errorAt(best.Step, 300)/best.MSE-1) > best.Accuracy.RelativeError ||
		min(errorAt(0.97*best.Step, 300), errorAt(1.03*best.Step, 300)) < best.MSE {
		t.Errorf("got %+v", best)
	}
	fewest := advise(t, problem, analysis.Goal{Target: 1.001 * best.MSE}).Exact
	if fewest.Basis != analysis.ByExpansion || fewest.Samples < 299 || fewest.Samples > 300 {
		t.Errorf("a budget gives %+v, and its error as a target %+v", best, fewest)
	}
}

// wrapped hides a system from the exact engine.
type wrapped struct{ *lsa.System }

func TestAdviceBySimulationIsNearTheExactOne(t *testing.T) {
	skipIfShort(t)
	sys := load(t, "boyan", td.Method{}).(*lsa.System)
	exact, effort := advise(t, sys, analysis.Goal{Budget: 300}).Exact, lsa.Effort{Work: 0.5}
	a := advise(t, wrapped{sys}, analysis.Goal{Budget: 300, Effort: effort, Seed: 1})
	got := a.Exact
	// Four standard errors, and 5% of the step, within which the error moves by under 1%.
	if got.Basis != analysis.BySimulation || math.Abs(got.MSE-exact.MSE) > 4*got.StdErr || math.Abs(got.Step/exact.Step-1) > 0.05 ||
		!strings.Contains(a.String(), "common random numbers") {
		t.Errorf("simulated %v\nexact %+v", a, exact)
	}
	if got := advise(t, wrapped{sys}, analysis.Goal{Target: exact.MSE, Effort: effort, Seed: 1}).Exact; math.Abs(float64(got.Samples)/300-1) > 0.1 {
		t.Errorf("the error of 300 updates takes %+v", got)
	}
	if got := advise(t, wrapped{sys}, analysis.Goal{Budget: 1e12}).Exact; !strings.Contains(string(got.Absent), "limit on work") {
		t.Errorf("a budget too long to simulate gives %+v", got)
	}
}

func TestAdviceRanksTheCandidates(t *testing.T) {
	var candidates []analysis.Candidate
	var errors []float64
	goal := analysis.Goal{Budget: 40, Effort: lsa.Effort{Work: 2}}
	for _, method := range []td.Method{{Algorithm: td.RG}, {Lambda: 0.5}, {}} {
		problem := load(t, "boyan", method)
		candidates, errors = append(candidates, analysis.Candidate{Method: method, Problem: problem}), append(errors, advise(t, problem, goal).Exact.MSE)
	}
	best, err := analysis.AdviseAmong(t.Context(), candidates, goal)
	if err != nil {
		t.Fatal(err)
	}
	ranked := []float64{best.Exact.MSE, best.RunnersUp[0].Exact.MSE, best.RunnersUp[1].Exact.MSE}
	if !slices.Equal(ranked, slices.Sorted(slices.Values(errors))) || *best.Method != candidates[floats.MinIdx(errors)].Method {
		t.Errorf("each alone gives %v, and together\n%v", errors, best)
	}
}

func TestEveryNullOfAnAdviceHasAReason(t *testing.T) {
	skipIfShort(t)
	reasonOf := map[string]string{"max_stable_step": "max_stable_step_reason", "max_step": "max_step_reason", "best_step": "reason", "samples": "reason", "mse": "reason"}
	var check func(what string, object map[string]any)
	check = func(what string, object map[string]any) {
		for name, value := range object {
			if inner, ok := value.(map[string]any); ok {
				check(what, inner)
			}
			if reason, _ := object[reasonOf[name]].(string); value == nil && reason == "" {
				t.Errorf("%s: %s is null without a reason in %v", what, name, object)
			}
		}
	}
	for _, name := range []string{"appendix-e", "baird", "tsitsiklis-van-roy", "two-state-td"} {
		for _, goal := range []analysis.Goal{{Budget: 20}, {Target: 1e-30}, {Target: 1e9}} {
			text, err := json.Marshal(advise(t, load(t, name, td.Method{}), goal))
			var object map[string]any
			if err != nil || json.Unmarshal(text, &object) != nil {
				t.Fatal(err, string(text))
			}
			check(fmt.Sprint(name, goal.Budget, goal.Target), object)
		}
	}
}
