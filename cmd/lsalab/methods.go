package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lsalab/lsalab/pkg/td"
)

// methodListFlags choose several algorithms, each with several parameters.
type methodListFlags struct {
	texts           []string
	lambdas, ratios []float64
}

func (f *methodListFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Var((*numbers)(&f.lambdas), "lambda", "trace parameters for the methods that have a trace, from 0 to 1 (default 0)")
	flags.StringArrayVar(&f.texts, "method", nil, "algorithm `NAMES`, each with any parameters as in tdrc:beta=0.5,1: "+methodNames()+" (default td)")
	flags.Var((*numbers)(&f.ratios), "auxiliary-ratio", "steps of the auxiliary weights over that of θ, for the methods that have them (default 1)")
}

// withRatios returns the methods with their auxiliary ratios, and not yet the list of λ.
func (f *methodListFlags) withRatios() ([]td.Method, error) {
	methods, err := parseMethods(strings.Join(f.texts, ","))
	switch {
	case err != nil:
		return nil, err
	case slices.Contains(f.ratios, 0):
		return nil, errZeroRatio
	}
	methods, taken := spread(methods, "eta", f.ratios, func(m td.Method) float64 { return m.AuxiliaryRatio })
	if !taken {
		return nil, errors.New("--auxiliary-ratio needs a method with auxiliary weights, and no eta of its own, such as --method tdc")
	}
	return methods, nil
}

// all returns each distinct method that the flags name.
func (f *methodListFlags) all() ([]td.Method, error) {
	methods, err := f.withRatios()
	if err != nil {
		return nil, err
	}
	if len(methods)*len(f.lambdas) > maxMethods {
		return nil, fmt.Errorf("--method and --lambda name more than %d methods", maxMethods)
	}
	methods, taken := spread(methods, "lambda", f.lambdas, func(m td.Method) float64 { return m.Lambda })
	if !taken && slices.ContainsFunc(f.lambdas, func(lambda float64) bool { return lambda != 0 }) {
		return nil, errors.New("--lambda needs a method with a trace, and no lambda of its own, such as --method td")
	}
	var distinct []td.Method
	for _, m := range methods {
		if err := m.Check(); err != nil {
			return nil, err
		}
		if !slices.Contains(distinct, m) {
			distinct = append(distinct, m)
		}
	}
	return distinct, nil
}

// spread gives each value of a parameter to each method that takes it and has none of its own. It
// tells whether any did, or there were no values.
func spread(methods []td.Method, name string, values []float64, own func(td.Method) float64) (all []td.Method, taken bool) {
	for _, m := range methods {
		if values == nil || own(m) != 0 || !slices.Contains(parameterNames(m), name) {
			all = append(all, m)
			continue
		}
		all, taken = append(all, withEach([]td.Method{m}, name, values)...), true
	}
	return all, taken || values == nil
}
