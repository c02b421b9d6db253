package moments

import (
	"fmt"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/moments/internal/power"
	"github.com/lsalab/lsalab/pkg/td"
)

var averages = map[string]lsa.Average{"last": {}, "Polyak": lsa.Polyak(0), "burn-in": lsa.Polyak(2), "tail": lsa.Tail(0.6)}

// enumerated returns the metric's expectation and the mean error, summed over all paths.
func enumerated(t *testing.T, sys lsa.Source, plan lsa.Plan, k int64) (mse float64, mean []float64) {
	metric := succeed(plan.Metric.For(t.Context(), sys))
	mean = floats.ScaleTo(make([]float64, len(metric.Target)), -1, metric.Target)
	testproblem.Paths(t, sys, plan.Step, int(k), func(p float64, thetas [][]float64) {
		estimate, averaged := make([]float64, len(thetas[0])), thetas[plan.Average.First(k):]
		for _, theta := range averaged {
			floats.AddScaled(estimate, 1/float64(len(averaged)), theta)
		}
		mse += p * metric.Eval(estimate)
		floats.AddScaled(mean, p, estimate[:len(mean)])
	})
	return mse, mean
}

func TestMatchesPathEnumeration(t *testing.T) {
	for _, p := range awkwardProblems(t, 1) {
		for name, average := range averages {
			for _, step := range []lsa.Schedule{lsa.Constant(0.3), lsa.Diminishing(0.5, 2, 0.7)} {
				plan := lsa.Plan{Step: step, At: []int64{5, 0, 1, 3, 5, 2, 4}, Metric: p.metric, Average: average}
				for _, method := range []power.Method{power.Stepping, power.Squaring} {
					curve := succeed(mseBy(t.Context(), p.sys, plan, method))
					means := succeed(meanBy(t.Context(), p.sys, plan, method))
					for i, k := range plan.At {
						what := fmt.Sprint(p.name, ", ", name, ", step ", step, ", method ", method, ", k = ", k)
						mse, mean := enumerated(t, p.sys, plan, k)
						agree(t, what, curve.Points[i].Value+1e-20, mse+1e-20, 1e-11)
						if floats.Distance(means[i], mean, 2) > 1e-11*(1+floats.Norm(mean, 2)) {
							t.Errorf("%s: mean %v, want %v", what, means[i], mean)
						}
					}
				}
			}
		}
	}
}

func TestLeapingMatchesSquaring(t *testing.T) {
	for _, p := range awkwardProblems(t, 2) {
		t.Run(p.name, func(t *testing.T) {
			for _, step := range []float64{1e-10, 1e-5, 1e-2} {
				plan := lsa.Plan{Step: lsa.Constant(step), At: lsa.LogTimes(1, 1e13, 30), Metric: p.metric}
				compareMethods(t, p.sys, plan)
			}
		})
	}
}

func TestLeapingMatchesSquaringForAverages(t *testing.T) {
	for _, p := range awkwardProblems(t, 3) {
		t.Run(p.name, func(t *testing.T) {
			for _, average := range []lsa.Average{lsa.Polyak(0), lsa.Tail(0.5)} {
				plan := lsa.Plan{Step: lsa.Constant(1e-3), At: []int64{999, 54321, 1e10}, Metric: p.metric, Average: average}
				compareMethods(t, p.sys, plan)
			}
		})
	}
}

func compareMethods(t *testing.T, sys *lsa.System, plan lsa.Plan) {
	t.Helper()
	want := succeed(mseBy(t.Context(), sys, plan, power.Squaring))
	got := succeed(mseBy(t.Context(), sys, plan, power.Leaping))
	for i, point := range want.Points {
		if got.Points[i].Absent != point.Absent {
			t.Errorf("step %v, k = %d: absent for %q, want %q", plan.Step, point.K, got.Points[i].Absent, point.Absent)
			return
		} else if point.Absent == "" {
			agree(t, fmt.Sprint("step ", plan.Step, ", k = ", point.K), got.Points[i].Value, point.Value, 2e-8)
		}
	}
	if slices.ContainsFunc(want.Points, func(p lsa.Point) bool { return p.Absent != "" }) {
		return
	}
	wantMeans := succeed(meanBy(t.Context(), sys, plan, power.Squaring))
	gotMeans, err := meanBy(t.Context(), sys, plan, power.Leaping)
	if err != nil {
		t.Fatalf("step %v: %v", plan.Step, err)
	}
	for i, mean := range gotMeans {
		if off := floats.Distance(mean, wantMeans[i], 2); off*off > 1e-15*want.Points[i].Value+1e-300 {
			t.Errorf("step %v, k = %d: mean %v, want %v", plan.Step, plan.At[i], mean, wantMeans[i])
		}
	}
}

// The problems are too large to square, and the schedule is constant in all but name.
func TestBackwardLeapsMatchForwardSteps(t *testing.T) {
	baird := succeed(catalog.Process("baird"))
	for _, p := range []awkward{
		{name: "slow ring", sys: large(t, 30, 6, ring(30))},
		{name: "period 3", sys: large(t, 30, 6, random(30, 3, 3))},
		{name: "19-state walk", sys: succeed(catalog.System("random-walk-19"))},
		{"Baird, TDC", succeed(baird.System(td.Method{Algorithm: td.TDC})), succeed(baird.ValueError(t.Context(), nil))},
		{"Baird, TD", succeed(baird.System(td.Method{})), succeed(baird.ValueError(t.Context(), nil))},
	} {
		for name, average := range map[string]lsa.Average{"last": {}, "burn-in": lsa.Polyak(300)} {
			plan := lsa.Plan{Step: lsa.Constant(0.005), At: []int64{7, 500, 2001}, Metric: p.metric, Average: average}
			got := succeed(mseBy(t.Context(), p.sys, plan, power.Leaping))
			plan.Step = lsa.Steps(plan.Step.At)
			for i, want := range succeed(MSE(t.Context(), p.sys, plan)).Points {
				agree(t, fmt.Sprint(p.name, ", ", name, ", k = ", want.K), got.Points[i].Value, want.Value, 1e-8)
			}
		}
	}
}

// A drift defeats the first leaps, and slow waves at a large step need long solves.
func TestHardChainsMatchForwardSteps(t *testing.T) {
	waves := withFeatures(t, testproblem.Rand(1), fourier(60, 6), ring(60))
	for name, sys := range map[string]*lsa.System{"drift": large(t, 60, 6, drift), "waves": waves} {
		plan := lsa.Plan{Step: lsa.Constant(0.1), At: []int64{100, 3000, 30000}}
		got := succeed(MSE(t.Context(), sys, plan))
		plan.Step = lsa.Steps(plan.Step.At)
		want := succeed(MSE(t.Context(), sys, plan))
		for i, point := range want.Points {
			agree(t, fmt.Sprint(name, ", k = ", point.K), got.Points[i].Value, point.Value, 1e-8)
		}
		agree(t, name+", steady", succeed(Steady(t.Context(), sys, 0.1, lsa.Metric{})).MSE, want.Last().Value, 1e-8)
	}
}

// The problems are large enough for the steps, solves and squares to be spread over cores.
func TestBitsDoNotDependOnTheCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for name, sys := range map[string]*lsa.System{"leaps": large(t, 120, 12, random(120, 8, 1)), "squares": large(t, 40, 8, random(40, 1, 1))} {
		var values [2][]float64
		for i, cores := range []int{1, 5} {
			runtime.GOMAXPROCS(cores)
			values[i] = succeed(MSE(t.Context(), sys, lsa.Plan{Step: lsa.Constant(0.1), At: []int64{10, 5000, 1e9}})).Values()
		}
		if !slices.Equal(values[0], values[1]) {
			t.Errorf("%s: one core gives %v, and five give %v", name, values[0], values[1])
		}
	}
}

// These chains are too large to square whole, so Squaring takes one cyclic class.
func TestLongPeriods(t *testing.T) {
	for name, sys := range map[string]*lsa.System{"cycle": large(t, 160, 2, random(160, 1, 1)), "period 20": large(t, 160, 2, random(160, 3, 20))} {
		for _, average := range []lsa.Average{{}, lsa.Tail(0.5)} {
			plan := lsa.Plan{Step: lsa.Constant(0.01), At: []int64{1, 3, 159, 161, 170, 700}, Average: average}
			got := succeed(mseBy(t.Context(), sys, plan, power.Squaring))
			plan.Step = lsa.Steps(plan.Step.At)
			for i, want := range succeed(MSE(t.Context(), sys, plan)).Points {
				agree(t, fmt.Sprint(name, ", k = ", want.K), got.Points[i].Value, want.Value, 1e-10)
			}
		}
		plan := lsa.Plan{Step: lsa.Constant(1e-10)}
		for k := range int64(160) {
			plan.At = append(plan.At, 1e14+k)
		}
		agree(t, name, floats.Sum(succeed(MSE(t.Context(), sys, plan)).Values())/160, succeed(Steady(t.Context(), sys, 1e-10, lsa.Metric{})).MSE, 1e-8)
	}
}

// With dependent features and a weight that sees the still direction, V never decays, so
// rounding adds up in proportion to εk. The manual promises six digits up to εk = 1e9.
func TestLeapsOnAStillDirection(t *testing.T) {
	for seed := range 6 {
		rng := testproblem.Rand(seed)
		spec := testproblem.Rewards(rng, 4, 2, 3, false)
		for i, phi := range spec.Features {
			spec.Features[i] = append(phi, phi[0])
		}
		var weight mat.SymDense
		weight.SymOuterK(1, mat.NewDense(3, 3, slices.Concat(testproblem.Normal(rng, 3, 3, 1)...)))
		sys := testproblem.Method(t, spec, td.Method{})
		plan := lsa.Plan{Step: lsa.Constant(0.01), At: lsa.LogTimes(1e3, 1e11, 9), Metric: lsa.Metric{Target: []float64{1, -2, 3}, Weight: &weight}}
		want := succeed(mseBy(t.Context(), sys, plan, power.Squaring)).Points
		for i, got := range succeed(mseBy(t.Context(), sys, plan, power.Leaping)).Points {
			agree(t, fmt.Sprint("seed ", seed, ", k = ", got.K), got.Value, want[i].Value, 1e-6)
		}
	}
}
