// Package prob holds the one rule for probabilities that people type.
package prob

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
)

const (
	// Tolerance is how far from 1 a sum may be and still count as rounded. The
	// last digits keep a sum of exactly 0.995 or 1.005 inside.
	Tolerance = 0.005 + 1e-12

	// Noticeable is the distance from 1 beyond which a user should be told that
	// a law was renormalised.
	Noticeable = 1e-9
)

// Check returns an error unless p is a finite, nonnegative number.
func Check(p float64) error {
	switch {
	case math.IsNaN(p) || math.IsInf(p, 0):
		return fmt.Errorf("probability %v is not a finite number", p)
	case p < 0:
		return fmt.Errorf("probability %v is negative", p)
	}
	return nil
}

// Normalize divides p by its sum, in place, and returns that sum. It fails, and
// leaves p alone, if an entry is no probability or the sum is further than 0.005
// from 1.
func Normalize(p []float64) (sum float64, err error) {
	for i, v := range p {
		if err := Check(v); err != nil {
			return 0, fmt.Errorf("entry %d: %w", i, err)
		}
	}
	sum = floats.SumCompensated(p)
	if math.Abs(sum-1) > Tolerance {
		return sum, fmt.Errorf("probabilities sum to %.10g, not 1", sum)
	}
	for i := range p {
		p[i] /= sum
	}
	return sum, nil
}
