package figure

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const mostBars = 500

// barBlocks lays out a bar chart, with each bar's value written at its end.
func (f *Figure) barBlocks() ([]block, error) {
	rows, each := len(f.bars), len(f.series)
	if rows*each > mostBars {
		return nil, fmt.Errorf("figure: a chart holds at most %d bars, not %d", mostBars, rows*each)
	}
	x, base, err := f.barSpan()
	if err != nil {
		return nil, err
	}
	colour := colours(f.series)
	var entries []entry
	for i, s := range f.series {
		if each > 1 {
			entries = append(entries, s.entry(colour[i]))
		}
	}
	const thickness, gap = 11, 7
	slot := vg.Length(each*thickness + gap)
	ticks, style := x.ticks(6), textStyle(noteSize, ink, text.XLeft, text.YCenter)
	chart := axes(slot*vg.Length(rows)+36, f.x.label, f.y.label, ticks, categories(f.bars, 1, true), func(c draw.Canvas) {
		grid(c, ticks, nil)
		f.drawRules(c, x, span{hi: math.NaN()}) // No horizontal one is in view.
		at := func(v float64) vg.Length { return c.X(min(max(x.unit(v), 0), 1)) }
		if base != 0 {
			across(c, draw.LineStyle{Color: grey, Width: 0.5}, x.unit(base), true)
		}
		for n, s := range f.series {
			for row, v := range s.xs {
				top := c.Y(1-(float64(row)+0.5)/float64(rows)) + thickness*(vg.Length(each)/2-vg.Length(n))
				end := at(base)
				if x.holds(v) {
					fillBox(c, colour[n], vg.Rectangle{Min: vg.Point{X: end, Y: top - thickness + 1}, Max: vg.Point{X: at(v), Y: top}})
					end = max(end, at(v))
				}
				label := vg.Point{X: end + 3, Y: top - thickness/2.0 + 1}
				fillBox(c, white, style.Rectangle(number(v)).Add(label)) // Hides the lines behind it.
				c.FillText(style, label, number(v))
			}
		}
	})
	return []block{chart, legend(append(entries, f.ruleEntries()...))}, nil
}

// barSpan returns an axis that leaves room for the numbers, and the value from which the bars grow.
// A log scale has no 0, so there a base of 0 stands for the left edge, below the shortest bar.
func (f *Figure) barSpan() (x span, base float64, err error) {
	var lengths []float64
	for _, s := range f.series {
		lengths = append(lengths, s.xs...)
	}
	values := append(f.rulePositions(true), lengths...)
	x, err = f.x.fit(values, 0)
	if x.log && likeFactors(lengths) {
		base = 1
	}
	switch {
	case err != nil || f.x.limits != nil:
		return x, base, err
	case base == 1:
		x, err = axis{scale: Log}.fit(append(values, 1, 2), 0) // The 2 is for factors that are all 1.
	case x.log:
		x.lo = math.Floor(x.lo - 0.1)
	case slices.ContainsFunc(values, func(v float64) bool { return finite(v) && v != 0 }):
		x, err = axis{scale: Linear}.fit(append(values, 0), 0)
	}
	x.hi += 0.16 * (x.hi - x.lo)
	return x, base, err
}

// likeFactors reports whether 1 is the natural base of values on a log scale: they reach it, and
// none is a decade below it. Errors and steps are seldom so.
func likeFactors(values []float64) bool {
	return slices.ContainsFunc(values, func(v float64) bool { return finite(v) && v >= 1 }) &&
		!slices.ContainsFunc(values, func(v float64) bool { return v > 0 && v <= 0.1 })
}
