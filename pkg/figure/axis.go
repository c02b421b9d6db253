package figure

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot"
)

// Scale says how an axis spaces its values.
type Scale int

// The scales.
const (
	Auto   Scale = iota // Log if the values are positive and span a factor of 50, otherwise Linear
	Linear              // equal distances are equal differences
	Log                 // equal distances are equal ratios
)

// axis is what the user asked for.
type axis struct {
	label  string
	scale  Scale
	limits []float64 // nil, or the two ends
}

// span maps the values shown on an axis to [0, 1]. Everything is drawn in these
// coordinates, so no value can overflow or upset gonum/plot's log scale.
type span struct {
	log    bool
	whole  bool    // the data are integers, so the ticks should be
	lo, hi float64 // the ends, after warp
}

// fit returns a span that holds the values, with margin times its length to spare at each end.
func (a axis) fit(values []float64, margin float64) (span, error) {
	if a.limits != nil {
		values, margin = a.limits, 0
	}
	values = slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return !finite(v) })
	s := span{log: a.scale == Log}
	if a.scale == Auto && len(values) > 0 {
		least := slices.Min(values)
		s.log = least > 0 && slices.Max(values) >= 50*least
	}
	if s.log && a.limits != nil && a.limits[0] <= 0 {
		return s, fmt.Errorf("figure: a log scale cannot start at %v", a.limits[0])
	}
	values = slices.DeleteFunc(values, func(v float64) bool { return !s.holds(v) })
	if len(values) == 0 {
		values = []float64{1}
	}
	s.whole = a.limits == nil && !slices.ContainsFunc(values, func(v float64) bool { return v != math.Trunc(v) })
	s.lo, s.hi = s.warp(slices.Min(values)), s.warp(slices.Max(values))
	pad := margin * (s.hi - s.lo)
	// Rounding noise in a constant series is not worth an axis.
	if size := math.Abs(s.hi); s.log && s.hi-s.lo < 1e-9 {
		pad = 1
	} else if s.hi-s.lo <= max(1e-9*size, 1e-305) {
		s.whole = false
		pad = size / 2
		if pad < 1e-300 {
			pad = s.warp(1)
		}
	}
	s.lo, s.hi = s.lo-pad, s.hi+pad
	return s, nil
}

// holds reports whether v has a place on the scale.
func (s span) holds(v float64) bool { return finite(v) && (v > 0 || !s.log) }

// over and under report whether v is beyond an end of the span.
func (s span) over(v float64) bool  { return s.unit(v) > 1 && !inside(s.unit(v)) }
func (s span) under(v float64) bool { return s.unit(v) < 0 && !inside(s.unit(v)) }

// warp takes the logarithm or, so that differences cannot overflow, a quarter.
func (s span) warp(v float64) float64 {
	if s.log {
		return math.Log10(max(v, 0))
	}
	return v / 4
}

// unit returns the position of v. Far values are brought nearer, for the clipper's sake.
func (s span) unit(v float64) float64 { return s.position(s.warp(v)) }

func (s span) position(warped float64) float64 {
	return min(max((warped-s.lo)/(s.hi-s.lo), -1e3), 1e3)
}

// value is the inverse of unit.
func (s span) value(u float64) float64 {
	warped := s.lo + u*(s.hi-s.lo)
	if s.log {
		return math.Pow(10, warped)
	}
	return 4 * warped
}

// ticks returns at most about n labelled ticks, at unit positions.
func (s span) ticks(n int) []plot.Tick {
	if s.log && s.hi-s.lo >= 1 {
		return s.decades(n)
	}
	lo, hi := max(s.value(0), -math.MaxFloat64), min(s.value(1), math.MaxFloat64)
	step := roundUp(hi/float64(n) - lo/float64(n))
	if s.whole && hi-lo >= 2 {
		step = max(step, 1)
	}
	var values []float64
	for i := range n + 1 {
		if v := (math.Ceil(lo/step-1e-9) + float64(i)) * step; v-1e-9*step <= hi {
			values = append(values, v)
		}
	}
	// Enough digits for the step, so that no label is rounded.
	needed := int(math.Ceil(math.Log10(max(-lo, hi)/step))) + 1
	ticks := make([]plot.Tick, len(values))
	for i, v := range values {
		ticks[i] = plot.Tick{Value: min(max(s.unit(v), 0), 1), Label: digits(v, min(max(needed, 1), 15))}
	}
	if len(ticks) > 5 && len([]rune(ticks[1].Label)) > 7 {
		return s.ticks(n - 1) // Long labels need more room.
	}
	return ticks
}

// decades returns ticks at powers of ten, with minor ones where there is room.
func (s span) decades(n int) []plot.Tick {
	length := s.hi - s.lo
	stride := max(1, int(roundUp(length/float64(n+2))))
	var ticks []plot.Tick
	add := func(exponent float64, label string) {
		if u := s.position(exponent); u > -1e-9 && u < 1+1e-9 {
			ticks = append(ticks, plot.Tick{Value: min(max(u, 0), 1), Label: label})
		}
	}
	for e := int(math.Floor(s.lo)); float64(e) <= s.hi+1e-9; e++ {
		switch {
		case length < 2:
			add(float64(e), number(math.Pow10(e)))
		case e%stride == 0:
			add(float64(e), power(e))
		case stride <= 5:
			add(float64(e), "")
		}
		for m := 2.0; m < 10 && length <= 8; m++ {
			label := ""
			if length < 2 && (m == 2 || m == 5) {
				label = number(m * math.Pow10(e))
			}
			add(float64(e)+math.Log10(m), label)
		}
	}
	return ticks
}

// roundUp returns the least of 1, 2 and 5 times a power of ten that is at least v.
func roundUp(v float64) float64 {
	unit := math.Pow(10, math.Floor(math.Log10(v)))
	for _, m := range []float64{1, 2, 5} {
		if m*unit >= v {
			return m * unit
		}
	}
	return 10 * unit
}

// categories returns ticks in the middle of equal slots, at least stride slots apart.
func categories(labels []string, stride int, downward bool) []plot.Tick {
	if stride > 4 {
		stride = int(roundUp(float64(stride)))
	}
	var ticks []plot.Tick
	for i := 0; i < len(labels); i += stride {
		u := (float64(i) + 0.5) / float64(len(labels))
		if downward {
			u = 1 - u
		}
		ticks = append(ticks, plot.Tick{Value: u, Label: shorten(labels[i], 44)})
	}
	return ticks
}
