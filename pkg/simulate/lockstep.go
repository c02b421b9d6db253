package simulate

import (
	"context"
	"slices"

	"github.com/lsalab/lsalab/pkg/simulate/internal/kernel"
)

const (
	maxRows = 512     // of edges that are drawn at once
	maxCost = 1 << 20 // of a block of one run, so that cancelling is prompt
)

// lockstep is a batch of runs in the lanes of the kernels.
type lockstep struct {
	*program
	e      *ensemble
	lanes  int
	walker *kernel.Walker
	state  *kernel.State

	drawn    []uint32
	unpacked []uint32  // the single steps of drawn leaps
	pending  []uint32  // rows of single steps that are drawn and not yet made
	ones     []float64 // the steps of leaps
}

func (p *program) newBatch(e *ensemble, lanes int) *lockstep {
	return &lockstep{
		program: p, e: e, lanes: lanes, walker: p.chain.NewWalker(lanes), state: p.rule.NewState(lanes),
		drawn: make([]uint32, maxRows*lanes),
		ones:  slices.Repeat([]float64{1}, maxRows),
	}
}

func (b *lockstep) block() int { return b.span * max(1, min(maxRows, maxCost/b.rule.Cost())) }

func (b *lockstep) stop() {}

// start fills the lanes beyond count with further runs, which nobody reads.
func (b *lockstep) start(first, count int) ([]float64, int) {
	for lane := range b.lanes {
		b.walker.Start(lane, b.e.stream(first+lane))
	}
	b.state.Reset(b.e.theta0)
	b.pending = nil
	return b.state.Theta[:count*b.state.Stride], b.state.Stride
}

func (b *lockstep) advance(_ context.Context, steps, sum []float64) error {
	radius := b.e.plan.Radius
	watched := sum != nil || radius > 0 // every iterate is needed
	for len(steps) > 0 {
		if leaps := len(steps) / b.span; b.leap != nil && !watched && leaps > 0 && len(b.pending) == 0 {
			b.leap.Apply(b.state, b.draw(leaps), b.ones[:leaps])
			steps = steps[leaps*b.span:]
			continue
		}
		if len(b.pending) == 0 {
			b.pending = b.unpack(b.draw(ceil(len(steps), b.span)))
		}
		n := min(len(steps), len(b.pending)/b.lanes)
		if watched {
			n = 1
		}
		b.rule.Apply(b.state, b.pending, steps[:n])
		b.pending, steps = b.pending[n*b.lanes:], steps[n:]
		if radius > 0 {
			b.state.Project(radius, func(theta []float64) { project(theta, radius) })
		}
		b.state.AddTo(sum)
	}
	return nil
}

func (b *lockstep) draw(rows int) []uint32 {
	path := b.drawn[:rows*b.lanes]
	b.walker.Walk(path)
	return path
}

// unpack returns a path with span rows for each row of leaps.
func (b *lockstep) unpack(path []uint32) []uint32 {
	lanes, span := b.lanes, b.span
	if span == 1 {
		return path
	}
	b.unpacked = slices.Grow(b.unpacked[:0], len(path)*span)[:len(path)*span]
	for row := 0; row < len(path); row += lanes {
		out := b.unpacked[row*span:]
		for lane, edge := range path[row:][:lanes] {
			for i, x := range b.outcomes[int(edge)*span:][:span] {
				out[i*lanes+lane] = x
			}
		}
	}
	return b.unpacked
}
