package estimate

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/internal/progress"
	"github.com/lsalab/lsalab/pkg/td"
)

const (
	// A last iterate is noisy, so its error is a mean over replays: as many as make replayWork
	// multiplications, which take a few seconds, within these bounds.
	leastReplays, mostReplays = 4, 100
	replayWork                = 2e9
	// probes is the number of the log's states over which the value error is a mean.
	probes = 500
)

// replay runs one method over a recording, and measures it against LSTD's estimate.
type replay struct {
	*recording
	log       *catalog.Log
	method    td.Method
	discount  float64
	reference *Estimate
	opts      AdviseOptions

	directions []model.Vector // the error is the sum of (vᵀ(θ − θ*))² over these
}

// ladder returns steps to try, each 1/√2 of the one before and rounded to two digits. With ‖φ‖² of
// the given size, the first overshoots every sample fourfold, and the last has hardly moved θ by the horizon.
func ladder(size float64, horizon int64) []float64 {
	var steps []float64
	for relative := 4.0; relative > 0.1/float64(horizon); relative /= math.Sqrt2 {
		step, _ := strconv.ParseFloat(fmt.Sprintf("%.2g", relative/size), 64)
		steps = append(steps, step)
	}
	return steps
}

// setDirections takes the entries of θ, or the features of states that are drawn from the log.
func (r *replay) setDirections() {
	if r.opts.Parameters {
		for i := range r.reference.Theta {
			r.directions = append(r.directions, model.Unit(i))
		}
		return
	}
	// Evenly spaced rows could all fall on one step of episodes of equal length.
	p, rng, n := r.player(r.reference), rand.New(rand.NewPCG(1, 1)), min(probes, len(r.samples))
	for i := range n {
		from, to := i*len(r.samples)/n, (i+1)*len(r.samples)/n
		_, sample := p.sample(int64(from + rng.IntN(to-from)))
		floats.Scale(1/math.Sqrt(float64(n)), sample.Features)
		r.directions = append(r.directions, model.Compress(sample.Features))
	}
}

// variance returns the mean-square error of LSTD's estimate, as far as the log tells it.
func (r *replay) variance() float64 {
	if r.reference.shares == nil {
		return 0
	}
	sum := 0.0
	for _, v := range r.directions {
		sum += math.Pow(r.reference.uncertaintyAlong(v).stderr, 2)
	}
	return sum
}

// distances returns, for each step and time, the mean squared distance from LSTD's estimate. It is
// +Inf where the iterates overflow.
func (r *replay) distances(ctx context.Context, steps []float64, times []int64) (mean [][]float64, replays int, err error) {
	r.setDirections()
	horizon := times[len(times)-1]
	work := float64(horizon) * float64(len(steps)) * r.updateCost()
	replays = min(len(r.samples), int(min(max(replayWork/work, leastReplays), mostReplays)))
	for range steps {
		mean = append(mean, make([]float64, len(times)))
	}
	theta0, _ := r.opts.start(len(r.reference.Theta)) // it was checked when the log was read
	p := r.player(r.reference)
	for i := range replays {
		runs, err := newLockstep(r.method, r.discount, theta0, steps)
		if err != nil {
			return nil, 0, err
		}
		offset, k := int64(r.offset(i, replays)), int64(0)
		for t, until := range times {
			for ; k < until; k++ {
				if k%reportEvery == 0 {
					progress.Report(ctx, fmt.Sprintf("replaying %v", r.method), int64(i)*horizon+k, int64(replays)*horizon)
				}
				s, sample := p.sample(offset + k)
				if err := cmp.Or(ctx.Err(), apply(runs, s, sample)); err != nil {
					return nil, 0, err
				}
			}
			for s, iterate := range runs.iterates {
				mean[s][t] += r.distance(iterate) / float64(replays)
			}
		}
	}
	return mean, replays, nil
}

// updateCost returns about how many multiplications one update takes. A trace makes it dense.
func (r *replay) updateCost() float64 {
	if r.method.Lambda > 0 {
		return float64(len(r.reference.Theta) + sampleCost)
	}
	return float64(r.numbers) / float64(len(r.samples))
}

func (r *replay) distance(iterate []float64) float64 {
	theta := r.reference.Theta
	difference, sum := floats.SubTo(make([]float64, len(theta)), iterate[:len(theta)], theta), 0.0
	for _, v := range r.directions {
		along := v.Dot(difference)
		sum += along * along
	}
	if math.IsNaN(sum) {
		return math.Inf(1)
	}
	return sum
}

// apply hands a recorded sample to the runs, whose ratios are the steps themselves.
func apply(runs *lockstep, s *recorded, sample td.Sample) error {
	runs.turnTo(s.run)
	if s.starts {
		runs.clearTraces()
	}
	return runs.observe(sample, func(*model.Update) float64 { return 1 })
}
