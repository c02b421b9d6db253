package linalg

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func random(rng *rand.Rand, d int) *mat.Dense {
	a := mat.NewDense(d, d, nil)
	a.Apply(func(_, _ int, _ float64) float64 { return rng.NormFloat64() }, a)
	return a
}

func TestNormIsInduced(t *testing.T) {
	for want, a := range map[float64]*mat.Dense{
		0:        mat.NewDense(2, 2, nil),
		1:        mat.NewDense(2, 2, []float64{0, 1, -1, 0}),
		5:        mat.NewDense(1, 2, []float64{3, -4}),
		math.Phi: mat.NewDense(2, 2, []float64{1, 1, 0, 1}),
	} {
		if got := Norm(a); math.Abs(got-want) > 1e-15 {
			t.Errorf("‖%v‖ = %v, want %v", a.RawMatrix().Data, got, want)
		}
	}
}

func TestShortcutsToTheNormAgreeWithIt(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for _, d := range []int{1, 3, maxFactorised, maxFactorised + 1, 120} {
		for _, places := range []int{1, 3 * d, d * d} {
			a, p, values := mat.NewDense(d, d, nil), Pattern{Dim: d}, []float64{}
			for _, k := range rng.Perm(d * d)[:min(places, d*d)] {
				a.Set(k/d, k%d, 1e-200*rng.NormFloat64())
				p.Row, p.Column, values = append(p.Row, k/d), append(p.Column, k%d), append(values, a.At(k/d, k%d))
			}
			norm := Norm(a)
			for _, floor := range []float64{0, 0.999 * norm, 1.001 * norm, 100 * norm} {
				if got := p.MaxNorm(floor, values); !(math.Abs(got/max(floor, norm)-1) < 1e-12) {
					t.Errorf("d = %d, %d places, floor %v: got %v, and the norm is %v", d, places, floor, got, norm)
				}
			}
		}
	}
}

// The first answer is from SciPy's manual, which solves the transposed equation.
func TestLyapunovKnownAnswers(t *testing.T) {
	a := mat.NewDense(3, 3, []float64{-3, -2, 0, -1, -1, 0, 0, -5, -1})
	for _, c := range []struct {
		a    mat.Matrix
		want []float64
	}{
		{a.T(), []float64{0.75, -0.875, 3.75, -0.875, 1.375, -5.3125, 3.75, -5.3125, 27.0625}},
		{a, []float64{143. / 48, -135. / 16, 5. / 12, -135. / 16, 617. / 24, -5. / 3, 5. / 12, -5. / 3, 0.5}},
		{mat.NewDense(2, 2, []float64{-1, 4, 0, -1}), []float64{0.5, 1, 1, 4.5}},
		{mat.NewDense(1, 1, []float64{-0.25}), []float64{2}},
	} {
		d, _ := c.a.Dims()
		if p, err := Lyapunov(c.a); err != nil || !mat.EqualApprox(p, mat.NewDense(d, d, c.want), 1e-13) {
			t.Errorf("got %v, %v, want %v", p, err, c.want)
		}
	}
}

func TestSolverLeavesNoResidual(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, d := range []int{1, 2, 3, 4, 7, 20, 90} {
		a, y := random(rng, d), random(rng, d)
		solver, err := NewLyapunovSolver(a)
		if err != nil {
			t.Fatal(err)
		}
		var s, left, right mat.Dense
		solver.Solve(&s, y)
		left.Mul(a, &s)
		right.Mul(&s, a.T())
		left.Add(&left, &right)
		left.Sub(&left, y)
		if r := Norm(&left) / (Norm(a) * Norm(&s)); !(r < 1e-13) {
			t.Errorf("d = %d: relative residual %g", d, r)
		}
	}
}

func TestLyapunovWithoutUniqueSolution(t *testing.T) {
	for _, a := range [][]float64{{0, 1, -1, 0}, {1, 0, 0, -1}, {-1, 1, 1, -1}, {0, 0, 0, 0}} {
		if _, err := Lyapunov(mat.NewDense(2, 2, a)); err == nil || !strings.Contains(err.Error(), "no unique solution") {
			t.Errorf("%v: error %v", a, err)
		}
	}
}

// Multiplying A by a number divides P by it, with real eigenvalues and with complex ones.
func TestLyapunovAtEveryScale(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for _, d := range []int{1, 2, 5} {
		a := random(rng, d)
		for i := range d {
			a.Set(i, i, -3)
		}
		want, err := Lyapunov(a)
		if err != nil {
			t.Fatal(err)
		}
		for _, scale := range []float64{1e-305, 1e-295, 1e-150, 1e150, 1e300, 1e307} {
			var scaled mat.Dense
			scaled.Scale(scale, a)
			got, err := Lyapunov(&scaled)
			if err != nil {
				t.Fatalf("d = %d, scale %g: %v", d, scale, err)
			}
			got.ScaleSym(scale, got)
			if !mat.EqualApprox(got, want, 1e-13) {
				t.Errorf("d = %d, scale %g: got %v, want %v", d, scale, got, want)
			}
		}
	}
	mixed, err := Lyapunov(mat.NewDiagDense(2, []float64{-1, -1e-295}))
	if err != nil || mixed.At(0, 0) != 0.5 || math.Abs(mixed.At(1, 1)/5e294-1) > 1e-15 {
		t.Errorf("two scales: got %v, %v", mixed, err)
	}
	if p, err := Lyapunov(mat.NewDiagDense(1, []float64{-1e-320})); err == nil {
		t.Errorf("a solution past float64 is given as %v", p)
	}
}

func TestLUTellsScalingFromSingularity(t *testing.T) {
	scaled := mat.NewDense(2, 2, []float64{2e-40, 1e-10, 1e-30, 3})
	lu, x := NewLU(scaled, scaled), []float64{3e-10, 4}
	lu.SolveVec(x)
	if lu.Singular() || math.Abs(x[0]/1e30-1) > 1e-15 || math.Abs(x[1]-1) > 1e-15 {
		t.Errorf("got %v, singular %v, want [1e30 1]", x, lu.Singular())
	}
	// The same small entry is only rounding if it is what is left of terms of size 1.
	small := mat.NewDiagDense(2, []float64{1, 1e-16})
	if NewLU(small, small).Singular() || !NewLU(small, Identity(2)).Singular() {
		t.Error("the magnitude does not decide")
	}
	ones := mat.NewDense(2, 2, []float64{1, 1, 1, 1})
	lu = NewLU(ones, ones)
	lu.SolveVec(x)
	if !lu.Singular() || !math.IsNaN(x[0]) {
		t.Errorf("a singular matrix gives %v", x)
	}
}

func TestPowerKeepsSlowAndFastDecay(t *testing.T) {
	rates := []float64{-1e-18, -0x1p-33}
	p := NewPower(mat.DenseCopyOf(mat.NewDiagDense(2, rates)))
	for range 40 {
		p = p.Square()
	}
	for i, got := range p.Apply([]float64{1, 1}) {
		if want := math.Exp(0x1p40 * math.Log1p(rates[i])); math.Abs(got/want-1) > 1e-13 {
			t.Errorf("rate %g: got %v, want %v", rates[i], got, want)
		}
	}
}

func TestExtremesBesideATinyBlock(t *testing.T) {
	s := mat.NewSymDense(4, []float64{2, 0, 0, 0, 0, 1e-140, 1e-140, 0, 0, 1e-140, 3e-140, 1e-140, 0, 0, 1e-140, -1e-140})
	if least, largest := Extremes(s); math.Abs(least) > 1e-139 || largest != 2 {
		t.Errorf("got %v and %v, want about 0 and 2", least, largest)
	}
}

// The third row is twice the second, in units a billion times smaller, and the first is free.
func TestSpanKeepsFreeCoordinatesAndSmallUnits(t *testing.T) {
	basis := Span(mat.NewDense(3, 3, []float64{1e-20, 0, 0, 0, 1, 1, 0, 2e-9, 2e-9}), 1e-11)
	if want := mat.NewDense(3, 2, []float64{1, 0, 0, 1, 0, 2e-9}); !mat.EqualApprox(absolute(basis), want, 1e-15) {
		t.Errorf("got %v", mat.Formatted(basis))
	}
	if basis := Span(mat.NewDense(2, 2, []float64{1, 1, 1e-20, 0}), 1e-11); basis != nil {
		t.Errorf("independent rows have the span %v", mat.Formatted(basis))
	}
}
