// Package mixing finds when a Markov chain has forgotten its start, as far as one
// function of the state can tell.
//
// The function F is a matrix with a row for each state. Its deviation at time k is
//
//	PᵏF − 1πᵀF
//
// and the caller says how to measure that. Short times are reached by stepping,
// long ones by squaring P on a small chain and by [krylov.Arnoldi] on a large one.
// It gives the paper's τ to package lsa, and total-variation distances to package chain.
package mixing

import (
	"context"
	"errors"
	"math"
	"slices"
	"sort"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/internal/absent"
	"github.com/lsalab/lsalab/pkg/internal/progress"
	"github.com/lsalab/lsalab/pkg/internal/sparse"
)

const (
	// MaxTime is the longest time that is resolved.
	MaxTime = 1e18
	// MaxEntries is the largest F that a caller should build: 256 MB.
	MaxEntries = 1 << 25

	task = "mixing time"

	// minAdvance is the least share of its time by which the search moves on, so that it
	// cannot creep.
	minAdvance = 32
	// boldTries is how often the search trusts a geometric decay before it also bisects.
	boldTries = 4
)

// errTooSlow reports a time that is out of reach.
const errTooSlow = absent.Absent("the chain mixes too slowly to resolve")

// Problem is a chain with one closed class, and a function of its state.
type Problem struct {
	P          *sparse.Matrix
	Stationary []float64
	F          *mat.Dense
	// Size measures a deviation, given also the trace's U, or nil once that has
	// faded. It must never grow with time, as the largest norm of a row does not.
	Size func(deviation, u *mat.Dense) float64
	// Trace is nil for a plain function of the state.
	Trace *Trace
}

// Trace is a fading input to the deviation D, which then starts as F and obeys
//
//	U ← QU,    D ← PD + Input(U)
//
// F must be centred so that D tends to 0.
type Trace struct {
	Q        *sparse.Matrix
	U        *mat.Dense
	AddInput func(deviation, u *mat.Dense)
}

// Profile is the size of the deviation as a function of time. It remembers what
// it has measured, and is safe for concurrent use.
type Profile struct {
	mu       sync.Mutex
	size     func(deviation, u *mat.Dense) float64
	flow     *flow
	measured []sample // by increasing time, and so by falling size
	beyond   int64    // a time that is known to be out of reach
}

type sample struct {
	time int64
	size float64
}

// New returns the profile of a problem, and takes over its matrices.
func New(p Problem) *Profile {
	f := newFlow(p)
	return &Profile{size: p.Size, flow: f, beyond: MaxTime + 1, measured: []sample{{0, p.Size(f.origin.deviation, f.origin.u)}}}
}

// Size returns the size of the deviation at a time from 0 to MaxTime.
func (p *Profile) Size(ctx context.Context, time int64) (float64, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	s, err := p.flow.at(ctx, time)
	if err != nil {
		return math.NaN(), err
	}
	p.flow.keep(s)
	return p.size(s.deviation, s.u), nil
}

// Time returns the first time at which the size is at most delta, which must be
// positive. The error is an [absent.Absent] if that time is out of reach.
func (p *Profile) Time(ctx context.Context, delta float64) (int64, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for tries, narrowed := int64(0), 0; ; tries++ {
		n := len(p.measured)
		i := sort.Search(n, func(i int) bool { return p.measured[i].size <= delta })
		if i == 0 || i < n && p.measured[i].time == p.measured[i-1].time+1 {
			if tries > 0 {
				progress.Report(ctx, task, tries, tries)
			}
			return p.measured[i].time, nil
		}
		progress.Report(ctx, task, tries, 0)
		var err error
		if i == n {
			err = p.extend(ctx, delta)
		} else {
			err = p.narrow(ctx, i, delta, narrowed >= boldTries)
			narrowed++
		}
		if errors.Is(err, errTooSlow) {
			return 0, absent.Because("%v: after %.3g steps the deviation is still above %.3g", err, float64(p.measured[i-1].time), delta)
		}
		if err != nil {
			return 0, err
		}
	}
}

// extend measures a time after the last sample.
func (p *Profile) extend(ctx context.Context, delta float64) error {
	n := len(p.measured)
	last := p.measured[n-1]
	most := 1 + p.flow.reach(ctx, last.time)
	ahead := max(1+last.time/minAdvance, last.crossing(p.measured[max(0, n-2)], delta, most))
	time := min(last.time+ahead, MaxTime)
	if time == last.time || time >= p.beyond {
		return errTooSlow
	}
	err := p.measure(ctx, n, time, delta)
	if errors.Is(err, errTooSlow) {
		p.beyond = time
	}
	return err
}

// narrow measures a time between samples i−1 and i. With caution it keeps away from both,
// which makes progress even where the decay is far from geometric.
func (p *Profile) narrow(ctx context.Context, i int, delta float64, caution bool) error {
	above, below := p.measured[i-1], p.measured[i]
	gap, margin := below.time-above.time, int64(1)
	if caution {
		margin = max(1, gap/4)
	}
	return p.measure(ctx, i, above.time+max(margin, above.crossing(below, delta, gap-margin)), delta)
}

// crossing returns how long after s a geometric decay through s and another sample meets
// delta, or most if that is sooner.
func (s sample) crossing(other sample, delta float64, most int64) int64 {
	ahead := float64(other.time-s.time) * math.Log(delta/s.size) / math.Log(other.size/s.size)
	if ahead > 0 && ahead < float64(most) {
		return min(most, int64(ahead))
	}
	return most
}

// measure inserts the sample for a time at place i.
func (p *Profile) measure(ctx context.Context, i int, time int64, delta float64) error {
	s, err := p.flow.at(ctx, time)
	if err != nil {
		return err
	}
	// Rounding must not break the order of the samples.
	size := min(p.size(s.deviation, s.u), p.measured[i-1].size)
	if i < len(p.measured) {
		size = max(size, p.measured[i].size)
	}
	if size > delta {
		p.flow.keep(s)
	}
	p.measured = slices.Insert(p.measured, i, sample{time, size})
	return nil
}
