package gth

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/internal/progress"
	"github.com/lsalab/lsalab/pkg/internal/sparse"
)

const (
	// maxBatch is the most rows that are eliminated together. They share each earlier row
	// while it is in the cache, which the dense end of a large chain does not fit in.
	maxBatch = 32
	// vectorGain is about how many entries vector code updates in the time that indexed
	// code takes for one. A row with fewer zeros than that for each entry counts as dense.
	vectorGain = 6
	// minReported is the Work, about a second's worth, from which progress is reported.
	minReported = 3e9
)

// Factorize returns the factors for the given leak at each state. To be solved in, they
// need a positive leak somewhere in each closed class.
func (p *Pattern) Factorize(ctx context.Context, leak func(state int) float64) (*Factors, error) {
	n := len(p.order)
	e := &elimination{
		Pattern: p, lost: make([]float64, n), pivotRow: make([]float64, n), listed: make([]bool, n),
		Factors: &Factors{parts: p.parts, l: sparse.Zeros(p.lower), u: sparse.Zeros(p.upper), inverse: make([]float64, n)},
	}
	for i := range n {
		e.lost[i] = leak(i)
	}
	// A batch's rows are held in full, so a chain with short rows takes few at a time.
	size := min(maxBatch, 1+int(p.Entries)/n/2)
	e.rows = sparse.Rows(make([]float64, size*n), n)
	for first := 0; first < n && ctx.Err() == nil; first += size {
		e.first, e.batch = first, p.order[first:min(first+size, n)]
		e.eliminateBatch()
		if p.Work > minReported {
			progress.Report(ctx, "eliminating states", int64(first+len(e.batch)), int64(n))
		}
	}
	return e.Factors, ctx.Err()
}

// elimination computes the factors row by row, which is the IKJ form of Saad, "Iterative
// Methods for Sparse Linear Systems", section 10.3.1. Row i starts as that of P. For each
// earlier state k in turn, what flows from i to k is passed on to the exits and leak of k.
type elimination struct {
	*Pattern
	*Factors
	lost []float64 // each state's leak with those passed on to it; once it is finished, over its pivot

	first    int          // the rank of the batch's first state
	batch    []int        // the states whose rows are under way
	rows     sparse.Panel // those rows, with their columns by rank
	pivotRow []float64    // scratch: a row of U, by rank
	listed   []bool       // scratch, by state
}

func (e *elimination) eliminateBatch() {
	for r, i := range e.batch {
		e.addRow(e.rows.Row(r), e.transitions, i, 1)
	}
	for _, rank := range e.earlierPivots() {
		e.passOn(e.order[rank], 0)
	}
	for r, i := range e.batch {
		e.finish(i, e.rows.Row(r))
		e.passOn(i, r+1)
	}
}

// earlierPivots returns, in order, the ranks of the finished states that the batch flows to.
func (e *elimination) earlierPivots() (ranks []int) {
	for _, i := range e.batch {
		for _, k := range e.lower[i] {
			if e.rank[k] < e.first && !e.listed[k] {
				ranks, e.listed[k] = append(ranks, e.rank[k]), true
			}
		}
	}
	for _, rank := range ranks {
		e.listed[e.order[rank]] = false
	}
	slices.Sort(ranks)
	return ranks
}

// passOn reroutes the flow to the finished state k, in the batch's rows from the given one on.
func (e *elimination) passOn(k, from int) {
	next, end := e.rank[k]+1, 0 // the ranks of k's exits lie between these
	for _, j := range e.upper[k] {
		end = max(end, e.rank[j]+1)
	}
	dense := next < end && end-next <= vectorGain*len(e.upper[k])
	if dense {
		clear(e.pivotRow[next:end])
		e.addRow(e.pivotRow, e.u, k, 1)
	}
	for r := from; r < len(e.batch); r++ {
		row := e.rows.Row(r)
		flow := row[e.rank[k]]
		if flow == 0 {
			continue
		}
		e.lost[e.batch[r]] += flow * e.lost[k]
		if dense {
			floats.AddScaled(row[next:end], flow, e.pivotRow[next:end])
		} else {
			e.addRow(row, e.u, k, flow)
		}
	}
}

// finish moves the row of state i, whose flows have all been passed on, into the factors.
func (e *elimination) finish(i int, row []float64) {
	earlier, flows := e.l.Row(i)
	for at, k := range earlier {
		flows[at], row[e.rank[k]] = row[e.rank[k]]*e.inverse[k], 0
	}
	later, exits := e.u.Row(i)
	for at, j := range later {
		exits[at], row[e.rank[j]] = row[e.rank[j]], 0
	}
	row[e.rank[i]] = 0 // The pivot is the sum of what leaves, so a loop plays no part.
	e.inverse[i] = 1 / (e.lost[i] + floats.Sum(exits))
	e.lost[i] *= e.inverse[i]
	floats.Scale(e.inverse[i], exits)
}

// addRow adds scale × row i of m to a row whose columns are by rank.
func (e *elimination) addRow(row []float64, m *sparse.Matrix, i int, scale float64) {
	columns, values := m.Row(i)
	for at, j := range columns {
		row[e.rank[j]] += scale * values[at]
	}
}
