package figure

import (
	"slices"
	"strings"

	"github.com/lsalab/lsalab/pkg/lsa"
)

// shape is how a series is drawn.
type shape int

const (
	solid shape = iota
	dashed
	broad // dashes that show beside a solid line which covers them
	dots
	shaded // only the band
	boxes  // the bars of a bar chart
)

// series is one entry of the legend.
type series struct {
	name     string
	detail   string // follows the name, in each part of a line that was split
	sibling  bool   // it is such a part, and not the first
	pattern  int    // of dashes, for a solid line whose colour an earlier one has
	role     lsa.Kind
	shape    shape
	xs, ys   []float64
	lo, hi   []float64               // a band, or nil
	bandName string                  // for the legend, if the band is no 95% interval
	absent   []float64               // the xs to mark as having no value
	fn       func(x float64) float64 // stands for xs and ys until the axis is known
}

// label returns the series' text in the legend.
func (s series) label() string {
	if s.name == "" || s.detail == "" {
		return s.name + s.detail
	}
	return s.name + ", " + s.detail
}

var roleShapes = map[lsa.Kind]shape{lsa.Bound: dashed, lsa.Certificate: broad, lsa.Exact: solid, lsa.Simulated: dots}

// Line adds a solid line through the points (xs[i], ys[i]). Here and in the
// other methods that add a series, an empty name stays out of the legend, and a
// name that starts with "bound", "certificate", "exact" or "simulated" takes that role's colour.
func (f *Figure) Line(name string, xs, ys []float64) *Figure {
	return f.add(series{name: name, role: roleOf(name), shape: solid, xs: xs, ys: ys})
}

// Dashed adds a dashed line through the points (xs[i], ys[i]).
func (f *Figure) Dashed(name string, xs, ys []float64) *Figure {
	return f.add(series{name: name, role: roleOf(name), shape: dashed, xs: xs, ys: ys})
}

// Points adds a dot at each (xs[i], ys[i]).
func (f *Figure) Points(name string, xs, ys []float64) *Figure {
	return f.add(series{name: name, role: roleOf(name), shape: dots, xs: xs, ys: ys})
}

// Band shades the area between lo and hi. A band with an empty name belongs to
// the series before it, and has its colour.
func (f *Figure) Band(name string, xs, lo, hi []float64) *Figure {
	if len(lo) != len(xs) || len(hi) != len(xs) {
		return f.failf("band %q has %d x values, %d lower and %d upper ones", name, len(xs), len(lo), len(hi))
	}
	return f.add(series{name: name, role: roleOf(name), shape: shaded, xs: xs, ys: hi, lo: lo, hi: hi})
}

// Func adds the graph of fn as a dashed reference line, across the range that
// the other series or [Figure.XRange] give.
func (f *Figure) Func(name string, fn func(x float64) float64) *Figure {
	if fn == nil {
		return f.failf("the function %q is nil", name)
	}
	return f.add(series{name: name, role: roleOf(name), shape: dashed, fn: fn})
}

// Names renames the first series, in the order in which they were added. The parts of a line that
// [Lines] or [LinesBy] split count as one series.
func (f *Figure) Names(names ...string) *Figure {
	seen := 0
	for i, s := range f.series {
		if !s.sibling {
			seen++
		}
		if seen <= len(names) {
			f.series[i].name = names[seen-1]
		}
	}
	if len(names) > seen {
		return f.failf("%d names for %d series", len(names), seen)
	}
	return f
}

func (f *Figure) add(s series) *Figure {
	if f.bars != nil || f.heat != nil || f.diagram != nil {
		return f.failf("series %q cannot be added to a bar chart, a heat map or a diagram", s.name)
	}
	if len(s.xs) != len(s.ys) {
		return f.failf("series %q has %d x values and %d y values", s.name, len(s.xs), len(s.ys))
	}
	// The caller may reuse its slices before the figure is drawn.
	s.xs, s.ys, s.lo, s.hi = slices.Clone(s.xs), slices.Clone(s.ys), slices.Clone(s.lo), slices.Clone(s.hi)
	f.series = append(f.series, s)
	return f
}

// roleOf returns the role that a name starts with, if any.
func roleOf(name string) lsa.Kind {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r < 'a' || r > 'z' })
	if len(words) > 0 {
		if _, ok := roleShapes[lsa.Kind(words[0])]; ok {
			return lsa.Kind(words[0])
		}
	}
	return ""
}
