package krylov

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestSweepHasThePortableBits(t *testing.T) {
	for n := range 5 * lanes {
		rng, w, v, next := rand.New(rand.NewPCG(1, uint64(n))), make([]float64, n), make([]float64, n), make([]float64, n)
		for i := range n {
			w[i], v[i], next[i] = rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64()
		}
		var sums [lanes]float64
		want, total := slices.Clone(w), 0.0
		sweepPortable(&sums, want, 0.3, v, next)
		for _, sum := range sums {
			total += sum
		}
		plain := floats.Dot(floats.AddScaledTo(make([]float64, n), w, 0.3, v), next)
		if got := sweep(w, 0.3, v, next); got != total || !slices.Equal(w, want) || math.Abs(got-plain) > 1e-13 {
			t.Errorf("length %d: got %v, want %v, which is about %v", n, got, total, plain)
		}
	}
}
