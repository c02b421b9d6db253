package figure

import (
	"fmt"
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
	blank         string // what a cell without a value means
	bounded       bool   // the values cannot diverge, so all are ordinary
}

// newHeat returns an empty grid, with at most the given number of blocks along a side.
func newHeat(rows, columns []string, most int) *heat {
	h := &heat{rows: rows, columns: columns, down: min(len(rows), most), along: min(len(columns), most), blank: "no value"}
	h.values = slices.Repeat([]float64{math.NaN()}, h.down*h.along)
	return h
}

// put sets a cell. A block shows the largest of its cells.
func (h *heat) put(i, j int, v float64) {
	block := &h.values[i*h.down/len(h.rows)*h.along+j*h.along/len(h.columns)]
	if math.IsNaN(*block) || math.Abs(v) > math.Abs(*block) {
		*block = v
	}
}

// A value is far out if it exceeds the median by both of these, in size.
const (
	farFactor  = 5 // nearer values leave the rest enough of the colours
	farSpreads = 4 // times the way from the lower quartile to the median, on a log scale; an even spread ends at 2
)

// ordinary returns the values that the colours should span: all but those that are far out. The
// median and the lower quartile judge that, because they hold while up to half of the cells diverge.
func (h *heat) ordinary() []float64 {
	var sizes []float64
	for _, v := range h.values {
		if finite(v) && v != 0 {
			sizes = append(sizes, math.Abs(v))
		}
	}
	if h.bounded || len(sizes) == 0 {
		return h.values
	}
	slices.Sort(sizes)
	quartile, median := sizes[(len(sizes)-1)/4], sizes[(len(sizes)-1)/2]
	ceiling := median * max(farFactor, math.Pow(median/quartile, farSpreads))
	return slices.DeleteFunc(slices.Clone(h.values), func(v float64) bool { return math.Abs(v) > ceiling })
}

// span returns the scale of the colours. All cells have a say in whether it is logarithmic, since
// that also resolves the ordinary cells better when some others are on their way to diverging.
func (h *heat) span(z axis) (span, error) {
	if all, err := z.fit(h.values, 0); err == nil && all.log {
		z.scale = Log
	}
	return z.fit(h.ordinary(), 0)
}

// The colours of cells that are off the scale. Neither is near any of the scale's own.
var aboveScale, belowScale = vermilion, pink

// key returns the legend of the cells whose colours are not on the scale.
func (h *heat) key(z span) []entry {
	var entries []entry
	add := func(name string, colour color.NRGBA, has func(v float64) bool) {
		if slices.ContainsFunc(h.values, has) {
			entries = append(entries, series{name: name, shape: boxes}.entry(colour))
		}
	}
	add("off the scale: below "+number(z.value(0)), belowScale, z.under)
	add("off the scale: above "+number(z.value(1)), aboveScale, z.over)
	add(h.blank, faint, math.IsNaN)
	return entries
}

// heatBlocks lays out a heat map and its colour bar.
func (f *Figure) heatBlocks() ([]block, error) {
	h := f.heat
	z, err := h.span(f.z)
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
	shade := func(v float64) color.Color {
		switch {
		case math.IsNaN(v):
			return faint
		case z.over(v):
			return aboveScale
		case z.under(v):
			return belowScale
		}
		return ramp[int(min(max(z.unit(v), 0), 1)*255)]
	}

	widest, style := vg.Length(0), textStyle(tickSize, ink, text.XCenter, text.YCenter)
	for _, label := range h.columns {
		widest = max(widest, style.Width(shorten(label, 44))+8)
	}
	xTicks := categories(h.columns, 1+int(widest*vg.Length(len(h.columns))/(0.85*inner)), false)
	yTicks := categories(h.rows, 1+len(h.rows)/18, true)
	cells := axes(plotHeight, f.x.label, f.y.label, xTicks, yTicks, func(c draw.Canvas) {
		for n, v := range h.values {
			fillBox(c, shade(v), tile(c, n/h.along, n%h.along, h.down, h.along))
		}
		h.annotate(c, z)
	})
	bar := axes(44, f.z.label, "", z.ticks(6), nil, func(c draw.Canvas) {
		for j, colour := range ramp {
			fillBox(c, colour, tile(c, 0, j, 1, len(ramp)))
		}
	})
	blocks := []block{cells, {bar.height, func(c draw.Canvas) { bar.draw(draw.Crop(c, inner/5, -inner/8, 0, 0)) }}}
	blocks = append(blocks, legend(h.key(z)))
	if h.down < len(h.rows) || h.along < len(h.columns) {
		blocks = append(blocks, footnote(fmt.Sprintf("The %d × %d cells are drawn as %d × %d blocks, each in the colour of its largest value.",
			len(h.rows), len(h.columns), h.down, h.along)))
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
		if z.unit(v) < 0.55 && !z.under(v) {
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
