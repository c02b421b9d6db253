package lab

import (
	"fmt"
	"slices"

	"github.com/lsalab/lsalab/pkg/lsa"
)

// toldApart computes curves that are to stand together. Where they share a name, each gets what
// sets it apart, as in "exact, step 0.1". Where they measure different errors, the axis names none.
func toldApart(curves []Curve) ([]lsa.Curve, error) {
	values, traits := make([]lsa.Curve, len(curves)), make([][]string, len(curves))
	for i, c := range curves {
		var err error
		values[i], err = c.get()
		if err != nil {
			return nil, err
		}
		traits[i] = c.traits()
	}
	named, times := slices.Clone(values), map[string]int{}
	for i, curve := range values {
		for t, trait := range traits[i] {
			differs := false
			for j, other := range values {
				differs = differs || other.Name == curve.Name && traits[j] != nil && traits[j][t] != trait
			}
			if differs {
				named[i].Name += ", " + trait
			}
		}
		if slices.ContainsFunc(values, func(other lsa.Curve) bool { return other.Quantity != curve.Quantity && other.Name == curve.Name }) {
			named[i].Name += ", " + curve.Quantity
		}
		if slices.ContainsFunc(values, func(other lsa.Curve) bool { return other.Quantity != curve.Quantity }) {
			named[i].Quantity = "error"
		}
		times[named[i].Name]++
		if n := times[named[i].Name]; n > 1 {
			named[i].Name += fmt.Sprintf(" (%d)", n)
		}
	}
	return named, nil
}

// traits returns the problem, the method and the step of a curve that has been computed.
func (c Curve) traits() []string {
	if c.run == nil {
		return nil
	}
	return []string{c.run.problem.source.Value().Name, c.run.problem.method.String(), c.run.steps()}
}
