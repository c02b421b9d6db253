package simulate_test

import (
	"math"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/simulate"
	"github.com/lsalab/lsalab/pkg/td"
)

func upTo(last int64) (times []int64) {
	for k := range last + 1 {
		times = append(times, k)
	}
	return times
}

// linear returns the recursion θ ← θ + ε(aθ + b), which has no noise.
func linear(tb testing.TB, a, b, theta0 float64) *lsa.System {
	return testproblem.System(tb, lsa.Spec{
		Transition: [][]float64{{1}}, A: [][][]float64{{{a}}}, B: [][]float64{{b}}, Theta0: []float64{theta0},
	})
}

func TestARunIsTheSameInAnyEnsemble(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(7))
	all := sources(t, 2)
	all["own"] = own{all["TD(λ)"]}
	plan := lsa.Plan{Step: lsa.Constant(0.02), At: []int64{3, 150}}
	for name, src := range all {
		want := must(simulate.Errors(t.Context(), src, plan, simulate.Options{Runs: 70, Seed: 5, Workers: 1}))[1]
		for runs := 1; runs <= len(want); runs++ {
			opts := simulate.Options{Runs: runs, Seed: 5, Workers: runs % 5}
			got := must(simulate.Errors(t.Context(), src, plan, opts))[1]
			if !slices.Equal(got, want[:runs]) {
				t.Fatalf("%s: the runs change with %+v", name, opts)
			}
		}
		other := must(simulate.Errors(t.Context(), src, plan, simulate.Options{Runs: 70, Seed: 6}))[1]
		if shared := floats.Count(func(e float64) bool { return slices.Contains(want, e) }, other); shared > 10 {
			t.Errorf("%s: two seeds share %d runs, more than a likely path explains", name, shared)
		}
		one := must(simulate.MSE(t.Context(), src, plan, simulate.Options{Workers: 1}))
		many := must(simulate.MSE(t.Context(), src, plan, simulate.Options{Workers: 7}))
		if !reflect.DeepEqual(one, many) {
			t.Errorf("%s: one worker gives %v, and seven %v", name, one, many)
		}
	}
}

// Times, averages and a ball that is never reached must all leave the iterates alone.
func TestPlansShareOneTrajectory(t *testing.T) {
	all := sources(t, 3)
	all["own"] = own{all["dense"]}
	sparse := []int64{1300, 0, 7, 8, 1, 7, 29, 30, 31, 45, 64, 100, 99, 1299}
	for name, src := range all {
		step := lsa.Constant(0.02)
		thetas := must(simulate.Path(t.Context(), src, lsa.Plan{Step: step, At: upTo(1300)}, simulate.Options{}))
		for _, plan := range []lsa.Plan{
			{At: sparse}, {At: sparse, Radius: 1e6}, {At: sparse, Average: lsa.Polyak(0)}, {At: sparse, Average: lsa.Polyak(30)},
			{At: sparse, Average: lsa.Tail(0.5)}, {At: sparse, Average: lsa.Tail(0.01)}, {At: upTo(90), Average: lsa.Tail(0.3)},
		} {
			plan.Step = step
			for i, got := range must(simulate.Path(t.Context(), src, plan, simulate.Options{})) {
				k, want := plan.At[i], make([]float64, len(got))
				window := thetas[plan.Average.First(k) : k+1]
				for _, theta := range window {
					floats.AddScaled(want, 1/float64(len(window)), theta)
				}
				if !floats.EqualApprox(got, want, 1e-12) {
					t.Fatalf("%s, %+v: at k = %d got %v, want %v", name, plan, k, got, want)
				}
			}
		}
	}
}

func TestTailAverageForgetsALargeTransient(t *testing.T) {
	plan := lsa.Plan{Step: lsa.Constant(0.5), At: upTo(400), Average: lsa.Tail(0.5)}
	got := must(simulate.Path(t.Context(), linear(t, -1, 0, 1), plan, simulate.Options{}))[400][0]
	if want := math.Pow(0.5, 200) / 200; math.Abs(got/want-1) > 1e-13 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestProjectionActsOnEveryIterate(t *testing.T) {
	// θ would go 3, 2.5, 2.25, and is held to 1. It would also go 3, −3, 3, and goes 3, −1, 1.
	for _, c := range []struct{ a, b, want float64 }{{-1, 2, 1}, {-4, 0, -1}, {-1, 0, 1.0 / 256}} {
		sys := linear(t, c.a, c.b, 3)
		for _, src := range []lsa.Source{sys, own{sys}} {
			plan := lsa.Plan{Step: lsa.Constant(0.5), At: []int64{9}, Radius: 1}
			got := must(simulate.Path(t.Context(), src, plan, simulate.Options{}))[0][0]
			if math.Abs(got-c.want) > 1e-15 {
				t.Errorf("%T, %+v: got %v", src, c, got)
			}
		}
	}
}

func TestCurvesSummariseErrorsAndErrorsMeasurePaths(t *testing.T) {
	src := sources(t, 4)["TDC"]
	metric := lsa.Metric{Target: []float64{1, -2}, Weight: mat.NewSymDense(2, []float64{2, -1, -1, 3}), Offset: 0.5}
	plan := lsa.Plan{Step: lsa.Constant(0.05), At: []int64{40, 0, 40, 5}, Metric: metric}
	opts := simulate.Options{Runs: 77, Seed: 3}
	curve, path := must(simulate.MSE(t.Context(), src, plan, opts)), must(simulate.Path(t.Context(), src, plan, opts))
	for i, errors := range must(simulate.Errors(t.Context(), src, plan, opts)) {
		mean, deviation := stat.MeanStdDev(errors, nil)
		p := curve.Points[i]
		got, want := []float64{float64(p.K), p.Value, p.StdErr, errors[0]}, []float64{float64(plan.At[i]), mean, deviation / math.Sqrt(77), metric.Eval(path[i])}
		if !floats.EqualApprox(got, want, 1e-13) {
			t.Errorf("time, mean, standard error and first error are %v, want %v", got, want)
		}
	}
	if curve.Runs != 77 || curve.Kind != lsa.Simulated || curve.Points[1].StdErr != 0 {
		t.Errorf("got %+v", curve)
	}
	p := must(simulate.MSE(t.Context(), src, plan, simulate.Options{Runs: 1})).Last()
	if !math.IsNaN(p.StdErr) || !(p.Value > 0) {
		t.Errorf("one run gives %+v, want a value and no standard error", p)
	}
	plan.At = nil
	points := must(simulate.MSE(t.Context(), src, plan, opts)).Points
	if len(points) != 0 {
		t.Errorf("no times give %v", points)
	}
}

func TestEpisodesAreTheUnitOfTime(t *testing.T) {
	// Each episode pays 0 and then 1, so with no bootstrapping θ₁ ← θ₁ + ε(1 − θ₁) once in each.
	src := modelOf(t, td.Spec{Start: []float64{1, 0}, Transitions: []td.Transition{
		{From: 0, To: 1, Probability: 1}, {From: 1, Probability: 1, Reward: 1, Terminal: true},
	}}, td.Method{})
	plan := lsa.Plan{Step: lsa.Diminishing(0.5, 2, 1), At: []int64{0, 1, 2, 999}}
	for i, theta := range must(simulate.Path(t.Context(), src, plan, simulate.Options{Episodes: true})) {
		if want := 1 - 1/float64(plan.At[i]+1); math.Abs(theta[1]-want) > 1e-13 {
			t.Errorf("after %d episodes θ is %v, want %v", plan.At[i], theta[1], want)
		}
	}
}

func TestMemoryDoesNotGrowWithTheSteps(t *testing.T) {
	for name, src := range sources(t, 5) {
		allocations := func(k int64) float64 {
			plan := lsa.Plan{Step: lsa.Constant(0.01), At: []int64{k}, Average: lsa.Tail(0.5)}
			return testing.AllocsPerRun(2, func() { must(simulate.MSE(t.Context(), src, plan, simulate.Options{Runs: 8})) })
		}
		short, long := allocations(100), allocations(20000)
		if long > short+10 {
			t.Errorf("%s: %v allocations for 100 steps, and %v for 20000", name, short, long)
		}
	}
}
