package linalg

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// Norm returns the norm that the Euclidean norm induces, the largest singular
// value:
//
//	‖A‖ = max ‖Ax‖/‖x‖
//
// It is not mat.Norm(a, 2), which is the Frobenius norm. It is NaN or +Inf if an
// entry is.
func Norm(a mat.Matrix) float64 {
	frobenius := mat.Norm(a, 2)
	if r, c := a.Dims(); min(r, c) == 1 || frobenius == 0 || !Finite(frobenius) {
		return frobenius
	}
	var svd mat.SVD
	if !svd.Factorize(a, mat.SVDNone) {
		return math.NaN()
	}
	return svd.Values(nil)[0]
}

// ProductNorm returns ‖UᵀV‖ for two matrices with a few long rows, without forming
// the product.
func ProductNorm(u, v *mat.Dense) float64 {
	var svd mat.SVD
	if !Finite(mat.Norm(u, 2)) || !svd.Factorize(u, mat.SVDThinU) {
		return math.NaN()
	}
	var axes, short mat.Dense
	svd.UTo(&axes)
	values := svd.Values(nil)
	short.Product(mat.NewDiagDense(len(values), values), axes.T(), v)
	return Norm(&short)
}
