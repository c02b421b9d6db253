package td_test

import (
	"slices"
	"testing"
	"time"

	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/moments"
	"github.com/lsalab/lsalab/pkg/simulate"
	"github.com/lsalab/lsalab/pkg/td"
)

// sideBySide lets two jobs take turns, and reports the median ratio of their times, which a busy
// machine disturbs least.
func sideBySide(b *testing.B, job, baseline func()) {
	seconds := func(f func()) float64 {
		start := time.Now()
		f()
		return time.Since(start).Seconds()
	}
	var ratios []float64
	for b.Loop() {
		ratios = append(ratios, seconds(job)/seconds(baseline))
	}
	slices.Sort(ratios)
	b.ReportMetric(ratios[len(ratios)/2], "ratio")
}

// BenchmarkBesideTD times a simulated update with 8 features, over that of plain TD(0).
func BenchmarkBesideTD(b *testing.B) {
	p := testproblem.Process(b, testproblem.Rewards(testproblem.Rand(1), 100, 8, 5, false))
	simulation := func(method td.Method, plan lsa.Plan) func() {
		model := must(p.Model(method))
		plan.Step, plan.At = lsa.Constant(0.001), lsa.LogTimes(100, 20000, 10)
		return func() { must(simulate.MSE(b.Context(), model, plan, simulate.Options{Runs: 64, Workers: 1})) }
	}
	compare := func(name string, method td.Method, plan lsa.Plan) {
		b.Run(name, func(b *testing.B) { sideBySide(b, simulation(method, plan), simulation(td.Method{}, lsa.Plan{})) })
	}
	for _, method := range everyMethod() {
		compare(method.Text(), method, lsa.Plan{})
	}
	compare("td+averaged", td.Method{}, lsa.Plan{Average: lsa.Polyak(0)})
	compare("td+projected", td.Method{}, lsa.Plan{Radius: 100})
	compare("td+always-on-the-sphere", td.Method{}, lsa.Plan{Radius: 0.01})
}

// BenchmarkOwnRule times TDC as a user's rule on FrozenLake 8×8, over the built-in one. Each job
// makes its system anew, so that checking and probing the rule count.
func BenchmarkOwnRule(b *testing.B) {
	p, plan := must(catalog.Process("frozenlake-8x8")), lsa.Plan{Step: lsa.Constant(0.1), At: lsa.LogTimes(1, 1e4, 20)}
	for _, c := range []struct {
		name string
		job  func(*lsa.System)
	}{
		{"exact-error", func(sys *lsa.System) { must(moments.MSE(b.Context(), sys, plan)) }},
		{"stability-limit", func(sys *lsa.System) { must(moments.MaxStableStep(b.Context(), sys)) }},
		{"simulation", func(sys *lsa.System) { must(simulate.MSE(b.Context(), sys, plan, simulate.Options{Runs: 100})) }},
	} {
		with := func(method td.Method) func() { return func() { c.job(must(p.System(method))) } }
		b.Run(c.name, func(b *testing.B) { sideBySide(b, with(td.Method{Rule: &ownTDC}), with(td.Method{Algorithm: td.TDC})) })
	}
}
