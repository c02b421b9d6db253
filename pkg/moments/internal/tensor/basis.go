// Package tensor computes moments of any order of a finite system.
//
// The monomials of Θ up to a degree are the entries of its symmetric tensor powers.
// One update maps them linearly to each other, so their means, joint with the chain's
// node, obey a linear recursion:
//
//	x ← Tx,    x(i, m) = E[m(Θ) 1{node i}]    for each monomial m.
//
// This is the part of the exact engine for orders above 2. The monomials are so many that only
// small problems fit, so it forms T as a dense matrix, and needs none of the Krylov methods.
package tensor

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/internal/sparse"
)

// basis numbers the monomials in dim variables by increasing degree, up to order.
// Monomial 0 is the constant, and monomial 1+i is variable i.
type basis struct {
	dim, order int
	first      []int   // of each degree, and then the count
	parent     []int   // monomial m is parent[m] × its last variable
	last       []int   // that variable
	times      [][]int // times[m][i] is m × variable i, for m below the top degree
}

func newBasis(dim, order int) *basis {
	b := &basis{dim: dim, order: order, first: []int{0, 1}, parent: []int{0}, last: []int{0}}
	for degree := range order {
		from, to := b.first[degree], b.first[degree+1]
		for m := from; m < to; m++ {
			b.times = append(b.times, make([]int, dim))
			for i := b.last[m]; i < dim; i++ {
				b.times[m][i] = len(b.parent)
				b.parent, b.last = append(b.parent, m), append(b.last, i)
			}
		}
		for m := from; m < to; m++ {
			for i := range b.last[m] {
				b.times[m][i] = b.times[b.times[b.parent[m]][i]][b.last[m]]
			}
		}
		b.first = append(b.first, len(b.parent))
	}
	return b
}

// monomials returns how many monomials in dim variables have exactly this degree.
func monomials(dim, degree int) float64 {
	count := 1.0
	for i := 1; i < dim; i++ {
		count = count * (float64(degree) + float64(i)) / float64(i)
	}
	return count
}

func (b *basis) size() int { return len(b.parent) }

// product returns the monomial m × n.
func (b *basis) product(m, n int) int {
	for ; n > 0; n = b.parent[n] {
		m = b.times[m][b.last[n]]
	}
	return m
}

// at returns the value of every monomial at a point.
func (b *basis) at(point []float64) []float64 {
	values := make([]float64, b.size())
	values[0] = 1
	for m := 1; m < len(values); m++ {
		values[m] = values[b.parent[m]] * point[b.last[m]]
	}
	return values
}

// power returns the coefficients of (ΘᵀWΘ + offset)^(order/2).
func (b *basis) power(weight mat.Matrix, offset float64) []float64 {
	coefficients := make([]float64, b.size())
	coefficients[0] = 1
	for degree := 0; degree < b.order; degree += 2 {
		next := floats.ScaleTo(make([]float64, b.size()), offset, coefficients)
		for m, c := range coefficients[:b.first[degree+1]] {
			for i := range b.dim {
				for j := range b.dim {
					next[b.times[b.times[m][i]][j]] += c * weight.At(i, j)
				}
			}
		}
		coefficients = next
	}
	return coefficients
}

// change holds what one update adds to each monomial, as a polynomial in the old Θ.
// Leaving out the monomial itself keeps all the digits of a tiny step.
type change struct {
	*basis
	linear bool        // b is ignored, so a row holds only monomials of its own degree
	rows   [][]float64 // coefficients, from the monomial lowest(degree) on
}

func newChange(b *basis, linear bool) *change {
	c := &change{basis: b, linear: linear}
	for degree := range b.order + 1 {
		for range b.first[degree+1] - b.first[degree] {
			c.rows = append(c.rows, make([]float64, b.first[degree+1]-c.lowest(degree)))
		}
	}
	return c
}

func (c *change) lowest(degree int) int {
	if c.linear {
		return c.first[degree]
	}
	return 0
}

// set computes the change for the move δ = AΘ + b, given (A b), by the product rule
//
//	Δ(mΘᵢ) = (Θᵢ + δᵢ) Δm + δᵢ m.
func (c *change) set(update sparse.Panel) {
	for degree := 1; degree <= c.order; degree++ {
		low, parentLow := c.lowest(degree), c.lowest(degree-1)
		for m := c.first[degree]; m < c.first[degree+1]; m++ {
			row, i := c.rows[m], c.last[m]
			addMove := func(n int, weight float64) {
				for j, entry := range update.Row(i)[:c.dim] {
					row[c.times[n][j]-low] += weight * entry
				}
				if !c.linear {
					row[n] += weight * update.Row(i)[c.dim]
				}
			}
			clear(row)
			addMove(c.parent[m], 1)
			for n, weight := range c.rows[c.parent[m]] {
				if weight != 0 {
					row[c.times[parentLow+n][i]-low] += weight
					addMove(parentLow+n, weight)
				}
			}
		}
	}
}
