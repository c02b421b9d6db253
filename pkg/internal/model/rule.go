package model

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/internal/absent"
)

const (
	// ErrStepped is the reason why a method has no one A and b.
	ErrStepped = absent.Absent("the rule has terms that are not proportional to the step, so it is not the paper's recursion (1)")

	// leastStep is the share of a rule's unit step below which it is not linearised. What the
	// step adds to an entry of θ would have fewer than 7 digits.
	leastStep = 1e-9

	// The limit of the fixed points starts from firstLimitStep units, and halves the step at most
	// maxHalvings times. It ends when two estimates agree to limitTolerance.
	firstLimitStep, maxHalvings, limitTolerance = 0x1p-6, 12, 1e-9
)

// Rule is a method whose updates no table of A and b describes, and which is not TD(λ). It has
// traces, or terms that are not proportional to the step, or it is not linear.
type Rule struct {
	NotLinear absent.Absent // empty if it is linear
	Traced    bool
	Stepped   bool

	// NewRun returns a function that gives the updates of one run from its outcomes.
	NewRun func() func(outcome int) *Update
	// Linearize returns the updates of a linear rule at a step, or at any if that is 0. Its traces
	// are held at their stationary mean, given the node.
	Linearize func(ctx context.Context, step float64) (func(outcome int, u *Update), error)

	Unit     float64 // a step that moves θ by about its own size
	Features int     // the length of θ, without auxiliary weights

	// Reference, if set, is TD(λ) on the same process, whose θ* serves as the rule's. Borrowed
	// then says why the rule has none of its own, unless it is known to settle there too.
	Reference *System
	Borrowed  absent.Absent
}

// WhyInfinite returns why the exact engine cannot take the system, or "" if it can.
func (s *System) WhyInfinite() absent.Absent {
	const therefore, expanded = ", so there are no exact moments", ", so the method is no finite system"
	switch {
	case s.Rule != nil && s.Rule.NotLinear != "":
		return s.Rule.NotLinear + therefore
	case s.Rule != nil && s.Rule.Traced:
		return "the rule's trace takes infinitely many values" + expanded
	case s.Traced():
		return "with λ > 0 the trace takes infinitely many values" + expanded
	}
	return ""
}

// WhyNoMean returns why the system has no A and b, or "" if it has.
func (s *System) WhyNoMean() absent.Absent {
	switch {
	case s.Rule == nil:
		return ""
	case s.Rule.Stepped:
		return cmp.Or(s.Rule.NotLinear, ErrStepped)
	}
	return s.Rule.NotLinear
}

// Stepped tells whether the system is another one at each step.
func (s *System) Stepped() bool { return s.Rule != nil && s.Rule.Stepped }

// At returns a linear system as it is at one step, where its update is θ + ε(Aθ + b).
func (s *System) At(ctx context.Context, step float64) (*System, error) {
	if !s.Stepped() {
		return s, nil
	}
	if least := leastStep * s.Rule.Unit; step < least {
		return nil, absent.Because("below step %.2g, rounding hides the step beside the rule's terms that are not proportional to it", least)
	}
	return s.linearized(ctx, step)
}

// averaged returns the system without traces that has the same Ā and b̄.
func (s *System) averaged(ctx context.Context) (*System, error) {
	if reason := s.WhyNoMean(); reason != "" {
		return nil, reason
	}
	return s.average.Get(ctx, func(ctx context.Context) (*System, error) { return s.linearized(ctx, 0) })
}

func (s *System) linearized(ctx context.Context, step float64) (*System, error) {
	if s.Rule.NotLinear != "" {
		return nil, s.Rule.NotLinear
	}
	update, err := s.Rule.Linearize(ctx, step)
	if err != nil {
		return nil, err
	}
	return s.With(s.Theta0, update), nil
}

// smallStepLimit returns the limit of θ's fixed point as the step shrinks, by Richardson
// extrapolation. For momentum the fixed point is the same at every step, and two steps show that.
func (s *System) smallStepLimit(ctx context.Context) ([]float64, error) {
	var previous [][]float64 // the last row of Neville's table
	step := firstLimitStep * s.Rule.Unit
	for range maxHalvings {
		at, err := s.linearized(ctx, step)
		if err != nil {
			return nil, err
		}
		theta, err := at.FixedPoint(ctx)
		if err != nil {
			return nil, err
		}
		row := [][]float64{theta[:s.Rule.Features]}
		for order, before := range previous {
			change := floats.SubTo(make([]float64, len(before)), row[order], before)
			if floats.Norm(change, 2) <= limitTolerance*(floats.Norm(theta, 2)+floats.Norm(s.Theta0, 2)) {
				return slices.Clip(row[order]), nil
			}
			row = append(row, floats.AddScaledTo(change, row[order], 1/float64(int(2)<<order-1), change))
		}
		previous, step = row, step/2
	}
	return nil, absent.Absent("the rule's fixed point moves with the step, and its limit for small steps cannot be resolved")
}
