package estimate

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/internal/absent"
	"github.com/lsalab/lsalab/pkg/internal/linalg"
	"github.com/lsalab/lsalab/pkg/lsa"
)

const errOverflow = lsa.Absent("the sums overflow: rescale the rewards or the features")

// equations is a factorised matrix A.
type equations struct{ lu *linalg.LU }

// solve returns the θ with Aθ + b = 0, or an Absent that gives A's rank.
func solve(a mat.Matrix, b []float64) ([]float64, equations, error) {
	if !finite(mat.DenseCopyOf(a).RawMatrix().Data) {
		return nil, equations{}, errOverflow
	}
	d, e := len(b), equations{linalg.NewLU(a, a)}
	if e.lu.Condition() > linalg.MaxCondition {
		var svd mat.SVD
		rank := d - 1
		if svd.Factorize(linalg.Equilibrate(a).Apply(a), mat.SVDNone) {
			rank = min(rank, svd.Rank(1/linalg.MaxCondition))
		}
		return nil, equations{}, absent.Because("the samples do not determine θ: its %d equations have rank %d, "+
			"as happens with too few samples, with dependent features, or with discount 1 and episodes that never end", d, rank)
	}
	theta := mat.DenseCopyOf(mat.NewVecDense(d, b))
	return theta.RawMatrix().Data, e, e.cancel(theta)
}

// cancel replaces b by −A⁻¹b.
func (e equations) cancel(b *mat.Dense) error {
	b.Scale(-1, b)
	e.lu.Solve(b)
	if !finite(b.RawMatrix().Data) {
		return errOverflow
	}
	return nil
}

func finite(x []float64) bool {
	return !floats.HasNaN(x) && !math.IsInf(floats.Norm(x, math.Inf(1)), 0)
}
