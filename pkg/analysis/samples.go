package analysis

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/lsalab/lsalab/pkg/internal/progress"
	"github.com/lsalab/lsalab/pkg/lsa"
)

const (
	maxSamples = int64(1e18)

	// The error can dip and rise again as k grows, so a search for a target watches many times: all
	// up to everyTimeUpTo, then timesPerDecade, and the last few, which a periodic chain needs.
	everyTimeUpTo, timesPerDecade, lastFew = 128, 24, 12
	// bracketTimes is the number of times into which one curve cuts the bracket around a crossing.
	bracketTimes = 48

	errTooMany    = lsa.Absent("it takes more than 1e18 updates")
	errNotReached = lsa.Absent("no step that was tried reaches the target")
)

// fewestSamples returns the fewest updates at which some step reaches the target. From any choice
// that does, it descends to the best one nearby, and then searches all steps and all earlier times
// for another. The least error does not fall steadily with k, so a descent alone would not do.
func (s *search) fewestSamples(ctx context.Context, target float64) (Choice, error) {
	best, err := s.anyBelow(ctx, target)
	for err == nil {
		best, err = s.descend(ctx, best, target)
		if err != nil || best.Samples == 1 {
			break
		}
		var earlier Choice
		earlier, err = s.below(ctx, target, s.before(best.Samples))
		if lsa.Reason(err) != "" {
			return best, nil
		}
		best = earlier
	}
	return best, err
}

// anyBelow returns some choice that reaches the target, by a step that settles below it if there is one.
func (s *search) anyBelow(ctx context.Context, target float64) (Choice, error) {
	if s.steady != nil && s.edge.Absent == "" {
		step, err := s.settlingBelow(ctx, target)
		var first Choice
		if err == nil {
			first, err = s.firstBelow(ctx, step, target, 0, maxSamples)
		}
		if lsa.Reason(err) == "" {
			return first, err
		}
		if errors.Is(err, errTooMany) || errors.Is(err, errNotReached) {
			first, err = s.below(ctx, target, everyTimeUpTo)
			if lsa.Reason(err) != "" {
				err = errTooMany
			}
			return first, err
		}
	}
	return s.below(ctx, target, s.horizon)
}

// below searches all steps for one that reaches the target by a time.
func (s *search) below(ctx context.Context, target float64, last int64) (Choice, error) {
	times := append(lsa.LogTimes(1, last, int(timesPerDecade*math.Log10(float64(last)))), s.lastFew(last)...)
	for k := range min(last, everyTimeUpTo) {
		times = append(times, k+1)
	}
	best, err := s.minimise(ctx, slices.Compact(slices.Sorted(slices.Values(times))))
	switch {
	case err != nil:
		return Choice{}, err
	case best.MSE > target:
		return Choice{}, errNotReached
	}
	return s.hasten(ctx, best, target)
}

// descend alternates two improvements: the best step nearby for fewer updates, and the first time
// at which that reaches the target. Near the optimum the time depends on the step only to second
// order, so a few rounds suffice.
func (s *search) descend(ctx context.Context, best Choice, target float64) (Choice, error) {
	for best.Samples > 1 {
		next, err := s.minimiseNear(ctx, s.lastFew(s.before(best.Samples)), best.Step)
		if err != nil || next.MSE > target {
			return best, failure(err)
		}
		best, err = s.hasten(ctx, next, target)
		if err != nil {
			return Choice{}, err
		}
	}
	return best, nil
}

// hasten moves a choice that reaches the target to the first time at which its step does.
func (s *search) hasten(ctx context.Context, c Choice, target float64) (Choice, error) {
	first, err := s.firstBelow(ctx, c.Step, target, 0, c.Samples)
	if lsa.Reason(err) != "" { // Another set of times has rounded the error differently.
		return c, nil
	}
	return first, err
}

// resolution returns the fewest updates that, at a time, change the error by more than the precision.
func (s *search) resolution(k int64) int64 { return max(1, int64(float64(k)*max(s.precision, 1e-9))) }

func (s *search) before(k int64) int64 { return k - s.resolution(k) }

func (s *search) lastFew(last int64) (times []int64) {
	for k := max(1, last-lastFew+1); k <= last; k++ {
		times = append(times, k)
	}
	return times
}

// settlingBelow returns a step whose steady error is clearly below the target.
func (s *search) settlingBelow(ctx context.Context, target float64) (float64, error) {
	for step := s.edge.Value / 2; step*float64(maxSamples) > s.unit; {
		limit, err := s.steady(progress.With(ctx, nil), step)
		if err != nil {
			return 0, err
		}
		excess, room := limit-s.floor, target-s.floor
		if excess < 0.9*room {
			return step, nil
		}
		step *= math.Max(1e-3, room/excess/2) // for small steps the excess is proportional to the step
	}
	return 0, errTooMany
}

// firstBelow returns the first time, after one and up to another, at which a step's error is at most the target.
func (s *search) firstBelow(ctx context.Context, step, target float64, after, last int64) (Choice, error) {
	found := Choice{Absent: errNotReached}
	for ; found.Absent != "" || found.Samples > after+s.resolution(after); last = found.Samples - 1 {
		times := evenTimes(last-after, bracketTimes)
		if found.Absent != "" && after == 0 { // Nothing is known yet of the time's size.
			times = lsa.LogTimes(1, last, bracketTimes)
		}
		for i := range times {
			times[i] += after
		}
		choices, err := s.measure(ctx, step, times)
		if err != nil {
			return Choice{}, err
		}
		i := slices.IndexFunc(choices, func(c Choice) bool { return c.MSE <= target })
		switch {
		case i < 0 && found.Absent != "":
			return Choice{}, cmp.Or(choices[len(choices)-1].Absent, found.Absent)
		case i < 0:
			after = found.Samples
		case i > 0:
			after = times[i-1]
		}
		if i >= 0 {
			found = choices[i]
		}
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
