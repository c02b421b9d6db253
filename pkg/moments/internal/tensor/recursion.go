package tensor

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/internal/absent"
	"github.com/lsalab/lsalab/pkg/internal/model"
)

const (
	// maxUnknowns is the most joint moments: nodes × monomials.
	maxUnknowns = 1500
	// maxOrder keeps binomial coefficients well inside float64.
	maxOrder = 200
	// maxWork is the most multiplications in building T, or in following a schedule.
	maxWork = 2e10
)

// Graph is the part of a system that can be reached from its start.
type Graph struct {
	Nodes []int   // the system's number for each node, the likeliest first
	Moves []Move  // by outcome
	start []entry // the law of X₀, on the moves
}

// Move is an outcome, with the nodes that it joins as the graph numbers them.
type Move struct {
	Outcome, To int
	From        []int
	Probability []float64
}

type entry struct {
	move        int
	probability float64
}

// NewGraph returns the graph of a system.
func NewGraph(ctx context.Context, m *model.System) (*Graph, error) {
	start, err := m.Start(ctx)
	if err != nil {
		return nil, err
	}
	g := new(Graph)
	place, move := slices.Repeat([]int{-1}, len(m.Laws)), slices.Repeat([]int{-1}, len(m.Next))
	node := func(i int) int {
		if place[i] < 0 {
			place[i], g.Nodes = len(g.Nodes), append(g.Nodes, i)
		}
		return place[i]
	}
	outcome := func(x int32) int {
		if move[x] < 0 {
			move[x], g.Moves = len(g.Moves), append(g.Moves, Move{Outcome: int(x), To: node(int(m.Next[x]))})
		}
		return move[x]
	}
	law, err := m.Stationary(ctx)
	if err == nil {
		node(floats.MaxIdx(law))
	}
	for k, x := range start.Outcome {
		g.start = append(g.start, entry{outcome(x), start.Probability[k]})
	}
	for from := 0; from < len(g.Nodes); from++ { //nolint:intrange // The loop adds nodes.
		law := m.Laws[g.Nodes[from]]
		for k, x := range law.Outcome {
			at := outcome(x)
			v := &g.Moves[at]
			v.From, v.Probability = append(v.From, from), append(v.Probability, law.Probability[k])
		}
	}
	return g, ctx.Err()
}

// Recursion is the recursion of the moments of Θ = θ − origin, up to an even order.
type Recursion struct {
	*Graph
	system *model.System
	origin []float64
	change *change
	width  int // the monomials that each node keeps: the last so many of the basis
	update model.Update
	a, b   []float64
}

// New returns the recursion about an origin. With a nil origin it leaves out b, and keeps
// only the top degree, which is enough for [Recursion.Decays]. The error is an
// [absent.Absent] if the problem is past the size limit.
func New(m *model.System, g *Graph, origin []float64, order int) (*Recursion, error) {
	all, width := monomials(m.Dim+1, order), monomials(m.Dim, order)
	if origin != nil {
		width = all
	}
	if order > maxOrder {
		return nil, absent.Because("order %d is past the limit of %d", order, maxOrder)
	}
	if unknowns := width * float64(len(g.Nodes)); unknowns > maxUnknowns {
		return nil, absent.Because("order %d takes %.4g unknowns (states × monomials), past the limit of %d", order, unknowns, maxUnknowns)
	}
	r := &Recursion{
		Graph: g, system: m, origin: origin, change: newChange(newBasis(m.Dim, order), origin == nil), width: int(width),
		a: make([]float64, m.Dim*m.Dim), b: make([]float64, m.Dim),
	}
	if r.stepCost() > maxWork {
		return nil, absent.Because("order %d with %d transitions is past the limit of %g operations", order, len(g.Moves), maxWork)
	}
	return r, nil
}

// stepCost estimates the multiplications in finding the change of every move.
func (r *Recursion) stepCost() float64 {
	const overhead = 100
	cost := 0
	for _, v := range r.Moves {
		cost += overhead + r.width*(len(v.From)+r.change.size()*(r.system.Dim+2)/2)
	}
	return float64(cost)
}

// changeOf returns what a move adds to each monomial that is kept. The rows are valid
// until the next call.
func (r *Recursion) changeOf(v Move, step float64) [][]float64 {
	r.system.Update(v.Outcome, &r.update)
	if r.origin != nil {
		r.update.Centre(r.origin)
	}
	clear(r.a)
	clear(r.b)
	r.update.AddTo(r.a, r.b, step)
	r.change.set(r.a, r.b)
	return r.change.rows[r.change.size()-r.width:]
}

// generator returns T − I, for unknowns listed node by node. The first node's are replaced
// by the sums over all nodes. The chain alone leaves those sums as they are, so their rows
// hold only terms of the order of the step, and lose nothing to rounding.
func (r *Recursion) generator(ctx context.Context, step float64) (*mat.Dense, error) {
	n, w := len(r.Nodes), r.width
	e, chain := mat.NewDense(n*w, n*w, nil), mat.NewDense(n, n, nil)
	for _, v := range r.Moves {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		rows := r.changeOf(v, step)
		for k, from := range v.From {
			p := v.Probability[k]
			for m, row := range rows {
				floats.AddScaled(e.RawRowView(m)[from*w:][:len(row)], p, row)
				if v.To > 0 {
					floats.AddScaled(e.RawRowView(v.To*w + m)[from*w:][:len(row)], p, row)
				}
			}
			if from != v.To {
				chain.RawRowView(v.To)[from] += p
				chain.RawRowView(from)[from] -= p
			}
		}
	}
	clear(chain.RawRowView(0))
	for i := range n * w {
		row := e.RawRowView(i)
		for from, p := range chain.RawRowView(i / w) {
			row[from*w+i%w] += p
		}
		for from := 1; from < n; from++ {
			floats.Sub(row[from*w:][:w], row[:w])
		}
	}
	return e, nil
}

// summed lists the rows of x, one for each node, as the unknowns of the generator.
func summed(x *mat.Dense) []float64 {
	unknowns := slices.Clone(x.RawMatrix().Data)
	n, w := x.Dims()
	for i := 1; i < n; i++ {
		floats.Add(unknowns[:w], x.RawRowView(i))
	}
	return unknowns
}
