package simulate_test

import (
	"testing"

	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/simulate"
	"github.com/lsalab/lsalab/pkg/td"
)

// BenchmarkMSE is for profiling, and for the cases that `make bench` does not compare with Numba.
func BenchmarkMSE(b *testing.B) {
	rng := testproblem.Rand(1)
	general := func(n, d int) lsa.Source { return testproblem.System(b, testproblem.General(rng, n, d)) }
	rewards := func(n, d int, method td.Method) lsa.Source {
		return modelOf(b, testproblem.Rewards(rng, n, d, 5, false), method)
	}
	constant := lsa.Constant(0.001)
	for _, c := range []struct {
		name string
		src  lsa.Source
		plan lsa.Plan
	}{
		{"scalar", general(2, 1), lsa.Plan{Step: constant}},
		{"dense4", general(16, 4), lsa.Plan{Step: constant}},
		{"dense12", general(16, 12), lsa.Plan{Step: constant}},
		{"td8/constant-step", rewards(100, 8, td.Method{}), lsa.Plan{Step: constant}},
		{"traced32", rewards(100, 32, td.Method{Lambda: 0.8}), lsa.Plan{Step: constant}},
		{"tabular", rewards(500, 0, td.Method{}), lsa.Plan{Step: constant}},
		{"td8/diminishing-step", rewards(100, 8, td.Method{}), lsa.Plan{Step: lsa.Diminishing(0.01, 100, 0.7)}},
		{"td8/as-your-own-source", own{rewards(100, 8, td.Method{})}, lsa.Plan{Step: constant}},
	} {
		b.Run(c.name, func(b *testing.B) {
			const runs, steps = 64, 50000
			c.plan.At = lsa.LogTimes(100, steps, 10)
			for b.Loop() {
				must(simulate.MSE(b.Context(), c.src, c.plan, simulate.Options{Runs: runs, Workers: 1}))
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*runs*steps), "ns/update")
		})
	}
}
