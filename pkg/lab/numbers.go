package lab

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Numbers is a column of a table, the values of a curve, or a grid to vary over. NaN stands for an absent one.
type Numbers []float64

// mostPoints is far more than a figure can show or a notebook wait for.
const mostPoints = 10_000_000

// Range returns n evenly spaced numbers from first to last.
func Range(first, last float64, n int) Numbers {
	grid := floats.Span(Must(newGrid(n)), first, last)
	grid[n-1] = last
	return grid
}

// LogRange returns n numbers from first to last, evenly spaced on a log scale. Both must be positive.
func LogRange(first, last float64, n int) Numbers {
	grid, err := newGrid(n)
	if err == nil && !(first > 0 && last > 0) {
		err = fmt.Errorf("a range on a log scale needs positive ends, not %v and %v", first, last)
	}
	floats.LogSpan(Must(grid, err), first, last)
	grid[0], grid[n-1] = first, last // exp(log x) need not be x
	return grid
}

// Times returns the numbers of updates from first to last that are so far apart.
func Times(first, last, apart int64) []int64 {
	if first < 0 || apart < 1 || last < first || (last-first)/apart >= mostPoints {
		return Must([]int64{}, fmt.Errorf("from %d to %d, %d apart: give increasing times, and at most %d", first, last, apart, mostPoints))
	}
	times := make([]int64, (last-first)/apart+1)
	for i := range times {
		times[i] = first + int64(i)*apart
	}
	return times
}

func newGrid(n int) (Numbers, error) {
	if n < 2 || n > mostPoints {
		return nil, fmt.Errorf("a range needs from 2 to %d numbers, not %d", mostPoints, n)
	}
	return make(Numbers, n), nil
}

// Min returns the least number. It is NaN if any is absent, or if there are none.
func (xs Numbers) Min() float64 { return xs.extreme(slices.Min[Numbers]) }

// Max returns the greatest number, or NaN as Min does.
func (xs Numbers) Max() float64 { return xs.extreme(slices.Max[Numbers]) }

func (xs Numbers) extreme(pick func(Numbers) float64) float64 {
	if len(xs) == 0 {
		return math.NaN()
	}
	return pick(xs)
}

// Present returns the numbers without the absent ones.
func (xs Numbers) Present() Numbers { return slices.DeleteFunc(slices.Clone(xs), math.IsNaN) }

// Last returns the last number, or NaN if there are none.
func (xs Numbers) Last() float64 {
	if len(xs) == 0 {
		return math.NaN()
	}
	return xs[len(xs)-1]
}

// Over divides each number by its counterpart in ys.
func (xs Numbers) Over(ys Numbers) Numbers {
	var err error
	if len(xs) != len(ys) {
		err = fmt.Errorf("%d numbers cannot be divided by %d", len(xs), len(ys))
	}
	return floats.DivTo(Must(make(Numbers, len(xs)), err), xs, ys)
}

// Close tells whether x differs from want by at most the fraction tolerance of it.
func Close(x, want, tolerance float64) bool { return math.Abs(x-want) <= tolerance*math.Abs(want) }
