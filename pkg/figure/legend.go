package figure

import (
	"cmp"
	"image/color"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// entry is a sample and its name.
type entry struct {
	name   string
	sample func(draw.Canvas)
}

// legend returns a block with the named entries, in centred rows.
func legend(entries []entry) block {
	const sample, space, gap, leading = 22, 5, 16, 14
	style := textStyle(tickSize, ink, text.XLeft, text.YCenter)
	var rows [][]entry
	var widths []vg.Length
	for _, e := range entries {
		e.name = shorten(e.name, 90)
		if e.name == "" {
			continue
		}
		width := sample + space + style.Width(e.name) + gap
		if len(rows) == 0 || widths[len(rows)-1]+width > inner+gap {
			rows, widths = append(rows, nil), append(widths, 0)
		}
		rows[len(rows)-1] = append(rows[len(rows)-1], e)
		widths[len(rows)-1] += width
	}
	return block{leading*vg.Length(len(rows)) + 3, func(c draw.Canvas) {
		for i, row := range rows {
			at := vg.Point{X: c.Center().X - (widths[i]-gap)/2, Y: c.Max.Y - leading*(vg.Length(i)+0.5)}
			for _, e := range row {
				e.sample(draw.Canvas{Canvas: c.Canvas, Rectangle: vg.Rectangle{
					Min: at.Add(vg.Point{Y: -4}), Max: at.Add(vg.Point{X: sample, Y: 4}),
				}})
				c.FillText(style, at.Add(vg.Point{X: sample + space, Y: 0.5}), e.name)
				at.X += sample + space + style.Width(e.name) + gap
			}
		}
	}}
}

func (s series) entry(colour color.NRGBA) entry {
	name := s.label()
	if name != "" && s.lo != nil && s.shape != shaded {
		name += cmp.Or(s.bandName, " (95% band)")
	}
	return entry{name, func(c draw.Canvas) {
		if s.lo != nil {
			fillBox(c, translucent(colour), c.Rectangle)
		}
		switch s.shape {
		case solid, dashed, broad:
			across(c, s.lineStyle(colour), 0.5, false)
		case dots:
			c.DrawGlyph(glyph(colour, draw.CircleGlyph{}, dotRadius), c.Center())
		case boxes:
			fillBox(c, colour, c.Rectangle)
		}
	}}
}
