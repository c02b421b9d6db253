package krylov

import "gonum.org/v1/gonum/floats"

// Arnoldi approximates Tᵏx for large k by the shift-and-invert method of van den Eshof and
// Hochbruck, "Preconditioning Lanczos Approximations to the Matrix Exponential" (2006). It
// runs Arnoldi's iteration (section 6.3) from x on the resolvent
//
//	S = σ((1+σ)I − T)⁻¹,
//
// whose largest eigenvalues belong to the slowest modes of T. A few dozen vectors then serve
// times of the order of 1/σ, however stiff T is. Its zero value is ready for Start.
type Arnoldi struct {
	basis
	shift, norm float64     // σ and ‖x‖
	hessenberg  [][]float64 // S in the basis, by columns
}

// Start begins a new space at x.
func (a *Arnoldi) Start(x []float64, shift float64) {
	a.reset(len(x))
	copy(a.next(), x)
	a.shift, a.norm, a.hessenberg = shift, a.extend(onePass)[0], nil
}

// Norm returns ‖x‖.
func (a *Arnoldi) Norm() float64 { return a.norm }

// Dimension returns the number of vectors on which S is known.
func (a *Arnoldi) Dimension() int { return len(a.hessenberg) }

// Extend adds a vector. It calls resolve, which must set dst to Sv and leave v alone.
func (a *Arnoldi) Extend(resolve func(dst, v []float64) error) error {
	if err := resolve(a.next(), a.vector(a.used-1)); err != nil {
		return err
	}
	a.hessenberg = append(a.hessenberg, a.extend(twoPasses))
	return nil
}

// Invariant tells whether S maps the space into itself, so that its projection is exact.
func (a *Arnoldi) Invariant() bool {
	m := a.Dimension()
	return m > 0 && !(a.hessenberg[m-1][m] > rounding)
}

// Combine sets dst to the vector with the given coordinates, in which x is (1, 0, 0, …).
func (a *Arnoldi) Combine(dst, coordinates []float64) {
	clear(dst)
	a.addTo(dst, coordinates)
	floats.Scale(a.norm, dst)
}
