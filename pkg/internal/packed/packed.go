// Package packed stores a symmetric matrix as its lower triangle, row by row:
//
//	V(a, b) is at a(a+1)/2 + b,    for b ≤ a.
//
// A leading submatrix is then a prefix. The exact engine keeps second moments in this
// form, which halves the length of every vector that it adds, solves for or stores.
package packed

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/internal/sparse"
)

// Len returns the length of a packed dim×dim matrix. That is also where row dim starts
// in a larger one.
func Len(dim int) int { return dim * (dim + 1) / 2 }

// Index returns the place of entry (a, b).
func Index(a, b int) int { return Len(max(a, b)) + min(a, b) }

// Unpack sets the leading dim rows and columns of full to the packed matrix v.
func Unpack(full sparse.Panel, v []float64, dim int) {
	// The vector code checks no bounds. It takes rows in fours, and the loop the rest.
	v, full.Data = v[:Len(dim)], full.Data[:(dim-1)*full.Stride+dim]
	for a := unpackFours(full, v, dim); a < dim; a++ {
		for b, entry := range v[Len(a):][:a+1] {
			full.Data[a*full.Stride+b], full.Data[b*full.Stride+a] = entry, entry
		}
	}
}

// SetSum sets v to scale × (M + Mᵀ), for the leading dim rows and columns of m.
func SetSum(v []float64, m sparse.Panel, dim int, scale float64) {
	v, m.Data = v[:Len(dim)], m.Data[:(dim-1)*m.Stride+dim]
	for a := setSumFours(v, m, dim, scale); a < dim; a++ {
		out := v[Len(a):][:a+1]
		for b, entry := range m.Row(a)[:len(out)] {
			out[b] = scale * (entry + m.Data[b*m.Stride+a])
		}
	}
}

// Weights returns the vector whose product with a packed V is Σ W(a, b) V(a, b).
func Weights(w mat.Matrix) []float64 {
	dim, _ := w.Dims()
	weights := make([]float64, Len(dim))
	for a := range dim {
		for b := range dim {
			weights[Index(a, b)] += w.At(a, b)
		}
	}
	return weights
}

// AddRowAndColumn adds scale × x to the leading entries of both row a and column a, and so
// twice to the diagonal.
func AddRowAndColumn(v []float64, a int, x []float64, scale float64) {
	row := x[:min(a+1, len(x))]
	floats.AddScaled(v[Len(a):][:len(row)], scale, row)
	for b, at := a, Index(a, a); b < len(x); b, at = b+1, at+b+1 {
		v[at] += scale * x[b]
	}
}
