package simulate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/lsa"
)

// windowStarts returns the distinct times at which windows of more than one
// iterate start, and the most of them that lie in one window.
func windowStarts(rule lsa.Average, times []int64) (starts []int64, most int) {
	for _, k := range times {
		if first := rule.First(k); first < k {
			starts = append(starts, first)
		}
	}
	starts = slices.Compact(starts)
	for _, k := range times {
		from, _ := slices.BinarySearch(starts, rule.First(k))
		to, _ := slices.BinarySearch(starts, k+1)
		most = max(most, to-from)
	}
	return starts, most
}

// average follows the iterates of a batch, and gives their mean over the window
// that ends at each time. It sums them in pieces, each of which starts where a
// window does, and holds the pieces in a queue made of two stacks. Nothing is ever
// subtracted, so a large transient leaves no rounding error in later windows.
type average struct {
	thetas []float64
	starts []int64 // of the pieces to come

	old    []piece   // the oldest on top; each includes those below it
	recent []piece   // the oldest first
	total  []float64 // of recent
	open   piece     // the newest, which is still growing; its sum is nil before the first
	mean   []float64
}

type piece struct {
	start int64
	sum   []float64
}

func newAverage(starts []int64, thetas []float64) *average {
	a := &average{thetas: thetas, starts: starts}
	if len(starts) > 0 {
		a.total, a.mean = make([]float64, len(thetas)), make([]float64, len(thetas))
	}
	return a
}

// stride returns how far the iterates may move on from time now before observe must see them.
// The step onto a piece's start is made alone, since its iterate belongs to the new piece.
func (a *average) stride(now int64) int64 {
	switch {
	case len(a.starts) == 0:
		return math.MaxInt64
	case a.open.sum == nil:
		return a.starts[0] - now
	}
	return max(1, a.starts[0]-1-now)
}

// growing returns the sum to which the iterates of that stride must be added, or nil.
func (a *average) growing(now int64) []float64 {
	if len(a.starts) > 0 && a.starts[0] == now+1 {
		return nil
	}
	return a.open.sum
}

// observe begins a piece with the iterates at time now, if one starts then.
func (a *average) observe(now int64) {
	if len(a.starts) == 0 || a.starts[0] != now {
		return
	}
	if a.open.sum != nil {
		a.recent = append(a.recent, a.open)
		floats.Add(a.total, a.open.sum)
	}
	a.open, a.starts = piece{now, slices.Clone(a.thetas)}, a.starts[1:]
}

// over returns the mean of the iterates from time first to the present time k, and
// forgets earlier ones.
func (a *average) over(first, k int64) []float64 {
	if first >= k {
		return a.thetas
	}
	for len(a.old) > 0 && a.old[len(a.old)-1].start < first {
		a.old = a.old[:len(a.old)-1]
	}
	if len(a.recent) > 0 && a.recent[0].start < first {
		for _, p := range slices.Backward(a.recent) {
			if p.start < first {
				break
			}
			if len(a.old) > 0 {
				floats.Add(p.sum, a.old[len(a.old)-1].sum)
			}
			a.old = append(a.old, p)
		}
		a.recent = nil
		clear(a.total)
	}
	floats.AddTo(a.mean, a.total, a.open.sum)
	if len(a.old) > 0 {
		floats.Add(a.mean, a.old[len(a.old)-1].sum)
	}
	floats.Scale(1/float64(k-first+1), a.mean)
	return a.mean
}
