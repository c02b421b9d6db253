package td

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/internal/probe"
	"github.com/lsalab/lsalab/pkg/lsa"
)

// System writes a method on this process as a linear stochastic approximation
// (Section 3), in which X_k is the transition taken at time k. If the rule has terms that are
// not proportional to the step, the exact engine rebuilds the system at each step.
//
// A trace, as with λ > 0, is part of X_k and takes infinitely many values. Then, or if the rule
// is not linear, there is no finite system and the error is an [lsa.Absent]. Use [Process.Model],
// whose traces a moments.Expansion can follow.
func (p *Process) System(method Method) (*lsa.System, error) {
	m, err := p.enumerate(method)
	if err != nil {
		return nil, err
	}
	if reason := m.WhyInfinite(); reason != "" {
		return nil, reason
	}
	return model.Seal(new(lsa.System), m), nil
}

// Model returns any method on this process, in a form that can be analysed and simulated. It is
// the [lsa.System] where there is one. For TD(λ) its constants are certified upper bounds.
//
// With linearly dependent features θ* is the fixed point that the updates reach from θ₀. If the
// rule has terms that are not proportional to the step, θ* is the limit for small steps, and has
// no auxiliary weights. If it is not linear, θ* is that of TD(λ).
func (p *Process) Model(method Method) (lsa.Model, error) {
	m, err := p.enumerate(method)
	if err != nil {
		return nil, err
	}
	sys := model.Seal(new(lsa.System), m)
	if m.WhyInfinite() != "" {
		return model.Seal(&infinite{sys: sys}, m), nil
	}
	return sys, nil
}

func (p *Process) enumerate(method Method) (*model.System, error) {
	if p == nil || p.graph == nil {
		return nil, errors.New("the process is nil, or was not made by New")
	}
	algorithm, err := method.at(p.spec.Discount)
	if err != nil {
		return nil, err
	}
	if algorithm.OnPolicy && slices.ContainsFunc(p.outcomes, func(t model.Transition) bool { return offPolicy(t.Weight) }) {
		return nil, fmt.Errorf("%v is for on-policy data, and this problem has a target policy", method)
	}
	theta0, err := model.CheckTheta0(nil, algorithm.iterateLen(p.dim))
	if err != nil {
		return nil, err
	}
	for block := 0; block == 0 || algorithm.CopyTheta0 && block <= algorithm.Weights; block++ {
		copy(theta0[block*p.dim:], p.spec.Theta0)
	}
	m := p.graph.With(theta0, nil)
	a := applied{algorithm, p}
	m.Names, m.Absorbing = a.names(), p.absorbing()
	if a.isTD() {
		a.describeTD(m)
	} else {
		err = a.describe(m)
	}
	switch {
	case err != nil || !m.Traced():
	case p.spec.Independent != nil:
		err = fmt.Errorf("%v needs a trajectory for its trace, and the samples are independent", method)
	case m.Rule == nil || m.Rule.NotLinear == "":
		m.Traces = &model.Traces{Len: a.traceLen(a.dim), Update: a.tracedUpdate}
	}
	return m, err
}

// offPolicy tells whether an importance weight differs from 1 by more than rounding.
func offPolicy(rho float64) bool { return math.Abs(rho-1) > 1e-12 }

// describeTD gives a system the updates of a method that is TD(λ).
func (a applied) describeTD(m *model.System) {
	transitions := a.outcomes
	if !math.IsInf(a.fast.maxWeight, 1) {
		transitions = slices.Clone(transitions)
		for x := range transitions {
			transitions[x].Weight = min(transitions[x].Weight, a.fast.maxWeight)
		}
	}
	m.Update = func(x int, u *model.Update) { a.setTD(u, m.Dim, a.sample(x)) }
	m.TD = &model.TD{
		Features: a.features, Tabular: a.spec.Features == nil,
		Discount: a.fast.discount, Decay: a.decay(), Transitions: transitions,
	}
}

// describe gives a system the updates of any other method.
func (a applied) describe(m *model.System) error {
	traits, err := a.survey()
	if err != nil {
		return err
	}
	if a.fast != nil {
		m.Kernel = a.newKernel()
		m.Kernel.Features, m.Kernel.Transitions, m.Kernel.Dim = a.features, a.outcomes, a.dim
	}
	switch {
	case traits.NotLinear != "" || traits.Traced || traits.Stepped:
		m.Update = func(x int, u *model.Update) { *u = *a.newRun(a.dim).advance(a.sample(x)) }
		m.Rule, err = a.asRule(traits)
	case a.kernelGivesTerms():
		m.Update = a.fromKernel(m.Kernel)
	default:
		m.Update = a.probed(0, nil)
	}
	return err
}

// asRule describes a method that no table of A and b does.
func (a applied) asRule(traits probe.Traits) (*model.Rule, error) {
	rule := &model.Rule{
		NotLinear: traits.NotLinear, Traced: traits.Traced, Stepped: traits.Stepped, Unit: a.unitStep(), Features: a.dim,
		NewRun: func() func(int) *model.Update {
			r := a.newRun(a.dim)
			return func(x int) *model.Update { return r.advance(a.sample(x)) }
		},
		Linearize: func(ctx context.Context, step float64) (func(int, *model.Update), error) {
			return a.linearize(ctx, step, traits.Traced)
		},
	}
	// A weight that jumps with each sample has no mean update that would place θ*.
	var restless lsa.Absent
	if traits.Restless {
		restless = "the rule moves its weights with each sample even at step 0"
	}
	switch {
	case a.SolvesTD && (traits.Stepped || traits.NotLinear != ""):
	case traits.NotLinear != "" || traits.Restless:
		rule.Borrowed = cmp.Or(traits.NotLinear, restless)
	default:
		return rule, nil
	}
	var err error
	rule.Reference, err = a.enumerate(Method{Lambda: a.constants.Lambda})
	return rule, err
}

// infinite is a method without a finite system. It shows of its system only what stays true, so
// that the system cannot reach the exact engine.
type infinite struct {
	model.Handle
	sys *lsa.System
}

func (t *infinite) Theta0() []float64 { return t.sys.Theta0() }

func (t *infinite) Updates(rng *rand.Rand) iter.Seq[*lsa.Update] { return t.sys.Updates(rng) }

func (t *infinite) FixedPoint(ctx context.Context) ([]float64, error) { return t.sys.FixedPoint(ctx) }

func (t *infinite) Mean(ctx context.Context) (*mat.Dense, []float64, error) { return t.sys.Mean(ctx) }

func (t *infinite) Constants(ctx context.Context) (lsa.Constants, error) { return t.sys.Constants(ctx) }
