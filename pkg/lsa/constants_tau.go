package lsa

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/internal/absent"
	"github.com/lsalab/lsalab/pkg/internal/linalg"
	"github.com/lsalab/lsalab/pkg/internal/mixing"
	"github.com/lsalab/lsalab/pkg/internal/model"
)

// tau returns τ_δ. Given X₀, the mean of the update at time k is (Pᵏ⁻¹F)(i), where i
// is the node that X₀ leads to and F(i) the mean update from there.
func (c *measured) tau(ctx context.Context, delta float64) (int64, error) {
	if !positive(delta) {
		return 0, fmt.Errorf("δ must be a positive number, not %v", delta)
	}
	if c.noTau != "" {
		return 0, c.noTau
	}
	profile, err := c.profile.Get(ctx, c.newProfile)
	if err != nil {
		return 0, err
	}
	steps, err := profile.Time(ctx, delta)
	if err != nil {
		return 0, err
	}
	return steps + 1, nil
}

func (c *measured) newProfile(ctx context.Context) (*mixing.Profile, error) {
	m := c.system
	law, err := m.Stationary(ctx)
	if err != nil {
		return nil, err
	}
	problem := mixing.Problem{P: m.Chain().Matrix(), Stationary: law}
	g := &gauge{scale: c.Scale, entered: make([]bool, len(law))}
	for _, i := range m.Next {
		g.entered[i] = true
	}
	if m.Traced() {
		problem.F, problem.Trace, err = c.tracedMeans(ctx, g)
	} else {
		problem.F, err = c.nodeMeans(ctx, g)
	}
	if err != nil {
		return nil, err
	}
	problem.Size = g.size
	return mixing.New(problem), nil
}

// gauge measures the left sides of (3) and (4), from a matrix with a row for each node.
// A row holds the entries of A that the pattern lists, and then b.
type gauge struct {
	pattern linalg.Pattern
	scale   float64
	entered []bool         // the nodes that some X₀ leads to
	basis   []model.Vector // if not nil, a row holds weights on these rows instead
	trace   float64        // the largest norm of the trace that arrives at a node
}

func (g *gauge) size(deviation, u *mat.Dense) float64 {
	d, places := g.pattern.Dim, len(g.pattern.Row)
	worst, sum := 0.0, make([]float64, places+d)
	// Neighbours are often alike, and a scattered order raises the maximum fewer times.
	const stride = 2147483647
	for k := range g.entered {
		i := int(int64(k) * stride % int64(len(g.entered)))
		if !g.entered[i] {
			continue
		}
		row := deviation.RawRowView(i)
		if g.basis != nil {
			clear(sum)
			for j, weight := range row {
				g.basis[j].AddTo(sum, weight)
			}
			row = sum
		}
		var aTrace, bTrace float64
		if u != nil {
			aTrace, bTrace = g.trace*floats.Norm(u.RawRowView(i)[:d], 2), g.trace*floats.Norm(u.RawRowView(i)[d:], 2)
		}
		worst = max(worst, floats.Norm(row[places:], 2)+bTrace)
		worst = g.pattern.MaxNorm(max(0, worst-aTrace), row[:places]) + aTrace
	}
	return worst / g.scale
}

// nodeMeans returns the mean centred update from each node, in the form that is
// cheapest to propagate, and tells the gauge how to read it.
func (c *measured) nodeMeans(ctx context.Context, g *gauge) (*mat.Dense, error) {
	m := c.system
	n, d := len(m.Laws), m.Dim
	a, used := make([]float64, d*d+d), make([]bool, d*d+d)
	for i := range n {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		c.setNodeMean(a, i)
		for k, v := range a {
			used[k] = used[k] || v != 0
		}
	}
	g.pattern = patternOf(d, func(k int) bool { return used[k] })
	width := len(g.pattern.Row) + d
	rows, row, entries := make([]model.Vector, n), make([]float64, width), 0
	for i := range n {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		c.setNodeMean(a, i)
		for k, r := range g.pattern.Row {
			row[k] = a[r*d+g.pattern.Column[k]]
		}
		copy(row[width-d:], a[d*d:])
		rows[i] = model.Compress(row)
		entries += len(rows[i].Value)
		if entries > mixing.MaxEntries {
			return nil, errTauTooLarge
		}
	}
	// With tabular features the rows are long and hardly overlap, so weights on them are shorter.
	if n < width && entries < 8*width {
		g.basis, width = rows, n
		rows = make([]model.Vector, n)
		for i := range rows {
			rows[i] = model.Unit(i)
		}
	}
	if n*width > mixing.MaxEntries {
		return nil, errTauTooLarge
	}
	f := mat.NewDense(n, width, nil)
	for i, r := range rows {
		r.AddTo(f.RawRowView(i), 1)
	}
	return f, nil
}

var errTauTooLarge = absent.Because("the problem is too large for τ: the states' mean updates would hold over %d numbers", mixing.MaxEntries)

// setNodeMean sets dst to the mean of A, row by row, and of the centred b, from a node.
func (c *measured) setNodeMean(dst []float64, node int) {
	clear(dst)
	m := c.system
	var u model.Update
	for k, x := range m.Laws[node].Outcome {
		m.Update(int(x), &u)
		u.Centre(c.fixedPoint)
		u.AddTo(dst[:m.Dim*m.Dim], dst[m.Dim*m.Dim:], m.Laws[node].Probability[k])
	}
}

// patternOf lists the places of a d×d matrix, counted row by row, that are used.
func patternOf(d int, used func(place int) bool) linalg.Pattern {
	p := linalg.Pattern{Dim: d}
	for k := range d * d {
		if used(k) {
			p.Row, p.Column = append(p.Row, k/d), append(p.Column, k%d)
		}
	}
	return p
}
