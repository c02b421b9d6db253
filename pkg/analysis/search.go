package analysis

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/lsalab/lsalab/pkg/internal/progress"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/moments"
)

const (
	scanRatio     = 1.7782794100389228 // four steps to a decade
	stepTolerance = 1e-5               // relative, of the best step
	maxSamples    = int64(1e18)
	maxExtension  = 1e15 // the factor by which a scan may leave its range, on either side
)

// search looks for good constant steps with the exact engine.
type search struct {
	sys     *lsa.System
	metric  lsa.Metric
	initial float64 // the error of θ₀
	floor   float64 // that of the best θ
	unit    float64 // 1/max‖A‖: the step at which one update can move θ by its own size
	tried   int64
}

// errors returns the exact error of a step at the given times. It is +Inf where the
// engine has no value, and reason then says why.
func (s *search) errors(ctx context.Context, step float64, at ...int64) (values []float64, reason lsa.Absent, err error) {
	s.tried++
	progress.Report(ctx, "trying steps", s.tried, 0)
	curve, err := moments.MSE(progress.With(ctx, nil), s.sys, lsa.Plan{Step: lsa.Constant(step), At: at, Metric: s.metric})
	values = curve.Values()
	for i, p := range curve.Points {
		if p.Absent != "" {
			values[i], reason = math.Inf(1), p.Absent
		}
	}
	return values, reason, err
}

func (s *search) try(ctx context.Context, step float64, k int64) (Choice, error) {
	values, reason, err := s.errors(ctx, step, k)
	if err != nil {
		return Choice{}, err
	}
	return Choice{Step: step, Samples: k, MSE: values[0], Absent: reason}, nil
}

// bestStep returns the step with the least error after k updates. It scans from top
// down to steps too small to move θ.
func (s *search) bestStep(ctx context.Context, k int64, top float64) (Choice, error) {
	if math.IsInf(s.unit, 0) || math.IsNaN(s.unit) {
		return Choice{}, lsa.Absent("A is 0, so nothing pulls θ towards its target")
	}
	return s.minimise(ctx, k, math.Min(top, 0.1*s.unit/float64(k))/scanRatio, top)
}

// minimise refines the promising local minima of a scan from low to high.
func (s *search) minimise(ctx context.Context, k int64, low, high float64) (Choice, error) {
	scan, err := s.scan(ctx, k, low, high)
	if err != nil {
		return Choice{}, err
	}
	best := slices.MinFunc(scan, byError)
	if best.Absent != "" {
		return Choice{}, best.Absent
	}
	for i, least := 1, best.MSE; i+1 < len(scan); i++ {
		if e := scan[i].MSE; e <= 2*least && e < scan[i-1].MSE && e <= scan[i+1].MSE {
			refined, err := s.refine(ctx, scan[i-1], scan[i], scan[i+1])
			if err != nil {
				return Choice{}, err
			}
			best = slices.MinFunc([]Choice{best, refined}, byError)
		}
	}
	if best.MSE >= s.initial*(1-1e-12) {
		return Choice{}, lsa.Absent(fmt.Sprintf("no step improves on θ₀, whose error is %s", short(s.initial)))
	}
	return best, nil
}

func byError(a, b Choice) int { return cmp.Compare(a.MSE, b.MSE) }

// scan tries increasing steps from low to high, and goes on at either end for as long
// as the error falls there.
func (s *search) scan(ctx context.Context, k int64, low, high float64) ([]Choice, error) {
	var scan []Choice
	falling := func() bool { n := len(scan); return n < 2 || scan[n-1].MSE < scan[n-2].MSE }
	for step := low; step <= high || step <= high*maxExtension && falling(); step *= scanRatio {
		c, err := s.try(ctx, step, k)
		if err != nil {
			return nil, err
		}
		scan = append(scan, c)
	}
	for scan[0].Step > low/maxExtension && scan[0].MSE < scan[1].MSE {
		c, err := s.try(ctx, scan[0].Step/scanRatio, k)
		if err != nil {
			return nil, err
		}
		scan = slices.Insert(scan, 0, c)
	}
	return scan, nil
}

// refine narrows three steps, of which the middle one is best, around their minimum. It
// interpolates while its moves keep shrinking, and otherwise takes a golden section.
func (s *search) refine(ctx context.Context, low, best, high Choice) (Choice, error) {
	previous, before := math.Inf(1), math.Inf(1) // the last two moves
	for high.Step/low.Step > 1+3*stepTolerance {
		left, right := math.Log(low.Step/best.Step), math.Log(high.Step/best.Step)
		wider := right
		if -left > right {
			wider = left
		}
		riseLeft, riseRight := low.MSE-best.MSE, high.MSE-best.MSE
		move := (left*left*riseRight - right*right*riseLeft) / (2 * (left*riseRight - right*riseLeft))
		switch {
		case math.IsNaN(move) || math.Abs(move) > before/2:
			move = (2 - math.Phi) * wider
		case math.Abs(move) < stepTolerance:
			move = math.Copysign(stepTolerance, wider)
		}
		previous, before = math.Abs(move), previous

		c, err := s.try(ctx, best.Step*math.Exp(move), best.Samples)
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

// fewestSamples alternates two improvements: the first time at which a step reaches the
// target, and the best step for one update fewer. Near the optimum the time depends
// on the step only to second order, so a few rounds suffice.
func (s *search) fewestSamples(ctx context.Context, target, maxStable float64) (Choice, error) {
	step, err := s.settlingBelow(ctx, target, maxStable)
	if err != nil {
		return Choice{}, err
	}
	best, err := s.firstBelow(ctx, step, target, maxSamples)
	for round := 0; err == nil && best.Samples > 1; round++ {
		// At very large counts one update changes the error by less than its rounding.
		k := best.Samples - max(1, best.Samples/1e9)
		var next Choice
		if round == 0 {
			next, err = s.bestStep(ctx, k, maxStable)
		} else {
			next, err = s.minimise(ctx, k, best.Step/scanRatio, best.Step*scanRatio)
		}
		if err != nil || next.MSE > target {
			return best, failure(err)
		}
		best, err = s.firstBelow(ctx, next.Step, target, k)
	}
	return best, err
}

// settlingBelow returns a step whose steady error is clearly below the target.
func (s *search) settlingBelow(ctx context.Context, target, maxStable float64) (float64, error) {
	for step := maxStable / 2; step*float64(maxSamples) > s.unit; {
		limit, err := moments.Steady(progress.With(ctx, nil), s.sys, step, s.metric)
		if err != nil {
			return 0, err
		}
		excess, room := limit.MSE-s.floor, target-s.floor
		if excess < 0.9*room {
			return step, nil
		}
		step *= math.Max(1e-3, room/excess/2) // for small steps the excess is proportional to the step
	}
	return 0, errTooMany
}

const errTooMany = lsa.Absent("it takes more than 1e18 updates")

// firstBelow returns the first time up to last at which a step's error is at most the target.
func (s *search) firstBelow(ctx context.Context, step, target float64, last int64) (Choice, error) {
	const points = 48
	found := Choice{Absent: errTooMany}
	for before := int64(0); found.Absent != "" || found.Samples > before+1; last = found.Samples - 1 {
		times := lsa.LogTimes(1, last-before, points)
		if found.Absent == "" { // a bracket is searched evenly
			times = evenTimes(last-before, points)
		}
		for i := range times {
			times[i] += before
		}
		values, reason, err := s.errors(ctx, step, times...)
		if err != nil {
			return Choice{}, err
		}
		i := slices.IndexFunc(values, func(v float64) bool { return v <= target })
		switch {
		case i < 0 && found.Absent != "":
			return Choice{}, cmp.Or(reason, found.Absent)
		case i < 0:
			return found, nil
		case i > 0:
			before = times[i-1]
		}
		found = Choice{Step: step, Samples: times[i], MSE: values[i]}
	}
	return found, nil
}

// evenTimes returns at most n evenly spaced times that end with last.
func evenTimes(last, n int64) []int64 {
	var times []int64
	for k, gap := last, (last+n-1)/n; k > 0; k -= gap {
		times = append(times, k)
	}
	slices.Reverse(times)
	return times
}
