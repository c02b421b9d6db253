package td

import (
	"cmp"
	"fmt"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/internal/probe"
)

// rewardless is how many transitions a rule is also tried on without their reward. That
// brings δ near 0, where a clip or a dead zone would otherwise hide behind a large reward.
const rewardless = 32

// unitStep returns 1/max‖φ‖², at which one update moves θ by about its own size.
func (p *Process) unitStep() float64 {
	largest := 0.0
	for _, phi := range p.features {
		largest = max(largest, phi.Norm())
	}
	return 1 / cmp.Or(largest*largest, 1)
}

// builtInTraits returns those of a built-in rule. It treats all samples alike, so one stands for them.
func (a algorithm) builtInTraits() probe.Traits {
	const features = 2
	x := sample{here: model.Vector{Value: []float64{0.3, 0.4}}, next: model.Unit(0), reward: 1, rho: 1}
	r, s := a.newRunner(features), probe.NewSurvey(a.iterateLen(features), a.traceLen(features), 1)
	s.Add(func(y, trace []float64, step float64) { r.apply(x, y, trace, step) })
	return s.Traits
}

// survey finds the rule's traits, by trying it on every transition.
func (a applied) survey() (traits probe.Traits, err error) {
	if a.fast != nil {
		return a.builtInTraits(), nil
	}
	defer func() {
		p := recover()
		if p != nil {
			err = fmt.Errorf("the rule %s panicked: %v", a.Name, p)
		}
	}()
	r, s := a.newRunner(a.dim), probe.NewSurvey(a.iterateLen(a.dim), a.traceLen(a.dim), a.unitStep())
	try := func(x sample) { s.Add(func(y, trace []float64, step float64) { r.apply(x, y, trace, step) }) }
	for outcome := 0; outcome < len(a.outcomes) && (s.NotLinear == "" || !s.Traced && a.traceLen(1) > 0); outcome++ {
		if outcome > 0 && a.row[outcome] == a.row[outcome-1] {
			continue // the same ending, with another start after it
		}
		x := a.sample(outcome)
		try(x)
		if outcome < rewardless {
			x.reward = 0
			try(x)
		}
	}
	return s.Traits, nil
}
