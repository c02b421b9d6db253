package td_test

import (
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/analysis"
	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/simulate"
	"github.com/lsalab/lsalab/pkg/td"
)

// Sutton and Barto, section 11.8: on Baird's example the expected updates of emphatic TD, at step
// 0.03, take the value error to 0, but its variance is too high for a run to show that.
func TestEmphaticTDOnBairdsExample(t *testing.T) {
	const gamma = 0.99
	ctx, p := t.Context(), must(catalog.Process("baird"))
	model, valueError := must(p.Model(td.Method{Algorithm: td.ETD})), must(p.ValueError(ctx, nil))
	a, _, err := model.Mean(ctx)
	if err != nil {
		t.Fatal(err)
	}

	// Ā = Σ m(i) φ(i) (γφ(7) − φ(i))ᵀ, where the emphasis m = d + γPᵀm all flows to state 7.
	want, phi := mat.NewDense(8, 8, nil), p.Features()
	for i := range 7 {
		emphasis := 1.0 / 7
		if i == 6 {
			emphasis = (1 + 6*gamma) / 7 / (1 - gamma)
		}
		want.RankOne(want, emphasis*gamma, phi.RowView(i), phi.RowView(6))
		want.RankOne(want, -emphasis, phi.RowView(i), phi.RowView(i))
	}
	if !mat.EqualApprox(a, want, 1e-9) {
		t.Errorf("Ā is %v, want %v", mat.Formatted(a), mat.Formatted(want))
	}
	if c := must(model.Constants(ctx)); !c.HurwitzOnSpan || c.Still != 1 {
		t.Errorf("Ā should be Hurwitz on a span of 7 dimensions: %+v", c)
	}
	theta, drift := mat.NewVecDense(8, model.Theta0()), new(mat.VecDense)
	for range 1000 {
		drift.MulVec(a, theta)
		theta.AddScaledVec(theta, 0.03, drift)
	}
	if got := valueError.Eval(theta.RawVector().Data); !(got < 1e-6*valueError.Eval(model.Theta0())) {
		t.Errorf("after 1000 expected updates the value error is %v", got)
	}

	plan := lsa.Plan{Step: lsa.Constant(0.03), At: []int64{1000}, Metric: valueError}
	curve := must(analysis.Simulate(ctx, model, plan, simulate.Options{Runs: 200}))
	if curve.Last().Value < valueError.Eval(model.Theta0()) || !strings.Contains(strings.Join(curve.Notes, ""), "unreliable") {
		t.Errorf("runs give %+v, with the notes %q", curve.Last(), curve.Notes)
	}
}

// Six of Baird's seven transitions have ρ = 0, and there a rule does nothing, or only what it
// does on any sample. A target network makes TD stable here, and without rewards there is no noise.
func TestOwnRulesOnBairdsExample(t *testing.T) {
	target := &td.Rule{Name: "target network", Weights: 1, CopyTheta0: true, Update: func(s *td.Step) {
		w := s.W[0]
		delta := s.Reward + s.Discount*s.Next.Dot(w) - s.Phi.Dot(s.Theta)
		w.Scale(1 - s.Size)
		w.Add(s.Size, s.Theta)
		s.Theta.Add(s.Size*s.Rho*delta, s.Phi)
	}}
	p, plan := must(catalog.Process("baird")), lsa.Plan{Step: lsa.Constant(0.005), At: []int64{3}}
	for rule, stable := range map[*td.Rule]bool{target: true, withError(func(delta float64) float64 { return delta }): false} {
		model := must(p.Model(td.Method{Rule: rule}))
		report, want := must(analysis.Analyze(t.Context(), model, plan)), byPaths(t, model, plan)
		if got := report.Exact.Last(); !scalar.EqualWithinRel(got.Value, want, 1e-10) || stable != (report.SteadyMSE.Value == 0) {
			t.Errorf("%s: exact %+v, by paths %v, and the steady error is %v", rule.Name, got, want, report.SteadyMSE)
		}
	}
}
