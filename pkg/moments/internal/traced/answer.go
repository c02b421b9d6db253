package traced

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/internal/linalg"
	"github.com/lsalab/lsalab/pkg/internal/packed"
)

const (
	// As b has mean 0, what the noise has added to E[Θ] may be nothing but rounding error, 1e-16
	// of its terms. Counted against noiseShare of them that is 1e-10, which a leap's tolerance allows.
	noiseShare = 1e-6
	// minScale keeps a scale, and its square, one that can be divided by.
	minScale = 1e-150
)

// Metric is the quadratic form (Θ + Gap)ᵀ Weight (Θ + Gap).
type Metric struct {
	Weight *mat.Dense // nil if only means are asked for
	Gap    []float64
}

// Answer reads the vectors of an operator. It implements power.Answer.
type Answer struct {
	op      *Operator
	gap     []float64
	weights [3][]float64 // of the metric, on the degree 0 of each part
	reach   float64      // how far the noise could move Θ against the pull of A
}

// Answer returns the reader of a metric.
func (o *Operator) Answer(ctx context.Context, metric Metric) (*Answer, error) {
	long, err := o.Mean.LongRun(ctx)
	if err != nil {
		return nil, err
	}
	a := &Answer{op: o, gap: metric.Gap, reach: o.noise / max(long.Size(), minScale)}
	if metric.Weight == nil {
		return a, nil
	}
	slope := linalg.MulVec(metric.Weight, metric.Gap)
	a.weights = [3][]float64{{floats.Dot(slope, metric.Gap)}, slope, packed.Weights(metric.Weight)}
	floats.Scale(2, slope)
	return a, nil
}

// Mean returns E[Θ] + Gap.
func (a *Answer) Mean(x []float64) []float64 {
	mean := a.op.total(a.op.split(x), linear)
	floats.Add(mean, a.gap)
	return mean
}

// MeanSquare returns the mean of the metric and the sum of its terms' magnitudes, or zeros if there is none.
func (a *Answer) MeanSquare(x []float64) (value, magnitude float64) {
	for part, weights := range a.weights {
		if weights == nil {
			break
		}
		terms := a.op.total(a.op.split(x), part)
		floats.Mul(terms, weights)
		value, magnitude = value+floats.Sum(terms), magnitude+floats.Norm(terms, 1)
	}
	return value, magnitude
}

// MeanFloor returns the size below which a mean after k updates is lost in the rounding of the noise.
func (a *Answer) MeanFloor(k int64) float64 {
	return noiseShare * min(a.op.Size*a.op.noise*float64(k), a.reach)
}

// Scale returns, for each column of the vector x after k steps, the size against which its errors
// count. For each part that is the size of Θ to the power of the part's degree.
func (a *Answer) Scale(x []float64, k int64) (scale []float64) {
	o, moments := a.op, a.op.split(x)
	var largest [3]float64
	for part := range o.columns {
		for node := range o.nodes() {
			largest[part] = max(largest[part], floats.Norm(moments[part].Row(node), math.Inf(1)))
		}
	}
	mass := max(largest[constant], minScale)
	size := max(largest[linear]/mass, math.Sqrt(largest[quadratic]/mass), o.Size*o.noise, a.MeanFloor(k), minScale)
	for part, columns := range o.columns {
		scale = append(scale, slices.Repeat([]float64{mass * math.Pow(size, float64(part))}, columns.Width)...)
	}
	return scale
}
