package linalg

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/gonum"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"
)

// maxFactorised is the largest dimension at which a norm comes from a dense
// factorisation, and not from an iteration.
const maxFactorised = 40

// Pattern is a list of places in a Dim×Dim matrix. A slice with a value for each
// place then stands for a matrix that is 0 elsewhere.
type Pattern struct {
	Dim         int
	Row, Column []int
}

// MaxNorm returns the larger of floor and the induced norm of a matrix. It is much
// faster than [Norm] if the floor is the larger, as it mostly is in a search for the
// largest of many norms.
func (p Pattern) MaxNorm(floor float64, values []float64) float64 {
	frobenius := floats.Norm(values, 2)
	if frobenius <= floor {
		return floor
	}
	rows, columns := make([]float64, p.Dim), make([]float64, p.Dim)
	for k, v := range values {
		rows[p.Row[k]] += math.Abs(v)
		columns[p.Column[k]] += math.Abs(v)
	}
	if math.Sqrt(floats.Max(rows))*math.Sqrt(floats.Max(columns)) <= floor {
		return floor
	}
	if p.Dim > maxFactorised {
		return max(floor, frobenius*p.lanczos(floats.ScaleTo(make([]float64, len(values)), 1/frobenius, values)))
	}
	a := mat.NewDense(p.Dim, p.Dim, nil)
	for k, v := range values {
		a.Set(p.Row[k], p.Column[k], v/frobenius)
	}
	if normBelow(a, floor/frobenius) {
		return floor
	}
	return max(floor, frobenius*Norm(a))
}

// normBelow tells whether ‖A‖ < limit, that is whether limit²I − AAᵀ is positive definite.
func normBelow(a *mat.Dense, limit float64) bool {
	d, _ := a.Dims()
	gap := mat.NewSymDense(d, nil)
	for i := range d {
		gap.SetSym(i, i, limit*limit)
	}
	blas64.Syrk(blas.NoTrans, -1, a.RawMatrix(), 1, gap.RawSymmetric())
	_, definite := lapack64.Potrf(gap.RawSymmetric())
	return definite
}

// lanczos returns the induced norm of a matrix of Frobenius norm 1, by the Lanczos
// iteration on AᵀA (Golub and Van Loan, "Matrix Computations", 4th edition, section 10.1), run
// until the estimate stops rising.
func (p Pattern) lanczos(values []float64) float64 {
	rng := rand.New(rand.NewPCG(1, 1))
	next, image := make([]float64, p.Dim), make([]float64, p.Dim)
	for i := range next {
		next[i] = rng.NormFloat64()
	}
	var basis [][]float64
	var diagonal, lengths []float64
	top := 0.0
	for length := floats.Norm(next, 2); len(basis) < p.Dim && length > roundoff*top; length = floats.Norm(next, 2) {
		v := floats.ScaleTo(make([]float64, p.Dim), 1/length, next)
		clear(image)
		clear(next)
		for k, a := range values {
			image[p.Row[k]] += a * v[p.Column[k]]
		}
		for k, a := range values {
			next[p.Column[k]] += a * image[p.Row[k]]
		}
		basis, diagonal, lengths = append(basis, v), append(diagonal, floats.Dot(image, image)), append(lengths, length)
		for _, b := range slices.Backward(basis) {
			floats.AddScaled(next, -floats.Dot(next, b), b)
		}
		ritz, previous := slices.Clone(diagonal), top
		gonum.Implementation{}.Dsterf(len(ritz), ritz, slices.Clone(lengths[1:]))
		const settled = 1e-14 // a rise that is only rounding
		top = ritz[len(ritz)-1]
		if top-previous <= settled*top {
			break
		}
	}
	return math.Sqrt(top)
}
