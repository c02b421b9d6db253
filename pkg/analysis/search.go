package analysis

import (
	"context"
	"math"
	"slices"
)

const (
	// The first scan has two steps to a decade, and one around a known step has these nearRatio apart.
	scanRatio, nearRatio = 3.1622776601683795, 1.15
	// A scan leaves its range by at most maxExtension while the error falls. It passes the edge of
	// stability by at most maxOvershoot, until the error is blownUp times the least.
	maxExtension, maxOvershoot, blownUp = 1e15, 1e3, 1e4

	// closerLook is the seconds spent between the steps of the first scan, on at most maxCloser
	// trials. A gap is not split below the relative width minGap.
	closerLook, maxCloser, minGap = 0.2, 400, 0.004
	// A trial of more than dearTrial seconds is dear. A scan then ends once the error is risen times
	// the least, since large steps are the dearest, and a minimum is refined to dearPrecision only.
	dearTrial, risen, dearPrecision = 0.05, 3, 1e-6
	// hiddenSlope is how steeply the error may dip between two steps without a sign at either, on a
	// log-log scale.
	hiddenSlope = 4

	// maxRefined is the most minima that are refined.
	maxRefined = 8
	// deepestDip is the most that refining is expected to divide a sampled error by.
	deepestDip = 4
)

// terrain is what is known of the error before a search.
type terrain struct {
	initial float64 // the error of θ₀
	floor   float64 // that of the best θ
	unit    float64 // 1/max‖A‖: the step at which one update can move θ by its own size
	edge    Value   // of stability
}

// top returns the step up to which any scan goes.
func (t terrain) top() float64 {
	if t.edge.Absent != "" {
		return t.unit
	}
	return t.edge.Value
}

// search looks for the step with the least error at any of some times, which increase.
type search struct {
	gauge
	terrain
	tried int64
}

func (s *search) dear(last int64) bool { return s.cost(last) > dearTrial }

// minimise searches all the steps, from those too small to move θ to those that blow it up. It ends
// early if the first scan finds an error that is good enough.
func (s *search) minimise(ctx context.Context, times []int64, enough float64) (Choice, error) {
	const still = 0.1 // an εk‖A‖ at which θ hardly moves
	last, top := times[len(times)-1], s.top()
	goOn := func(scan []Choice) bool {
		end, least := scan[len(scan)-1], slices.MinFunc(scan, byError).MSE
		if s.dear(last) {
			return end.Step*scanRatio < top && end.MSE < risen*least
		}
		return end.Step < top || end.Step < maxOvershoot*top && end.MSE < blownUp*least
	}
	scan, err := s.scan(ctx, times, min(top, still*s.unit/float64(last)), scanRatio, goOn)
	if err == nil && slices.MinFunc(scan, byError).MSE < enough {
		return slices.MinFunc(scan, byError), nil
	}
	for closer := int(min(closerLook/s.cost(last), maxCloser)); err == nil && closer > 0; closer-- {
		i := s.likeliestGap(scan, last)
		if i < 0 {
			break
		}
		var middle Choice
		middle, err = s.try(ctx, scan[i].Step*math.Sqrt(scan[i+1].Step/scan[i].Step), times)
		scan = slices.Insert(scan, i+1, middle)
	}
	if err != nil {
		return Choice{}, err
	}
	return s.refineAll(ctx, scan, times)
}

// minimiseNear goes downhill from a step.
func (s *search) minimiseNear(ctx context.Context, times []int64, step float64) (Choice, error) {
	scan, err := s.scan(ctx, times, step, nearRatio, func([]Choice) bool { return false })
	if err != nil {
		return Choice{}, err
	}
	return s.refineAll(ctx, scan, times)
}

// scan tries increasing steps from the first while goOn allows. It goes on at either end for as
// long as the error falls there, in strides that grow to those of a first scan.
func (s *search) scan(ctx context.Context, times []int64, first, ratio float64, goOn func(scan []Choice) bool) ([]Choice, error) {
	var scan []Choice
	falls := func(end, inner Choice) bool { return end.MSE < inner.MSE }
	for step, stride := first, ratio; ; step *= stride {
		c, err := s.try(ctx, step, times)
		if err != nil {
			return nil, err
		}
		scan = append(scan, c)
		n := len(scan)
		if n > 1 && !goOn(scan) && !(step < first*maxExtension && falls(c, scan[n-2])) {
			break
		}
		if n > 2 {
			stride = min(stride*stride, scanRatio)
		}
	}
	for stride := ratio; scan[0].Step > first/maxExtension && falls(scan[0], scan[1]); stride = min(stride*stride, scanRatio) {
		c, err := s.try(ctx, scan[0].Step/stride, times)
		if err != nil {
			return nil, err
		}
		scan = slices.Insert(scan, 0, c)
	}
	return scan, nil
}

// likeliestGap returns the first of the two steps between which the lowest error could hide, or −1
// if none could hide below the least that is known. On a log-log scale, the error in a gap is taken
// to be at least that at its ends, less what the bends there and an unseen dip could take off. This
// is Piyavskii's method ("An Algorithm for Finding the Absolute Extremum of a Function", 1972).
func (s *search) likeliestGap(scan []Choice, last int64) int {
	least := slices.MinFunc(scan, byError).MSE
	height := func(i int) float64 { return math.Log(min(scan[i].MSE/least, blownUp)) }
	width := func(i int) float64 { return math.Log(scan[i+1].Step / scan[i].Step) }
	slope := func(i int) float64 {
		i = min(max(i, 0), len(scan)-2)
		return (height(i+1) - height(i)) / width(i)
	}
	likeliest, lowest := -1, -s.precision
	for i := range len(scan) - 1 {
		bend := max(math.Abs(slope(i)-slope(i-1)), math.Abs(slope(i+1)-slope(i)))
		moved := min(1, scan[i].Step*float64(last)/s.unit) // An error cannot dip before θ has moved.
		if bound := min(height(i), height(i+1)) - (bend+hiddenSlope*moved)*width(i)/2; bound < lowest && width(i) > minGap {
			likeliest, lowest = i, bound
		}
	}
	return likeliest
}

// refineAll refines the lowest local minima of a scan, unless they cannot beat the best.
func (s *search) refineAll(ctx context.Context, scan []Choice, times []int64) (Choice, error) {
	var minima []int
	for i := 1; i+1 < len(scan); i++ {
		if scan[i].MSE < scan[i-1].MSE && scan[i].MSE <= scan[i+1].MSE {
			minima = append(minima, i)
		}
	}
	slices.SortStableFunc(minima, func(i, j int) int { return byError(scan[i], scan[j]) })
	best := slices.MinFunc(scan, byError)
	for _, i := range minima[:min(len(minima), maxRefined)] {
		// A minimum is seldom further below its lowest sample than the neighbours are above it.
		if rise := max(scan[i-1].MSE, scan[i+1].MSE) / scan[i].MSE; scan[i].MSE/min(rise, deepestDip) > best.MSE {
			continue
		}
		refined, err := s.refine(ctx, times, scan[i-1], scan[i], scan[i+1])
		if err != nil {
			return Choice{}, err
		}
		best = slices.MinFunc([]Choice{best, refined}, byError)
	}
	if best.Absent != "" {
		return Choice{}, unmeasured{best.Absent}
	}
	return best, nil
}

// refine narrows three steps, of which the middle one is best, around their minimum. It takes the
// vertex of their parabola while its moves keep shrinking, and otherwise a golden section (Brent,
// "Algorithms for Minimization without Derivatives", chapter 5).
func (s *search) refine(ctx context.Context, times []int64, low, best, high Choice) (Choice, error) {
	previous, before := math.Inf(1), math.Inf(1) // the last two moves
	precision := s.precision
	if s.dear(times[len(times)-1]) {
		precision = max(precision, dearPrecision)
	}
	tolerance := math.Sqrt(precision) // of the step, since the error is flat at its minimum
	for high.Step/low.Step > 1+3*tolerance && max(low.MSE, high.MSE) > best.MSE*(1+precision) {
		left, right := math.Log(low.Step/best.Step), math.Log(high.Step/best.Step)
		wider := right
		if -left > right {
			wider = left
		}
		riseLeft, riseRight := low.MSE-best.MSE, high.MSE-best.MSE
		move := (left*left*riseRight - right*right*riseLeft) / (2 * (left*riseRight - right*riseLeft))
		switch {
		case math.IsNaN(move) || math.Abs(move) > before/2 || before <= tolerance:
			move = (2 - math.Phi) * wider
		case math.Abs(move) < tolerance:
			move = math.Copysign(tolerance, wider)
		}
		previous, before = math.Abs(move), previous

		c, err := s.try(ctx, best.Step*math.Exp(move), times)
		if err != nil {
			return Choice{}, err
		}
		if c.MSE < best.MSE {
			best, c = c, best
		}
		if c.Step < best.Step {
			low = c
		} else {
			high = c
		}
	}
	return best, nil
}
