package twoscale

import (
	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/internal/gth"
	"github.com/lsalab/lsalab/pkg/internal/sparse"
	"github.com/lsalab/lsalab/pkg/moments/internal/jump"
)

// equation implements krylov.Equation.
type equation struct {
	*Preconditioner
	change    Change
	factors   *gth.Factors        // of D, or of its transpose
	solveMean []func(x []float64) // for each closed class
	cost      float64             // of an iteration, without C
}

// Apply implements krylov.Equation.
func (e *equation) Apply(dst, x []float64) {
	e.iterate(dst, x, nil)
	floats.SubTo(dst, x, dst)
}

// Residual implements krylov.Equation.
func (e *equation) Residual(dst, x, y []float64) {
	e.iterate(dst, x, y)
	floats.Sub(dst, x)
}

// iterate sets dst to x plus its preconditioned residual. A nil y is 0.
//
// The residual is r − (I − P)x, with r = y + Cx − σx. The rounding error of (I − P)x would swamp
// a tiny C, so it is never computed. It has no mean, and D⁻¹ takes it to x − (σ + α)D⁻¹x. That leaves
//
//	D⁻¹(r + the correction of r's means + (σ + α)x).
func (e *equation) iterate(dst, x, y []float64) {
	r := sparse.Rows(dst, e.change.Width())
	if sparse.IsZero(x) { // as it is at the start of each solve
		clear(dst)
	} else {
		e.change.Apply(r, sparse.Rows(x, r.Width))
		e.meter.Spent += e.change.Cost()
	}
	if y != nil {
		floats.Add(dst, y)
	}
	if e.shift != 0 {
		floats.AddScaled(dst, -e.shift, x)
	}
	for i, c := range e.LongRun.Classes {
		e.correctMean(r, c, e.solveMean[i])
	}
	floats.AddScaled(dst, e.shift+e.damping, x)
	e.factors.Solve(r)
	e.meter.Spent += e.cost
}

// correctMean replaces the mean m of a residual over a class by (σ + α)(σ − C̄)⁻¹m. Since D⁻¹
// divides a mean by σ + α, the two together solve for it in σ − C̄.
func (e *equation) correctMean(residual sparse.Panel, c *jump.Class, solveMean func([]float64)) {
	// Backward, the mean is weighted by π, and is the same at each node. Forward, it is the
	// sum, and is spread by π.
	gather, spread := func(i int) float64 { return c.Law[i] }, func(int) float64 { return 1 }
	if e.change.IsForward() {
		gather, spread = spread, gather
	}
	mean := make([]float64, residual.Width)
	for _, i := range c.Nodes {
		floats.AddScaled(mean, gather(i), residual.Row(i))
	}
	correction := floats.ScaleTo(make([]float64, len(mean)), e.shift+e.damping, mean)
	solveMean(correction)
	floats.Sub(correction, mean)
	for _, i := range c.Nodes {
		floats.AddScaled(residual.Row(i), spread(i), correction)
	}
}
