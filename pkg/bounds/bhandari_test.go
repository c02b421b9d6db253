package bounds_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/bounds"
	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/moments"
	"github.com/lsalab/lsalab/pkg/simulate"
	"github.com/lsalab/lsalab/pkg/td"
)

// stationarySpec returns a random process with unit features and a stationary start.
func stationarySpec(seed int) td.Spec {
	spec := testproblem.Rewards(testproblem.Rand(seed), 6, 2, 3, false)
	for _, phi := range spec.Features {
		floats.Scale(1/floats.Norm(phi, 2), phi)
	}
	spec.Start, spec.Discount, spec.Theta0 = nil, 0.5, []float64{3, -3}
	return spec
}

func independent(t *testing.T, spec td.Spec) *lsa.System {
	spec.Independent = must(testproblem.Process(t, spec).Stationary(t.Context()))
	return testproblem.Method(t, spec, td.Method{})
}

func TestBhandariByHand(t *testing.T) {
	// One feature of 1 and rewards ±1 give θ* = 0, ω = σ² = 1, and a distance of 2⁻ᵏ/2.
	spec := td.Spec{
		Transitions: must(td.RewardProcess([][]float64{{0.75, 0.25}, {0.25, 0.75}}, []float64{1, -1})),
		Discount:    0.5, Features: [][]float64{{1}, {1}}, Theta0: []float64{2},
	}
	plan := at(0.01, 100)
	got := must(bounds.BhandariIndependent(t.Context(), independent(t, spec), plan))
	wantClose(t, "2(b)", got.Last().Value, 4*math.Exp(-0.5)+0.04, 1e-12)
	plan.Radius = 2
	got = must(bounds.BhandariProjected(t.Context(), testproblem.Method(t, spec, td.Method{}), plan))
	wantClose(t, "3(b)", got.Last().Value, 4*math.Exp(-1)+0.01*25*(9+12*6), 1e-12)
}

// Features in small units are not dependent. The second is φ₂ = 10⁻¹⁰(1, 1, 0), and what
// the others leave of it under the uniform law gives ω = 10⁻²⁰/3.
func TestBhandariWithAFeatureInSmallUnits(t *testing.T) {
	third := []float64{1.0 / 3, 1.0 / 3, 1.0 / 3}
	for order := range 3 {
		spec := td.Spec{
			Transitions: must(td.RewardProcess([][]float64{third, third, third}, []float64{1, 0, 0})),
			Features:    [][]float64{{0.6, 1e-10, 0.3}, {0, 1e-10, 0}, {0.2, 0, 0.7}},
		}
		// The first and last features span the first and last states, whatever the order.
		for i, phi := range spec.Features {
			spec.Features[i] = slices.Concat(phi[order:], phi[:order])
		}
		wantReason(t, must(bounds.BhandariIndependent(t.Context(), independent(t, spec), at(0.1, 10))), "ω(1 − α)/8 = 4.167e-22")
	}
}

func TestBhandariIndependentIsAboveTheExactError(t *testing.T) {
	for seed := range 20 {
		sys := independent(t, stationarySpec(seed))
		plan := at(0.1, lsa.LogTimes(1, 1e7, 15)...)
		for plan.Step.At(0) > 1e-6 && must(bounds.BhandariIndependent(t.Context(), sys, plan)).Last().Absent != "" {
			plan.Step = lsa.Constant(0.8 * plan.Step.At(0))
		}
		if wantAbove(t, must(bounds.BhandariIndependent(t.Context(), sys, plan)), must(moments.MSE(t.Context(), sys, plan))) == 0 {
			t.Errorf("seed %d has no bound", seed)
		}
	}
}

func TestBhandariProjectedIsAboveTheSimulatedError(t *testing.T) {
	for seed := range 10 {
		sys := testproblem.Method(t, stationarySpec(seed), td.Method{})
		plan := at(1e-3, lsa.LogTimes(1, 1e4, 8)...)
		plan.Radius = max(4.25, floats.Norm(must(sys.FixedPoint(t.Context())), 2))
		runs := must(simulate.MSE(t.Context(), sys, plan, simulate.Options{Runs: 50, Seed: 1}))
		for i, p := range runs.Points {
			runs.Points[i].Value += 4 * p.StdErr
		}
		if wantAbove(t, must(bounds.BhandariProjected(t.Context(), sys, plan)), runs) == 0 {
			t.Errorf("seed %d has no bound", seed)
		}
	}
}

func TestBhandariRefusesWhatItDoesNotCover(t *testing.T) {
	plan := at(1e-3, 10)
	ball := plan
	ball.Radius = 100
	for part, change := range map[string]func(*td.Spec, *td.Method, *lsa.Plan){
		"TD(0) alone":      func(_ *td.Spec, m *td.Method, _ *lsa.Plan) { m.Lambda = 0.5 },
		"alone":            func(_ *td.Spec, m *td.Method, _ *lsa.Plan) { m.Algorithm = td.GTD2 },
		"discount":         func(s *td.Spec, _ *td.Method, _ *lsa.Plan) { s.Discount = 1 },
		"norm at most 1":   func(s *td.Spec, _ *td.Method, _ *lsa.Plan) { s.Features[0][0] = 2 },
		"starts from":      func(s *td.Spec, _ *td.Method, _ *lsa.Plan) { s.Start = []float64{1, 0, 0, 0, 0, 0} },
		"come from":        func(s *td.Spec, _ *td.Method, _ *lsa.Plan) { s.Independent = []float64{0.5, 0.1, 0.1, 0.1, 0.1, 0.1} },
		"no radius":        func(_ *td.Spec, _ *td.Method, p *lsa.Plan) { p.Radius = 0 },
		"ball must hold":   func(_ *td.Spec, _ *td.Method, p *lsa.Plan) { p.Radius = 1 },
		"step is too larg": func(_ *td.Spec, _ *td.Method, p *lsa.Plan) { p.Step = lsa.Constant(1e3) },
		"importance": func(s *td.Spec, _ *td.Method, _ *lsa.Plan) {
			s.Transitions = append(s.Transitions, td.Transition{Action: 1, To: 1, Probability: 1})
			s.TargetPolicy = [][]float64{{0.9, 0.1}, nil, nil, nil, nil, nil}
		},
	} {
		spec, method, plan := stationarySpec(1), td.Method{}, ball
		change(&spec, &method, &plan)
		wantReason(t, must(bounds.BhandariProjected(t.Context(), must(testproblem.Process(t, spec).Model(method)), plan)), part)
	}
	spec := stationarySpec(1)
	wantReason(t, must(bounds.BhandariIndependent(t.Context(), testproblem.Method(t, spec, td.Method{}), plan)), "trajectory")
	wantReason(t, must(bounds.BhandariIndependent(t.Context(), independent(t, spec), ball)), "projects")
	wantReason(t, must(bounds.BhandariIndependent(t.Context(), independent(t, spec), at(0.5, 10))), "too large")
}
