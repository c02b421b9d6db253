package figure

import (
	"fmt"
	"math"
)

// Figure is a plot under construction. Its zero value is an empty x-y plot.
type Figure struct {
	title   string
	x, y, z axis
	series  []series
	rules   []rule
	bars    []string // the labels of a bar chart, whose values are the series' xs
	heat    *heat
	diagram *diagram
	notes   []note
	err     error // the first bad argument
}

// New returns an empty x-y plot.
func New() *Figure { return new(Figure) }

// Title sets the line above the plot.
func (f *Figure) Title(title string) *Figure {
	f.title = title
	return f
}

// X sets the label and scale of the horizontal axis.
func (f *Figure) X(label string, scale Scale) *Figure { return f.describe(&f.x, label, scale) }

// Y sets the label and scale of the vertical axis.
func (f *Figure) Y(label string, scale Scale) *Figure { return f.describe(&f.y, label, scale) }

// Z sets the label and scale of a heat map's colours.
func (f *Figure) Z(label string, scale Scale) *Figure { return f.describe(&f.z, label, scale) }

// XRange shows the horizontal axis from lo to hi, which are finite and increasing.
func (f *Figure) XRange(lo, hi float64) *Figure { return f.limit(&f.x, lo, hi) }

// YRange shows the vertical axis from lo to hi, which are finite and increasing.
func (f *Figure) YRange(lo, hi float64) *Figure { return f.limit(&f.y, lo, hi) }

// ZRange spreads a heat map's colours from lo to hi, which are finite and increasing.
// Cells beyond them are marked as off the scale.
func (f *Figure) ZRange(lo, hi float64) *Figure { return f.limit(&f.z, lo, hi) }

func (f *Figure) describe(a *axis, label string, scale Scale) *Figure {
	if scale < Auto || scale > Log {
		return f.failf("the scale of %q must be Auto, Linear or Log, not %d", label, scale)
	}
	a.label, a.scale = label, scale
	return f
}

func (f *Figure) limit(a *axis, lo, hi float64) *Figure {
	if !finite(lo) || !finite(hi) || lo >= hi {
		return f.failf("a range must be finite and increasing, not %v to %v", lo, hi)
	}
	a.limits = []float64{lo, hi}
	return f
}

func (f *Figure) failf(format string, args ...any) *Figure {
	if f.err == nil {
		f.err = fmt.Errorf("figure: "+format, args...)
	}
	return f
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }
