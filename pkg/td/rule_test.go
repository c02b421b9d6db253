package td_test

import (
	"cmp"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"

	"github.com/lsalab/lsalab/pkg/analysis"
	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/moments"
	"github.com/lsalab/lsalab/pkg/simulate"
	"github.com/lsalab/lsalab/pkg/td"
)

// Heavy-ball momentum, in its two usual forms.
var (
	withVelocity = td.Rule{Name: "velocity", Weights: 1, Parameters: map[string]float64{"beta": 0.5}, Update: func(s *td.Step) {
		s.W[0].Scale(s.Parameter("beta"))
		s.W[0].Add(s.Size*s.Rho*s.Delta(), s.Phi)
		s.Theta.Add(1, s.W[0])
	}}
	withLastTheta = td.Rule{Name: "last θ", Weights: 1, CopyTheta0: true, Update: func(s *td.Step) {
		delta, next := s.Delta(), make(td.Vector, len(s.Theta))
		for i, theta := range s.Theta {
			next[i] = theta + s.Size*s.Rho*delta*s.Phi[i] + 0.5*(theta-s.W[0][i])
		}
		copy(s.W[0], s.Theta)
		s.Theta = next
	}}
)

// withError returns TD(0), with a function of δ in its place.
func withError(f func(delta float64) float64) *td.Rule {
	return &td.Rule{Name: "own", Update: func(s *td.Step) { s.Theta.Add(s.Size*s.Rho*f(s.Delta()), s.Phi) }}
}

// With one state and no discount, momentum is θ += −εθ + β(θ − θ₋₁), which is stable below 2(1 + β).
func TestMomentumHasItsStabilityLimit(t *testing.T) {
	spec := td.Spec{Transitions: []td.Transition{{Probability: 1, Reward: 1}}}
	for want, method := range map[float64]td.Method{3: {Rule: &withLastTheta}, 3.8: td.Method{Rule: &withVelocity}.With("beta", 0.9)} {
		if got := must(moments.MaxStableStep(t.Context(), testproblem.Method(t, spec, method))); !scalar.EqualWithinRel(got, want, 1e-6) {
			t.Errorf("%v is stable up to %v, want %v", method, got, want)
		}
	}
}

func TestRulesThatAreNotProportionalToTheStep(t *testing.T) {
	ctx := t.Context()
	implicit := td.Rule{Name: "implicit", Update: func(s *td.Step) {
		s.Theta.Add(s.Size/(1+s.Size*s.Phi.Dot(s.Phi))*s.Rho*s.Delta(), s.Phi)
	}}
	for _, features := range []int{0, 3, 8} { // tabular, independent and dependent
		spec := offPolicy(5, features)
		spec.Theta0 = testproblem.Law(testproblem.Rand(1), cmp.Or(features, 6))
		star := must(testproblem.Method(t, spec, td.Method{}).FixedPoint(ctx))
		for _, rule := range []*td.Rule{&withVelocity, &withLastTheta, &implicit} {
			sys, plan := testproblem.Method(t, spec, td.Method{Rule: rule}), lsa.Plan{Step: lsa.Constant(0.1), At: []int64{4}}
			if got := must(sys.FixedPoint(ctx)); !floats.EqualApprox(got, star, 1e-7) {
				t.Errorf("%s: θ* is %v, and TD's %v", rule.Name, got, star)
			}
			if got, want := must(moments.MSE(ctx, sys, plan)).Last(), byPaths(t, sys, plan); !scalar.EqualWithinRel(got.Value, want, 1e-9) {
				t.Errorf("%s: exact %+v, and by paths %v", rule.Name, got, want)
			}
			plan.At = []int64{1e9}
			if limit, late := must(moments.Steady(ctx, sys, 0.1, lsa.Metric{})), must(moments.MSE(ctx, sys, plan)).Last(); !scalar.EqualWithinRel(limit.MSE, late.Value, 1e-6) {
				t.Errorf("%s: the steady error is %v, and the late one %+v", rule.Name, limit.MSE, late)
			}
			plan.Step = lsa.Diminishing(0.1, 1, 1)
			if got := must(moments.MSE(ctx, sys, plan)).Last(); !strings.Contains(string(got.Absent), "not proportional") {
				t.Errorf("%s: on a schedule, got %+v", rule.Name, got)
			}
		}
	}
}

// At the limit that the search finds, the exact error turns from settling to growing.
func TestMomentumOnAChainTurnsAtItsLimit(t *testing.T) {
	sys := testproblem.Method(t, offPolicy(5, 3), td.Method{Rule: &withVelocity})
	limit := must(moments.MaxStableStep(t.Context(), sys))
	growth := func(step float64) float64 {
		values := must(moments.MSE(t.Context(), sys, lsa.Plan{Step: lsa.Constant(step), At: []int64{4000, 8000}})).Values()
		return values[1] / values[0]
	}
	if below, above := growth(0.99*limit), growth(1.01*limit); !(below < 1.01 && above > 100) {
		t.Errorf("about %v the error grows by %v and by %v", limit, below, above)
	}
}

func TestRulesThatAreNotLinearGetAReason(t *testing.T) {
	spec := offPolicy(6, 3)
	for r := range spec.Transitions {
		spec.Transitions[r].Reward += 1000
	}
	p := testproblem.Process(t, spec)
	for name, rule := range map[string]*td.Rule{
		"clipped":     withError(func(delta float64) float64 { return max(-1, min(delta, 1)) }),
		"far clip":    withError(func(delta float64) float64 { return min(delta, 1e9) }),
		"dead zone":   withError(func(delta float64) float64 { return delta * min(1, math.Floor(math.Abs(delta)*1e4)) }),
		"optimistic":  withError(func(delta float64) float64 { return max(delta, delta/2) }),
		"barely bent": withError(func(delta float64) float64 { return delta + 1e-14*delta*delta }),
		"RMSProp": {Name: "own", Weights: 1, Update: func(s *td.Step) {
			delta := s.Delta()
			for i, phi := range s.Phi {
				s.W[0][i] += 0.01 * (delta*phi*delta*phi - s.W[0][i])
				s.Theta[i] += s.Size * delta * phi / (math.Sqrt(s.W[0][i]) + 1e-8)
			}
		}},
		"replacing trace": {Name: "own", Traces: 1, Update: func(s *td.Step) {
			for i, phi := range s.Phi {
				s.Z[0][i] = max(0.5*s.Z[0][i], phi)
			}
			s.Theta.Add(s.Size*s.Delta(), s.Z[0])
		}},
		"δ in the trace": {Name: "own", Traces: 1, Update: func(s *td.Step) {
			s.Z[0].Scale(0.5)
			s.Z[0].Add(s.Delta(), s.Phi)
			s.Theta.Add(s.Size, s.Z[0])
		}},
	} {
		model, plan := must(p.Model(td.Method{Rule: rule})), lsa.Plan{Step: lsa.Constant(0.01), At: []int64{3}}
		curves := must(analysis.Compare(t.Context(), model, plan, simulate.Options{Runs: 2000}))
		for _, c := range curves[:2] {
			if !strings.Contains(string(c.Last().Absent), "not linear") {
				t.Errorf("%s: the %s curve has %+v", name, c.Kind, c.Last())
			}
		}
		got, want := curves[2].Last(), byPaths(t, model, plan)
		if !(math.Abs(got.Value-want) < 4*got.StdErr) || !strings.Contains(strings.Join(curves[2].Notes, ""), "θ* of TD") {
			t.Errorf("%s: simulated %+v with notes %q, and by paths %v", name, got, curves[2].Notes, want)
		}
	}
}

// This rule reads entries of θ that the sample has no feature for.
func TestARuleMayReadAnyWeight(t *testing.T) {
	smooth := td.Rule{Name: "smooth", Update: func(s *td.Step) {
		s.Theta.Add(s.Size*(s.Delta()+0.1*floats.Sum(s.Theta)), s.Phi)
	}}
	model := testproblem.Method(t, offPolicy(7, 0), td.Method{Rule: &smooth})
	stream, theta := must(td.Method{Rule: &smooth}.Stream(0.9)), make([]float64, 6)
	k := 0
	for _, sample := range testproblem.Process(t, offPolicy(7, 0)).Walk(testproblem.Rand(1)) {
		must(stream.Update(sample)).Apply(theta, 0.3)
		k++
		if k == 50 {
			break
		}
	}
	probed := make([]float64, 6)
	for u := range model.Updates(testproblem.Rand(1)) {
		u.Apply(probed, 0.3)
		k--
		if k == 0 {
			break
		}
	}
	if !floats.EqualApprox(probed, theta, 1e-12) {
		t.Errorf("its A and b give %v, and the rule itself %v", probed, theta)
	}
}

func TestTracesWithoutAMeanGetAReason(t *testing.T) {
	spec := testproblem.Rewards(testproblem.Rand(1), 5, 2, 3, false)
	spec.Discount = 1
	growing := td.Rule{Name: "growing", Traces: 1, Update: func(s *td.Step) {
		s.Z[0].Scale(1.05)
		s.Z[0].Add(1, s.Phi)
		s.Theta.Add(s.Size*s.Delta(), s.Z[0])
	}}
	for _, method := range []td.Method{{Algorithm: td.ETD}, {Rule: &growing}} {
		_, err := must(testproblem.Process(t, spec).Model(method)).FixedPoint(t.Context())
		if !strings.Contains(string(lsa.Reason(err)), "no stationary mean") {
			t.Errorf("%v: got %v", method, err)
		}
	}
}
