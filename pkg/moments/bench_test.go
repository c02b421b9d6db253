package moments

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/td"
)

// large returns TD(0) on n states with d dense features of norm 1, started in one state.
// The successors of a state are equally likely.
func large(tb testing.TB, n, d int, successors func(i int) []int) *lsa.System {
	rng := testproblem.Rand(1)
	return withFeatures(tb, rng, testproblem.Normal(rng, n, d, 1), successors)
}

// fourier returns the d slowest waves on a ring of n states.
func fourier(n, d int) [][]float64 {
	features := make([][]float64, n)
	for i := range features {
		for wave := 1; wave <= d/2; wave++ {
			sin, cos := math.Sincos(2 * math.Pi * float64(wave*i) / float64(n))
			features[i] = append(features[i], cos, sin)
		}
	}
	return features
}

// withFeatures is large for the given features, which it scales.
func withFeatures(tb testing.TB, rng *rand.Rand, features [][]float64, successors func(i int) []int) *lsa.System {
	n := len(features)
	spec := td.Spec{Discount: 0.9, Features: features, Start: make([]float64, n)}
	spec.Start[0] = 1
	for i, phi := range spec.Features {
		norm := 0.0
		for _, v := range phi {
			norm = math.Hypot(norm, v)
		}
		for a := range phi {
			phi[a] /= norm
		}
		next, reward := successors(i), rng.Float64()
		for _, j := range next {
			spec.Transitions = append(spec.Transitions, td.Transition{From: i, To: j % n, Probability: 1 / float64(len(next)), Reward: reward})
		}
	}
	return testproblem.Method(tb, spec, td.Method{})
}

// random returns successors that make a fast-mixing chain with the given period, which
// must divide n.
func random(n, count, period int) func(int) []int {
	rng := testproblem.Rand(2)
	return func(i int) []int {
		next := []int{i + 1}
		for len(next) < count {
			next = append(next, i+1+period*rng.IntN(n/period))
		}
		return next
	}
}

// ring returns the successors of a lazy walk on a ring, which mixes in about n² steps.
func ring(n int) func(int) []int {
	return func(i int) []int { return []int{i, i, i + 1, i + n - 1} }
}

// drift returns the successors of a walk that goes round a ring many times before it mixes.
func drift(i int) []int { return []int{i, i + 1, i + 1, i + 1} }

// everywhere returns the successors of a chain whose transition matrix is dense.
func everywhere(n int) func(int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return func(int) []int { return all }
}

type workload struct {
	name string
	sys  func(testing.TB) *lsa.System
	step float64
}

func workloads() []workload {
	chain := func(successors func() func(int) []int) func(testing.TB) *lsa.System {
		return func(tb testing.TB) *lsa.System { return large(tb, 500, 20, successors()) }
	}
	named := func(name string) func(testing.TB) *lsa.System {
		return func(testing.TB) *lsa.System { return succeed(catalog.System(name)) }
	}
	sparse := chain(func() func(int) []int { return random(500, 5, 1) })
	period := func(r int) func(testing.TB) *lsa.System {
		return chain(func() func(int) []int { return random(500, 5, r) })
	}
	slow := chain(func() func(int) []int { return ring(500) })
	waves := func(tb testing.TB) *lsa.System {
		return withFeatures(tb, testproblem.Rand(1), fourier(500, 20), ring(500))
	}
	return []workload{
		{"500x20/step=1e-10", sparse, 1e-10},
		{"500x20/near-instability", sparse, 1.03},
		{"500x20-period-2/step=1e-10", period(2), 1e-10},
		{"500x20-period-10/step=1e-6", period(10), 1e-6},
		{"500x20-cycle/step=1e-6", chain(func() func(int) []int { return random(500, 1, 1) }), 1e-6},
		{"500x20-slow/step=1e-10", slow, 1e-10},
		{"500x20-slow/step=0.5", slow, 0.5},
		{"500x20-slow-fourier/step=0.1", waves, 0.1},
		{"500x20-drift/step=1e-8", chain(func() func(int) []int { return drift }), 1e-8},
		{"500x20-dense/step=1e-3", chain(func() func(int) []int { return everywhere(500) }), 1e-3},
		{"frozenlake-8x8", named("frozenlake-8x8"), 0.1},
		{"cliffwalking", named("cliffwalking"), 0.1},
		{"random-walk-1000", named("random-walk-1000"), 1e-3},
	}
}

func BenchmarkSteady(b *testing.B) {
	sized := func(n, d int) func(testing.TB) *lsa.System {
		return func(tb testing.TB) *lsa.System { return large(tb, n, d, random(n, 5, 1)) }
	}
	for _, w := range append(workloads(), workload{"50x10", sized(50, 10), 0.01}, workload{"2000x50", sized(2000, 50), 0.01}) {
		b.Run(w.name, func(b *testing.B) {
			sys := w.sys(b)
			for b.Loop() {
				succeed(Steady(b.Context(), sys, w.step, lsa.Metric{}))
			}
		})
	}
}

func BenchmarkMaxStableStep(b *testing.B) {
	for _, name := range []string{"random-walk-19", "frozenlake-8x8"} {
		b.Run(name, func(b *testing.B) {
			sys := succeed(catalog.System(name))
			for b.Loop() {
				succeed(MaxStableStep(b.Context(), sys))
			}
		})
	}
}

// BenchmarkInstability times steps at which many modes grow, so that only the power method decides.
func BenchmarkInstability(b *testing.B) {
	for _, w := range []workload{
		{"120x9-drift/step=1.4", func(tb testing.TB) *lsa.System { return large(tb, 120, 9, drift) }, 1.4},
		{"300x6-cycle/step=1.25", func(tb testing.TB) *lsa.System { return large(tb, 300, 6, random(300, 1, 1)) }, 1.25},
	} {
		b.Run(w.name, func(b *testing.B) {
			sys := w.sys(b)
			for b.Loop() {
				if succeed(Stable(b.Context(), sys, w.step)) {
					b.Fatal("the step is called stable")
				}
			}
		})
	}
}

func BenchmarkMomentFinite(b *testing.B) {
	sys := testproblem.Method(b, testproblem.Rewards(testproblem.Rand(1), 20, 4, 3, false), td.Method{})
	for b.Loop() {
		succeed(MomentFinite(b.Context(), sys, 1e-3, 4))
	}
}

func BenchmarkCurve(b *testing.B) {
	for _, w := range workloads() {
		b.Run(w.name, func(b *testing.B) {
			benchmarkMSE(b, w.sys(b), lsa.Plan{Step: lsa.Constant(w.step), At: lsa.LogTimes(1, 1e12, 40)})
		})
	}
}

func BenchmarkScheduleOfAMillionSteps(b *testing.B) {
	benchmarkMSE(b, testproblem.System(b, testproblem.AppendixE()), lsa.Plan{Step: lsa.Diminishing(0.1, 100, 1), At: []int64{1e6}})
}

func BenchmarkOneTimeOnFrozenLake(b *testing.B) {
	benchmarkMSE(b, succeed(catalog.System("frozenlake-4x4")), lsa.Plan{Step: lsa.Constant(0.01), At: []int64{1e6}})
}

func benchmarkMSE(b *testing.B, sys *lsa.System, plan lsa.Plan) {
	for b.Loop() {
		if last := succeed(MSE(b.Context(), sys, plan)).Last(); last.Absent != "" {
			b.Fatal(last.Absent)
		}
	}
}
