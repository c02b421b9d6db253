package gth

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/internal/sparse"
)

// randomChain returns a chain, both sparse and dense, that moves from i to i + stride, stays,
// or jumps at random by a multiple of the stride. If that divides n, it has as many parts.
func randomChain(rng *rand.Rand, n, stride int) (*sparse.Matrix, *mat.Dense) {
	chain, dense := new(sparse.Matrix), mat.NewDense(n, n, nil)
	for i := range n {
		for _, jump := range []int{0, 1, rng.IntN(n), rng.IntN(n)} {
			dense.RawRowView(i)[(i+jump*stride)%n] += 0.25
		}
		for j, p := range dense.RawRowView(i) {
			if p > 0 {
				chain.Add(j, p)
			}
		}
		chain.EndRow()
	}
	return chain, dense
}

func factorize(t *testing.T, chain *sparse.Matrix, leak float64) *Factors {
	t.Helper()
	pattern, err := Analyze(t.Context(), chain, math.Inf(1))
	if err != nil {
		t.Fatal(err)
	}
	factors, err := pattern.Factorize(t.Context(), func(int) float64 { return leak })
	if err != nil {
		t.Fatal(err)
	}
	return factors
}

func TestSolveEqualsDenseLU(t *testing.T) {
	const leak = 0.01
	rng := rand.New(rand.NewPCG(1, 1))
	for _, n := range []int{3, 21, 300} {
		for _, parts := range []int{1, 3} {
			chain, dense := randomChain(rng, n, parts)
			dense.Sub(mat.NewDiagDense(n, slices.Repeat([]float64{1 + leak}, n)), dense)
			f := factorize(t, chain, leak)
			for factors, matrix := range map[*Factors]mat.Matrix{f: dense, f.Transpose(): dense.T()} {
				x, want := mat.NewDense(n, 130, nil), new(mat.Dense)
				x.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, x)
				if err := want.Solve(matrix, x); err != nil {
					t.Fatal(err)
				}
				factors.Solve(sparse.View(x))
				if len(f.parts) != parts || !mat.EqualApprox(x, want, 1e-11) {
					t.Errorf("%d states in %d parts: found %d parts, or the solutions differ", n, parts, len(f.parts))
				}
			}
		}
	}
}

// A constant is divided by the leak, however far that is below the rounding of 1.
func TestTinyLeakKeepsItsDigits(t *testing.T) {
	const n, leak = 70, 1e-30
	chain, _ := randomChain(rand.New(rand.NewPCG(1, 2)), n, 1)
	x := slices.Repeat([]float64{leak}, n)
	factorize(t, chain, leak).Solve(sparse.Rows(x, 1))
	if !floats.EqualApprox(x, slices.Repeat([]float64{1}, n), 1e-14) {
		t.Errorf("got %v, want ones", x)
	}
}

func TestFillPastTheLimitIsRefused(t *testing.T) {
	chain, _ := randomChain(rand.New(rand.NewPCG(1, 1)), 300, 1)
	pattern, err := Analyze(t.Context(), chain, math.Inf(1))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Analyze(t.Context(), chain, pattern.Work); err != nil {
		t.Errorf("at the limit the error is %v", err)
	}
	if _, err := Analyze(t.Context(), chain, 100); err == nil || !strings.Contains(err.Error(), "the limit of 1e+02") {
		t.Errorf("past the limit the error is %v", err)
	}
}
