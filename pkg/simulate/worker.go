package simulate

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// batch is some consecutive runs, which advance together.
type batch interface {
	// start begins count runs at θ₀, and returns the iterates, one every stride
	// entries, which advance keeps up to date.
	start(first, count int) (thetas []float64, stride int)
	// advance takes each run through one unit of time for each of the steps. It adds the
	// iterates after each to sum, unless that is nil.
	advance(ctx context.Context, steps, sum []float64) error
	// block is the most steps that advance takes.
	block() int
	// stop releases what start took.
	stop()
}

// worker takes batches through the plan, one after another.
type worker struct {
	*ensemble
	batch batch
	gauge gauge
	meter *meter

	steps      []float64 // of the next block
	estimate   []float64
	unreported int64
}

func newWorker(e *ensemble, b batch, g gauge, m *meter) *worker {
	w := &worker{ensemble: e, batch: b, gauge: g, meter: m, steps: make([]float64, b.block()), estimate: make([]float64, len(e.theta0))}
	floats.AddConst(e.plan.Step.At(0), w.steps)
	return w
}

// run returns the readings of count runs, in order of run and time.
func (w *worker) run(ctx context.Context, first, count int) (readings []float64, err error) {
	defer catch(&err)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	thetas, stride := w.batch.start(first, count)
	defer w.batch.stop()
	average := newAverage(w.starts, thetas)
	readings = make([]float64, count*len(w.times)*w.gauge.width)
	now := int64(0)
	for i, k := range w.times {
		for now < k {
			n := min(k-now, average.stride(now), int64(len(w.steps)))
			if err := w.advance(ctx, now, w.steps[:n], average.growing(now), count); err != nil {
				return nil, err
			}
			now += n
			average.observe(now)
		}
		estimates := average.over(w.plan.Average.First(k), k)
		for lane := range count {
			copy(w.estimate, estimates[lane*stride:])
			w.gauge.read(readings[(lane*len(w.times)+i)*w.gauge.width:][:w.gauge.width], w.estimate)
		}
	}
	return readings, nil
}

// advance fills in the steps from time now on, and makes them in count runs.
func (w *worker) advance(ctx context.Context, now int64, steps, sum []float64, count int) error {
	if schedule := w.plan.Step; !schedule.IsConstant() {
		for i := range steps {
			k := now + int64(i)
			steps[i] = schedule.At(k)
			if !(steps[i] > 0) || math.IsInf(steps[i], 1) {
				return schedule.Check(k)
			}
		}
	}
	if err := w.batch.advance(ctx, steps, sum); err != nil {
		return err
	}
	w.unreported += int64(count * len(steps))
	if w.unreported > w.meter.grain() {
		w.meter.add(ctx, w.unreported)
		w.unreported = 0
	}
	return ctx.Err()
}

// wellInside is a ratio ‖θ‖²/radius² so far below 1 that the rounding of floats.Dot, which
// varies with the processor, never decides whether θ is projected.
const wellInside = 0.999

// project moves theta to the nearest point of the ball ‖θ‖ ≤ radius.
func project(theta []float64, radius float64) {
	if floats.Dot(theta, theta) < wellInside*radius*radius {
		return // the usual case, decided without norm's divisions
	}
	length := norm(theta...)
	if length > radius {
		floats.Scale(radius/length, theta)
	}
}
