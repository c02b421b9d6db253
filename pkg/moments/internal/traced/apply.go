package traced

import (
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/internal/parallel"
	"github.com/lsalab/lsalab/pkg/internal/sparse"
)

// Nanoseconds, fitted to the cases of BenchmarkExpansion: for starting on a link and on an entry of a rowMap,
// for that entry on one monomial, and for taking one moment through the scratch space.
const linkCost, mapOverhead, mapCost, moveCost = 700, 4, 0.9, 2

// parts holds a panel for each part, with a row for each node. One without data counts as 0 in an
// input, and is not computed in an output.
type parts [3]sparse.Panel

func (p parts) has(part int) bool { return p[part].Data != nil }

// worker carries moments along links, in scratch space of its own.
type worker struct {
	*Operator
	errors, crosses, squares, moved sparse.Buffer
	changes                         [3]sparse.Buffer
	drifts                          [3]sparse.Buffer
}

// apply sets dst to Tx, less the chain's own matrix in degree 0. What is left there is of the
// order of the step, and keeps its digits however small that is.
func (o *Operator) apply(dst, x parts) {
	for node := range o.empty { // A periodic chain leaves half its nodes empty, or more.
		in := o.at(x, node)
		o.empty[node] = sparse.IsZero(in[constant].Data) && sparse.IsZero(in[linear].Data) && sparse.IsZero(in[quadratic].Data)
	}
	parallel.For(o.nodes(), o.StepCost()/2, func(part, first, end int) {
		w := &o.workers[part]
		w.Operator = o
		for node := first; node < end; node++ {
			o.spent[node] = w.arrive(dst, x, node)
		}
	})
	o.work.Spend(floats.Sum(o.spent))
}

// arrive sets one node of dst from the links that lead to it, and returns the cost.
func (w *worker) arrive(dst, x parts, node int) (cost float64) {
	n := w.graph.nodes
	out, drift := w.at(dst, node), parts{}
	for part := range out {
		if out.has(part) {
			clear(out[part].Data)
			drift[part] = zeros(&w.drifts[part], 1, out[part].Width)
		}
	}
	before := (node/n + w.phases - 1) % w.phases * n
	for _, link := range w.arrivals[node%n] {
		if !w.empty[before+link.from] {
			cost += w.cross(out, drift, w.at(x, before+link.from), link)
		}
	}
	for part := range out {
		if out.has(part) && cost > 0 {
			addMeans(out[part], out[part].Row(0), w.closure.means[node%n][:w.count(part)], -1)
			copy(out[part].Row(0), drift[part].Data)
		}
	}
	return cost
}

// cross adds to out the moments that one link brings, not centred, and to drift the change that
// its update makes in degree 0. It returns the cost.
func (w *worker) cross(out, drift, in parts, x *link) (cost float64) {
	var degrees [3]int // that the substitution reads
	if !x.resets {
		degrees = w.degrees
	}
	changes, cost := w.change(out, in, x, degrees)
	cost += linkCost
	for part, after := range changes {
		if !out.has(part) {
			continue
		}
		floats.AddScaled(drift[part].Data, x.probability, after.Row(0))
		if in.has(part) {
			floats.Add(after.Data, in[part].Data[:len(after.Data)])
			addMeans(after, in[part].Row(0), w.closure.means[x.from][:w.closure.count(degrees[part])], 1)
		}
		moved := w.moved.Panel(w.count(part), after.Width)
		x.substitute(moved, after, w.degrees[part])
		floats.AddScaled(out[part].Data, x.probability, moved.Data)
		cost += moveCost * float64(len(after.Data))
		for _, rows := range x.substitution[:w.degrees[part]+1] {
			cost += rows.Cost(after.Width)
		}
	}
	return cost
}

// change returns what a link's update adds to each part that out has, up to the given degrees.
// With B = U₀ + Σ uₗUₗ it adds εBe to Θ, and so to ΘΘᵀ
//
//	ε (BZ + ZᵀBᵀ),    Z = eΘᵀ + (ε/2) eeᵀBᵀ.
//
// Each factor B reads one degree higher than it writes.
func (w *worker) change(out, in parts, x *link, degrees [3]int) (changes parts, cost float64) {
	m, means, terms, dim := &x.maps, w.closure.means[x.from], len(x.terms), w.Mean.Dim
	count := w.closure.count
	add := func(one rowMap, dst, src sparse.Panel, rows []int32, scale float64) {
		one.add(dst, src, rows, scale)
		cost += float64(len(one)) * (mapOverhead + mapCost*float64(len(rows)))
	}
	// Centred moments are 0 past the end of their panel.
	read := func(maps [2]rowMap, dst sparse.Panel, sources ...sparse.Panel) {
		for i, src := range sources {
			if src.Data != nil {
				add(maps[i], dst, src, w.closure.times[0][:min(len(dst.Data)/dst.Width, len(src.Data)/src.Width)], 1)
			}
		}
	}
	multiply := func(maps []rowMap, dst, src sparse.Panel, scale float64) {
		for l, one := range maps {
			add(one, dst, src, w.closure.times[l][:len(dst.Data)/dst.Width], scale)
		}
	}
	uncentre := func(p sparse.Panel) { addMeans(p, p.Row(0), means[:len(p.Data)/p.Width], 1) }

	for part := range out {
		if out.has(part) {
			changes[part] = zeros(&w.changes[part], count(degrees[part]), out[part].Width)
		}
	}
	var errors sparse.Panel
	if (in.has(constant) || in.has(linear)) && (out.has(linear) || out.has(quadratic)) {
		errors = zeros(&w.errors, count(degrees[quadratic]+2), terms)
		read(m.errorsFrom, errors, in[constant], in[linear])
	}
	if out.has(quadratic) {
		// The squares read the crosses in every degree in which those are not 0.
		crosses := zeros(&w.crosses, count(min(degrees[quadratic]+2, w.degrees[linear])), terms*dim)
		squares := zeros(&w.squares, count(degrees[quadratic]+2), terms*terms)
		read(m.crossesFrom, crosses, in[linear], in[quadratic])
		read(m.squaresFrom, squares, errors, crosses)
		crosses.Data = crosses.Data[:count(degrees[quadratic]+1)*crosses.Width]
		uncentre(crosses)
		uncentre(squares)
		multiply(m.crossesFromSquares, crosses, squares, w.Size/2)
		multiply(m.quadraticFromCrosses, changes[quadratic], crosses, w.Size)
	}
	if out.has(linear) && errors.Data != nil {
		uncentre(errors)
		multiply(m.linearFromErrors, changes[linear], errors, w.Size)
	}
	return changes, cost
}

// addMeans adds sign × means[α] × base to each row α of p but the first. That centres or
// uncentres moments whose degree 0 is base.
func addMeans(p sparse.Panel, base, means []float64, sign float64) {
	const longRow = 8 // from which the vector code pays along a row, and not down a column
	if len(base) >= longRow {
		for alpha := 1; alpha < len(means); alpha++ {
			floats.AddScaled(p.Row(alpha), sign*means[alpha], base)
		}
		return
	}
	for c := 0; c < len(base) && len(means) > 1; c++ {
		blas64.Axpy(sign*base[c], blas64.Vector{N: len(means) - 1, Data: means[1:], Inc: 1}, blas64.Vector{N: len(means) - 1, Data: p.Data[p.Stride+c:], Inc: p.Stride})
	}
}

func zeros(b *sparse.Buffer, rows, width int) sparse.Panel {
	p := b.Panel(rows, width)
	clear(p.Data)
	return p
}
