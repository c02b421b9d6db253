package lsa

import (
	"context"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/internal/absent"
	"github.com/lsalab/lsalab/pkg/internal/mixing"
	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/internal/sparse"
)

// traceRadius returns the radius of a ball that the trace of TD(λ) never leaves,
//
//	Z = ρ_max φ_max / (1 − αλρ_max).
func traceRadius(t *model.TD) (float64, Absent) {
	var weight, length float64
	for _, tr := range t.Transitions {
		weight, length = max(weight, tr.Weight), max(length, t.Features[tr.From].Norm())
	}
	switch growth := t.Decay * weight; {
	case growth < 1:
		return weight * length / (1 - growth), ""
	case weight == 1:
		return 0, "with discount × λ = 1 the trace does not decay, so no bound on it is certified"
	default:
		return 0, absent.Because("discount × λ × the largest importance weight is %.4g, not below 1, so no bound on the trace is certified", growth)
	}
}

// tracedMeans is nodeMeans for TD(λ). Let u₁(i) be the mean of ρ(αφ′ − φ, δ) from state i,
// with δ the TD error at θ*, and let Q hold the transitions' probabilities times the factor
// by which they hand on the trace. Then
//
//	u_{k+1} = Qu_k,    H_{k+1}(i) = φ(i)u_{k+1}(i) + Σ_j P(i, j) H_k(j),
//
// and if X₀ leads to i with the trace z, the mean of (A, b) at time k is H_k(i) + αλ z u_k(i).
func (c *measured) tracedMeans(ctx context.Context, g *gauge) (*mat.Dense, *mixing.Trace, error) {
	m := c.system
	n, d := len(m.Laws), m.Dim
	if n*(d*d+d) > mixing.MaxEntries {
		return nil, nil, errTauTooLarge
	}
	mean, err := m.Mean(ctx)
	if err != nil {
		return nil, nil, err
	}
	radius, _ := traceRadius(m.TD)
	g.pattern, g.trace = patternOf(d, func(int) bool { return true }), m.TD.Decay*radius

	trace := &mixing.Trace{Q: new(sparse.Matrix), U: mat.NewDense(n, d+1, nil)}
	features := make([]model.Vector, n)
	var update model.Update
	for i, law := range m.Laws {
		for k, x := range law.Outcome {
			m.Update(int(x), &update)
			update.Centre(c.fixedPoint)
			transition, term, u := m.TD.Transitions[x], update.Terms()[0], trace.U.RawRowView(i)
			weight := law.Probability[k] * transition.Weight
			term.V.AddTo(u, weight)
			u[d] += weight * term.C
			trace.Q.Add(int(m.Next[x]), law.Probability[k]*m.TD.Carry(int(x)))
			features[i] = m.TD.Features[transition.From]
		}
		trace.Q.EndRow()
	}
	trace.AddInput = func(h, u *mat.Dense) {
		for i, phi := range features {
			row, input := h.RawRowView(i), u.RawRowView(i)
			for k, value := range phi.Value {
				r := phi.Position(k)
				floats.AddScaled(row[r*d:][:d], value, input[:d])
				row[d*d+r] += value * input[d]
			}
		}
	}
	f := mat.NewDense(n, d*d+d, nil)
	for i := range n {
		floats.ScaleTo(f.RawRowView(i)[:d*d], -1, mean.A.RawMatrix().Data)
	}
	trace.AddInput(f, trace.U)
	return f, trace, nil
}
