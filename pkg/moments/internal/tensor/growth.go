package tensor

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/internal/absent"
	"github.com/lsalab/lsalab/pkg/internal/linalg"
	"github.com/lsalab/lsalab/pkg/internal/model"
)

const (
	// maxGrowthNodes and maxGrowthDim limit the dense matrices that a Growth factorises.
	maxGrowthNodes = 1000
	maxGrowthDim   = 64
)

// Growth is the product of the factors ‖I + εA(X_k)‖ along a path. It bounds the growth of
// Θ without b, and is that growth if Θ is a scalar.
type Growth struct {
	*Graph
	Logs []float64 // of each move's factor; +Inf if it would be costly to find
}

// NewGrowth returns the growth of a system at a step.
func NewGrowth(m *model.System, g *Graph, step float64) Growth {
	logs := make([]float64, len(g.Moves))
	var u model.Update
	for i, v := range g.Moves {
		m.Update(v.Outcome, &u)
		logs[i] = logNorm(&u, step)
	}
	return Growth{g, logs}
}

// logNorm returns log ‖I + εA‖, from the largest eigenvalue of A + Aᵀ + εAᵀA, so that a tiny
// step keeps its digits.
func logNorm(u *model.Update, step float64) float64 {
	var top, size float64
	switch terms := u.Terms(); {
	case u.Dim() == 1:
		a, _ := u.Matrices()
		move := step * a.At(0, 0)
		return math.Log1p(max(move, -2-move))
	case len(terms) == 1:
		// For A = uvᵀ the matrix is wvᵀ + vwᵀ, with w = u + ε‖u‖²v/2.
		t, w := terms[0], make([]float64, u.Dim())
		t.U.AddTo(w, 1)
		t.V.AddTo(w, step*t.U.Norm()*t.U.Norm()/2)
		top, size = t.V.Dot(w)+floats.Norm(w, 2)*t.V.Norm(), t.U.Norm()*t.V.Norm()
	case u.Dim() <= maxGrowthDim:
		a, _ := u.Matrices()
		var half mat.Dense
		half.Mul(a.T(), a)
		half.Scale(step/2, &half)
		half.Add(&half, a)
		_, top = linalg.Extremes(linalg.Symmetric(&half))
		top, size = 2*top, mat.Norm(a, 2)
	default:
		return math.Inf(1)
	}
	const rounding = 1e-14 // An update of rank one has the eigenvalue 0, which comes out as this.
	if math.Abs(top) < rounding*size {
		return 0
	}
	return math.Log1p(max(-1, step*top)) / 2
}

// Decays tells whether the mean of the product, raised to a power, tends to 0: whether the
// matrix M(i, j) = E[factor^power; from i to j] has a spectral radius below 1. That is so
// exactly if elimination on I − M meets only positive pivots.
func (g Growth) Decays(ctx context.Context, power float64) (bool, error) {
	n := len(g.Nodes)
	if n > maxGrowthNodes {
		return false, absent.Because("the chain has %d states, past the limit of %d for higher moments", n, maxGrowthNodes)
	}
	a := mat.NewDense(n, n, nil)
	for i, v := range g.Moves {
		factor, excess := math.Exp(power*g.Logs[i]), math.Expm1(power*g.Logs[i])
		for k, from := range v.From {
			if p, row := v.Probability[k], a.RawRowView(from); from == v.To {
				row[from] -= p * excess
			} else {
				row[from] += p
				row[v.To] -= p * factor
			}
		}
	}
	for k := range n {
		pivot := a.RawRowView(k)[k:]
		if !linalg.Finite(pivot...) {
			return false, absent.Because("the growth factors overflow at order %.4g", power)
		}
		if pivot[0] <= 0 || ctx.Err() != nil {
			return false, ctx.Err()
		}
		for i := k + 1; i < n; i++ {
			if row := a.RawRowView(i)[k:]; row[0] != 0 {
				floats.AddScaled(row, -row[0]/pivot[0], pivot)
			}
		}
	}
	return true, nil
}

// Bounded tells whether it is known that no cycle of moves has a product above 1, by the
// method of Bellman and Ford.
func (g Growth) Bounded(ctx context.Context) (bool, error) {
	if !(floats.Max(g.Logs) < math.Inf(1)) {
		return false, nil
	}
	highest := make([]float64, len(g.Nodes)) // log-product of a path that ends at each node
	for range len(g.Nodes) + 1 {
		before := slices.Clone(highest)
		for i, v := range g.Moves {
			for _, from := range v.From {
				highest[v.To] = max(highest[v.To], highest[from]+g.Logs[i])
			}
		}
		if slices.Equal(before, highest) || ctx.Err() != nil {
			return true, ctx.Err()
		}
	}
	return false, nil
}
