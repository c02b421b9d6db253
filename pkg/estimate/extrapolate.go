package estimate

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/lsalab/lsalab/pkg/internal/absent"
	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/lsa"
)

// maxRatios limits extrapolation, whose weights soon amplify noise beyond any use.
const maxRatios = 8

// Extrapolate returns Richardson-Romberg extrapolation as a system of its own. It runs
// sys at the steps r_1 ε, …, r_M ε on one trajectory, and combines the iterates as
//
//	θ̃ = Σ_m h_m θ⁽ᵐ⁾,  h_m = Π_{l≠m} r_l / (r_l − r_m),
//
// which cancels the terms in ε, …, ε^(M−1) of the stationary bias. The ratios r_m are
// from 2 to 8 distinct positive numbers, and {1, 2} gives 2θ⁽¹⁾ − θ⁽²⁾.
//
// The new system's iterate is θ̃ followed by θ⁽²⁾, …, θ⁽ᴹ⁾, so any metric with a Target
// that suits sys measures θ̃. The one returned is ‖θ̃ − θ*‖². A bound on the default
// metric covers the whole iterate, and so θ̃ too. The error is an [lsa.Absent] if sys
// has no θ*, or terms that are not proportional to the step.
func Extrapolate(ctx context.Context, sys *lsa.System, ratios ...float64) (*lsa.System, lsa.Metric, error) {
	weights, err := extrapolationWeights(ratios)
	if err != nil {
		return nil, lsa.Metric{}, err
	}
	target, err := sys.FixedPoint(ctx)
	if err != nil {
		return nil, lsa.Metric{}, err
	}
	inner := model.Of(sys)
	if inner.Stepped() {
		return nil, lsa.Metric{}, absent.Because("%s, and extrapolation needs that", model.ErrStepped)
	}
	theta0, err := model.CheckTheta0(slices.Repeat(inner.Theta0, len(ratios)), len(ratios)*inner.Dim)
	if err != nil {
		return nil, lsa.Metric{}, err
	}
	s := &stack{inner: inner, ratios: slices.Clone(ratios), coupling: []float64{ratios[0]}}
	for m := 1; m < len(ratios); m++ {
		s.coupling = append(s.coupling, weights[m]*(ratios[m]-ratios[0]))
	}
	s.scratch.New = func() any { return new(model.Update) }
	return model.Seal(new(lsa.System), inner.With(theta0, s.update)), lsa.Metric{Name: lsa.Metric{}.String(), Target: target}, nil
}

// ExtrapolateModel is [Extrapolate] for any model, and returns the metric that measures θ̃ as the
// given one measures θ. The error is an [lsa.Absent] if the model is no finite system.
func ExtrapolateModel(ctx context.Context, problem lsa.Model, metric lsa.Metric, ratios ...float64) (lsa.Model, lsa.Metric, error) {
	sys, ok := problem.(*lsa.System)
	if !ok {
		return nil, metric, lsa.Absent("extrapolation on a known problem needs a linear method without traces")
	}
	stacked, own, err := Extrapolate(ctx, sys, ratios...)
	if err != nil {
		return nil, metric, err
	}
	if metric.Target == nil {
		metric.Name, metric.Target = cmp.Or(metric.Name, own.Name), own.Target
	}
	return stacked, metric, nil
}

func extrapolationWeights(ratios []float64) ([]float64, error) {
	if len(ratios) < 2 || len(ratios) > maxRatios {
		return nil, fmt.Errorf("extrapolation needs from 2 to %d multiples of the step, such as 1 and 2, not %d", maxRatios, len(ratios))
	}
	weights := slices.Repeat([]float64{1}, len(ratios))
	for m, r := range ratios {
		if math.IsNaN(r) || math.IsInf(r, 0) || r <= 0 || slices.Index(ratios, r) != m {
			return nil, fmt.Errorf("extrapolation needs distinct positive multiples of the step, not %v", ratios)
		}
		for l, other := range ratios {
			if l != m {
				weights[m] *= other / (other - r)
			}
		}
	}
	return weights, nil
}

// stack gives the updates of (θ̃, θ⁽²⁾, …). Because Σ h_m r_m = 0, b drops out of the
// first block, which moves by
//
//	εA (r_1 θ̃ + Σ_{m>1} h_m (r_m − r_1) θ⁽ᵐ⁾).
type stack struct {
	inner    *model.System
	ratios   []float64
	coupling []float64 // the coefficients in that bracket
	scratch  sync.Pool
}

func (s *stack) update(outcome int, u *model.Update) {
	single := s.scratch.Get().(*model.Update)
	defer s.scratch.Put(single)
	s.inner.Update(outcome, single)
	if a, b, dense := single.Dense(); dense {
		s.setDense(u, a, b)
	} else {
		s.setTerms(u, single.Terms())
	}
}

func (s *stack) setDense(u *model.Update, a, b []float64) {
	d, dim := s.inner.Dim, s.inner.Dim*len(s.ratios)
	stackedA, stackedB := make([]float64, dim*dim), make([]float64, dim)
	for m, ratio := range s.ratios {
		for i := range d {
			row := model.Vector{Value: a[i*d:][:d]}
			row.AddTo(stackedA[i*dim+m*d:], s.coupling[m])
			if m > 0 {
				row.AddTo(stackedA[(m*d+i)*dim+m*d:], ratio)
				stackedB[m*d+i] = ratio * b[i]
			}
		}
	}
	u.SetDense(stackedA, stackedB)
}

func (s *stack) setTerms(u *model.Update, terms []model.Term) {
	d, blocks := s.inner.Dim, len(s.ratios)
	stacked := u.SetTerms(d*blocks, len(terms)*blocks)
	for r, t := range terms {
		first, bracket := &stacked[r*blocks], make([]model.Part, 0, maxRatios)
		for m, ratio := range s.ratios {
			bracket = append(bracket, model.Part{Scale: s.coupling[m], Vector: t.V, Offset: m * d})
			if own := &stacked[r*blocks+m]; m > 0 {
				own.U.SetSum(d*blocks, model.Part{Scale: ratio, Vector: t.U, Offset: m * d})
				own.V.SetSum(d*blocks, model.Part{Scale: 1, Vector: t.V, Offset: m * d})
				own.C = t.C
			}
		}
		first.U.SetSum(d*blocks, model.Part{Scale: 1, Vector: t.U})
		first.V.SetSum(d*blocks, bracket...)
		first.C = 0
	}
}
