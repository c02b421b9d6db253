package model

// Traces describes a linear method that has traces, for the expansion of its error.
type Traces struct {
	Len int // how many numbers the traces hold
	// Update returns what an outcome does at a step, or at any if that is 0.
	Update func(outcome int, step float64) TracedUpdate
}

// TracedUpdate is what an outcome does, as a function of the traces z that it finds:
//
//	θ ← θ + ε Σ (U₀ + z₁U₁ + … + zₙUₙ)(Vᵀθ + C),    z ← Carry z + Fresh.
//
// The sum is over the terms. A term's U holds U₀, …, Uₙ one after another.
type TracedUpdate struct {
	Terms []Term
	Carry []Vector // by columns
	Fresh []float64
}
