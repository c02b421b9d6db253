package lsa

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
)

// Metric measures the error of an estimate by the quadratic form
//
//	(θ − Target)ᵀ Weight (θ − Target) + Offset.
//
// Its zero value is the paper's ‖θ − θ*‖². A Target shorter than θ measures the
// leading coordinates alone, which leaves out the auxiliary weights of GTD.
type Metric struct {
	Name   string        // of its expectation, for an axis
	Target []float64     // nil for θ*
	Weight *mat.SymDense // positive semidefinite, as large as Target; nil for I
	Offset float64       // the least value, such as the error of the best fit

	// Root takes the square root of all that. A simulation then gives the mean of the root, and the
	// exact engine the root of the mean, which is larger.
	Root bool
}

// IsDefault tells whether the metric is ‖θ − θ*‖², the one that the paper bounds.
func (m Metric) IsDefault() bool {
	return m.Target == nil && m.Weight == nil && m.Offset == 0 && !m.Root
}

// String returns the metric's name.
func (m Metric) String() string {
	switch {
	case m.Root:
		m.Root = false
		return "root of the " + m.String()
	case m.Name != "":
		return m.Name
	case m.IsDefault():
		return "mean-square error E‖θₖ − θ*‖²"
	default:
		return "mean error"
	}
}

// For checks the metric against a source and fills in its Name and Target. The
// error is an [Absent] if the target is θ* and that does not exist.
func (m Metric) For(ctx context.Context, src Source) (Metric, error) {
	square := m
	square.Root = false
	m.Name = square.String()
	if m.Target == nil {
		var err error
		m.Target, err = src.FixedPoint(ctx)
		if err != nil {
			return m, err
		}
	}
	n := len(m.Target)
	if d := len(src.Theta0()); n == 0 || n > d {
		return m, fmt.Errorf("the metric's target has %d entries, and θ has %d", n, d)
	}
	if m.Weight != nil && m.Weight.SymmetricDim() != n {
		return m, fmt.Errorf("the metric's weight has %d rows, and its target %d entries", m.Weight.SymmetricDim(), n)
	}
	if v := m.Eval(m.Target); math.IsNaN(v) || math.IsInf(v, 0) {
		return m, fmt.Errorf("the metric is %v at its own target: its target, weight and offset must be finite", v)
	}
	return m, nil
}

// Eval returns the metric at theta. A nil Target counts as 0; see [Metric.For].
// The result is NaN if the sizes do not fit.
func (m Metric) Eval(theta []float64) float64 {
	target := m.Target
	if target == nil {
		target = make([]float64, len(theta))
	}
	if len(theta) < len(target) || m.Weight != nil && m.Weight.SymmetricDim() != len(target) {
		return math.NaN()
	}
	// The conversions forbid fused multiply-adds, so all processors give the same bits.
	sum := 0.0
	for i, t := range target {
		e := theta[i] - t
		weighted := e
		if m.Weight != nil {
			weighted = 0
			for j, t := range target {
				weighted += float64(m.Weight.At(i, j) * (theta[j] - t))
			}
		}
		sum += float64(e * weighted)
	}
	if m.Root {
		return math.Sqrt(max(0, sum+m.Offset))
	}
	return sum + m.Offset
}
