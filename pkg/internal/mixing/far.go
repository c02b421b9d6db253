package mixing

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/internal/gth"
	"github.com/lsalab/lsalab/pkg/internal/sparse"
)

// The limits past which the Krylov method is not tried.
const (
	maxBasis         = 1 << 27 // numbers in a basis: 1 GB
	maxPairs         = 5e6     // paths of two steps, from which P² is made
	maxFactorisation = 2.2e10  // multiplications: 4000 densely connected states
	maxSolves        = 2 * maxStepping
)

// extrapolator reaches distant times on a chain too large to square.
type extrapolator struct {
	twoSteps *gth.Pattern // of P², or nil if the method is past its limits
	trusted  int64        // a time from which the method is known to work, or 0
	space    space
}

func newExtrapolator(ctx context.Context, p *sparse.Matrix, width int) *extrapolator {
	if dimension*p.Len()*width > maxBasis {
		return &extrapolator{}
	}
	squared, pairs := new(sparse.Matrix), 0
	for i := range p.Len() {
		sums := map[int32]float64{}
		middle, first := p.Row(i)
		for k, j := range middle {
			last, second := p.Row(int(j))
			for l, to := range last {
				sums[to] += first[k] * second[l]
			}
			pairs += len(last)
		}
		if pairs > maxPairs {
			return &extrapolator{}
		}
		for _, to := range slices.Sorted(maps.Keys(sums)) {
			squared.Add(int(to), sums[to])
		}
		squared.EndRow()
	}
	pattern, err := gth.Analyze(ctx, squared, maxFactorisation)
	if ctx.Err() != nil {
		return nil // A later call tries again.
	}
	if err != nil || pattern.Entries*dimension*float64(width) > maxSolves {
		return &extrapolator{}
	}
	return &extrapolator{twoSteps: pattern}
}

// extrapolate moves s to the given time, or to one step before it, by the Krylov method.
// It returns s itself if it cannot vouch for the result.
func (f *flow) extrapolate(ctx context.Context, s state, time int64) state {
	trusted := f.trust(ctx, time)
	if !trusted {
		return s
	}
	moved, ok := f.far.space.at(time)
	if !ok {
		moved, ok = f.predict(ctx, &f.far.space, s, time)
	}
	if !ok {
		return s
	}
	return moved
}

// predict returns the state at a time from a new space at s.
func (f *flow) predict(ctx context.Context, k *space, s state, time int64) (state, bool) {
	if err := f.build(ctx, k, s, time); err != nil {
		return state{}, false
	}
	return k.at(time)
}

// trust tells whether the Krylov method sees every mode that is alive at the given time.
// It can miss the oscillating ones of a nearly periodic chain, and not know. So it must
// first predict what stepping does to a random vector, which holds all the modes.
func (f *flow) trust(ctx context.Context, time int64) bool {
	if f.far == nil {
		f.far = newExtrapolator(ctx, f.p, f.origin.deviation.RawMatrix().Cols)
	}
	if f.far == nil || f.far.twoSteps == nil {
		return false
	}
	if 0 < f.far.trusted && f.far.trusted <= time {
		return true
	}
	rng := rand.New(rand.NewPCG(1, 1))
	probe := state{deviation: mat.NewDense(f.p.Len(), 1, nil)}
	probe.deviation.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, probe.deviation)
	f.centre(probe.deviation)
	time = min(time, int64(briefStepping/f.stepCost(1))) / 2 * 2
	predicted, ok := f.predict(ctx, new(space), probe, time)
	if !ok {
		return false
	}
	const rounding = 1e-12 // what stepping leaves of a probe that has died out
	stepped, err := f.step(ctx, probe, time)
	got, want := predicted.deviation.RawMatrix().Data, stepped.deviation.RawMatrix().Data
	if err != nil || !(floats.Distance(got, want, 2) <= tolerance*floats.Norm(want, 2)+rounding) {
		return false
	}
	f.far.trusted = time
	return true
}
