package krylov

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// multiplicationCost is the nanoseconds of one multiplication in a long vector.
const multiplicationCost = 0.2

// The passes of modified Gram-Schmidt. One is enough for GMRES, which only minimises a
// residual. A second makes a basis orthogonal to rounding, as its coordinates then must be.
const onePass, twoPasses = 1, 2

// basis is a list of orthonormal vectors. It keeps its storage when it is reset.
type basis struct {
	vectors         [][]float64
	used, size      int
	multiplications float64
}

// Cost estimates the nanoseconds spent on vectors so far, without those in the caller's map.
func (b *basis) Cost() float64 { return multiplicationCost * b.multiplications }

// reset empties the basis, for vectors of the given size.
func (b *basis) reset(size int) { b.used, b.size = 0, size }

// vector returns vector j. From j = used on, it is storage with any content.
func (b *basis) vector(j int) []float64 {
	for j >= len(b.vectors) {
		b.vectors = append(b.vectors, nil)
	}
	if len(b.vectors[j]) < b.size {
		b.vectors[j] = make([]float64, b.size)
	}
	return b.vectors[j][:b.size]
}

// next returns the vector to be filled before extend.
func (b *basis) next() []float64 { return b.vector(b.used) }

// extend makes the next vector orthonormal to the others by modified Gram-Schmidt (section
// 6.3.2), and returns its former coordinates in the extended basis.
func (b *basis) extend(passes int) []float64 {
	w, coordinates := b.next(), make([]float64, b.used+1)
	// Each sweep removes the last vector from w, and measures the next.
	c, last := 0.0, b.vector(0)
	for range passes {
		for j := range b.used {
			c, last = sweep(w, -c, last, b.vector(j)), b.vector(j)
			coordinates[j] += c
		}
	}
	if b.used > 0 {
		floats.AddScaled(w, -c, last)
	}
	const invertible = 1e-300 // The reciprocal of a smaller norm may overflow.
	coordinates[b.used] = Norm(w)
	if coordinates[b.used] > invertible {
		floats.Scale(1/coordinates[b.used], w)
	}
	b.multiplications += float64(2 * (passes*b.used + 1) * b.size)
	b.used++
	return coordinates
}

// addTo adds the vector with the given leading coordinates to dst.
func (b *basis) addTo(dst, coordinates []float64) {
	for j, c := range coordinates {
		floats.AddScaled(dst, c, b.vector(j))
	}
	b.multiplications += float64(len(coordinates) * b.size)
}

// Norm returns ‖x‖, several times faster than floats.Norm where no square leaves float64.
func Norm(x []float64) float64 {
	if square := floats.Dot(x, x); square > 1e-280 && square < 1e280 {
		return math.Sqrt(square)
	}
	return floats.Norm(x, 2)
}
