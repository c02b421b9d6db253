package linalg

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"
)

// uninvolved is the weight below which a coordinate has no part in a dependence between rows.
// It is far above the error of a unit vector in the null space, and far below a real part.
const uninvolved = 1e-13

// Span returns an orthonormal basis of the span of a matrix's columns, or nil if they span
// everything or nothing.
//
// The rows are scaled to equal length first, so that one in small units does not count as 0. A
// direction is left out if its weight is below tolerance times the largest. A coordinate that
// takes part in no dependence stays a basis vector, which keeps sparse vectors sparse.
func Span(a mat.Matrix, tolerance float64) *mat.Dense {
	scaled := mat.DenseCopyOf(a)
	d, _ := scaled.Dims()
	lengths := make([]float64, d)
	for i := range d {
		lengths[i] = cmp.Or(floats.Norm(scaled.RawRowView(i), 2), 1)
		floats.Scale(1/lengths[i], scaled.RawRowView(i))
	}
	q, rank := pivotedQR(scaled, tolerance)
	if rank == d || rank == 0 {
		return nil
	}
	// The last columns of q, scaled back, are orthogonal to the span.
	var free, involved []int
	var normals []float64
	for i := range d {
		row := q.RawRowView(i)[rank:]
		if floats.Norm(row, 2) < uninvolved {
			free = append(free, i)
			continue
		}
		floats.Scale(1/lengths[i], row)
		involved, normals = append(involved, i), append(normals, row...)
	}
	complement, _ := pivotedQR(mat.NewDense(len(involved), d-rank, normals), 0)
	basis := mat.NewDense(d, rank, nil)
	for j, i := range free {
		basis.Set(i, j, 1)
	}
	for k, i := range involved {
		copy(basis.RawRowView(i)[len(free):], complement.RawRowView(k)[d-rank:])
	}
	return basis
}

// pivotedQR returns the square Q of a QR factorisation with column pivoting (LAPACK's DGEQP3),
// and the number of R's diagonal entries above tolerance times the first. It spoils a.
func pivotedQR(a *mat.Dense, tolerance float64) (q *mat.Dense, rank int) {
	rows, columns := a.Dims()
	n := min(rows, columns)
	pivots, tau := make([]int, columns), make([]float64, n)
	for j := range pivots {
		pivots[j] = -1 // free to move
	}
	withWorkspace(func(work []float64, size int) { lapack64.Geqp3(a.RawMatrix(), pivots, tau, work, size) })
	for rank < n && math.Abs(a.At(rank, rank)) > tolerance*math.Abs(a.At(0, 0)) {
		rank++
	}
	q = mat.NewDense(rows, rows, nil)
	q.Copy(a)
	withWorkspace(func(work []float64, size int) { lapack64.Orgqr(q.RawMatrix(), tau, work, size) })
	return q, rank
}

// withWorkspace asks a LAPACK routine how much space it wants, and then calls it with that.
func withWorkspace(routine func(work []float64, size int)) {
	work := []float64{0}
	routine(work, -1)
	work = make([]float64, max(1, int(work[0])))
	routine(work, len(work))
}
