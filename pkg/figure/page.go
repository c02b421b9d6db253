package figure

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// The page, in points.
const (
	border     = 8
	inner      = 7*vg.Inch - 2*border
	plotHeight = 3.5 * vg.Inch
)

// block is a strip of the page. Blocks are stacked from the top.
type block struct {
	height vg.Length
	draw   func(draw.Canvas)
}

// blocks lays the figure out.
func (f *Figure) blocks() ([]block, error) {
	if f.err != nil {
		return nil, f.err
	}
	body := f.xyBlocks
	switch {
	case f.heat != nil:
		body = f.heatBlocks
	case f.bars != nil:
		body = f.barBlocks
	case f.diagram != nil:
		body = f.diagramBlocks
	}
	middle, err := body()
	if err != nil {
		return nil, err
	}
	blocks := append([]block{paragraph(f.title, textStyle(titleSize, ink, text.XCenter, text.YTop))}, middle...)
	for _, n := range f.notes {
		blocks = append(blocks, footnote(n.String()))
	}
	return blocks, nil
}

func footnote(s string) block {
	return paragraph(s, textStyle(noteSize, grey, text.XLeft, text.YTop))
}

func paragraph(s string, style text.Style) block {
	lines := wrap(style, shorten(s, 1000), inner)
	if len(lines) == 0 {
		return block{draw: func(draw.Canvas) {}}
	}
	leading := 1.3 * style.Font.Size
	return block{leading*vg.Length(len(lines)) + leading/3, func(c draw.Canvas) {
		for i, line := range lines {
			c.FillText(style, vg.Point{X: c.X(-float64(style.XAlign)), Y: c.Max.Y - leading*vg.Length(i)}, line)
		}
	}}
}

// painter draws in the unit square of a plot.
type painter func(draw.Canvas)

func (p painter) Plot(c draw.Canvas, _ *plot.Plot) { p(c) }

// axes returns a block with two axes from 0 to 1 around what paint draws.
func axes(height vg.Length, xLabel, yLabel string, xTicks, yTicks []plot.Tick, paint painter) block {
	p := plot.New()
	p.Add(paint)
	setAxis := func(a *plot.Axis, label string, ticks []plot.Tick, room vg.Length) {
		a.Min, a.Max, a.Padding = 0, 1, 0
		a.Color, a.Tick.Color, a.Tick.Length = grey, grey, 4
		a.Tick.Marker = plot.ConstantTicks(ticks)
		a.Tick.Label = textStyle(tickSize, ink, a.Tick.Label.XAlign, a.Tick.Label.YAlign)
		a.Label.TextStyle = textStyle(labelSize, ink, a.Label.TextStyle.XAlign, a.Label.TextStyle.YAlign)
		a.Label.Text, a.Label.Padding = shorten(label, 90), 4
		if width := a.Label.TextStyle.Width(a.Label.Text); width > room {
			a.Label.TextStyle.Font.Size *= room / width
		}
	}
	setAxis(&p.X, xLabel, xTicks, inner*0.8)
	setAxis(&p.Y, yLabel, yTicks, height*0.85)
	const gap = 6
	return block{height + gap, func(c draw.Canvas) { p.Draw(draw.Crop(c, 0, -border, gap, 0)) }}
}

// grid draws a faint line at each labelled tick.
func grid(c draw.Canvas, xTicks, yTicks []plot.Tick) {
	style := draw.LineStyle{Color: faint, Width: 0.5}
	for _, t := range xTicks {
		if !t.IsMinor() {
			across(c, style, t.Value, true)
		}
	}
	for _, t := range yTicks {
		if !t.IsMinor() {
			across(c, style, t.Value, false)
		}
	}
}

// across draws a line over the whole plot at the unit position u, if that is inside.
func across(c draw.Canvas, style draw.LineStyle, u float64, vertical bool) {
	switch {
	case !inside(u):
	case vertical:
		c.StrokeLine2(style, c.X(u), c.Min.Y, c.X(u), c.Max.Y)
	default:
		c.StrokeLine2(style, c.Min.X, c.Y(u), c.Max.X, c.Y(u))
	}
}

func inside(u float64) bool { return u > -1e-9 && u < 1+1e-9 }
