package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/td"
)

// rootMetrics are the field's names for the root of a metric.
var rootMetrics = map[string]string{"rmspbe": "mspbe", "rmsve": "value"}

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
func (f *metricFlags) metric(ctx context.Context, problem *catalog.Problem, method td.Method) (metric lsa.Metric, err error) {
	name, root := strings.ToLower(f.name), f.root
	if square, ok := rootMetrics[name]; ok {
		name, root = square, true
	}
	switch p := problem.Process; {
	case name != "" && name != "parameter" && name != "value" && name != "mspbe":
		err = fmt.Errorf("unknown metric %q: the metrics are parameter, value and mspbe, and the roots rmsve and rmspbe", f.name)
	case problem.Weights != nil && name != "value":
		err = errors.New("--weights are those of the value error, so they need --metric value or rmsve")
	case name == "", name == "parameter" && method.Dim(1) == 1:
	case p == nil:
		err = errors.New("--metric " + f.name + " needs a reward or decision process, and this problem has no rewards")
	case name == "parameter":
		metric, err = p.ParameterError(ctx, method)
	case name == "value":
		metric, err = p.ValueError(ctx, problem.Weights)
	default:
		metric, err = p.MSPBE(ctx)
	}
	metric.Root = root
	return metric, err
}
