package model

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/internal/prob"
)

// CheckVector returns an error, which starts with name, unless x has n finite entries.
func CheckVector(name string, x []float64, n int) error {
	if len(x) != n {
		return fmt.Errorf("%s has %d entries, and needs %d", name, len(x), n)
	}
	if math.Abs(floats.Sum(x)) <= math.MaxFloat64 { // one fast pass clears nearly every vector
		return nil
	}
	for i, v := range x {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return fmt.Errorf("%s[%d] is %v, not a finite number", name, i, v)
		}
	}
	return nil
}

// CheckMatrix returns an error, which starts with name, unless x is a finite matrix
// of the given size.
func CheckMatrix(name string, x [][]float64, rows, columns int) error {
	if len(x) != rows {
		return fmt.Errorf("%s has %d rows, and needs %d", name, len(x), rows)
	}
	for i, row := range x {
		if err := CheckVector(fmt.Sprintf("%s[%d]", name, i), row, columns); err != nil {
			return err
		}
	}
	return nil
}

// CheckLaw returns a normalised copy of p, or an error that starts with name if p is
// no law on n states.
func CheckLaw(name string, p []float64, n int) ([]float64, error) {
	if err := CheckVector(name, p, n); err != nil {
		return nil, err
	}
	p = slices.Clone(p)
	if _, err := prob.Normalize(p); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return p, nil
}

// CheckTheta0 returns a copy of θ₀, zeros for nil, or an error if it or the
// dimension is not valid.
func CheckTheta0(theta0 []float64, dim int) ([]float64, error) {
	if dim < 1 || dim > MaxDim {
		return nil, fmt.Errorf("θ would have %d entries, and must have from 1 to %d", dim, MaxDim)
	}
	if theta0 == nil {
		return make([]float64, dim), nil
	}
	return slices.Clone(theta0), CheckVector("theta0", theta0, dim)
}

// OneForAll returns n numbers from as many, or from one that stands for all. It tells whether x is either.
func OneForAll(x []float64, n int) ([]float64, bool) {
	if len(x) == 1 {
		return slices.Repeat(x, n), true
	}
	return x, len(x) == n
}

// SpreadTheta0 is [OneForAll] for a θ₀ that a user has typed.
func SpreadTheta0(theta0 []float64, dim int) ([]float64, error) {
	spread, ok := OneForAll(theta0, dim)
	if !ok {
		return nil, fmt.Errorf("θ₀ has %d entries, and needs %d, or one for all", len(theta0), dim)
	}
	return spread, nil
}
