package gth

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/internal/absent"
	"github.com/lsalab/lsalab/pkg/internal/parallel"
	"github.com/lsalab/lsalab/pkg/internal/sparse"
)

const (
	// A narrow strip of columns is as many as the vector code sums in its registers. If rows
	// have fewer than fewEntries entries, that mostly waits for memory, and a wide strip
	// saves a fifth of the exact engine's BenchmarkSteady on a ring.
	narrowStrip, wideStrip, fewEntries = 32, 112, 8
	// minPivot leaves room to divide by a pivot, and to add up the quotients.
	minPivot = 1e-290

	errUnderflow = absent.Absent("the chain crosses between its parts with a probability below 1e-290, too small to weigh them")
)

// Factors holds (I − L) D (I − U), with L and U triangular in the pattern's order.
type Factors struct {
	parts   [][]int
	l, u    *sparse.Matrix
	inverse []float64 // of the pivots, which are the diagonal of D
}

// Transpose returns the factors of the transposed matrix.
func (f *Factors) Transpose() *Factors {
	n := len(f.inverse)
	return &Factors{f.parts, f.u.Transpose(n), f.l.Transpose(n), f.inverse}
}

// Solve replaces each column of x by the solution for that right-hand side. It takes one
// part of the chain and one strip of columns at a time, so that they stay in the cache.
func (f *Factors) Solve(x sparse.Panel) {
	stripWidth := narrowStrip
	if f.l.Entries() < fewEntries*f.l.Len() {
		stripWidth = wideStrip
	}
	strips := (x.Width + stripWidth - 1) / stripWidth
	parallel.For(len(f.parts)*strips, f.l.Cost(x.Width)+f.u.Cost(x.Width), func(_, first, end int) {
		for job := first; job < end; job++ {
			order, column := f.parts[job/strips], job%strips*stripWidth
			strip := x.Columns(column, min(stripWidth, x.Width-column))
			for _, i := range order {
				f.l.AddRowProduct(strip.Row(i), i, strip)
			}
			for _, i := range slices.Backward(order) {
				floats.Scale(f.inverse[i], strip.Row(i))
				f.u.AddRowProduct(strip.Row(i), i, strip)
			}
		}
	})
}

// Stationary returns the stationary law of an irreducible chain that was factorised with
// no leak. The last pivot is then 0, so π = πL determines the other states from the last.
func (f *Factors) Stationary() ([]float64, error) {
	order := f.parts[0]
	if slices.ContainsFunc(order[:len(order)-1], func(i int) bool { return !(f.inverse[i] <= 1/minPivot) }) {
		return nil, errUnderflow
	}
	weights, top := make([]weight, len(order)), 0
	weights[order[len(order)-1]].fraction = 1
	for _, i := range slices.Backward(order) {
		earlier, flows := f.l.Row(i)
		for at, k := range earlier {
			weights[k].add(flows[at]*weights[i].fraction, weights[i].exponent)
		}
		top = max(top, weights[i].exponent)
	}
	law := make([]float64, len(order))
	for i, w := range weights {
		law[i] = math.Ldexp(w.fraction, w.exponent-top)
	}
	sum := floats.SumCompensated(law)
	for i := range law {
		law[i] /= sum
	}
	return law, nil
}

// weight is fraction × 2^exponent. The weights of a chain's states may fall through a
// valley deeper than the range of float64, and rise again beyond it.
type weight struct {
	fraction float64
	exponent int
}

func (w *weight) add(value float64, exponent int) {
	fraction, own := math.Frexp(value)
	term := weight{fraction, exponent + own}
	if fraction != 0 && (w.fraction == 0 || term.exponent > w.exponent) {
		*w, term = term, *w
	}
	w.fraction += math.Ldexp(term.fraction, term.exponent-w.exponent)
}
