package td

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/internal/chain"
	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/lsa"
)

// rankTolerance is the share of the largest singular value below which one counts as 0.
const rankTolerance = 1e-12

// bellman returns the target policy's discounted transitions αΓ and mean rewards c̄.
func (p *Process) bellman() ([]chain.Edge, []float64) {
	var edges []chain.Edge
	rewards := make([]float64, len(p.features))
	for r, t := range p.spec.Transitions {
		rewards[t.From] += p.target[r] * t.Reward
		if !t.Terminal {
			edges = append(edges, chain.Edge{From: t.From, To: t.To, Probability: p.spec.Discount * p.target[r]})
		}
	}
	return edges, rewards
}

// Value returns the true value function of the evaluated policy, which solves
// equation (16),
//
//	V = c̄ + αΓV.
//
// The error is an [lsa.Absent] if the discount is 1 and an episode can go on for ever.
func (p *Process) Value(ctx context.Context) ([]float64, error) {
	edges, rewards := p.bellman()
	v, err := model.Resolvent(ctx, edges, mat.NewDense(len(rewards), 1, rewards))
	if err != nil {
		return nil, err
	}
	return mat.Col(nil, 0, v), nil
}

// ParameterError returns the metric ‖θ − θ*‖² for a method. It differs from the
// default one by leaving out auxiliary weights.
func (p *Process) ParameterError(ctx context.Context, method Method) (lsa.Metric, error) {
	m, err := p.Model(method)
	if err != nil {
		return lsa.Metric{}, err
	}
	theta, err := m.FixedPoint(ctx)
	if err != nil {
		return lsa.Metric{}, err
	}
	return lsa.Metric{Name: lsa.Metric{}.String(), Target: theta[:p.dim]}, nil
}

// ValueError returns the metric
//
//	Σ_i weights[i] (φ(i)ᵀθ − V(i))².
//
// The weights are a law on the states, and nil is the stationary one. The metric's
// Target is the best fit, and its Offset the error of that fit. It needs no θ*.
func (p *Process) ValueError(ctx context.Context, weights []float64) (lsa.Metric, error) {
	const name = "mean-square value error"
	var err error
	if weights == nil {
		weights, err = p.Stationary(ctx)
	} else {
		weights, err = model.CheckLaw("weights", weights, len(p.features))
	}
	if err != nil {
		return lsa.Metric{}, err
	}
	value, err := p.Value(ctx)
	if err != nil {
		return lsa.Metric{}, err
	}
	if p.spec.Features == nil {
		weight := mat.NewSymDense(p.dim, nil)
		for i, w := range weights {
			weight.SetSym(i, i, w)
		}
		return lsa.Metric{Name: name, Target: value, Weight: weight}, nil
	}
	return residualMetric(name, weighted(weights, p.Features()), weighted(weights, mat.NewVecDense(len(value), value)))
}

// MSPBE returns the mean-square projected Bellman error as a metric,
//
//	‖Π(c̄ + αΓΦθ − Φθ)‖²,
//
// where the rows of Φ are the features, and the norm and the projection Π on the
// features' span are weighted by the stationary law. It needs no θ*.
func (p *Process) MSPBE(ctx context.Context) (lsa.Metric, error) {
	weights, err := p.Stationary(ctx)
	if err != nil {
		return lsa.Metric{}, err
	}
	edges, rewards := p.bellman()
	difference := p.Features()
	for _, e := range edges {
		p.features[e.To].AddTo(difference.RawRowView(e.From), -e.Probability)
	}
	svd, rank, err := decompose(weighted(weights, p.Features()))
	if err != nil {
		return lsa.Metric{}, err
	}
	var left, m, y mat.Dense
	svd.UTo(&left)
	basis := left.Slice(0, len(weights), 0, rank).T()
	m.Mul(basis, weighted(weights, difference))
	y.Mul(basis, weighted(weights, mat.NewVecDense(len(rewards), rewards)))
	return residualMetric("mean-square projected Bellman error", &m, &y)
}

// weighted returns m with each row multiplied by the root of its weight.
func weighted(weights []float64, m mat.Matrix) *mat.Dense {
	var scaled mat.Dense
	scaled.Apply(func(i, _ int, v float64) float64 { return math.Sqrt(weights[i]) * v }, m)
	return &scaled
}

func decompose(m *mat.Dense) (*mat.SVD, int, error) {
	var svd mat.SVD
	if !svd.Factorize(m, mat.SVDThin) {
		return nil, 0, errors.New("the singular value decomposition of the features failed")
	}
	rank := svd.Rank(rankTolerance)
	if rank == 0 {
		return nil, 0, lsa.Absent("this error does not depend on θ")
	}
	return &svd, rank, nil
}

// residualMetric returns ‖Mθ − y‖² as a metric around the least-squares solution.
func residualMetric(name string, m, y *mat.Dense) (lsa.Metric, error) {
	svd, rank, err := decompose(m)
	if err != nil {
		return lsa.Metric{}, err
	}
	var best, fitted mat.Dense
	svd.SolveTo(&best, y, rank)
	fitted.Mul(m, &best)
	residual := floats.Distance(mat.Col(nil, 0, &fitted), mat.Col(nil, 0, y), 2)
	var weight mat.SymDense
	weight.SymOuterK(1, m.T())
	return lsa.Metric{Name: name, Target: mat.Col(nil, 0, &best), Weight: &weight, Offset: residual * residual}, nil
}
