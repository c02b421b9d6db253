package catalog

import (
	"fmt"
	"math"

	"github.com/lsalab/lsalab/pkg/internal/parameters"
	"github.com/lsalab/lsalab/pkg/lsa"
)

// TwoState returns a scalar recursion on a chain that keeps its state x = ±1 with
// probability stay, and starts in its stationary law, with θ₀ = θ* = 0:
//
//	A(x) = −1 + spread·x,  b(x) = x.
//
// The noise is independent at stay = ½ and mixes ever more slowly towards 0 and 1.
// Markov noise biases the iterates unless spread is 0.
func TwoState(stay, spread float64) (*lsa.System, error) {
	spec, err := twoState(stay, spread)
	if err != nil {
		return nil, err
	}
	return lsa.New(spec)
}

func twoState(stay, spread float64) (lsa.Spec, error) {
	switch {
	case math.IsNaN(stay) || stay < 0 || stay > 1:
		return lsa.Spec{}, fmt.Errorf("stay must be from 0 to 1, not %v", stay)
	case math.IsNaN(spread) || math.IsInf(spread, 0):
		return lsa.Spec{}, fmt.Errorf("spread must be a finite number, not %v", spread)
	}
	return lsa.Spec{
		Transition: [][]float64{{stay, 1 - stay}, {1 - stay, stay}},
		A:          [][][]float64{{{-1 + spread}}, {{-1 - spread}}},
		B:          [][]float64{{1}, {-1}},
		Start:      []float64{0.5, 0.5},
	}, nil
}

func namedTwoState(p *parameters.List) (*draft, error) {
	spec, err := twoState(p.Number("stay", 0.9), p.Number("spread", 0))
	return &draft{general: &spec}, err
}
