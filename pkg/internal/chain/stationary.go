package chain

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/internal/absent"
	"github.com/lsalab/lsalab/pkg/internal/gth"
	"github.com/lsalab/lsalab/pkg/internal/sparse"
)

// maxWork is the most multiplications in an elimination: those of 10,000 densely connected
// states, which take about a minute and 2 GB.
const maxWork = 4e11

// ErrSeveralClasses reports a chain with more than one stationary law.
const ErrSeveralClasses = absent.Absent("the chain has several closed classes, so its stationary law is not unique")

// Stationary returns a copy of π.
func (c *Chain) Stationary(ctx context.Context) ([]float64, error) {
	law, err := c.stationary.Get(ctx, c.solveStationary)
	return slices.Clone(law), err
}

func (c *Chain) solveStationary(ctx context.Context) ([]float64, error) {
	classes := c.ClosedClasses()
	if len(classes) == 0 {
		return nil, errNoStates
	}
	if len(classes) > 1 {
		return nil, ErrSeveralClasses
	}
	inside, err := irreducibleLaw(ctx, c.restrict(classes[0]))
	if err != nil {
		return nil, err
	}
	law := make([]float64, c.States())
	for i, state := range classes[0] {
		law[state] = inside[i]
	}
	return law, nil
}

// restrict returns the transitions of a closed class, with its states renumbered.
func (c *Chain) restrict(class []int) *sparse.Matrix {
	p := new(sparse.Matrix)
	for _, state := range class {
		for next, probability := range c.Row(state) {
			j, _ := slices.BinarySearch(class, next)
			p.Add(j, probability)
		}
		p.EndRow()
	}
	return p
}

func irreducibleLaw(ctx context.Context, p *sparse.Matrix) ([]float64, error) {
	law := powerMethod(ctx, p)
	if law != nil {
		return law, nil
	}
	pattern, err := gth.Analyze(ctx, p, maxWork)
	if err != nil {
		return nil, err
	}
	factors, err := pattern.Factorize(ctx, func(int) float64 { return 0 })
	if err != nil {
		return nil, err
	}
	return factors.Stationary()
}

// powerMethod returns the stationary law of a large irreducible chain that mixes fast, and
// nil for any other. That kind fills in under elimination: BenchmarkStationary has one of each.
//
// A small residual would prove nothing on a nearly split chain. So it runs the chain
// from two unrelated laws, and accepts only if they come to agree in every state:
// a slow mode would keep them apart.
func powerMethod(ctx context.Context, p *sparse.Matrix) []float64 {
	const (
		minStates          = 1000      // up to which elimination is quick even if it fills in
		minSteps, maxSteps = 200, 2000 // a chain that needs more does not mix fast
		stepsWork          = 2e8       // multiplications that decide between those two
		agreement          = 1e-14     // relative; the rounding of a step
	)
	n := p.Len()
	if n <= minStates {
		return nil
	}
	rng := rand.New(rand.NewPCG(1, 1))
	x, y, scratch := make([]float64, n), make([]float64, n), make([]float64, n)
	for i := range n {
		x[i], y[i] = rng.ExpFloat64(), rng.ExpFloat64()
	}
	agree := func(a, b float64) bool { return math.Abs(a-b) < agreement*a }
	for step := 0; step < min(maxSteps, max(minSteps, stepsWork/p.Entries())) && ctx.Err() == nil; step++ {
		lazyStep(p, x, scratch)
		lazyStep(p, y, scratch)
		if slices.EqualFunc(x, y, agree) {
			return x
		}
	}
	return nil
}

// lazyStep moves a law one step along a chain that sometimes rests, and so has the
// same stationary law but no period.
func lazyStep(p *sparse.Matrix, law, scratch []float64) {
	const rest = 0.25 // the odds of resting
	floats.ScaleTo(scratch, rest, law)
	for i, probability := range law {
		p.AddTo(scratch, i, probability)
	}
	floats.ScaleTo(law, 1/floats.SumCompensated(scratch), scratch)
}
