package simulate

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/lsa"
)

// gauge turns a run's estimate at one time into the numbers that are kept of it.
type gauge struct {
	width int
	read  func(out, theta []float64) // may overwrite theta
}

// errorGauge reads a metric that has its target, to the power order/2, or +Inf if
// that overflows. It skips the zeros of the weight, which for a table is diagonal.
func errorGauge(metric lsa.Metric, order int) gauge {
	var rows []model.Vector
	for i := 0; metric.Weight != nil && i < len(metric.Target); i++ {
		rows = append(rows, model.Compress(mat.Row(nil, i, metric.Weight)))
	}
	return gauge{1, func(out, theta []float64) {
		gap := theta[:len(metric.Target)]
		floats.Sub(gap, metric.Target)
		x := 0.0
		if rows == nil {
			x = model.Vector{Value: gap}.Dot(gap)
		}
		for i, row := range rows {
			x += float64(gap[i] * row.Dot(gap))
		}
		x += metric.Offset
		if metric.Root {
			x = math.Sqrt(max(x, 0))
		}
		switch {
		case math.IsNaN(x) || math.IsInf(x, 0):
			out[0] = math.Inf(1)
		case order == 2:
			out[0] = x
		default:
			out[0] = halfPower(max(x, 0), order)
		}
	}}
}
