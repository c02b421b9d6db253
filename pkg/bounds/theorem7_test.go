package bounds_test

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/bounds"
	"github.com/lsalab/lsalab/pkg/lsa"
)

func TestTheorem7OnAppendixE(t *testing.T) {
	// Scaled by 2: b = 1/2, γ = 2 and τ = 1, so κ₁ = 186, κ₂ = 371.25 and κ̃₂ = 743.5.
	_, c := coin(t, -2, -1, 1, 1)
	k := must(bounds.Kappas(c, paper))
	if got := []float64{k.One, k.Two, k.TwoTilde}; !floats.EqualApprox(got, []float64{186, 371.25, 743.5}, 1e-12) {
		t.Errorf("the κ are %v", got)
	}
	steady := 743.5 * 2e-4 / 0.9
	wantClose(t, "the limit", must(bounds.Steady(c, 1e-4, paper)), steady, 1e-12)
	wantClose(t, "the largest step", must(bounds.MaxStep(c, paper)), 0.05/188/2, 1e-12)
	wantClose(t, "the largest sharp step", must(bounds.MaxStep(c, bounds.Options{Sharp: true})), 0.05/38/2, 1e-12)
	for _, p := range must(bounds.Theorem7(c, at(1e-4, 1000, 1, 100000), paper)).Points {
		wantClose(t, "the bound", p.Value, 0.0625*math.Pow(1-0.9e-4, float64(p.K-1))+steady, 1e-10)
	}
	wantReason(t, must(bounds.Theorem7(c, at(1e-4, 0), paper)), "mixing time")
	wantReason(t, must(bounds.Theorem7(c, at(0.1, 10), paper)), "too large")
}

func TestTheorem7DecaysAtTinySteps(t *testing.T) {
	c := geometric(0.5)
	got := must(bounds.Theorem7(c, at(1e-17, 1e17), paper)).Last().Value
	wantClose(t, "the bound", got, 4*math.Exp(-1.8), 1e-12)
}

func TestAdmissibleStepsHaveGaps(t *testing.T) {
	c := geometric(0.71)
	if _, err := bounds.Steady(c, 7.3e-5, paper); err != nil {
		t.Error(err)
	}
	if _, err := bounds.Steady(c, 7.0e-5, paper); lsa.Reason(err) == "" {
		t.Errorf("a step in the gap gives %v", err)
	}
}

func TestMaxStepIsAdmissibleAndLargest(t *testing.T) {
	for i, stay := range floats.Span(make([]float64, 200), 0.5, 0.9999) {
		c, opts := geometric(stay), allOptions[i%len(allOptions)]
		c.Scale = 1 + stay*float64(i)
		step := must(bounds.MaxStep(c, opts))
		if _, err := bounds.Steady(c, step, opts); err != nil {
			t.Errorf("stay %v: %v", stay, err)
		}
		for _, larger := range floats.LogSpan(make([]float64, 300), step*(1+1e-12), 3*step) {
			if _, err := bounds.Steady(c, larger, opts); err == nil {
				t.Fatalf("stay %v: %v is admissible, and above %v", stay, larger, step)
			}
		}
	}
}

func TestSlowMixingAdmitsNoStep(t *testing.T) {
	c := geometric(0.5)
	c.Tau = func(delta float64) (int64, error) { return int64(min(1+1/delta, 4e18)), nil }
	if _, err := bounds.MaxStep(c, paper); lsa.Reason(err) == "" {
		t.Errorf("got %v", err)
	}
}

func TestUncoveredPlansGiveReasons(t *testing.T) {
	c := geometric(0.6)
	for part, change := range map[string]func(*lsa.Plan){
		"something else": func(p *lsa.Plan) { p.Metric.Offset = 1 },
		"averages":       func(p *lsa.Plan) { p.Average = lsa.Polyak(0) },
		"projects":       func(p *lsa.Plan) { p.Radius = 1 },
		"constant step":  func(p *lsa.Plan) { p.Step = lsa.Diminishing(1e-6, 1, 1) },
	} {
		plan := at(1e-6, 1000)
		change(&plan)
		wantReason(t, must(bounds.Theorem7(c, plan, paper)), part)
		wantReason(t, must(bounds.Theorem9(c, plan, 4)), part)
		wantReason(t, must(bounds.ODE(c, plan)), part)
		if plan.Step.IsConstant() {
			wantReason(t, must(bounds.Theorem11(c, plan, paper)), part)
		}
	}
}

func TestFailedAssumptionsGiveReasons(t *testing.T) {
	for i := range 3 {
		c := geometric(0.6)
		*[]*lsa.Absent{&c.NotMixing, &c.NotBounded, &c.NotHurwitz}[i] = "the cause"
		c.BMax = math.NaN()
		wantReason(t, must(bounds.Theorem7(c, at(1e-6, 1000), paper)), "the cause")
		if _, err := bounds.MaxStep(c, paper); lsa.Reason(err) != "the cause" {
			t.Errorf("MaxStep gives %v", err)
		}
		for j, v := range bounds.Assumptions(c) {
			if v.Holds != (i != j) || v.Reason == "" {
				t.Errorf("with assumption %d broken: %v", i+1, v)
			}
		}
	}
}

func TestImpossibleConstantsAreErrors(t *testing.T) {
	for part, change := range map[string]func(*lsa.Constants){
		"Tau function":   func(c *lsa.Constants) { c.Tau = nil },
		"at least 1,":    func(c *lsa.Constants) { c.Tau = func(float64) (int64, error) { return 0, nil } },
		"Scale must":     func(c *lsa.Constants) { c.Scale = -1 },
		"AMax":           func(c *lsa.Constants) { c.AMax = 2 },
		"BMax":           func(c *lsa.Constants) { c.BMax = math.NaN() },
		"GammaMin must":  func(c *lsa.Constants) { c.GammaMin = 0 },
		"above GammaMax": func(c *lsa.Constants) { c.GammaMin = 1 },
		"at least 1/2":   func(c *lsa.Constants) { c.GammaMin, c.GammaMax = 0.1, 0.1 },
		"InitialError":   func(c *lsa.Constants) { c.InitialError = math.Inf(1) },
	} {
		c := geometric(0.6)
		change(&c)
		_, err7 := bounds.Theorem7(c, at(1e-6, 1000), paper)
		_, err9 := bounds.Theorem9(c, at(1e-6, 1000), 4)
		_, err11 := bounds.Theorem11(c, at(1e-6, 1000), paper)
		_, _, errSamples := bounds.Samples(c, 1, paper)
		for _, err := range []error{err7, err9, err11, errSamples} {
			if err == nil || lsa.Reason(err) != "" || !strings.Contains(err.Error(), part) {
				t.Errorf("got %v, want an error about %q", err, part)
			}
		}
	}
}

func TestBadArgumentsAreErrors(t *testing.T) {
	c := geometric(0.6)
	failure := func(_ any, err error) error { return err }
	_, _, target := bounds.Samples(c, math.NaN(), paper)
	_, _, budget := bounds.BestStep(c, 0, paper)
	for i, err := range []error{
		target, budget,
		failure(bounds.Steady(c, 0, paper)),
		failure(bounds.Theorem7(c, lsa.Plan{}, paper)),
		failure(bounds.Theorem7(c, at(1e-6, -1), paper)),
		failure(bounds.Theorem9(c, at(1e-6, 1), 3)),
		failure(bounds.Theorem11Paper(c, at(1e-6, 1), 0.5)),
		failure(bounds.Theorem11(c, lsa.Plan{Step: lsa.Steps(func(k int64) float64 { return 1 - float64(k) }), At: []int64{5}}, paper)),
		failure(bounds.FalsePrintedTheorem9(c, at(1e-6, 1), 2, -1, 1)),
		failure(bounds.FalsePrintedCorollary1(c, at(1e-6, 1), math.NaN())),
		failure(bounds.Gaussian(-1, 2)),
		failure(bounds.SmallestC(lsa.Constants{}, 1e-6, 2, 1)),
		failure(bounds.BhandariIndependent(t.Context(), nil, at(1e-6, 1))),
		failure(bounds.BhandariIndependent(t.Context(), (*lsa.System)(nil), at(1e-6, 1))),
	} {
		if err == nil || lsa.Reason(err) != "" {
			t.Errorf("call %d gives %v", i, err)
		}
	}
}

func TestAStepThatOverflowsWhenScaledIsAFinding(t *testing.T) {
	_, c := coin(t, -2, -1, 1, 1)
	plan := at(1e308, 10)
	wantReason(t, must(bounds.Theorem7(c, plan, paper)), "κ₁ετ + εγ is more than 1e+308")
	wantReason(t, must(bounds.Theorem9(c, plan, 2)), "too large")
	wantReason(t, must(bounds.Theorem11(c, plan, paper)), "too large")
	if order := must(bounds.MaxOrder(c, 1e308)); order != 0 {
		t.Errorf("the largest order is %d, want 0", order)
	}
	c.InitialError = 3
	wantClose(t, "the ODE's bound at k = 0", must(bounds.ODE(c, at(1e308, 0))).Last().Value, 9, 1e-12)
}
