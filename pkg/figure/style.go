package figure

import (
	"image/color"
	"slices"

	"github.com/lsalab/lsalab/pkg/lsa"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// The palette starts with Okabe and Ito's colours, less their yellow, which is faint on white.
var (
	blue      = rgb(0x0072B2)
	vermilion = rgb(0xD55E00)
	green     = rgb(0x009E73)
	pink      = rgb(0xCC79A7)
	spare     = []color.NRGBA{rgb(0xE69F00), pink, rgb(0x56B4E9), rgb(0x000000), rgb(0x882255), rgb(0x999933), rgb(0x332288)}
	palette   = append([]color.NRGBA{blue, vermilion, green}, spare...)

	roleColours = map[lsa.Kind]color.NRGBA{lsa.Bound: vermilion, lsa.Certificate: pink, lsa.Exact: blue, lsa.Simulated: green}

	ink   = rgb(0x222222)
	grey  = rgb(0x666666)
	faint = rgb(0xE4E4E4)
	white = rgb(0xFFFFFF)

	paleBlue = rgb(0xE3F0F8)

	ruleDashes = [][]vg.Length{{1.5, 2}, {6, 2, 1.5, 2}, {4, 3}, nil, {10, 3}}
	lineDashes = [][]vg.Length{nil, {6, 2.5}, {1.5, 2}, {7, 2, 1.5, 2}, {12, 3}}
)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 255}
}

func translucent(c color.NRGBA) color.NRGBA {
	c.A = 56
	return c
}

// colours returns a colour for each series. The first series in a role has the
// role's colour. But where every role has equally many, say an exact and a
// simulated curve for each of three steps, the i-th of each share a colour.
// So do the parts of a split line, where [partsShareColours].
func colours(all []series) []color.NRGBA {
	counts := map[lsa.Kind]int{}
	for _, s := range all {
		if s.role != "" {
			counts[s.role]++
		}
	}
	most, paired := 0, true
	for _, n := range counts {
		paired = paired && n > 1 && (most == 0 || n == most)
		most = max(most, n)
	}
	free := spare
	if paired {
		free = slices.Concat(palette[most%len(palette):], palette[:most%len(palette)])
	}
	if !paired && counts[lsa.Certificate] > 0 {
		free = slices.DeleteFunc(slices.Clone(spare), func(c color.NRGBA) bool { return c == pink })
	}
	result := make([]color.NRGBA, len(all))
	seen, used, shared := map[lsa.Kind]int{}, 0, partsShareColours(all)
	for i, s := range all {
		own, known := roleColours[s.role]
		switch {
		case s.shape == shaded && s.name == "" && i > 0, s.sibling && shared && !known:
			result[i] = result[i-1]
		case known && paired:
			result[i] = palette[seen[s.role]%len(palette)]
		case known && seen[s.role] == 0:
			result[i] = own
		default:
			result[i] = free[used%len(free)]
			used++
		}
		seen[s.role]++
	}
	return result
}

// partsShareColours reports whether colour is needed to tell several split lines apart, and
// there are enough patterns of dashes to tell the parts of each.
func partsShareColours(all []series) bool {
	lines, parts := 0, 0
	for _, s := range all {
		if !s.sibling && s.detail != "" {
			lines++
		}
		if !s.sibling {
			parts = 0
		}
		parts++
		if parts > len(lineDashes) {
			return false
		}
	}
	return lines > 1
}

// varyDashes gives the solid lines of the legend that share a colour a pattern each.
func varyDashes(all []series, colour []color.NRGBA) {
	used := map[color.NRGBA]int{}
	for i, s := range all {
		if s.shape == solid && s.label() != "" {
			all[i].pattern = used[colour[i]] % len(lineDashes)
			used[colour[i]]++
		}
	}
}

func (s series) lineStyle(c color.Color) draw.LineStyle {
	style := draw.LineStyle{Color: c, Width: 1.5, Dashes: lineDashes[s.pattern]}
	switch s.shape {
	case dashed:
		style.Dashes = []vg.Length{5, 2.5}
	case broad:
		style.Width, style.Dashes = 3.5, []vg.Length{3, 2.5}
	}
	return style
}

func ruleStyle(i int) draw.LineStyle {
	return draw.LineStyle{Color: grey, Width: 0.9, Dashes: ruleDashes[i%len(ruleDashes)]}
}

func glyph(c color.Color, shape draw.GlyphDrawer, radius vg.Length) draw.GlyphStyle {
	return draw.GlyphStyle{Color: c, Shape: shape, Radius: radius}
}

// arrowhead is a triangle that points up (1) or down (−1).
type arrowhead vg.Length

func (a arrowhead) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	r, tip := style.Radius, style.Radius*vg.Length(a)
	c.FillPolygon(style.Color, []vg.Point{{X: at.X - r, Y: at.Y - tip}, {X: at.X + r, Y: at.Y - tip}, {X: at.X, Y: at.Y + tip}})
}

func fillBox(c draw.Canvas, colour color.Color, box vg.Rectangle) {
	c.SetColor(colour)
	c.Fill(box.Path())
}
