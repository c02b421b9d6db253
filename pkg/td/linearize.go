package td

import (
	"context"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/internal/probe"
)

// maxCached is how many numbers of terms a system keeps, 160 MB. It finds those of the
// other outcomes each time that they are asked for.
const maxCached = 20_000_000

// applied is a method on a process.
type applied struct {
	algorithm
	*Process
}

func (p *Process) sample(outcome int) sample {
	t := p.outcomes[outcome]
	return sample{p.features[t.From], t.Successor(p.features), t.Reward, t.Weight, t.To < 0}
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
	own := a.cached(dim, func(outcome int) []model.Term {
		var found []float64
		if traces != nil {
			found = traces(outcome)
		}
		x := a.sample(outcome)
		return linearizer().Terms(asMap(x, found), a.likelyRead(x))
	})
	return func(outcome int, u *model.Update) {
		own(outcome, u)
		u.AddTerms(linearizer().Idle)
	}
}

// cached returns the updates with the given terms, which it keeps while there is room.
func (p *Process) cached(dim int, termsOf func(outcome int) []model.Term) func(outcome int, u *model.Update) {
	cache, size := make([]atomic.Pointer[[]model.Term], len(p.outcomes)), new(atomic.Int64)
	return func(outcome int, u *model.Update) {
		terms := cache[outcome].Load()
		if terms == nil {
			terms = new(termsOf(outcome))
			if size.Add(numbersIn(*terms)) <= maxCached {
				cache[outcome].Store(terms)
			}
		}
		u.SetTerms(dim, 0)
		u.AddTerms(*terms)
	}
}

// fromKernel returns the updates of a method whose kernel gives its terms. A small process keeps
// them, which halves the time of a simulation that applies them one by one.
func (a applied) fromKernel(k *model.Kernel) func(outcome int, u *model.Update) {
	const small = 1 << 20 // outcomes × features
	update := func(outcome int, u *model.Update) {
		x := a.sample(outcome)
		k.Update(u, a.dim, x.here, x.next, x.reward, x.rho)
	}
	if len(a.outcomes)*a.dim > small {
		return update
	}
	return a.cached(a.iterateLen(a.dim), func(outcome int) []model.Term {
		var u model.Update
		update(outcome, &u)
		return u.Terms()
	})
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

// tracedUpdate is the Update of a [model.Traces].
func (a applied) tracedUpdate(outcome int, step float64) model.TracedUpdate {
	r, x := a.newRunner(a.dim), a.sample(outcome)
	rule := func(y, trace []float64, step float64) { r.apply(x, y, trace, step) }
	return probe.Traced(rule, a.iterateLen(a.dim), a.traceLen(a.dim), step)
}
