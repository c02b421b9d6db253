package estimate

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/internal/absent"
	"github.com/lsalab/lsalab/pkg/internal/linalg"
	"github.com/lsalab/lsalab/pkg/lsa"
)

const errOverflow = lsa.Absent("the sums overflow: rescale the rewards or the features")

// dependence is the share of the largest below which a direction of the summed updates counts as
// absent. It is just above where the equations count as singular.
const dependence = 10 / linalg.MaxCondition

// equations is a matrix A, factorised on a span.
type equations struct {
	lu   *linalg.LU
	span *mat.Dense // an orthonormal basis, or nil for the whole space
}

// factorize returns A on a span, or an Absent that gives its rank there.
func factorize(a mat.Matrix, span *mat.Dense) (equations, error) {
	if !finite(mat.DenseCopyOf(a).RawMatrix().Data) {
		return equations{}, errOverflow
	}
	if span != nil {
		var restricted mat.Dense
		restricted.Product(span.T(), a, span)
		a = &restricted
	}
	e := equations{linalg.NewLU(a, a), span}
	if e.lu.Condition() <= linalg.MaxCondition {
		return e, nil
	}
	var svd mat.SVD
	d, _ := a.Dims()
	rank := d - 1
	if svd.Factorize(linalg.Equilibrate(a).Apply(a), mat.SVDNone) {
		rank = min(rank, svd.Rank(1/linalg.MaxCondition))
	}
	return equations{}, absent.Because("the samples do not determine θ: its %d equations have rank %d, "+
		"as happens with too few samples, or with discount 1 and episodes that never end", d, rank)
}

// solve returns the θ with Aθ + b = 0 that differs from a start only along the span.
func (e equations) solve(a mat.Matrix, b, start []float64) ([]float64, error) {
	if e.span == nil {
		start = make([]float64, len(b))
	}
	theta := linalg.MulVec(a, start)
	floats.Add(theta, b)
	err := e.cancel(mat.NewDense(len(theta), 1, theta))
	floats.Add(theta, start)
	return theta, err
}

// cancel replaces b by −A⁻¹b.
func (e equations) cancel(b *mat.Dense) error {
	b.Scale(-1, b)
	if e.span == nil {
		e.lu.Solve(b)
	} else {
		var restricted mat.Dense
		restricted.Mul(e.span.T(), b)
		e.lu.Solve(&restricted)
		b.Mul(e.span, &restricted)
	}
	if !finite(b.RawMatrix().Data) {
		return errOverflow
	}
	return nil
}

// spanOf returns a basis of the span of some matrices (A b), or nil if that is everything.
func spanOf(first, second *mat.Dense) *mat.Dense {
	var both mat.Dense
	both.Augment(first, second)
	if !finite(both.RawMatrix().Data) {
		return nil
	}
	// A feature in small units has a small column too, and large rewards a large one. Scaling
	// the columns leaves their span alone.
	d, width := both.Dims()
	rows := linalg.Equilibrate(first.Slice(0, d, 0, d)).Rows
	for j := range width {
		column := mat.Col(nil, j, &both)
		largest := floats.Norm(floats.DivTo(make([]float64, d), column, rows), math.Inf(1))
		floats.Scale(1/cmp.Or(largest, 1), column)
		both.SetCol(j, column)
	}
	return linalg.Span(&both, dependence)
}

func finite(x []float64) bool {
	return !floats.HasNaN(x) && !math.IsInf(floats.Norm(x, math.Inf(1)), 0)
}
