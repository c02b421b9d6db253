package figure

import (
	"math"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// arrow is a transition of a diagram, from the rim of one state to that of another.
type arrow struct {
	path        []vg.Point
	probability float64
	amongOthers bool // so a probability beside it could be taken for theirs, and goes on it
}

// arrowStyle gives the least likely transition a line that still shows.
func arrowStyle(probability float64) draw.LineStyle {
	return draw.LineStyle{Color: grey, Width: vg.Length(0.35 + 1.9*probability)}
}

func (a arrow) draw(c draw.Canvas) {
	style := arrowStyle(a.probability)
	tip, size := a.path[len(a.path)-1], 3.5+1.5*style.Width
	neck := len(a.path) - 1
	for neck > 0 && length(tip.Sub(a.path[neck])) < size {
		neck--
	}
	c.StrokeLines(style, a.path[:neck+2])
	base := a.path[neck]
	barb := heading(angle(tip.Sub(base)) + math.Pi/2).Scale(0.4 * size)
	c.FillPolygon(style.Color, []vg.Point{tip, base.Add(barb), base.Sub(barb)})
}

// tag is a probability, written on or beside its arrow.
type tag struct {
	text string
	at   vg.Point
}

func tagStyle() text.Style { return textStyle(noteSize, ink, text.XCenter, text.YCenter) }

func (t tag) box() vg.Rectangle {
	half := vg.Point{X: tagStyle().Width(t.text)/2 + 1, Y: 0.6 * noteSize}
	return vg.Rectangle{Min: t.at.Sub(half), Max: t.at.Add(half)}
}

func (t tag) draw(c draw.Canvas) {
	fillBox(c, white, t.box())
	c.FillText(tagStyle(), t.at.Add(vg.Point{Y: 0.5}), t.text)
}

// tag returns the arrow's probability, at or to the left of the point at a fraction of its length.
func (a arrow) tag(fraction float64) tag {
	const clearance = 1.5
	i := min(int(fraction*float64(len(a.path))), len(a.path)-2)
	left := heading(angle(a.path[i+1].Sub(a.path[i])) + math.Pi/2)
	t := tag{number(a.probability), a.path[i]}
	if a.amongOthers {
		return t
	}
	half := t.box().Size().Scale(0.5)
	t.at = t.at.Add(left.Scale(clearance + max(left.X, -left.X)*half.X + max(left.Y, -left.Y)*half.Y))
	return t
}

// placeTags returns a tag for each arrow that touches no state, other arrow or other tag. If one finds
// no such place, or there are too many to read, it returns none.
func placeTags(arrows []arrow, n nodes) []tag {
	if len(arrows) > mostLabelled {
		return nil
	}
	var tags []tag
	free := func(t tag, others []arrow) bool {
		box := t.box()
		return !slices.ContainsFunc(tags, func(other tag) bool { return overlap(box, other.box()) }) &&
			!slices.ContainsFunc(n.centres, func(at vg.Point) bool { return distance(box, at) < n.radius }) &&
			!slices.ContainsFunc(others, func(a arrow) bool {
				return slices.ContainsFunc(a.path, func(at vg.Point) bool { return distance(box, at) < 1 })
			})
	}
	for i, a := range arrows {
		others := slices.Concat(arrows[:i], arrows[i+1:])
		var candidates []tag
		for _, fraction := range []float64{0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8} {
			candidates = append(candidates, a.tag(fraction))
		}
		first := slices.IndexFunc(candidates, func(t tag) bool { return free(t, others) })
		if first < 0 {
			return nil
		}
		tags = append(tags, candidates[first])
	}
	return tags
}

func overlap(a, b vg.Rectangle) bool {
	return a.Min.X < b.Max.X && b.Min.X < a.Max.X && a.Min.Y < b.Max.Y && b.Min.Y < a.Max.Y
}

// distance returns how far a point is from a box, which is 0 inside it.
func distance(box vg.Rectangle, p vg.Point) vg.Length {
	return length(vg.Point{X: max(box.Min.X-p.X, 0, p.X-box.Max.X), Y: max(box.Min.Y-p.Y, 0, p.Y-box.Max.Y)})
}
