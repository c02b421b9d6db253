package analysis_test

import (
	"math"
	"testing"

	"github.com/lsalab/lsalab/pkg/analysis"
	"github.com/lsalab/lsalab/pkg/bounds"
	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/simulate"
	"github.com/lsalab/lsalab/pkg/td"
)

func TestTheorem7BoundsTheExpansion(t *testing.T) {
	checked := 0
	for seed := range 12 {
		rng := testproblem.Rand(seed)
		spec := testproblem.Rewards(rng, 4, 2, 3, seed%2 == 0)
		problem := must(testproblem.Process(t, spec).Model(td.Method{Lambda: min(1, 0.2+rng.Float64())}))
		step := must(bounds.MaxStep(must(problem.Constants(t.Context())), bounds.Options{}))
		report := must(analysis.Analyze(t.Context(), problem, lsa.Plan{Step: lsa.Constant(step), At: lsa.LogTimes(1e3, int64(1000/step), 12)}))
		if !(report.SteadyBound.Value >= report.SteadyMSE.Value) || report.Accuracy.RelativeError > 1e-6 {
			t.Errorf("seed %d:\n%v", seed, report)
		}
		for i, bound := range report.Bound.Points {
			if bound.Absent != "" {
				continue
			}
			checked++
			if truth := report.Exact.Points[i]; !(bound.Value >= truth.Value) {
				t.Errorf("seed %d: the bound is %+v, and the error %+v", seed, bound, truth)
			}
		}
	}
	if checked < 120 {
		t.Errorf("only %d values of the bound exist", checked)
	}
}

// The two must agree within 4 standard errors, on problems that revisit their states.
func TestExpansionMatchesSimulation(t *testing.T) {
	for name, method := range map[string]td.Method{
		"random-walk-5":              {Lambda: 0.8},
		"off-policy-walk":            {Algorithm: td.TDC, Lambda: 0.5},
		"garnet:states=8,features=2": {Algorithm: td.TrueOnline, Lambda: 0.9},
		"two-state-td":               {Algorithm: td.ETD, Lambda: 0.3},
	} {
		plan := lsa.Plan{Step: lsa.Constant(0.03), At: []int64{20, 100, 500}, Effort: lsa.Effort{Tolerance: 1e-3}}
		curves := must(analysis.Compare(t.Context(), load(t, name, method), plan, simulate.Options{Runs: 20000, Seed: 1}))
		for i, p := range curves[2].Points {
			if e := curves[1].Points[i]; !(math.Abs(e.Value-p.Value) < 4*p.StdErr) {
				t.Errorf("%v on %s: the expansion gives %+v, and a simulation %+v", method, name, e, p)
			}
		}
	}
}
