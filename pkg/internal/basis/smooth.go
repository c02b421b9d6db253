package basis

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/internal/table"
)

// smooth is a family with a feature for each of some vectors c of whole numbers.
type smooth struct {
	vectors [][]float64
	names   []string
	feature func(c, x []float64) float64
}

// newSmooth takes the vectors whose entries are from 0 to largest, and sum to at most total.
func newSmooth(entries, largest, total int, name func(c []float64) string, feature func(c, x []float64) float64) (Basis, error) {
	s := &smooth{feature: feature}
	for c := make([]float64, entries); c != nil; c = successor(c, float64(largest), float64(total)) {
		if len(s.vectors) == model.MaxDim {
			return nil, fmt.Errorf("on states of %d numbers these are more than the limit of %d features; take a lower order, or tiles", entries, model.MaxDim)
		}
		s.vectors, s.names = append(s.vectors, c), append(s.names, name(c))
	}
	return s, nil
}

// successor counts on as an odometer does, and returns nil after the last vector.
func successor(c []float64, largest, total float64) []float64 {
	c, sum := slices.Clone(c), floats.Sum(c)
	for j := len(c) - 1; j >= 0; j-- {
		if c[j] < largest && sum < total {
			c[j]++
			return c
		}
		c[j], sum = 0, sum-c[j]
	}
	return nil
}

func (s *smooth) Names() []string { return s.names }

func (s *smooth) At(phi *model.Vector, x []float64, _ bool) bool {
	phi.Index, phi.Value = nil, phi.Value[:0]
	for _, c := range s.vectors {
		phi.Value = append(phi.Value, s.feature(c, x))
	}
	return true
}

// newFourier returns cos(π cᵀx) for every c with entries up to the order (Konidaris et al., 2011).
func newFourier(entries, order int) (Basis, error) {
	name := func(c []float64) string { return "cosine " + table.Tuple(c) }
	return newSmooth(entries, order, math.MaxInt32, name, func(c, x []float64) float64 { return math.Cos(math.Pi * floats.Dot(c, x)) })
}

// newRBF returns Gaussians about a grid of centres, whose σ is width times the grid's spacing.
func newRBF(entries, centres int, width float64) (Basis, error) {
	if width <= 0 {
		return nil, fmt.Errorf("the width must be a positive number, not %v", width)
	}
	name := func(c []float64) string { return "centre " + table.Tuple(c) }
	return newSmooth(entries, centres-1, math.MaxInt32, name, func(c, x []float64) float64 {
		squared := 0.0
		for j, value := range x {
			distance := (value*float64(max(1, centres-1)) - c[j]) / width
			squared += distance * distance
		}
		return math.Exp(-squared / 2)
	})
}

// newPolynomial returns the monomials up to a total degree.
func newPolynomial(entries []string, degree int) (Basis, error) {
	name := func(c []float64) string {
		var factors []string
		for j, power := range c {
			switch {
			case power == 1:
				factors = append(factors, entries[j])
			case power > 1:
				factors = append(factors, fmt.Sprint(entries[j], "^", power))
			}
		}
		return cmp.Or(strings.Join(factors, " "), "1")
	}
	return newSmooth(len(entries), degree, degree, name, func(c, x []float64) float64 {
		product := 1.0
		for j, power := range c {
			product *= math.Pow(x[j], power)
		}
		return product
	})
}
