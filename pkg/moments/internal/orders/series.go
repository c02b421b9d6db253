// Package orders decides how far to take an expansion, and estimates the error that is left. A
// [Series] holds one answer at the orders 0, 1, 2, …, and a [Climb] raises the order of several
// until each has converged or the work is spent. Neither knows what is expanded.
package orders

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/internal/absent"
)

const (
	// MinOrder is the least order that has an error estimate. One small change can be an accident.
	MinOrder = 2
	// MaxError is the estimate past which a value is withheld: the changes say little about it.
	MaxError = 0.1

	// window is how many of the last changes an estimate looks at.
	window = 4
	// The rate at which they shrink is taken to be at least minRate, since the first orders often
	// gain more than the later ones. At maxRate the sum of all later changes is 9 times the next.
	minRate, maxRate = 0.02, 0.9
	// safety multiplies the estimate. TestStatedErrorCoversTheTrueOne measures what it buys.
	safety = 3
	// An estimate from two changes alone is the likeliest to be wrong. It ends a series only if it
	// is below earlyError, as at a tiny step.
	earlyError = 1e-5
	// patience is how many orders in a row may fail to improve an estimate.
	patience = 8
)

// Term is an answer at one order.
type Term struct {
	Value []float64 // nil if this order has none
	Floor float64   // errors are relative to the value's norm plus this
	Noise float64   // the relative error of the solvers
}

// Series is an answer at each order so far.
type Series struct {
	Terms []Term
	// Closed says why it gets no more terms, unless that is because it has converged.
	Closed absent.Absent

	cost float64 // of its last term
}

// Estimate is a value with its order and its estimated relative error.
type Estimate struct {
	Value []float64
	Order int
	Error float64 // +Inf if there is no estimate
}

// Best returns the order with the least estimated error. The last need not be it: near the edge of
// stability an expansion can converge for a while, and then diverge.
func (s *Series) Best() Estimate {
	best := Estimate{Error: math.Inf(1)}
	for order := MinOrder; order < len(s.Terms); order++ {
		e := s.At(order)
		if next := order + 1; next < len(s.Terms) { // The next change is known, and may belie the estimate.
			e.Error = max(e.Error, safety*s.change(next))
		}
		if e.Error < best.Error {
			best = e
		}
	}
	return best
}

// converged tells whether the series needs no more terms.
func (s *Series) converged(tolerance float64) bool {
	if len(s.Terms) == MinOrder+1 {
		tolerance = min(tolerance, earlyError)
	}
	return s.Best().Error <= tolerance
}

// At estimates the error of one order as the sum of all later changes, if they go on shrinking
// geometrically. The changes do not fall steadily, so both their rate and their size are read from
// the envelope of the last few.
func (s *Series) At(order int) Estimate {
	e, changes := Estimate{Value: s.Terms[order].Value, Order: order, Error: math.Inf(1)}, s.changes(order)
	if len(changes) < MinOrder {
		return e
	}
	noise, rate := s.Terms[order].Noise, minRate
	if slices.Max(changes[:MinOrder]) <= noise { // Only the solvers' errors are left, which have no rate.
		e.Error = safety * noise
		return e
	}
	for back := 1; back < len(changes); back++ {
		rate = max(rate, math.Pow(changes[0]/slices.Max(changes[1:back+1]), 1/float64(back)))
	}
	rate = min(rate, maxRate)
	size := 0.0
	for back, change := range changes {
		size = max(size, change*math.Pow(rate, float64(back)))
	}
	e.Error = safety * (size/(1-rate) + noise)
	return e
}

// changes returns the relative changes that led to an order, the last first, as far back as the
// window or an order without a value.
func (s *Series) changes(order int) (changes []float64) {
	last := s.Terms[order]
	size := max(floats.Norm(last.Value, 2)+last.Floor, math.SmallestNonzeroFloat64)
	for m := order; m > max(0, order-window) && s.Terms[m].Value != nil && s.Terms[m-1].Value != nil; m-- {
		changes = append(changes, floats.Distance(s.Terms[m].Value, s.Terms[m-1].Value, 2)/size)
	}
	return changes
}

// change returns the relative change that led to an order, or 0 if that is not known.
func (s *Series) change(order int) float64 {
	if order < 1 {
		return 0
	}
	if changes := s.changes(order); len(changes) > 0 && changes[0] < math.Inf(1) {
		return changes[0]
	}
	return 0
}

// stalled tells whether the last orders have brought nothing.
func (s *Series) stalled() bool {
	best := s.Best()
	if math.IsInf(best.Error, 1) {
		best.Order = MinOrder
	}
	return len(s.Terms)-1-best.Order >= patience
}

// Result returns the best estimate, or why there is none to trust.
func (s *Series) Result() (Estimate, error) {
	if best := s.Best(); best.Error <= MaxError {
		return best, nil
	}
	return Estimate{}, s.Failure()
}

// Failure returns why a closed series has not converged.
func (s *Series) Failure() absent.Absent {
	if len(s.Terms) <= MinOrder {
		return absent.Because("the expansion needs order %d to estimate its error, and %s", MinOrder, s.Closed)
	}
	return absent.Because("the expansion has not converged by order %d, and %s", len(s.Terms)-1, s.Closed)
}

// Only returns the value that [Climb.Only] has left, or why there is none.
func (s *Series) Only(order int) (Estimate, error) {
	switch {
	case len(s.Terms) <= order:
		return Estimate{}, s.Closed
	case s.Terms[order].Value == nil:
		return Estimate{}, absent.Because("order %d is too low to give a value", order)
	}
	return Estimate{Value: s.Terms[order].Value}, nil
}
