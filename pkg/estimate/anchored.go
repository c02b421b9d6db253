package estimate

import (
	"fmt"

	"github.com/lsalab/lsalab/pkg/td"
)

// LSTD runs beside a learner while that costs little: a row takes it the square of the features that
// are not 0, and the answer the cube of them all.
const maxAnchoredActive, maxAnchored = 200, 1000

// anchored is a learner with LSTD beside it, which gives it intervals for θ* whatever
// its bias, and whether or not it has settled.
type anchored struct {
	*Learner
	anchor *LSTD
	adrift string // why there is no anchor, if there is none
}

func anchor(l *Learner) (*anchored, error) {
	if l == nil || l.runs == nil {
		return nil, errNoEstimator
	}
	discount := l.discount
	switch {
	case l.method.Algorithm == td.SGD: // TD(0) without a discount
		discount = 0
	case !l.rule.SolvesTD:
		return &anchored{Learner: l, adrift: fmt.Sprintf("%v need not settle where LSTD does, so", l.method)}, nil
	}
	lstd, err := NewLSTD(l.method.Lambda, discount)
	if err != nil {
		return nil, err
	}
	lstd.start = l.opts.Theta0
	return &anchored{Learner: l, anchor: lstd}, nil
}

// observe takes a sample. If its next state has not been left yet, it may be an
// episode's unmarked end, whose value the gradient methods would move away from 0.
func (a *anchored) observe(sample td.Sample, deadEnd bool) error {
	if a.anchor != nil && (len(sample.Features) > maxAnchored || nonzero(sample.Features) > maxAnchoredActive) {
		a.anchor, a.adrift = nil, fmt.Sprintf("with more than %d features, or %d sparse ones,", maxAnchoredActive, maxAnchored)
	}
	if a.anchor != nil {
		if err := a.anchor.Observe(sample); err != nil {
			return err
		}
	}
	sample.Terminal = sample.Terminal || deadEnd
	return a.Observe(sample)
}

func (a *anchored) Break() {
	a.Learner.Break()
	a.anchor.Break()
}

func (a *anchored) turnTo(run int) {
	a.Learner.turnTo(run)
	a.anchor.turnTo(run)
}

func (a *anchored) estimate(features []int, names []string) (*Estimate, error) {
	own, err := a.Learner.estimate(features, names)
	if err != nil {
		return nil, err
	}
	if a.anchor == nil {
		own.notef("%s the intervals come from the iterates alone", a.adrift)
		return own, nil
	}
	e, err := a.anchor.estimate(features, names)
	if err != nil {
		return nil, err
	}
	e.moveTo(own.Theta, a.method.String())
	return e, nil
}
