package lsa

import (
	"context"
	"iter"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
)

// Source is anything that yields updates: a [System], TD(λ), or a process of the
// user's own. Every Source can be simulated.
type Source interface {
	// Theta0 returns θ₀.
	Theta0() []float64
	// FixedPoint returns θ* = −Ā⁻¹b̄, or an [Absent] error if there is none. It may leave
	// out the last entries of the iterate, and the default [Metric] then does too.
	FixedPoint(ctx context.Context) ([]float64, error)
	// Updates yields the updates of one fresh run, with all randomness taken from
	// rng. It may yield the same Update each time, with new content. Several runs
	// are under way at once, so it must not change the Source.
	Updates(rng *rand.Rand) iter.Seq[*Update]
}

// Model is a [Source] whose law is known well enough to bound its error.
type Model interface {
	Source
	// Mean returns the limits Ā and b̄ of E A(X_k) and E b(X_k), neither centred nor
	// scaled, or an [Absent] error if they depend on the start.
	Mean(ctx context.Context) (*mat.Dense, []float64, error)
	// Constants returns what the bounds need. A failed assumption is recorded in
	// the result and is no error. Tau computes on demand, under ctx.
	Constants(ctx context.Context) (Constants, error)
}
