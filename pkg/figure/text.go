package figure

import (
	"image/color"
	"strings"
	"sync"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"github.com/lsalab/lsalab/pkg/internal/visible"
)

// The default font of gonum/plot lacks ⁻, and so would draw 10⁻³ as 10³.
var typeface = font.Font{Typeface: "DejaVu", Variant: "Sans"}

var typesetter = sync.OnceValue(func() text.Handler {
	face, err := opentype.Parse(dejavusans.TTF)
	if err != nil {
		panic(err) // The font is compiled in.
	}
	return text.Plain{Fonts: font.NewCache(font.Collection{{Font: typeface, Face: face}})}
})

// Sizes of type, in points.
const (
	titleSize = 11
	labelSize = 9.5
	tickSize  = 8.5
	noteSize  = 7.5
)

func textStyle(size vg.Length, colour color.Color, x text.XAlignment, y text.YAlignment) text.Style {
	return text.Style{Color: colour, Font: font.From(typeface, size), XAlign: x, YAlign: y, Handler: typesetter()}
}

// wrap breaks s at spaces into lines no wider than width.
func wrap(style text.Style, s string, width vg.Length) []string {
	var lines []string
	for word := range strings.FieldsSeq(s) {
		if n := len(lines) - 1; n >= 0 && style.Width(lines[n]+" "+word) <= width {
			lines[n] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

// shorten returns s on one line of at most n characters, all of them visible. Any text
// of the user's passes through it on its way to the page.
func shorten(s string, n int) string {
	runes := []rune(strings.Join(strings.Fields(visible.Text(s)), " "))
	if len(runes) <= n {
		return string(runes)
	}
	return string(runes[:n-1]) + "…"
}

// outlined is a canvas that draws text as shapes. Gonum's PDF canvas has no
// Greek letters, and an SVG would depend on the reader's fonts.
type outlined struct{ vg.CanvasWriterTo }

func (c outlined) FillString(face font.Face, at vg.Point, s string) {
	var buf sfnt.Buffer
	em := fixed.I(int(face.Face.UnitsPerEm()))
	unit := face.Font.Size / vg.Length(em)
	var path vg.Path
	for i, r := range s {
		index, _ := face.Face.GlyphIndex(&buf, r) // A missing glyph is drawn as a box.
		segments, _ := face.Face.LoadGlyph(&buf, index, em, nil)
		left := at.X + face.Width(s[:i]+string(r)) - face.Width(string(r))
		point := func(p fixed.Point26_6) vg.Point {
			return vg.Point{X: left + unit*vg.Length(p.X), Y: at.Y - unit*vg.Length(p.Y)}
		}
		for _, segment := range segments {
			first := point(segment.Args[0])
			switch segment.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(first)
			case sfnt.SegmentOpLineTo:
				path.Line(first)
			default: // TrueType's curves are quadratic, and PDF has only cubic ones.
				from, to := path[len(path)-1].Pos, point(segment.Args[1])
				path.CubeTo(from.Add(first.Scale(2)).Scale(1.0/3), to.Add(first.Scale(2)).Scale(1.0/3), to)
			}
		}
	}
	if len(path) > 0 {
		c.Fill(path)
	}
}
