package figure

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/markov"
)

// What fits on the page.
const (
	mostNodes    = 24  // in a row, they are then as narrow as a number of two digits
	mostArrows   = 100 // more are a tangle
	mostLabelled = 30  // arrows; more numbers hide the shape
	mostBlocks   = 100 // along a side of a transition matrix, so that a lone one is seen
)

// Diagram returns the state diagram of a chain: a circle for each state, and an arrow for each
// transition, the thicker the likelier. The probabilities are written on the arrows where they can
// all be read. The names are those of the states, or nil for their numbers.
//
// A chain with more than 24 states or 100 transitions is drawn as a heat map of its transition matrix.
func Diagram(chain *markov.Chain, names []string) *Figure {
	f := New()
	switch {
	case chain == nil || chain.States() == 0:
		return f.failf("the chain has no states")
	case names == nil:
		names = model.Numbered(chain.States())
	case len(names) != chain.States():
		return f.failf("%d names for %d states", len(names), chain.States())
	}
	d := &diagram{names: slices.Clone(names)}
	for from := range names {
		for to, p := range chain.Row(from) {
			d.edges = append(d.edges, markov.Edge{From: from, To: to, Probability: p})
		}
		if len(names) > mostNodes || len(d.edges) > mostArrows {
			return transitionMatrix(chain, d.names)
		}
	}
	f.diagram = d
	return f
}

func transitionMatrix(chain *markov.Chain, names []string) *Figure {
	f := New().X("next state", Auto).Y("state", Auto).Z("transition probability", Auto)
	f.heat = newHeat(names, names, mostBlocks)
	f.heat.blank, f.heat.bounded = "no transition", true
	for from := range names {
		for to, p := range chain.Row(from) {
			f.heat.put(from, to, p)
		}
	}
	return f
}

// diagram is a chain that is small enough for arrows.
type diagram struct {
	names []string
	edges []markov.Edge
}

func nodeStyle() text.Style { return textStyle(tickSize, ink, text.XCenter, text.YCenter) }

// arrange places the states and the transitions. The key explains the labels, if they are not the names.
func (d *diagram) arrange() (circles nodes, arrows []arrow, labels []string, key string) {
	place := d.arrangement()
	labels, key = d.nodeLabels(place.largestRadius(len(d.names)))
	circles = place.nodes(len(labels), radiusFor(labels))
	for _, e := range d.edges {
		arrows = append(arrows, circles.arrow(e, d.has(e.To, e.From)))
	}
	return circles, arrows, labels, key
}

// diagramBlocks lays out a state diagram, and the keys that it needs.
func (f *Figure) diagramBlocks() ([]block, error) {
	nodes, arrows, labels, key := f.diagram.arrange()
	tags := placeTags(arrows, nodes)
	bottom, top := nodes.extent(arrows)
	blocks := []block{{top - bottom, func(c draw.Canvas) {
		c.Push()
		defer c.Pop()
		c.Translate(vg.Point{X: c.Center().X, Y: c.Min.Y - bottom})
		for _, a := range arrows {
			a.draw(c)
		}
		for _, t := range tags {
			t.draw(c)
		}
		for i, at := range nodes.centres {
			c.DrawGlyphNoClip(glyph(blue, draw.CircleGlyph{}, nodes.radius), at)
			c.DrawGlyphNoClip(glyph(paleBlue, draw.CircleGlyph{}, nodes.radius-1), at)
			c.FillText(nodeStyle(), at.Add(vg.Point{Y: 0.5}), labels[i])
		}
	}}}
	if tags == nil {
		blocks = append(blocks, f.diagram.weightKey())
	}
	return append(blocks, footnote(key)), nil
}

func (d *diagram) has(from, to int) bool {
	return slices.ContainsFunc(d.edges, func(e markov.Edge) bool { return e.From == from && e.To == to })
}

// nodeLabels returns the names if they fit in circles of the given radius. Otherwise it returns
// the states' numbers, and a key to them.
func (d *diagram) nodeLabels(radius vg.Length) (labels []string, key string) {
	const longest = 30 // characters, so that the key to 24 states fits in a note
	for _, name := range d.names {
		labels = append(labels, shorten(name, longest))
	}
	numbers := model.Numbered(len(labels))
	if radiusFor(labels) <= max(radius, radiusFor(numbers)) {
		return labels, ""
	}
	for i := range labels {
		labels[i] = fmt.Sprintf("%d: %s", i, labels[i])
	}
	return numbers, "The states are " + strings.Join(labels, "; ") + "."
}

// radiusFor returns the radius of a circle that holds any of the labels.
func radiusFor(labels []string) vg.Length {
	const padding = 2
	radius := vg.Length(0)
	for _, label := range labels {
		radius = max(radius, nodeStyle().Width(label)/2+padding)
	}
	return radius
}

// weightKey shows the arrows of the least, the median and the greatest probability.
func (d *diagram) weightKey() block {
	var all []float64
	for _, e := range d.edges {
		all = append(all, e.Probability)
	}
	slices.Sort(all)
	var entries []entry
	for _, p := range []float64{all[0], all[len(all)/2], all[len(all)-1]} {
		entries = append(entries, entry{"probability " + number(p), func(c draw.Canvas) { across(c, arrowStyle(p), 0.5, false) }})
	}
	return legend(slices.CompactFunc(entries, func(a, b entry) bool { return a.name == b.name }))
}
