package figure

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/lsalab/lsalab/pkg/lsa"
)

const (
	// z95 is the half-width of a 95% interval, in standard errors.
	z95 = 1.96
	// visibleError is the relative error that is about as thick as a line, on an axis of one decade.
	visibleError = 5e-3
)

// Curves returns a log-log plot of errors against time. See [Figure.Curves].
func Curves(curves ...lsa.Curve) *Figure {
	return New().X("updates k", Log).Y("", Log).Curves(curves...)
}

// Curves adds errors against time. A simulation gets its 95% band, and an expansion a band of its
// estimated error if that would show. A cross at the top marks each time without a value, and a
// note gives the reason. Diverged runs and the curves' own notes are reported too.
func (f *Figure) Curves(curves ...lsa.Curve) *Figure {
	for _, c := range curves {
		f.y.label = cmp.Or(f.y.label, c.Quantity)
		f.addCurve(c)
	}
	return f
}

func (f *Figure) addCurve(c lsa.Curve) {
	s := series{name: cmp.Or(c.Name, string(c.Kind)), role: c.Kind, shape: roleShapes[c.Kind]}
	points := slices.SortedStableFunc(slices.Values(c.Points), func(a, b lsa.Point) int { return cmp.Compare(a.K, b.K) })
	banded := slices.ContainsFunc(points, func(p lsa.Point) bool { return p.StdErr > 0 || p.RelativeError > visibleError })
	for _, p := range points {
		s.xs, s.ys = append(s.xs, float64(p.K)), append(s.ys, p.Value)
		if banded {
			halfWidth := z95*p.StdErr + p.RelativeError*p.Value
			s.lo, s.hi = append(s.lo, p.Value-halfWidth), append(s.hi, p.Value+halfWidth)
		}
		if p.Absent != "" {
			s.absent = append(s.absent, float64(p.K))
			s.ys[len(s.ys)-1] = math.NaN()
		}
	}
	if len(s.absent) == len(points) {
		s.absent = nil // The note says it all.
	}
	if c.Accuracy.Order > 0 {
		s.bandName = " (± estimated error)"
	}
	f.add(s)
	f.noteGaps(s.name, points)
	if c.Accuracy.RelativeError > visibleError {
		f.note(fmt.Sprintf("%s: %v", s.name, c.Accuracy))
	}
	if c.Diverged > 0 {
		f.note(fmt.Sprintf("%s: %d of %d runs diverged", s.name, c.Diverged, c.Runs))
	}
	for _, note := range c.Notes {
		f.note(note, s.name)
	}
}

// noteGaps explains the first few stretches of absent points.
func (f *Figure) noteGaps(name string, points []lsa.Point) {
	const most = 3
	for start, gaps := 0, 0; start < len(points) && gaps < most; start++ {
		if points[start].Absent == "" {
			continue
		}
		end := start
		for end+1 < len(points) && points[end+1].Absent != "" {
			end++
		}
		first, last := number(float64(points[start].K)), number(float64(points[end].K))
		where := fmt.Sprintf(" from k = %s to %s", first, last)
		switch {
		case end-start+1 == len(points):
			where = ""
		case start == end:
			where = " at k = " + first
		}
		f.note(fmt.Sprintf("%s has no value%s: %s", name, where, points[end].Absent))
		start, gaps = end, gaps+1
	}
}
