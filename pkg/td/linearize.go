package td

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/internal/probe"
)

const (
	// rewardless is how many transitions a rule is also tried on without their reward. That
	// brings δ near 0, where a clip or a dead zone would otherwise hide behind a large reward.
	rewardless = 32
	// maxCached is how many numbers of probed terms a system keeps, 160 MB. It probes the
	// other outcomes each time that they are asked for.
	maxCached = 20_000_000
)

// applied is a method on a process.
type applied struct {
	algorithm
	*Process
}

func (p *Process) sample(outcome int) sample {
	t := p.outcomes[outcome]
	return sample{p.features[t.From], t.Successor(p.features), t.Reward, t.Weight, t.To < 0}
}

// unitStep returns 1/max‖φ‖², at which one update moves θ by about its own size.
func (p *Process) unitStep() float64 {
	largest := 0.0
	for _, phi := range p.features {
		largest = max(largest, phi.Norm())
	}
	return 1 / cmp.Or(largest*largest, 1)
}

// survey finds the rule's traits, by trying it on every transition. A built-in rule treats all
// alike, so one typical sample stands for them.
func (a applied) survey() (traits probe.Traits, err error) {
	defer func() {
		p := recover()
		if p != nil {
			err = fmt.Errorf("the rule %s panicked: %v", a.Name, p)
		}
	}()
	features, step := a.dim, a.unitStep()
	if a.fast != nil {
		features, step = 2, 1
	}
	r, s := a.newRunner(features), probe.NewSurvey(a.iterateLen(features), a.traceLen(features), step)
	try := func(x sample) { s.Add(func(y, trace []float64, step float64) { r.apply(x, y, trace, step) }) }
	if a.fast != nil {
		try(sample{here: model.Vector{Value: []float64{0.3, 0.4}}, next: model.Unit(0), reward: 1, rho: 1})
		return s.Traits, nil
	}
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

// probed returns the updates of a linear rule at a step, as [probe.Linearizer] finds them on
// first use. The traces that each outcome finds are given, or nil for zeros.
func (a applied) probed(step float64, traces func(outcome int) []float64) func(outcome int, u *model.Update) {
	d, dim := a.dim, a.iterateLen(a.dim)
	asMap := func(x sample, found []float64) probe.Map {
		r, trace := a.newRunner(d), make([]float64, a.traceLen(d))
		return func(y []float64, step float64) {
			defer spoilOnPanic(y)
			clear(trace)
			copy(trace, found)
			r.apply(x, y, trace, step)
		}
	}
	linearizer := sync.OnceValue(func() *probe.Linearizer { return probe.NewLinearizer(dim, step, asMap(sample{rho: 1}, nil)) })
	cache, cached := make([]atomic.Pointer[[]model.Term], len(a.outcomes)), new(atomic.Int64)
	return func(outcome int, u *model.Update) {
		terms := cache[outcome].Load()
		if terms == nil {
			var found []float64
			if traces != nil {
				found = traces(outcome)
			}
			x := a.sample(outcome)
			terms = new(linearizer().Terms(asMap(x, found), a.likelyRead(x)))
			if cached.Add(numbersIn(*terms)) <= maxCached {
				cache[outcome].Store(terms)
			}
		}
		u.SetTerms(dim, 0)
		u.AddTerms(*terms)
		u.AddTerms(linearizer().Idle)
	}
}

// spoilOnPanic, deferred, turns a rule's panic into a result that is not a number. The survey
// has seen the rule work on every real sample, so this is for the made-up one without features.
func spoilOnPanic(y []float64) {
	p := recover()
	for i := 0; p != nil && i < len(y); i++ {
		y[i] = math.NaN()
	}
}

func numbersIn(terms []model.Term) (n int64) {
	const headers = 13 // a term's own size, in words
	for _, t := range terms {
		n += int64(len(t.U.Value) + len(t.V.Value) + headers)
	}
	return n
}

// likelyRead lists the entries of the iterate that belong to a sample's features, and the scalars.
func (a applied) likelyRead(x sample) []int {
	var entries []int
	d := a.dim
	for _, phi := range []model.Vector{x.here, x.next} {
		for k, value := range phi.Value {
			for block := 0; value != 0 && block <= a.Weights; block++ {
				entries = append(entries, block*d+phi.Position(k))
			}
		}
	}
	for i := range a.Scalars {
		entries = append(entries, (1+a.Weights)*d+i)
	}
	slices.Sort(entries)
	return slices.Compact(entries)
}

// linearize is the Linearize of a [model.Rule].
func (a applied) linearize(ctx context.Context, step float64, traced bool) (func(int, *model.Update), error) {
	if !traced {
		return a.probed(step, nil), nil
	}
	means, err := a.meanTraces(ctx, step)
	if err != nil {
		return nil, err
	}
	return a.probed(step, func(outcome int) []float64 { return means[a.outcomes[outcome].From] }), nil
}
