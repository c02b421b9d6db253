package td

import (
	"context"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/markov"
)

// Process is a Markov reward process with features: a [Spec], checked, with its
// policy applied. It is immutable and safe for concurrent use.
type Process struct {
	spec     Spec
	dim      int
	features []model.Vector
	// For each of spec.Transitions, the probability given its state alone, under the
	// behaviour and the target policy.
	behaviour, target []float64

	// graph is the chain that all methods share. It has no updates.
	graph    *model.System
	outcomes []model.Transition
	row      []int32 // of spec.Transitions, for each outcome
}

// New checks a spec and returns its process.
func New(spec Spec) (*Process, error) {
	p := &Process{spec: spec.clone()}
	if err := checkDiscount(spec.Discount); err != nil {
		return nil, err
	}
	states, err := p.spec.index()
	if err != nil {
		return nil, err
	}
	if err := p.setPolicies(states); err != nil {
		return nil, err
	}
	if err := p.setFeatures(len(states)); err != nil {
		return nil, err
	}
	if err := p.setGraph(len(states)); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Process) setPolicies(states []actions) (err error) {
	p.behaviour, err = p.spec.choices("policy", p.spec.Policy, states)
	if err != nil {
		return err
	}
	p.target = slices.Clone(p.behaviour)
	if p.spec.TargetPolicy != nil {
		p.target, err = p.spec.choices("target policy", p.spec.TargetPolicy, states)
		if err != nil {
			return err
		}
	}
	for r, t := range p.spec.Transitions {
		if p.target[r] > 0 && p.behaviour[r] == 0 {
			return fmt.Errorf("in state %s the target policy takes action %d, which the policy never tries",
				p.spec.name(t.From), t.Action)
		}
		p.behaviour[r] *= t.Probability
		p.target[r] *= t.Probability
	}
	return nil
}

func (p *Process) setFeatures(n int) error {
	p.dim, p.features = n, make([]model.Vector, n)
	if features := p.spec.Features; features != nil {
		if len(features) > 0 {
			p.dim = len(features[0])
		}
		if err := model.CheckMatrix("features", features, n, p.dim); err != nil {
			return err
		}
	} else if n > model.MaxDim {
		return fmt.Errorf("tabular features are limited to %d states, and there are %d: give features", model.MaxDim, n)
	}
	for i := range n {
		if p.spec.Features == nil {
			p.features[i] = model.Unit(i)
		} else {
			p.features[i] = model.Compress(p.spec.Features[i])
		}
	}
	_, err := model.CheckTheta0(p.spec.Theta0, p.dim)
	return err
}

// Spec returns a copy of the process's description, to read or to vary.
func (p *Process) Spec() Spec { return p.spec.clone() }

// States returns the names of the states.
func (p *Process) States() []string {
	names := slices.Clone(p.spec.States)
	for i := len(names); i < len(p.features); i++ {
		names = append(names, strconv.Itoa(i))
	}
	return names
}

// Features returns the N×d matrix whose rows are the feature vectors φ(i).
func (p *Process) Features() *mat.Dense {
	features := mat.NewDense(len(p.features), p.dim, nil)
	for i, v := range p.features {
		v.AddTo(features.RawRowView(i), 1)
	}
	return features
}

// Chain returns the chain of the states, with a restart after each terminal
// transition. Under independent sampling it has one state.
func (p *Process) Chain() *markov.Chain { return (*markov.Chain)(p.graph.Chain()) }

// Stationary returns the long-run share of the updates that each state gets.
func (p *Process) Stationary(ctx context.Context) ([]float64, error) {
	if p.spec.Independent != nil {
		return slices.Clone(p.spec.Independent), nil
	}
	return p.graph.Stationary(ctx)
}

// Walk yields the transitions of one endless run, each with the sample that a method
// sees of it. The sample's vectors are valid until the next one is drawn.
func (p *Process) Walk(rng *rand.Rand) iter.Seq2[Transition, Sample] {
	return func(yield func(Transition, Sample) bool) {
		here, next := make([]float64, p.dim), make([]float64, p.dim)
		for x := range p.graph.Walk(rng) {
			t, o := p.spec.Transitions[p.row[x]], p.outcomes[x]
			clear(here)
			clear(next)
			p.features[t.From].AddTo(here, 1)
			o.Successor(p.features).AddTo(next, 1)
			sample := Sample{Features: here, Next: next, Reward: t.Reward, Terminal: t.Terminal}
			if p.spec.TargetPolicy != nil {
				sample.Weight = new(o.Weight)
			}
			if !yield(t, sample) {
				return
			}
		}
	}
}
