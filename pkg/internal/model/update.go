package model

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Term is the rank-one map θ ↦ U (Vᵀθ + C), so that A = UVᵀ and b = CU.
type Term struct {
	U, V Vector
	C    float64
}

// Update is the map θ ↦ Aθ + b, held as dense arrays or as a short sum of rank-one terms.
// It owns its storage and reuses it when it is set again. The update of a [Rule] is a function
// instead, which only Apply and Matrices can use.
type Update struct {
	dim   int
	a, b  []float64 // empty unless the update is dense
	terms []Term
	apply func(theta []float64, step float64) // nil unless the update is a function

	scratch []float64
	lane    [1]Lane
}

// Dim returns the length of θ.
func (u *Update) Dim() int { return u.dim }

// Terms returns the rank-one terms. A dense update has none.
func (u *Update) Terms() []Term { return u.terms }

// Dense returns A, row by row, and b, or ok = false if the update is held as terms.
// The slices are the update's own.
func (u *Update) Dense() (a, b []float64, ok bool) { return u.a, u.b, len(u.b) > 0 }

// SetDense makes u a copy of A, given row by row, and b.
func (u *Update) SetDense(a, b []float64) {
	u.dim, u.terms, u.apply = len(b), u.terms[:0], nil
	u.a, u.b = append(u.a[:0], a...), append(u.b[:0], b...)
}

// SetRows is SetDense for a matrix given as a slice of rows.
func (u *Update) SetRows(a [][]float64, b []float64) {
	u.SetDense(nil, b)
	for _, row := range a {
		u.a = append(u.a, row...)
	}
}

// SetTerms makes u a sum of n terms, and returns them for the caller to fill.
func (u *Update) SetTerms(dim, n int) []Term {
	u.dim, u.a, u.b, u.apply = dim, u.a[:0], u.b[:0], nil
	u.terms = slices.Grow(u.terms[:0], n)[:n]
	return u.terms
}

// AddTerm appends a term whose C is 0, and returns it for the caller to fill. It is valid until
// the next one is added.
func (u *Update) AddTerm() *Term {
	n := len(u.terms)
	u.terms = slices.Grow(u.terms, 1)[:n+1]
	u.terms[n].C = 0
	return &u.terms[n]
}

// AddTerms appends copies of some terms.
func (u *Update) AddTerms(terms []Term) {
	for _, t := range terms {
		own := u.AddTerm()
		own.U.Set(t.U)
		own.V.Set(t.V)
		own.C = t.C
	}
}

// SetFunc makes u the update that a function makes.
func (u *Update) SetFunc(dim int, apply func(theta []float64, step float64)) {
	u.SetTerms(dim, 0)
	u.apply = apply
}

// Apply replaces theta by θ + step (Aθ + b).
func (u *Update) Apply(theta []float64, step float64) {
	if u.apply != nil {
		u.apply(theta, step)
		return
	}
	moves := u.scratch[:0]
	for _, t := range u.terms {
		moves = append(moves, t.V.Dot(theta)+t.C)
	}
	for i, b := range u.b {
		moves = append(moves, Vector{Value: u.a[i*u.dim:][:u.dim]}.Dot(theta)+b)
	}
	u.scratch = moves
	for r, t := range u.terms {
		t.U.AddTo(theta, step*moves[r])
	}
	if len(u.b) > 0 {
		Vector{Value: moves}.AddTo(theta, step)
	}
}

// Centre rewrites the update for the variable θ − origin: b becomes b + A origin.
func (u *Update) Centre(origin []float64) {
	for r := range u.terms {
		u.terms[r].C += u.terms[r].V.Dot(origin)
	}
	for i := range u.b {
		u.b[i] += Vector{Value: u.a[i*u.dim:][:u.dim]}.Dot(origin)
	}
}

// Scale multiplies A and b by factor.
func (u *Update) Scale(factor float64) {
	for _, t := range u.terms {
		floats.Scale(factor, t.U.Value)
	}
	floats.Scale(factor, u.a)
	floats.Scale(factor, u.b)
}

// AddTo adds weight × A to a, which holds a matrix row by row, and weight × b to b.
func (u *Update) AddTo(a, b []float64, weight float64) {
	for _, t := range u.terms {
		for k, value := range t.U.Value {
			t.V.AddTo(a[t.U.Position(k)*u.dim:], weight*value)
		}
		t.U.AddTo(b, weight*t.C)
	}
	Vector{Value: u.a}.AddTo(a, weight)
	Vector{Value: u.b}.AddTo(b, weight)
}

// Matrices returns new copies of A and b. Those of a function are read off at step 1.
func (u *Update) Matrices() (*mat.Dense, []float64) {
	a, b := mat.NewDense(u.dim, u.dim, nil), make([]float64, u.dim)
	if u.apply == nil {
		u.AddTo(a.RawMatrix().Data, b, 1)
		return a, b
	}
	u.apply(b, 1)
	for j := range u.dim {
		column := make([]float64, u.dim)
		column[j] = 1
		u.apply(column, 1)
		column[j]--
		a.SetCol(j, floats.SubTo(column, column, b))
	}
	return a, b
}
