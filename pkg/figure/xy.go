package figure

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	dotRadius = 2.2
	margin    = 0.04 // of an axis, left free at each end
)

// xyBlocks lays out a plot of series and its legend.
func (f *Figure) xyBlocks() ([]block, error) {
	xs := f.rulePositions(true)
	for _, s := range f.series {
		xs = append(xs, s.xs...)
	}
	x, err := f.x.fit(xs, margin/2)
	if err != nil {
		return nil, err
	}
	all := slices.Clone(f.series)
	for i, s := range all {
		if s.fn != nil {
			all[i] = s.sampled(x)
		}
	}
	marks := findMarks(all, x, span{log: f.y.scale == Log})
	y, err := f.y.fit(f.heights(all, x), margin+marks.room())
	if err != nil {
		return nil, err
	}
	marks = findMarks(all, x, y)

	colour := colours(all)
	varyDashes(all, colour)
	var entries []entry
	for i, s := range all {
		if s.drawn() && (len(all) > 1 || s.label() != f.y.label) {
			entries = append(entries, s.entry(colour[i]))
		}
	}
	xTicks, yTicks := x.ticks(8), y.ticks(7)
	blocks := []block{axes(plotHeight, f.x.label, f.y.label, xTicks, yTicks, func(c draw.Canvas) {
		grid(c, xTicks, yTicks)
		v := view{c, x, y}
		for i, s := range all {
			v.band(s, colour[i])
		}
		f.drawRules(c, x, y)
		for i, s := range all {
			v.series(s, colour[i])
		}
		marks.draw(c, colour)
	}), legend(slices.Concat(entries, f.ruleEntries(), marks.entries()))}
	if x.log && slices.ContainsFunc(xs, func(v float64) bool { return v <= 0 }) {
		blocks = append(blocks, footnote("The horizontal scale is logarithmic, so points at 0 or less are left out."))
	}
	return blocks, nil
}

// drawn reports whether the series leaves any trace on the plot.
func (s series) drawn() bool {
	return len(s.absent) > 0 || slices.ContainsFunc(s.ys, func(y float64) bool { return !math.IsNaN(y) })
}

// sampled returns the series with its function evaluated across x.
func (s series) sampled(x span) series {
	const n = 200
	for i := range n + 1 {
		at := x.value(float64(i) / n)
		s.xs, s.ys = append(s.xs, at), append(s.ys, s.fn(at))
	}
	return s
}

// heights returns the values that the vertical axis should hold. A reference
// function, or an error band that dips towards zero, must not dwarf the data.
func (f *Figure) heights(all []series, x span) []float64 {
	var data, references []float64
	for _, s := range all {
		for i, at := range s.xs {
			switch {
			case !inside(x.unit(at)):
			case s.fn != nil:
				references = append(references, s.ys[i])
			case s.lo == nil:
				data = append(data, s.ys[i])
			case f.y.scale == Log && s.shape != shaded:
				data = append(data, s.ys[i], s.hi[i], max(s.lo[i], s.ys[i]/3))
			default:
				data = append(data, s.ys[i], s.hi[i], s.lo[i])
			}
		}
	}
	if len(data) > 0 && len(references) > 0 {
		if y, err := f.y.fit(data, 0.5); err == nil {
			references = slices.DeleteFunc(references, func(v float64) bool { return !inside(y.unit(v)) })
		}
	}
	return slices.Concat(data, references, f.rulePositions(false))
}

// view is the plot's area with its scales.
type view struct {
	draw.Canvas
	x, y span
}

func (v view) point(x, y float64) vg.Point {
	return vg.Point{X: v.X(v.x.unit(x)), Y: v.Y(v.y.unit(y))}
}

// stretches returns the runs of consecutive indices below n that are ok.
func stretches(n int, ok func(i int) bool) [][2]int {
	var runs [][2]int
	for i := range n {
		switch last := len(runs) - 1; {
		case !ok(i):
		case last >= 0 && runs[last][1] == i:
			runs[last][1]++
		default:
			runs = append(runs, [2]int{i, i + 1})
		}
	}
	return runs
}

func (v view) points(xs, ys []float64, run [2]int) []vg.Point {
	points := make([]vg.Point, 0, run[1]-run[0])
	for i := run[0]; i < run[1]; i++ {
		points = append(points, v.point(xs[i], ys[i]))
	}
	return points
}

func (v view) band(s series, colour color.NRGBA) {
	ok := func(i int) bool { return v.x.holds(s.xs[i]) && !math.IsNaN(s.lo[i]) && v.y.holds(s.hi[i]) }
	for _, run := range stretches(len(s.lo), ok) {
		upper, lower := thin(v.points(s.xs, s.hi, run)), thin(v.points(s.xs, s.lo, run))
		slices.Reverse(lower)
		outline := slices.Concat(upper, lower)
		for i, p := range outline {
			outline[i].Y = max(p.Y, v.Min.Y) // Zero is infinitely far down a log scale.
		}
		v.FillPolygon(translucent(colour), v.ClipPolygonXY(outline))
	}
}

func (v view) series(s series, colour color.NRGBA) {
	if s.shape == shaded {
		return
	}
	var single []vg.Point
	for _, run := range stretches(len(s.xs), func(i int) bool { return v.x.holds(s.xs[i]) && v.y.holds(s.ys[i]) }) {
		points := v.points(s.xs, s.ys, run)
		if s.shape == dots || len(points) == 1 {
			single = append(single, points...)
			continue
		}
		style := s.lineStyle(colour)
		if len(s.xs) > 500 {
			style.Width = 0.8
		}
		for _, line := range v.ClipLinesXY(thin(points)) {
			stroke(v.Canvas, style, line)
		}
	}
	radius := vg.Length(dotRadius)
	if len(single) > 200 {
		radius /= 2
	}
	for _, p := range scatter(single, radius) {
		if roomy := draw.Crop(v.Canvas, -0.01, 0.01, -0.01, 0.01); roomy.Contains(p) {
			v.DrawGlyphNoClip(glyph(colour, draw.CircleGlyph{}, radius), p)
		}
	}
}
