package lsa

import "cmp"

// Constants are the numbers through which the paper's bounds see a problem. A
// [Model] computes them, and for any other [Source] a user may fill them in.
//
// They belong to the centred system Θ = θ − θ*, with A and b divided by Scale
// and the step multiplied by it (Remark 2). A number that does not exist is NaN,
// and one of the three assumptions then says why.
type Constants struct {
	// Scale is s = max(1, sup ‖A(x)‖), in the user's units. Zero stands for 1.
	Scale float64
	// AMax and BMax are sup ‖A(x)‖ and sup ‖b(x)‖ of Assumption 2.
	AMax, BMax float64
	// GammaMin and GammaMax are the extreme eigenvalues of the P that solves
	// ĀᵀP + PĀ = −I, equation (5).
	GammaMin, GammaMax float64
	// Contraction is μ = −λ_max((Ā + Āᵀ)/2), positive exactly when Ā is negative
	// definite. Only Corollary 1 needs it.
	Contraction float64
	// InitialError is ‖θ₀ − θ*‖.
	InitialError float64

	// Tau returns the mixing time τ_δ of equations (3) and (4), for δ = step × Scale.
	// It must not grow with δ. Its error is an [Absent] where there is no τ.
	Tau func(delta float64) (int64, error)

	// Still is the number of directions in which no update moves θ, as with linearly dependent
	// features. If it is positive Ā is singular, and the numbers here belong to the recursion on
	// the span of the updates. HurwitzOnSpan then tells that Assumption 3 holds there, which is
	// all that the bounds need, although NotHurwitz is set.
	Still         int
	HurwitzOnSpan bool

	// UpperBounds tells that AMax, BMax and Tau are certified upper bounds and not
	// exact values. The theorems hold all the same.
	UpperBounds bool

	// NotMixing, NotBounded and NotHurwitz say why Assumptions 1, 2 and 3 fail.
	// Each is empty if its assumption holds.
	NotMixing, NotBounded, NotHurwitz Absent
}

// Obstacle returns why the paper's bounds cannot apply at any step, or the empty reason if its
// assumptions hold, at least on the span of the features.
func (c Constants) Obstacle() Absent {
	if c.HurwitzOnSpan {
		return cmp.Or(c.NotMixing, c.NotBounded)
	}
	return cmp.Or(c.NotMixing, c.NotBounded, c.NotHurwitz)
}
