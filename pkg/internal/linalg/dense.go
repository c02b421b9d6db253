package linalg

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Finite tells whether the sum of the numbers' absolute values is finite.
func Finite(x ...float64) bool { return floats.Norm(x, 1) < math.Inf(1) }

// Abs replaces the entries of x by their absolute values, and returns x.
func Abs(x []float64) []float64 {
	for i, v := range x {
		x[i] = math.Abs(v)
	}
	return x
}

// Identity returns the d×d identity matrix.
func Identity(d int) *mat.DiagDense { return mat.NewDiagDense(d, slices.Repeat([]float64{1}, d)) }

// MulVec returns Ax.
func MulVec(a mat.Matrix, x []float64) []float64 {
	var product mat.VecDense
	product.MulVec(a, mat.NewVecDense(len(x), x))
	return product.RawVector().Data
}

// Symmetric returns the symmetric part (A + Aᵀ)/2 of a square matrix.
func Symmetric(a mat.Matrix) *mat.SymDense {
	d, _ := a.Dims()
	s := mat.NewSymDense(d, nil)
	for i := range d {
		for j := i; j < d; j++ {
			s.SetSym(i, j, a.At(i, j)/2+a.At(j, i)/2)
		}
	}
	return s
}
