package tensor

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/internal/linalg"
	"github.com/lsalab/lsalab/pkg/internal/progress"
	"github.com/lsalab/lsalab/pkg/lsa"
)

const (
	task = "higher moments"
	// maxProbability is a probability too far above 1 to be an ordinary rounding error.
	maxProbability = 1.001
	// reports is the number of progress reports on the way to the horizon.
	reports = 10_000
)

// Transient returns E(ΘᵀWΘ + offset)^(order/2) at increasing times. Under a schedule it
// leaves out the times past [Recursion.Horizon]. A value that is out of reach is NaN.
func (r *Recursion) Transient(ctx context.Context, step lsa.Schedule, times []int64, weight mat.Matrix, offset float64) ([]float64, error) {
	coefficients := r.change.power(weight, offset)
	start := r.change.at(r.sys.Error0)
	var values []float64
	if len(times) > 0 && times[0] == 0 {
		values, times = append(values, floats.Dot(coefficients, start)), times[1:]
	}
	first, before := mat.NewDense(r.sys.Nodes(), r.width, nil), make([]float64, r.width)
	for k, x := range r.sys.Start.Outcome {
		r.move(first, r.moves[x], step.At(0), floats.ScaleTo(before, r.sys.Start.Probability[k], start))
	}
	follow := r.follow
	if step.IsConstant() {
		follow = r.square
	}
	states, err := follow(ctx, first, step, times)
	for _, x := range states {
		values = append(values, floats.Dot(coefficients, x[:r.width]))
		// Rounding can feed the cycle of a periodic chain, which shows in the nodes' probabilities.
		for i := 0; i < len(x); i += r.width {
			if math.Abs(x[i]) > maxProbability {
				values[len(values)-1] = math.NaN()
			}
		}
	}
	return values, err
}

// Horizon returns the last time to which a schedule is followed.
func (r *Recursion) Horizon() int64 { return int64(maxWork / r.stepCost()) }

// move adds to x the moments after a move, given those joint with taking it.
func (r *Recursion) move(x *mat.Dense, v move, step float64, before []float64) {
	after := x.RawRowView(v.to)
	for m, row := range r.changeOf(v, step) {
		after[m] += before[m] + floats.Dot(row, before[:len(row)])
	}
}

// follow returns the summed unknowns at each time, stepping from x at time 1.
func (r *Recursion) follow(ctx context.Context, x *mat.Dense, step lsa.Schedule, times []int64) ([][]float64, error) {
	reached, _ := slices.BinarySearch(times, r.Horizon()+1)
	var states [][]float64
	next, before := mat.DenseCopyOf(x), make([]float64, r.width)
	k, every := int64(1), 1+r.Horizon()/reports
	for _, time := range times[:reached] {
		for ; k < time; k++ {
			if k%every == 0 {
				if err := ctx.Err(); err != nil {
					return nil, err
				}
				progress.Report(ctx, task, k, times[reached-1])
			}
			if err := step.Check(k); err != nil {
				return nil, err
			}
			next.Zero()
			size := step.At(k)
			for _, v := range r.moves {
				clear(before)
				for i, from := range v.from {
					floats.AddScaled(before, v.probability[i], x.RawRowView(from))
				}
				r.move(next, v, size, before)
			}
			x, next = next, x
		}
		states = append(states, summed(x))
	}
	progress.Report(ctx, task, k, k)
	return states, nil
}

// square is follow for a constant step, by repeated squaring.
func (r *Recursion) square(ctx context.Context, x *mat.Dense, step lsa.Schedule, times []int64) ([][]float64, error) {
	generator, err := r.generator(ctx, step.At(0))
	if err != nil || len(times) == 0 {
		return nil, err
	}
	p, states := linalg.NewPower(generator), slices.Repeat([][]float64{summed(x)}, len(times))
	// Squaring pays until few enough products with a vector remain.
	last := times[len(times)-1] - 1
	levels := bits.Len64(uint64(last / int64(1+len(states[0])/len(times))))
	for level := range levels + 1 {
		for i, time := range times {
			count := (time - 1) >> level
			if level < levels {
				count %= 2
			}
			for range count {
				states[i] = p.Apply(states[i])
			}
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		progress.Report(ctx, task, int64(level+1), int64(levels+1))
		if level < levels && last>>(level+1) > 0 {
			p = p.Square()
		}
	}
	return states, nil
}
