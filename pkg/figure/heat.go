package figure

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/palette/moreland"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// mostCells is the number of cells along a side of a heat map.
const mostCells = 250

// heat is a grid of values, with its first row on top.
type heat struct {
	rows, columns []string
	values        []float64 // by rows; one for each block of cells, in a large grid
	down, along   int
}

func newHeat(rows, columns []string, at func(i, j int) float64) *heat {
	h := &heat{rows: rows, columns: columns, down: min(len(rows), mostCells), along: min(len(columns), mostCells)}
	h.values = slices.Repeat([]float64{math.NaN()}, h.down*h.along)
	for i := range rows {
		for j := range columns {
			cell := &h.values[i*h.down/len(rows)*h.along+j*h.along/len(columns)]
			if v := at(i, j); math.IsNaN(*cell) || math.Abs(v) > math.Abs(*cell) {
				*cell = v
			}
		}
	}
	return h
}

// heatBlocks lays out a heat map and its colour bar.
func (f *Figure) heatBlocks() ([]block, error) {
	h := f.heat
	z, err := f.z.fit(h.values, 0)
	if err != nil {
		return nil, err
	}
	// Five stops of viridis, whose lightness rises steadily.
	shades, err := moreland.NewLuminance([]color.Color{rgb(0x440154), rgb(0x3B528B), rgb(0x21918C), rgb(0x5EC962), rgb(0xF4E434)})
	if err != nil {
		return nil, err
	}
	shades.SetMax(1)
	ramp := shades.Palette(256).Colors()
	shade := func(u float64) color.Color {
		if math.IsNaN(u) {
			return faint
		}
		return ramp[int(min(max(u, 0), 1)*255)]
	}

	widest, style := vg.Length(0), textStyle(tickSize, ink, text.XCenter, text.YCenter)
	for _, label := range h.columns {
		widest = max(widest, style.Width(shorten(label, 44))+8)
	}
	xTicks := categories(h.columns, 1+int(widest*vg.Length(len(h.columns))/(0.85*inner)), false)
	yTicks := categories(h.rows, 1+len(h.rows)/18, true)
	cells := axes(plotHeight, f.x.label, f.y.label, xTicks, yTicks, func(c draw.Canvas) {
		for n, v := range h.values {
			fillBox(c, shade(z.unit(v)), tile(c, n/h.along, n%h.along, h.down, h.along))
		}
		h.annotate(c, z)
	})
	bar := axes(44, f.z.label, "", z.ticks(6), nil, func(c draw.Canvas) {
		for j, colour := range ramp {
			fillBox(c, colour, tile(c, 0, j, 1, len(ramp)))
		}
	})
	blocks := []block{cells, {bar.height, func(c draw.Canvas) { bar.draw(draw.Crop(c, inner/5, -inner/8, 0, 0)) }}}
	if slices.ContainsFunc(h.values, math.IsNaN) {
		blocks = append(blocks, legend([]entry{series{name: "no value", shape: boxes}.entry(faint)}))
	}
	return blocks, nil
}

// annotate writes the values in the cells, if they all fit.
func (h *heat) annotate(c draw.Canvas, z span) {
	style := textStyle(noteSize, ink, text.XCenter, text.YCenter)
	size := tile(c, 0, 0, h.down, h.along).Size()
	if size.Y < 1.5*noteSize || slices.ContainsFunc(h.values, func(v float64) bool { return style.Width(number(v))+3 > size.X }) {
		return
	}
	for n, v := range h.values {
		style.Color = ink
		if z.unit(v) < 0.55 {
			style.Color = white
		}
		box := tile(c, n/h.along, n%h.along, h.down, h.along)
		c.FillText(style, box.Min.Add(box.Max).Scale(0.5), number(v))
	}
}

// tile returns cell (i, j) of a grid over c. It reaches under the cells that
// are drawn after it, or smoothing would leave seams.
func tile(c draw.Canvas, i, j, rows, columns int) vg.Rectangle {
	const overlap = 0.4
	x := func(j int) vg.Length { return c.X(float64(j) / float64(columns)) }
	y := func(i int) vg.Length { return c.Y(1 - float64(i)/float64(rows)) }
	return vg.Rectangle{Min: vg.Point{X: x(j), Y: y(i+1) - overlap}, Max: vg.Point{X: x(j+1) + overlap, Y: y(i)}}
}
