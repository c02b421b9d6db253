package figure

import (
	"math"

	"gonum.org/v1/plot/vg"

	"github.com/lsalab/lsalab/pkg/markov"
)

// arrangement is where a diagram puts its states. Both kinds keep them in order, which a
// force-directed layout would not, and no two can overlap.
type arrangement int

const (
	inRow  arrangement = iota // from left to right, with arrows forward above and back below
	inRing                    // clockwise from the left, with arrows across
)

// arrangement returns a row for a chain that is like a walk: at most a quarter of its
// transitions skip a state. In a row, more such arcs would hide each other.
func (d *diagram) arrangement() arrangement {
	skips := 0
	for _, e := range d.edges {
		if max(e.To-e.From, e.From-e.To) > 1 {
			skips++
		}
	}
	if 4*skips <= len(d.edges) {
		return inRow
	}
	return inRing
}

// Sizes of a diagram, in points.
const (
	widestGap    = 90  // between the centres of neighbours, which keeps a small chain compact
	tallestRing  = 125 // half of its height, which is then about that of a plot
	usualRadius  = 12  // of a state with a short name
	widestRadius = 26  // of one with a name of about ten letters
	loopLength   = 20  // beyond its state
	lane         = 9   // from the middle of a two-way road, which leaves room for a probability on each side
)

// The shape of a ring.
const (
	ringAspect = 1.5 // width over height, since the page is wide
	inward     = 0.2 // the share of the way to the centre by which an arrow that skips states bends
)

// gap returns the least distance between the centres of two of n states.
func (a arrangement) gap(n int) vg.Length {
	if a == inRow {
		return min(widestGap, inner/vg.Length(n))
	}
	return min(widestGap, 2*tallestRing*vg.Length(math.Sin(math.Pi/float64(n))))
}

// largestRadius returns that of states which leave a third of the gap for arrows.
func (a arrangement) largestRadius(n int) vg.Length { return min(widestRadius, a.gap(n)/3) }

// nodes are the circles of a diagram, around the origin.
type nodes struct {
	arrangement
	centres []vg.Point
	radius  vg.Length
}

// nodes places n states whose labels need the given radius.
func (a arrangement) nodes(n int, radius vg.Length) nodes {
	all := nodes{a, make([]vg.Point, n), max(radius, min(usualRadius, a.largestRadius(n)))}
	for i := range all.centres {
		if a == inRow {
			all.centres[i].X = a.gap(n) * (vg.Length(i) - vg.Length(n-1)/2)
			continue
		}
		halfHeight := a.gap(n) / vg.Length(2*math.Sin(math.Pi/float64(n)))
		at := heading(math.Pi - 2*math.Pi*float64(i)/float64(n)).Scale(halfHeight)
		all.centres[i] = vg.Point{X: ringAspect * at.X, Y: at.Y}
	}
	return all
}

// arrow returns the arrow of a transition. It bends to clear the states that it passes, and to its
// left if another arrow comes back.
func (n nodes) arrow(e markov.Edge, returned bool) arrow {
	from, to := n.centres[e.From], n.centres[e.To]
	if e.From == e.To {
		return arrow{path: n.loop(from), probability: e.Probability}
	}
	chord := to.Sub(from)
	left, lead := heading(angle(chord)+math.Pi/2), chord.Scale(0.25)
	var bend vg.Point // of the middle, from the chord
	if returned {
		bend = left.Scale(lane)
	}
	switch apart := max(e.To-e.From, e.From-e.To); {
	case n.arrangement == inRow && apart > 1:
		bend = left.Scale(n.radius + loopLength + length(chord)/10)
		lead = chord.Scale(0.5 / vg.Length(apart)) // It rises steeply, past the arrow to its neighbour.
	case n.arrangement == inRing && apart > 1 && apart < len(n.centres)-1:
		bend = bend.Sub(from.Add(to).Scale(inward / 2))
	}
	// A cubic Bézier curve goes three quarters of the way to its control points.
	pull := bend.Scale(4.0 / 3)
	curve := bezier(from, from.Add(lead).Add(pull), to.Sub(lead).Add(pull), to)
	return arrow{outside(curve, n.radius), e.Probability, n.arrangement == inRing}
}

// loop returns the path from a state to itself, which points up from a row and out of a ring.
func (n nodes) loop(at vg.Point) []vg.Point {
	const spread = 0.55 // radians to each side
	direction := math.Pi / 2
	if n.arrangement == inRing {
		direction = angle(at)
	}
	reach := (n.radius + loopLength) * 4 / 3 / vg.Length(math.Cos(spread))
	return outside(bezier(at, at.Add(heading(direction+spread).Scale(reach)), at.Add(heading(direction-spread).Scale(reach)), at), n.radius)
}

// extent returns the lowest and the highest point of the picture, with room for a probability.
func (n nodes) extent(arrows []arrow) (bottom, top vg.Length) {
	for _, at := range n.centres {
		bottom, top = min(bottom, at.Y-n.radius), max(top, at.Y+n.radius)
	}
	for _, a := range arrows {
		for _, at := range a.path {
			bottom, top = min(bottom, at.Y), max(top, at.Y)
		}
	}
	return bottom - 1.5*noteSize, top + 1.5*noteSize
}

// bezier returns points about half a point apart on a cubic Bézier curve.
func bezier(a, b, c, d vg.Point) []vg.Point {
	n := int(2*(length(b.Sub(a))+length(c.Sub(b))+length(d.Sub(c)))) + 1
	points := make([]vg.Point, n+1)
	for i := range points {
		t := vg.Length(i) / vg.Length(n)
		s := 1 - t
		points[i] = a.Scale(s * s * s).Add(b.Scale(3 * s * s * t)).Add(c.Scale(3 * s * t * t)).Add(d.Scale(t * t * t))
	}
	return points
}

// outside returns the part of a path that is further than radius from both of its ends.
func outside(path []vg.Point, radius vg.Length) []vg.Point {
	var kept []vg.Point
	for _, at := range path {
		if length(at.Sub(path[0])) > radius && length(at.Sub(path[len(path)-1])) > radius {
			kept = append(kept, at)
		}
	}
	return kept
}

func length(p vg.Point) vg.Length { return vg.Length(math.Hypot(float64(p.X), float64(p.Y))) }

func angle(p vg.Point) float64 { return math.Atan2(float64(p.Y), float64(p.X)) }

// heading returns the unit vector at an angle.
func heading(angle float64) vg.Point {
	return vg.Point{X: vg.Length(math.Cos(angle)), Y: vg.Length(math.Sin(angle))}
}
