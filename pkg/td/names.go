package td

import (
	"fmt"
	"slices"

	"github.com/lsalab/lsalab/pkg/internal/model"
)

// names labels the iterate: θ by its states or features, and then the auxiliary weights.
func (a applied) names() []string {
	features := a.spec.FeatureNames
	switch {
	case a.spec.Features == nil:
		features = a.States()
	case len(features) != a.dim:
		features = model.Numbered(a.dim)
	}
	names := slices.Clone(features)
	for block := range a.Weights {
		for _, feature := range features {
			names = append(names, fmt.Sprintf("%s[%s]", nth("w", block, a.Weights), feature))
		}
	}
	for i := range a.Scalars {
		names = append(names, nth("scalar", i, a.Scalars))
	}
	return names
}

// nth numbers a name, unless it is the only one of its kind.
func nth(name string, i, of int) string {
	if of == 1 {
		return name
	}
	return fmt.Sprint(name, i+1)
}

// absorbing names the states that others lead to and that lead only to themselves.
func (p *Process) absorbing() []string {
	if p.spec.Independent != nil {
		return nil
	}
	entered, left := make([]bool, len(p.features)), make([]bool, len(p.features))
	for _, t := range p.outcomes {
		if t.To != t.From {
			left[t.From] = true
		}
		if t.To != t.From && t.To >= 0 {
			entered[t.To] = true
		}
	}
	var names []string
	for i, name := range p.States() {
		if entered[i] && !left[i] {
			names = append(names, name)
		}
	}
	return names
}
