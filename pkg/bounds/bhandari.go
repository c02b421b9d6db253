package bounds

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/internal/absent"
	"github.com/lsalab/lsalab/pkg/internal/linalg"
	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/lsa"
)

// BhandariIndependent returns Theorem 2(b) of Bhandari, Russo and Singal ("A finite
// time analysis of temporal difference learning with linear function
// approximation", 2018), taken from a restatement and derived again:
//
//	E‖θ_k − θ*‖² ≤ exp(−ε(1 − α)ωk) ‖θ₀ − θ*‖² + 2εσ² / ((1 − α)ω).
//
// Here α is the discount, ω the least eigenvalue of E φφᵀ, σ² the mean square of
// the update at θ*, and the step ε is not scaled.
//
// It covers on-policy TD(0) whose samples are drawn independently from the
// stationary law, with ‖φ‖ ≤ 1, α < 1 and a constant ε ≤ ω(1 − α)/8.
func BhandariIndependent(ctx context.Context, src lsa.Source, plan lsa.Plan) (lsa.Curve, error) {
	return tabulate("Bhandari et al. 2(b)", plan, constantStep, func() (formula, error) {
		t, err := newOnPolicy(ctx, src)
		if err != nil {
			return nil, err
		}
		step := plan.Step.At(0)
		switch {
		case len(t.Laws) > 1:
			return nil, lsa.Absent("the bound is for independent samples, and these follow a trajectory")
		case step > t.rate/8:
			return nil, absent.Because("the step is too large: it must be at most ω(1 − α)/8 = %.4g", t.rate/8)
		}
		return func(k int64) (float64, error) {
			return math.Exp(-step*t.rate*float64(k))*t.initial + 2*step*t.variance/t.rate, nil
		}, nil
	})
}

// BhandariProjected returns their Theorem 3(b), in the notation of [BhandariIndependent]:
//
//	E‖θ_k − θ*‖² ≤ exp(−2ε(1 − α)ωk) ‖θ₀ − θ*‖² + εG²(9 + 12τ) / (2(1 − α)ω).
//
// Here G is the largest absolute reward plus 2R, and τ is the time at which the
// chain is within ε of its stationary law in total variation. They bound that time
// through a geometric rate; their proof needs only the time itself.
//
// It covers on-policy TD(0) on a trajectory that starts from the stationary law,
// projected on a ball of radius R = plan.Radius that holds θ₀ and θ*, with ‖φ‖ ≤ 1,
// α < 1 and a constant ε < 1/(2ω(1 − α)).
func BhandariProjected(ctx context.Context, src lsa.Source, plan lsa.Plan) (lsa.Curve, error) {
	return tabulate("Bhandari et al. 3(b)", plan, projected, func() (formula, error) {
		t, err := newOnPolicy(ctx, src)
		if err != nil {
			return nil, err
		}
		step := plan.Step.At(0)
		switch reach := max(floats.Norm(t.Theta0, 2), floats.Norm(t.target, 2)); {
		case !t.stationary:
			return nil, lsa.Absent("the bound is for a chain that starts from its stationary law")
		case floats.Norm(t.Offset, 2) > rounding*reach:
			return nil, lsa.Absent("the features are dependent, and projection would move the part of θ₀ that lies off their span")
		case reach > plan.Radius:
			return nil, absent.Because("the ball must hold θ₀ and θ*, which takes a radius of %.4g", reach)
		case 2*step*t.rate >= 1:
			return nil, absent.Because("the step is too large: it must be below 1/(2ω(1 − α)) = %.4g", 0.5/t.rate)
		}
		tau, err := t.Chain().MixingTime(ctx, step)
		if err != nil && ctx.Err() == nil {
			err = absent.Because("the total-variation mixing time is not known: %v", err)
		}
		g := t.reward + 2*plan.Radius
		return func(k int64) (float64, error) {
			return math.Exp(-2*step*t.rate*float64(k))*t.initial + step*g*g*(9+12*float64(tau))/(2*t.rate), nil
		}, err
	})
}

func projected(plan lsa.Plan) error {
	if plan.Radius == 0 {
		return lsa.Absent("the bound is for projected iterates, and the plan has no radius")
	}
	plan.Radius = 0
	return constantStep(plan)
}

// onPolicy is TD(0) as Bhandari, Russo and Singal see it.
type onPolicy struct {
	model.Span
	target     []float64
	initial    float64 // ‖θ₀ − θ*‖²
	rate       float64 // (1 − α)ω
	variance   float64 // σ²
	reward     float64 // the largest in absolute value
	stationary bool    // X₀ has the stationary law
}

func newOnPolicy(ctx context.Context, src lsa.Source) (t onPolicy, err error) {
	if src == nil {
		return t, errors.New("the source is nil")
	}
	if _, err := src.FixedPoint(ctx); err != nil {
		return t, err
	}
	if err := checkOnPolicy(model.Of(src)); err != nil {
		return t, err
	}
	t.Span, err = model.Of(src).Span(ctx)
	if err != nil {
		return t, err
	}
	t.target, err = t.FixedPoint(ctx)
	if err != nil {
		return t, err
	}
	nodes, err := t.Stationary(ctx)
	if err != nil {
		return t, err
	}
	start, err := t.Start(ctx)
	if err != nil {
		return t, err
	}
	law, first := t.Outcomes(nodes), make([]float64, len(t.Next))
	for i, x := range start.Outcome {
		first[x] = start.Probability[i]
	}
	t.stationary = floats.Distance(first, law, 1) <= rounding
	t.initial = math.Pow(floats.Distance(t.Theta0, t.target, 2), 2)

	left, entered := make([]float64, len(t.TD.Features)), make([]float64, len(t.TD.Features))
	var u model.Update
	for x, tr := range t.TD.Transitions {
		left[tr.From] += law[x]
		if tr.To >= 0 {
			entered[tr.To] += law[x]
		}
		t.Update(x, &u)
		term := u.Terms()[0]
		t.variance += law[x] * math.Pow(term.U.Norm()*(term.V.Dot(t.target)+term.C), 2)
		t.reward = max(t.reward, math.Abs(tr.Reward))
	}
	// Under the stationary law no state is entered more often than it is left.
	if !floats.EqualFunc(entered, left, func(in, out float64) bool { return in <= out*(1+rounding) }) {
		return t, lsa.Absent("the bound is for samples from the stationary law, and these come from another")
	}
	omega, err := leastEigenvalue(t.TD.Features, left, t.Dim)
	t.rate = (1 - t.TD.Discount) * omega
	return t, err
}

func checkOnPolicy(m *model.System) error {
	switch {
	case m == nil || m.TD == nil || m.Traced():
		return lsa.Absent("the bound is for TD(0) alone")
	case slices.ContainsFunc(m.TD.Transitions, func(t model.Transition) bool { return math.Abs(t.Weight-1) > rounding }):
		return lsa.Absent("the bound is for on-policy TD, and this has importance weights")
	case m.TD.Discount == 1:
		return lsa.Absent("the bound needs a discount below 1")
	}
	for _, phi := range m.TD.Features {
		if phi.Norm() > 1+rounding {
			return absent.Because("the bound needs features of norm at most 1, and one has norm %.4g", phi.Norm())
		}
	}
	return nil
}

// leastEigenvalue returns that of E φφᵀ, which is positive wherever θ* exists.
func leastEigenvalue(features []model.Vector, law []float64, dim int) (float64, error) {
	second := make([]float64, dim*dim)
	for i, phi := range features {
		for k, value := range phi.Value {
			phi.AddTo(second[phi.Position(k)*dim:], law[i]*value)
		}
	}
	least, _ := linalg.Extremes(mat.NewSymDense(dim, second))
	if math.IsNaN(least) || least <= 0 {
		return 0, lsa.Absent("the features are too near to linear dependence for ω to be resolved")
	}
	return least, nil
}
