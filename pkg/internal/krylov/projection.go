package krylov

import (
	"math"
	"math/bits"
	"math/cmplx"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/gonum"
	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/internal/linalg"
)

// MinRitz is the least eigenvalue h of the projected resolvent that is kept. The eigenvalue
// of T is 1 + σ(1 − 1/h), in which a smaller h leaves too few digits. Such a mode changes
// by more than σ/MinRitz in each step.
const MinRitz = 1e-3

// Projection is T as an [Arnoldi] space sees it. If the resolvent there is the matrix H, T is
//
//	I + σ(I − H⁻¹).
type Projection struct {
	modes     mat.Matrix     // an orthonormal basis of the modes that are kept; nil if none is
	inverse   *mat.Dense     // H⁻¹, in that basis
	squares   []linalg.Power // T, T², T⁴, …, in that basis
	dimension int
	shift     float64
}

// Project returns T on the leading vectors of the space, ready for powers up to span.
//
// It drops the modes below [MinRitz], and takes for spurious those whose logarithm would
// grow by more than maxGrowth over the span. What they held of x shows as the difference
// between Power(0) and (1, 0, 0, …).
func (a *Arnoldi) Project(dimension int, span int64, maxGrowth float64) Projection {
	h, z := mat.NewDense(dimension, dimension, nil), mat.NewDense(dimension, dimension, nil)
	for j, column := range a.hessenberg[:dimension] {
		for i, v := range column[:min(dimension, j+2)] {
			h.Set(i, j, v)
		}
	}
	kept := sortedSchur(h, z, func(ritz complex128) bool {
		e := complex(a.shift, 0) * (1 - 1/ritz)
		growth := math.Log1p(2*real(e)+real(e)*real(e)+imag(e)*imag(e)) / 2 // log |1 + e|
		return cmplx.Abs(ritz) > MinRitz && !(growth*float64(span) > maxGrowth)
	})
	p := Projection{inverse: new(mat.Dense), dimension: dimension, shift: a.shift}
	if kept == 0 {
		return p
	}
	if err := p.inverse.Inverse(h.Slice(0, kept, 0, kept)); err != nil {
		return p // H has a norm of about 1, so here an ill-conditioned inverse has no digits.
	}
	e := new(mat.Dense)
	e.Scale(-a.shift, p.inverse)
	for i := range kept {
		e.Set(i, i, e.At(i, i)+a.shift)
	}
	p.modes, p.squares = z.Slice(0, dimension, 0, kept), []linalg.Power{linalg.NewPower(e)}
	for j := range bits.Len64(uint64(span)) - 1 {
		p.squares = append(p.squares, p.squares[j].Square())
	}
	return p
}

// sortedSchur replaces the Hessenberg matrix h by its real Schur form ZᵀHZ, with
// the eigenvalues to keep first, and returns their number, or 0 if it fails.
func sortedSchur(h, z *mat.Dense, keep func(complex128) bool) int {
	var impl gonum.Implementation
	m, _ := h.Dims()
	t, q := h.RawMatrix().Data, z.RawMatrix().Data
	re, im, work := make([]float64, m), make([]float64, m), make([]float64, 11*m) // as Dhseqr recommends
	if !linalg.Finite(t...) {
		return 0
	}
	unconverged := impl.Dhseqr(lapack.EigenvaluesAndSchur, lapack.SchurHess, m, 0, m-1, t, m, re, im, q, m, work, len(work))
	if unconverged > 0 {
		return 0
	}
	kept := 0
	for i := range m {
		// A conjugate pair moves as one, when its first member does.
		if im[i] < 0 || !keep(complex(re[i], im[i])) {
			continue
		}
		_, _, moved := impl.Dtrexc(lapack.UpdateSchur, m, t, m, q, m, i, kept, work)
		if !moved {
			return 0
		}
		kept++
		if im[i] > 0 {
			kept++
		}
	}
	return kept
}

// Power returns the coordinates of Tᵏx, for k up to the span.
func (p Projection) Power(k int64) []float64 { return p.apply(k, 0) }

// Sensitivity estimates, for each vector of the space, how much an error in its image under
// the resolvent is magnified in Power(k). An error δ in an eigenvalue h of H moves that of T
// by σδ/h², and so its power by kσδ/h². That is the worst case, for an error that lies wholly
// in one mode, and the estimate takes a quarter of it.
func (p Projection) Sensitivity(k int64) []float64 {
	s := p.apply(k, 2)
	floats.Scale(1+p.shift*float64(k)/4, s)
	return s
}

// apply returns the coordinates of Tᵏx, multiplied by H⁻¹ the given number of times.
func (p Projection) apply(k int64, inverses int) []float64 {
	if p.modes == nil {
		return make([]float64, p.dimension)
	}
	y := mat.Row(nil, 0, p.modes)
	for j, square := range p.squares {
		if k>>j&1 == 1 {
			y = square.Apply(y)
		}
	}
	for range inverses {
		y = linalg.MulVec(p.inverse, y)
	}
	return linalg.MulVec(p.modes, y)
}
