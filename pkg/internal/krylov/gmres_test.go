package krylov

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// drift is the equation 2.01x[i] − (1 + skew)x[i−1] − (1 − skew)x[i+1] = 1, or with
// singular set, one that has no solution.
type drift struct {
	skew     float64
	singular bool
}

func (d drift) Apply(dst, x []float64) {
	floats.ScaleTo(dst, 2.01, x)
	floats.AddScaled(dst[1:], -1-d.skew, x[:len(x)-1])
	floats.AddScaled(dst[:len(x)-1], -1+d.skew, x[1:])
	if d.singular {
		dst[0] = 0
	}
}

func (d drift) Residual(dst, x, b []float64) {
	d.Apply(dst, x)
	floats.SubTo(dst, b, dst)
}

func ones(n int) []float64 { return slices.Repeat([]float64{1}, n) }

// residualOf returns the norm of the residual for a right-hand side of ones.
func residualOf(eq Equation, x []float64) float64 {
	residual := make([]float64, len(x))
	eq.Residual(residual, x, ones(len(x)))
	return Norm(residual)
}

func TestGMRES(t *testing.T) {
	var g GMRES
	eq, x, b, goal := drift{skew: 0.2}, make([]float64, 200), ones(200), Goal{Absolute: 1e-10}
	if _, err := g.Solve(t.Context(), eq, x, b, goal); err != nil {
		t.Fatal(err)
	}
	if residual := residualOf(eq, x); residual > 1e-9 {
		t.Errorf("the residual is %v", residual)
	}

	guess, twice := make([]float64, len(x)), floats.ScaleTo(make([]float64, len(x)), 2, x)
	g.Guess(eq, guess, b, [][]float64{twice})
	if !floats.EqualApprox(guess, x, 1e-9) {
		t.Errorf("the guess from a multiple of the solution is off by %v", floats.Distance(guess, x, 2))
	}

	result, err := g.Solve(t.Context(), drift{skew: 0.2, singular: true}, x, b, goal)
	if err != nil || result.After < 0.999 {
		t.Errorf("without a solution: %+v, %v", result, err)
	}
}

// rotation is x[i] + 30(x[i+1] − x[i−1]) = 1. Its eigenvalues lie near the imaginary axis,
// where BiCGStab stalls.
type rotation struct{}

func (rotation) Apply(dst, x []float64) {
	copy(dst, x)
	floats.AddScaled(dst[1:], -30, x[:len(x)-1])
	floats.AddScaled(dst[:len(x)-1], 30, x[1:])
}

func (r rotation) Residual(dst, x, b []float64) {
	r.Apply(dst, x)
	floats.SubTo(dst, b, dst)
}

func TestLargeEquationIsSolvedWhetherOrNotBiCGStabConverges(t *testing.T) {
	for _, c := range []struct {
		eq        Equation
		converges bool
	}{{drift{skew: 0.01}, true}, {rotation{}, false}} {
		var g GMRES
		x, b := make([]float64, largeSize), ones(largeSize)
		g.bicgstab(t.Context(), c.eq, x, maxIterations, g.restart(c.eq, x, b), 1e-9)
		if residual := residualOf(c.eq, x); residual < 2e-9 != c.converges {
			t.Errorf("%T: BiCGStab leaves the residual %v", c.eq, residual)
		}
		clear(x)
		if _, err := g.Solve(t.Context(), c.eq, x, b, Goal{Absolute: 1e-9}); err != nil {
			t.Fatal(err)
		}
		// Solve ends by adding the residual, which A magnifies up to 60 times.
		if residual := residualOf(c.eq, x); residual > 60e-9 {
			t.Errorf("%T: the residual is %v", c.eq, residual)
		}
	}
}

func TestControl(t *testing.T) {
	x := ones(100)
	for name, c := range map[string]struct {
		predicted, residual float64
		finished            bool
		dimension           int
	}{
		"converged":            {1e-11, 1e-11, true, 0},
		"quick":                {1e-3, 1e-3, false, minDimension},
		"slow":                 {0.5, 0.5, false, len(x)},
		"drifted, but gaining": {1e-9, 1e-6, false, minDimension},
		"held up by rounding":  {1e-9, 0.5, true, 0},
		"overflowed":           {1, math.NaN(), true, 0},
	} {
		control := newControl(Goal{Relative: 1e-10}, len(x), 0, 1)
		control.afterCycle(control.nextDimension(), c.predicted, c.residual)
		if control.finished(x) != c.finished || !c.finished && control.nextDimension() != c.dimension {
			t.Errorf("%s: %+v", name, control)
		}
	}
}
