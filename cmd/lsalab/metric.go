package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/td"
)

// metricFlags choose what is measured, and of which iterate.
type metricFlags struct {
	name        string
	root        bool
	extrapolate bool
}

func (f *metricFlags) register(cmd *cobra.Command, problem *problemFlags) {
	flags := cmd.Flags()
	flags.StringVar(&f.name, "metric", "", "error `NAME`: parameter, value or mspbe, or the roots rmsve and rmspbe (default ‖θ − θ*‖², auxiliary weights included)")
	flags.BoolVar(&f.root, "root", false, "measure the square root of the metric")
	flags.StringVar(&problem.options.Weights, "weights", "", "weights of the states in the value error: `uniform|FILE` (default stationary)")
	flags.BoolVar(&f.extrapolate, "extrapolate", false, "run the steps ε and 2ε, and cancel their first-order bias")
}

// ratios returns the multiples of the step to extrapolate from, or nil.
func (f *metricFlags) ratios() []float64 {
	if f.extrapolate {
		return []float64{1, 2}
	}
	return nil
}

// metric returns the chosen metric for a method on a problem.
func (f *metricFlags) metric(ctx context.Context, problem *catalog.Problem, method td.Method) (lsa.Metric, error) {
	metric, err := problem.Metric(ctx, f.name, method)
	metric.Root = metric.Root || f.root
	return metric, err
}
