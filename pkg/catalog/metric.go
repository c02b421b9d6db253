package catalog

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/td"
)

// rootMetrics are the field's names for the root of a metric.
var rootMetrics = map[string]string{"rmspbe": "mspbe", "rmsve": "value"}

// Metric returns the measure of a method's error that has this name:
//
//	""               ‖θ − θ*‖², auxiliary weights included
//	parameter        the same without them
//	value, rmsve     the mean-square value error under the problem's Weights, and its root
//	mspbe, rmspbe    the mean-square projected Bellman error, and its root
func (p *Problem) Metric(ctx context.Context, name string, method td.Method) (metric lsa.Metric, err error) {
	square := strings.ToLower(name)
	of, root := rootMetrics[square]
	if root {
		square = of
	}
	switch {
	case square != "" && square != "parameter" && square != "value" && square != "mspbe":
		err = fmt.Errorf("unknown metric %q: the metrics are parameter, value and mspbe, and the roots rmsve and rmspbe", name)
	case p.Weights != nil && square != "value":
		err = errors.New("--weights are those of the value error, so they need --metric value or rmsve (Options.Weights and that name in Go)")
	case square == "", square == "parameter" && method.Dim(1) == 1:
	case p.Process == nil:
		err = fmt.Errorf("the metric %s needs a reward or decision process, and this problem has no rewards", name)
	case square == "parameter":
		metric, err = p.Process.ParameterError(ctx, method)
	case square == "value":
		metric, err = p.Process.ValueError(ctx, p.Weights)
	default:
		metric, err = p.Process.MSPBE(ctx)
	}
	metric.Root = root
	return metric, err
}
