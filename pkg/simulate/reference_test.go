package simulate_test

import (
	"cmp"
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/moments"
	"github.com/lsalab/lsalab/pkg/simulate"
	"github.com/lsalab/lsalab/pkg/td"
)

// sigmas is the tolerance of the statistical tests, in standard errors. They make
// about 800 comparisons, and one in 150,000 should pass it by chance.
const sigmas = 4.5

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func modelOf(tb testing.TB, spec td.Spec, method td.Method) lsa.Source {
	return must(testproblem.Process(tb, spec).Model(method))
}

// sources returns a small problem for each way of simulating.
func sources(tb testing.TB, seed int) map[string]lsa.Source {
	rng := testproblem.Rand(seed)
	general := func(n, d int) lsa.Source { return testproblem.System(tb, testproblem.General(rng, n, d)) }
	rewards := func(d int, episodic bool) td.Spec { return testproblem.Rewards(rng, 4, d, 2, episodic) }
	grouped, independent, offPolicy := rewards(0, true), rewards(3, false), rewards(3, true)
	grouped.Features, grouped.Theta0 = [][]float64{{1, 0}, {0, 1}, {1, 0}, {0, 1}}, nil
	independent.Independent = testproblem.Law(rng, 4)
	for i := range offPolicy.Transitions {
		offPolicy.Transitions[i].Action, offPolicy.Transitions[i].Probability = i%2, 1
	}
	offPolicy.TargetPolicy = [][]float64{{0.3, 0.7}, {0.6, 0.4}, {0.4, 0.6}, {1, 0}}
	return map[string]lsa.Source{
		"scalar":        general(2, 1),
		"short leaps":   general(3, 7),
		"dense":         general(2, 24),
		"TD(0)":         modelOf(tb, rewards(3, false), td.Method{}),
		"TD(λ)":         modelOf(tb, rewards(3, true), td.Method{Lambda: 0.7}),
		"tabular":       modelOf(tb, rewards(0, true), td.Method{}),
		"tabular TD(λ)": modelOf(tb, rewards(0, true), td.Method{Lambda: 0.7}),
		"grouped":       modelOf(tb, grouped, td.Method{}),
		"independent":   modelOf(tb, independent, td.Method{}),
		"off-policy":    modelOf(tb, offPolicy, td.Method{}),
		"off-policy λ":  modelOf(tb, offPolicy, td.Method{Lambda: 0.7}),
		"TDC":           modelOf(tb, offPolicy, td.Method{Algorithm: td.TDC}),
		"SGD":           modelOf(tb, rewards(3, false), td.Method{Algorithm: td.SGD}),
	}
}

// own hides what a source is, as a user's own type does.
type own struct{ lsa.Source }

// Features too wide for a table of them are simulated from their sparse updates.
func TestSparseFeaturesAgreeWithTheirDenseCore(t *testing.T) {
	narrow := testproblem.Rewards(testproblem.Rand(1), 5, 2, 2, true)
	narrow.Theta0 = nil
	wide := narrow
	wide.Features = nil
	for _, phi := range narrow.Features {
		wide.Features = append(wide.Features, append(phi, make([]float64, 1000)...))
	}
	plan := lsa.Plan{Step: lsa.Constant(0.1), At: []int64{50}, Metric: lsa.Metric{Target: []float64{0, 0}}}
	want := must(moments.MSE(t.Context(), testproblem.Method(t, narrow, td.Method{}), plan)).Last().Value
	got := must(simulate.MSE(t.Context(), modelOf(t, wide, td.Method{}), plan, simulate.Options{})).Last()
	if !(math.Abs(got.Value-want) <= sigmas*got.StdErr) {
		t.Errorf("got %+v, want %v", got, want)
	}
}

// Each run must end where one of the few possible paths does, and as often.
func TestRunsAreTheEnumeratedPaths(t *testing.T) {
	lengths := map[string]int64{"scalar": 11, "independent": 3} // longer than a leap; has many paths
	for name, src := range sources(t, 1) {
		for _, step := range []lsa.Schedule{lsa.Constant(0.02), lsa.Diminishing(0.3, 2, 1)} {
			plan := lsa.Plan{Step: step, At: []int64{cmp.Or(lengths[name], 5)}}
			metric := must(plan.Metric.For(t.Context(), src))
			var possible []float64
			var want [3]float64
			testproblem.Paths(t, src, step, int(plan.At[0]), func(p float64, thetas [][]float64) {
				e := metric.Eval(thetas[plan.At[0]])
				possible = append(possible, e)
				floats.AddScaled(want[:], p, []float64{math.Sqrt(e), e, e * e})
			})
			for _, src := range []lsa.Source{src, own{src}} {
				for run, e := range must(simulate.Errors(t.Context(), src, plan, simulate.Options{Runs: 40}))[0] {
					nearest := possible[floats.NearestIdx(possible, e)]
					if math.Abs(e-nearest) > 1e-12*e {
						t.Fatalf("%s, %T, step %v: run %d has error %v, and the nearest path %v", name, src, step, run, e, nearest)
					}
				}
				for i, order := range []int{1, 2, 4} {
					got := must(simulate.Moment(t.Context(), src, plan, order, simulate.Options{Runs: 2000})).Last()
					if !(math.Abs(got.Value-want[i]) <= sigmas*got.StdErr) {
						t.Errorf("%s, %T, step %v, order %d: got %+v, want %v", name, src, step, order, got, want[i])
					}
				}
			}
		}
	}
}

func TestAgreesWithTheExactEngine(t *testing.T) {
	at := []int64{1, 13, 400}
	for seed := range 2 {
		for name, src := range sources(t, 10+seed) {
			sys, finite := src.(*lsa.System)
			if !finite {
				continue
			}
			metric := lsa.Metric{Target: []float64{0.5}, Weight: mat.NewSymDense(1, []float64{3}), Offset: 1}
			for _, plan := range []lsa.Plan{
				{At: at, Step: lsa.Constant(0.02)},
				{At: at, Step: lsa.Diminishing(0.1, 20, 0.8), Metric: metric},
				{At: at, Step: lsa.Constant(0.05), Average: lsa.Polyak(5)},
				{At: at, Step: lsa.Constant(0.05), Average: lsa.Tail(0.5)},
			} {
				want := must(moments.MSE(t.Context(), sys, plan)).Values()
				for i, got := range must(simulate.MSE(t.Context(), sys, plan, simulate.Options{Runs: 2000, Seed: uint64(seed)})).Points {
					if !(math.Abs(got.Value-want[i]) <= sigmas*got.StdErr+1e-12*want[i]) {
						t.Errorf("%s, seed %d, %+v: got %+v, want %v", name, seed, plan, got, want[i])
					}
				}
			}
		}
	}
}

// textbook is TD(λ) with accumulating traces, written from the table alone. It
// returns ‖θ − target‖² after some updates or episodes, for each run.
func textbook(spec td.Spec, lambda, step float64, target []float64, until int, opts simulate.Options) (errors []float64) {
	rng := testproblem.Rand(99)
	pick := func(weight func(i int) float64) int {
		i := 0
		for u := rng.Float64() - weight(0); u > 0; u -= weight(i) {
			i++
		}
		return i
	}
	restart := func() int { return pick(func(i int) float64 { return spec.Start[i] }) }
	for range opts.Runs {
		theta, z := make([]float64, len(target)), make([]float64, len(target))
		copy(theta, spec.Theta0)
		for state, now := restart(), 0; now < until; {
			tr := spec.Transitions[pick(func(i int) float64 {
				if spec.Transitions[i].From != state {
					return 0
				}
				return spec.Transitions[i].Probability
			})]
			delta := tr.Reward - floats.Dot(spec.Features[state], theta)
			if !tr.Terminal {
				delta += spec.Discount * floats.Dot(spec.Features[tr.To], theta)
			}
			floats.AddScaledTo(z, spec.Features[state], spec.Discount*lambda, z)
			floats.AddScaled(theta, step*delta, z)
			state = tr.To
			if tr.Terminal {
				state = restart()
				clear(z)
			}
			if tr.Terminal || !opts.Episodes {
				now++
			}
		}
		errors = append(errors, math.Pow(floats.Distance(theta, target, 2), 2))
	}
	return errors
}

func TestAgreesWithTextbookTD(t *testing.T) {
	for i, c := range []struct {
		lambda   float64
		until    int
		episodes bool
	}{{0, 300, false}, {0.8, 300, false}, {0, 20, true}, {0.9, 20, true}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			spec := testproblem.Rewards(testproblem.Rand(i), 14, 10, 3, true)
			src := modelOf(t, spec, td.Method{Lambda: c.lambda})
			opts := simulate.Options{Runs: 2000, Episodes: c.episodes}
			got := must(simulate.MSE(t.Context(), src, lsa.Plan{Step: lsa.Constant(0.05), At: []int64{int64(c.until)}}, opts)).Last()
			want := floats.Sum(textbook(spec, c.lambda, 0.05, must(src.FixedPoint(t.Context())), c.until, opts)) / float64(opts.Runs)
			if !(math.Abs(got.Value-want) <= sigmas*math.Sqrt2*got.StdErr) || got.StdErr > 0.02*want {
				t.Errorf("got %+v, want %v", got, want)
			}
		})
	}
}
