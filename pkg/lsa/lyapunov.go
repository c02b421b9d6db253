package lsa

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/internal/linalg"
	"github.com/lsalab/lsalab/pkg/internal/model"
)

// Lyapunov returns the solution P of equation (5),
//
//	AᵀP + PA = −I.
//
// P is positive definite exactly when A is Hurwitz. The error is an [Absent] if the
// solution is not unique, which is when two eigenvalues of A sum to 0, or if it overflows.
// SciPy's solve_continuous_lyapunov solves the transposed equation.
func Lyapunov(a mat.Matrix) (*mat.SymDense, error) {
	if empty(a) {
		return nil, errors.New("the matrix is nil or empty")
	}
	rows, _ := a.Dims()
	for i := range rows {
		row := mat.Row(nil, i, a)
		if err := model.CheckVector(fmt.Sprintf("A[%d]", i), row, rows); err != nil {
			return nil, err
		}
	}
	return linalg.Lyapunov(a)
}

// Norm returns the paper's matrix norm, the largest singular value:
//
//	‖A‖ = max ‖Ax‖/‖x‖.
//
// It is not gonum's mat.Norm(a, 2), which is the Frobenius norm. It is NaN for a nil
// or empty matrix.
func Norm(a mat.Matrix) float64 {
	if empty(a) {
		return math.NaN()
	}
	return linalg.Norm(a)
}

func empty(a mat.Matrix) bool {
	if a == nil || a == (*mat.Dense)(nil) || a == (*mat.SymDense)(nil) {
		return true
	}
	rows, columns := a.Dims()
	return rows == 0 || columns == 0
}
