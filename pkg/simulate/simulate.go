package simulate

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/lsalab/lsalab/pkg/internal/area"
	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/lsa"
)

// Options says which runs to make. Its zero value is 1000 runs on all cores.
type Options struct {
	Runs    int    // 0 for 1000
	Seed    uint64 // of all the runs' random streams
	Workers int    // the most cores to use, or 0 for all; it never changes a result

	// Episodes makes an episode, not an update, the plan's unit of time. Time k is
	// then the end of the k-th episode, ε_k holds throughout the one after it, and
	// averages are over the ends of episodes. It needs an episodic process.
	Episodes bool
}

// MSE estimates the plan's metric, by default
//
//	E‖θ_k − θ*‖²,
//
// at each of its times.
func MSE(ctx context.Context, src lsa.Source, plan lsa.Plan, opts Options) (lsa.Curve, error) {
	return Moment(ctx, src, plan, 2, opts)
}

// Moment estimates the plan's metric to the power order/2, by default
//
//	E‖θ_k − θ*‖^order,
//
// at each of its times. The order must be positive. A standard error can be trusted
// only where the moment of twice the order is finite.
func Moment(ctx context.Context, src lsa.Source, plan lsa.Plan, order int, opts Options) (lsa.Curve, error) {
	if order < 1 {
		return lsa.Curve{}, fmt.Errorf("the order of a moment must be positive, not %d", order)
	}
	e, err := newEnsemble(src, plan, opts)
	if err != nil {
		return lsa.Curve{}, err
	}
	curve := lsa.Curve{Name: "simulated", Kind: lsa.Simulated, Quantity: quantity(plan.Metric, order), Runs: e.runs}
	tallies, means := make([]tally, len(e.times)), tally{}
	weights := model.Vector{Value: area.Weights(e.times)}
	err = e.errors(ctx, order, func(_ int, errors []float64) {
		for i, x := range errors {
			tallies[i].add(x)
		}
		means.add(weights.Dot(errors))
		if slices.Contains(errors, math.Inf(1)) {
			curve.Diverged++
		}
	})
	if reason := lsa.Reason(err); reason != "" {
		curve.Runs, curve.Points = 0, reason.At(plan.At...)
		return curve, nil
	}
	if err != nil {
		return lsa.Curve{}, err
	}
	for _, k := range plan.At {
		curve.Points = append(curve.Points, tallies[e.index(k)].point(k))
	}
	curve.MeanStdErr = means.point(e.length()).StdErr
	if plan.Metric.Root && order == 2 {
		curve.Name = "simulated, mean of root"
	}
	if curve.Diverged > 0 {
		curve.Notes = append(curve.Notes, diverged(curve.Diverged, e.runs))
	}
	return curve, nil
}

// Errors returns the plan's metric, by default ‖θ_k − θ*‖², for each run. Entry
// [i][r] belongs to time plan.At[i] and run r, and is +Inf if the run has diverged.
func Errors(ctx context.Context, src lsa.Source, plan lsa.Plan, opts Options) ([][]float64, error) {
	e, err := newEnsemble(src, plan, opts)
	if err != nil {
		return nil, err
	}
	table, err := newTable(len(plan.At), e.runs, "runs")
	if err != nil {
		return nil, err
	}
	err = e.errors(ctx, 2, func(run int, errors []float64) {
		for i, k := range plan.At {
			table[i][run] = errors[e.index(k)]
		}
	})
	if err != nil {
		return nil, err
	}
	return table, nil
}

// Path returns the first run's θ_k, or the plan's average, at each time of the plan.
// It uses neither the plan's metric nor opts.Runs, and needs no θ*.
func Path(ctx context.Context, src lsa.Source, plan lsa.Plan, opts Options) ([][]float64, error) {
	opts.Runs = 1
	e, err := newEnsemble(src, plan, opts)
	if err != nil {
		return nil, err
	}
	d := len(e.theta0)
	table, err := newTable(len(plan.At), d, "entries of θ")
	if err != nil {
		return nil, err
	}
	err = e.run(ctx, gauge{d, func(out, theta []float64) { copy(out, theta) }}, func(_ int, thetas []float64) {
		for i, k := range plan.At {
			copy(table[i], thetas[e.index(k)*d:])
		}
	})
	if err != nil {
		return nil, err
	}
	return table, nil
}

// newTable returns a row of zeros for each time, unless they would be too many.
func newTable(times, columns int, what string) ([][]float64, error) {
	if float64(times)*float64(columns) > maxTable {
		return nil, fmt.Errorf("%d times by %d %s is past the limit of %g numbers", times, columns, what, maxTable)
	}
	return slices.Collect(slices.Chunk(make([]float64, times*columns), columns)), nil
}

func quantity(metric lsa.Metric, order int) string {
	switch {
	case order == 2:
		return metric.String()
	case metric.IsDefault():
		return fmt.Sprintf("moment of order %d of ‖θₖ − θ*‖", order)
	default:
		return fmt.Sprintf("moment of order %d of the root of the %v", order, metric)
	}
}
