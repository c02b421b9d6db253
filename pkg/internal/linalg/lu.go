package linalg

import (
	"cmp"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// MaxCondition is the amplification of rounding errors past which an equilibrated matrix
// counts as singular. The sums that make such a matrix may lose three of their 16 digits.
const MaxCondition = 1e13

// Scaling divides each row and column of a matrix by a number of its own.
type Scaling struct{ Rows, Columns []float64 }

// Equilibrate returns the scaling after which the largest entry of each row and column of
// a square matrix is ±1, as LAPACK's DGEEQU does. A line of zeros is left alone.
func Equilibrate(a mat.Matrix) Scaling {
	d, _ := a.Dims()
	s, row := Scaling{make([]float64, d), make([]float64, d)}, make([]float64, d)
	for i := range d {
		s.Rows[i] = cmp.Or(floats.Norm(mat.Row(row, i, a), math.Inf(1)), 1)
		for j, v := range row {
			s.Columns[j] = max(s.Columns[j], math.Abs(v)/s.Rows[i])
		}
	}
	for j, largest := range s.Columns {
		s.Columns[j] = cmp.Or(largest, 1)
	}
	return s
}

// Apply returns a scaled copy of a.
func (s Scaling) Apply(a mat.Matrix) *mat.Dense {
	var scaled mat.Dense
	scaled.Apply(func(i, j int, v float64) float64 { return v / s.Rows[i] / s.Columns[j] }, a)
	return &scaled
}

// LU is a factorisation of an equilibrated matrix, so that rare states and features in
// small units do not pass for singularity.
type LU struct {
	scaling Scaling
	factors mat.LU
	norm    float64 // of the scaled matrix
}

// NewLU factorises a square matrix A, scaled as its magnitude would be. If A is a sum, that
// is the sum of its terms' absolute values, so that a row which cancels stays small. Otherwise
// it is A itself.
func NewLU(a, magnitude mat.Matrix) *LU {
	lu := &LU{scaling: Equilibrate(magnitude)}
	scaled := lu.scaling.Apply(a)
	lu.norm = mat.Norm(scaled, math.Inf(1))
	lu.factors.Factorize(scaled)
	return lu
}

// Condition estimates the condition number of the scaled matrix.
func (lu *LU) Condition() float64 { return lu.factors.Cond() }

// Amplification estimates the norm of the scaled matrix's inverse.
func (lu *LU) Amplification() float64 { return lu.Condition() / lu.norm }

// Singular tells whether errors of the size of the magnitude's rounding could make A singular.
func (lu *LU) Singular() bool { return !(lu.Amplification() <= MaxCondition) }

// Solve replaces B by A⁻¹B, or by NaN if a pivot is 0.
func (lu *LU) Solve(b *mat.Dense) {
	b.Apply(func(i, _ int, v float64) float64 { return v / lu.scaling.Rows[i] }, b)
	// A finite mat.Condition is only a warning, which comes with the solution.
	if err := lu.factors.SolveTo(b, false, b); errors.Is(err, mat.Condition(math.Inf(1))) {
		b.Scale(math.NaN(), b)
	}
	b.Apply(func(i, _ int, v float64) float64 { return v / lu.scaling.Columns[i] }, b)
}

// SolveVec is Solve for one column.
func (lu *LU) SolveVec(b []float64) { lu.Solve(mat.NewDense(len(b), 1, b)) }
