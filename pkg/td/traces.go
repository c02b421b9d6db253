package td

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/internal/absent"
	"github.com/lsalab/lsalab/pkg/internal/krylov"
	"github.com/lsalab/lsalab/pkg/internal/progress"
)

const (
	errTraceGrows = absent.Absent("the rule's traces have no stationary mean: they need a decay below 1, or episodes that end")

	// The mean traces are solved for to traceGoal, and must reach traceTolerance. That is relative
	// to what one sample adds to them.
	traceGoal, traceTolerance = 1e-14, 1e-10
	// Traces that one sample adds to a billionth of have not settled: their equation is singular.
	maxTraceMemory = 1e9
	// A solution is watched for at most growthSteps steps without new samples, to see that it fades.
	// One trace may feed another for a while, but not a thousandfold.
	growthSteps, maxGrowth = 1000, 1e3
)

// meanTraces returns the stationary mean of the traces that each state finds. A linear rule maps
// them affinely, so the means obey
//
//	z̄(j) = Σ P(previous outcome x | state j) × (the traces that x leaves, if it finds z̄(From)).
func (a applied) meanTraces(ctx context.Context, step float64) ([][]float64, error) {
	law, err := a.graph.Stationary(ctx)
	if err != nil {
		return nil, err
	}
	d := a.dim
	e := &traceEquation{
		applied: a, ctx: ctx, step: step, runner: a.newRunner(d), width: a.traceLen(d),
		weights: a.graph.Outcomes(law), y: make([]float64, a.iterateLen(d)),
	}
	for x, next := range a.graph.Next {
		if e.weights[x] > 0 {
			e.weights[x] /= law[next]
		}
	}
	means := make([]float64, len(law)*e.width)
	e.fresh = make([]float64, len(means))
	e.carry(e.fresh, means)
	result, err := new(krylov.GMRES).Solve(ctx, e, means, e.fresh, krylov.Goal{Relative: traceGoal})
	if err != nil {
		return nil, err
	}
	solved := result.After <= traceTolerance*result.Before && krylov.Norm(means) <= maxTraceMemory*result.Before
	if !solved || e.grows(means) {
		return nil, errTraceGrows
	}
	return slices.Collect(slices.Chunk(means, e.width)), ctx.Err()
}

// traceEquation is z̄ − Mz̄ = fresh, where one step of the chain takes z̄ to Mz̄ + fresh.
type traceEquation struct {
	applied
	ctx     context.Context
	step    float64
	runner  *runner
	width   int       // of one state's traces
	weights []float64 // of each outcome, given the state that it leads to
	fresh   []float64
	y       []float64 // an iterate, on which the traces do not depend
	sweeps  int64
}

// carry sets dst to Mx + fresh.
func (e *traceEquation) carry(dst, x []float64) {
	clear(dst)
	trace := make([]float64, e.width)
	for outcome, t := range e.outcomes {
		if t.To < 0 || e.weights[outcome] == 0 || e.ctx.Err() != nil {
			continue
		}
		clear(e.y)
		copy(trace, x[int(t.From)*e.width:])
		e.runner.apply(e.sample(outcome), e.y, trace, e.step)
		floats.AddScaled(dst[int(t.To)*e.width:][:e.width], e.weights[outcome], trace)
	}
	e.sweeps++
	progress.Report(e.ctx, "mean traces", e.sweeps, 0)
}

// times sets dst to Mx. It scales x up until the rounding of fresh is lost beside it.
func (e *traceEquation) times(dst, x []float64) {
	const scale = 0x1p200
	e.carry(dst, floats.ScaleTo(make([]float64, len(x)), scale, x))
	floats.Sub(dst, e.fresh)
	floats.Scale(1/scale, dst)
}

// Apply implements [krylov.Equation].
func (e *traceEquation) Apply(dst, x []float64) {
	e.times(dst, x)
	floats.SubTo(dst, x, dst)
}

// Residual implements [krylov.Equation].
func (e *traceEquation) Residual(dst, x, b []float64) {
	e.Apply(dst, x)
	floats.SubTo(dst, b, dst)
}

// grows tells whether M magnifies x. The equation has a solution then too, which is no limit.
func (e *traceEquation) grows(x []float64) bool {
	start := krylov.Norm(x)
	x, next := slices.Clone(x), make([]float64, len(x))
	for range growthSteps {
		e.times(next, x)
		x, next = next, x
		if size := krylov.Norm(x); size <= start/2 || size > maxGrowth*start {
			return size > start
		}
	}
	return false
}
