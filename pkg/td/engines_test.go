package td_test

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"

	"github.com/lsalab/lsalab/pkg/analysis"
	"github.com/lsalab/lsalab/pkg/estimate"
	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/moments"
	"github.com/lsalab/lsalab/pkg/simulate"
	"github.com/lsalab/lsalab/pkg/td"
)

// byPaths returns the mean of a plan's metric at its one time, by calling the method on every path.
func byPaths(t *testing.T, model lsa.Model, plan lsa.Plan) (mean float64) {
	metric := must(plan.Metric.For(t.Context(), model))
	testproblem.Paths(t, model, plan.Step, int(plan.At[0]), func(p float64, thetas [][]float64) {
		mean += p * metric.Eval(thetas[len(thetas)-1])
	})
	return mean
}

// A kernel restates its rule, and so could drift from it. Here each meets its rule in simulation,
// with 9 features so that the vectors need padding. The two differ by sampling, and must agree
// within 4 standard errors.
func TestKernelsAgreeWithTheirRules(t *testing.T) {
	for _, method := range everyMethod() {
		p := testproblem.Process(t, suited(method, 2, 9))
		plan := lsa.Plan{Step: lsa.Constant(0.1), At: []int64{40}, Metric: lsa.Metric{Target: make([]float64, method.Dim(9))}}
		kernel := must(simulate.MSE(t.Context(), must(p.Model(method)), plan, simulate.Options{Runs: 20000})).Last()
		rule := must(simulate.MSE(t.Context(), must(p.Model(asOwn(method))), plan, simulate.Options{Runs: 20000, Seed: 1})).Last()
		if !(math.Abs(kernel.Value-rule.Value) < 4*math.Hypot(kernel.StdErr, rule.StdErr)) {
			t.Errorf("%v: the kernel gives %+v, and the rule %+v", method, kernel, rule)
		}
	}
}

// On a cycle all runs are the same, so there the two must agree to rounding.
func TestKernelsAgreeWithTheirRulesOnACycle(t *testing.T) {
	for _, d := range []int{3, 8, 11} {
		spec := td.Spec{Discount: 0.9, Start: []float64{1, 0, 0, 0}, Features: testproblem.Normal(testproblem.Rand(d), 4, d, 0.3)}
		for i := range 4 {
			spec.Transitions = append(spec.Transitions, td.Transition{From: i, To: (i + 1) % 4, Probability: 1, Reward: float64(i), Terminal: i == 3})
		}
		p, plan := testproblem.Process(t, spec), lsa.Plan{Step: lsa.Diminishing(0.2, 10, 1), At: []int64{3, 30}}
		for _, method := range everyMethod() {
			kernel := must(simulate.Path(t.Context(), must(p.Model(method)), plan, simulate.Options{}))[1]
			rule := must(simulate.Path(t.Context(), must(p.Model(asOwn(method))), plan, simulate.Options{}))[1]
			if !floats.EqualApprox(kernel, rule, 1e-12) {
				t.Errorf("%v, d = %d: the kernel gives %v, and the rule %v", method, d, kernel, rule)
			}
		}
	}
}

func TestEveryMethodInEveryEngine(t *testing.T) {
	ctx, plan := t.Context(), lsa.Plan{Step: lsa.Constant(0.1), At: []int64{4}}
	for _, builtIn := range everyMethod() {
		p := testproblem.Process(t, suited(builtIn, 3, 2))
		star := must(must(p.Model(builtIn)).FixedPoint(ctx))
		for _, method := range []td.Method{builtIn, asOwn(builtIn)} {
			model := must(p.Model(method))
			if own := must(model.FixedPoint(ctx)); !floats.EqualApprox(own, star, 1e-9) {
				t.Errorf("%v: θ* is %v, and with the kernel %v", method, own, star)
			}
			want, curves := byPaths(t, model, plan), must(analysis.Compare(ctx, model, plan, simulate.Options{Runs: 4000}))
			exact, simulated := curves[1].Last(), curves[2].Last()
			if !(math.Abs(simulated.Value-want) < 4*simulated.StdErr) {
				t.Errorf("%v: simulated %+v, and by paths %v", method, simulated, want)
			}
			if testing.Short() { // The searches take minutes under the race detector or an emulator.
				continue
			}
			effort := lsa.Effort{Tolerance: 0.01, Work: 1}
			advice := must(analysis.Advise(ctx, model, analysis.Goal{Budget: 20, Effort: effort}))
			report := must(analysis.Analyze(ctx, model, lsa.Plan{Step: lsa.Constant(0.02), Effort: effort}))
			// Importance weights may give a trace infinite moments, and so the error no limit.
			settles := report.SteadyMSE.Absent == "" || strings.Contains(string(report.SteadyMSE.Absent), "moments are infinite")
			if !scalar.EqualWithinRel(exact.Value, want, 1e-9+exact.RelativeError) || advice.Exact.Absent != "" || !settles {
				t.Errorf("%v: exact %+v, by paths %v; advice %+v, steady %v", method, exact, want, advice.Exact, report.SteadyMSE)
			}
		}
	}
}

// A learner's average ends near the θ* of its method: within 5 standard errors, and 2% for the
// bias and for what the slow gradient methods have not yet forgotten.
func TestEveryMethodLearnsItsFixedPoint(t *testing.T) {
	for _, method := range everyMethod() {
		p := testproblem.Process(t, suited(method, 3, 2))
		learner := must(estimate.NewLearner(method, 0.9, estimate.Options{Average: lsa.Tail(0.5)}))
		k := 0
		for _, sample := range p.Walk(testproblem.Rand(1)) {
			if err := learner.Observe(sample); err != nil {
				t.Fatal(err)
			}
			k++
			if k == 100_000 {
				break
			}
		}
		e, star := must(learner.Estimate()), must(p.ParameterError(t.Context(), method)).Target
		for i, theta := range e.Theta {
			if !(math.Abs(theta-star[i]) < 5*e.StdErr[i]+0.02*floats.Norm(star, 2)) {
				t.Errorf("%v: estimated %v ± %v, and θ* is %v", method, e.Theta, e.StdErr, star)
			}
		}
	}
}

// Features whose units differ by 1e12 keep their digits in a probed rule.
func TestOwnRuleGivesTheBuiltInAnswers(t *testing.T) {
	for _, unit := range []float64{1, 1e-6, 1e6} {
		spec := offPolicy(4, 3)
		for _, phi := range spec.Features {
			floats.Scale(unit, phi)
		}
		builtIn, own := testproblem.Method(t, spec, td.Method{Algorithm: td.TDC}), testproblem.Method(t, spec, td.Method{Rule: &ownTDC})
		answers := func(sys *lsa.System) []float64 {
			c := must(sys.Constants(t.Context()))
			return []float64{
				must(moments.MaxStableStep(t.Context(), sys)), must(moments.Steady(t.Context(), sys, 1e-9/unit/unit, lsa.Metric{})).MSE,
				c.Scale * c.AMax, c.BMax, c.GammaMax,
			}
		}
		same := func(a, b float64) bool { return scalar.EqualWithinRel(a, b, 1e-6) }
		if got, want := answers(own), answers(builtIn); !floats.EqualFunc(got, want, same) {
			t.Errorf("in units of %v: got %v, want %v", unit, got, want)
		}
	}
}
