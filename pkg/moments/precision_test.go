package moments

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/moments/internal/power"
)

type bigMatrix [][]*big.Float

func exactly(v float64) *big.Float { return big.NewFloat(v).SetPrec(256) }

func newBigMatrix(rows, columns int, entry func(i, j int) *big.Float) bigMatrix {
	m := make(bigMatrix, rows)
	for i := range m {
		for j := range columns {
			m[i] = append(m[i], entry(i, j))
		}
	}
	return m
}

func (a bigMatrix) times(b bigMatrix) bigMatrix {
	return newBigMatrix(len(a), len(b[0]), func(i, j int) *big.Float {
		sum, product := exactly(0), exactly(0)
		for k := range b {
			sum.Add(sum, product.Mul(a[i][k], b[k][j]))
		}
		if sum.MantExp(nil) < -2000 { // Adding such a number would take a mantissa as long as its exponent.
			return exactly(0)
		}
		return sum
	})
}

// kronecker returns the map that takes E[y⊗y 1{X_k}] one step on, where y = (θ, 1).
func kronecker(spec lsa.Spec, step float64) bigMatrix {
	d := len(spec.B[0]) + 1
	h := func(x, a, b int) *big.Float {
		entry := exactly(0)
		if a < d-1 {
			entry.Mul(exactly(step), exactly(append(slices.Clone(spec.A[x][a]), spec.B[x][a])[b]))
		}
		if a == b {
			entry.Add(entry, exactly(1))
		}
		return entry
	}
	n := len(spec.A) * d * d
	return newBigMatrix(n, n, func(i, j int) *big.Float {
		from := j / (d * d)
		entry := exactly(spec.Transition[from][i/(d*d)])
		return entry.Mul(entry, h(from, i/d%d, j/d%d)).Mul(entry, h(from, i%d, j%d))
	})
}

// bigMoments returns E‖θ‖² and E[θ] after 2^j updates, for j below levels, from X_0 = 0.
func bigMoments(spec lsa.Spec, step float64, levels int) (squares []float64, means [][]float64) {
	d, y, t := len(spec.Theta0)+1, append(slices.Clone(spec.Theta0), 1), kronecker(spec, step)
	start := newBigMatrix(len(t), 1, func(i, _ int) *big.Float {
		if i >= d*d {
			return exactly(0)
		}
		return exactly(0).Mul(exactly(y[i/d]), exactly(y[i%d]))
	})
	for range levels {
		square, mean := 0.0, make([]float64, d-1)
		for i, entry := range t.times(start) {
			if v, _ := entry[0].Float64(); i%d < d-1 && i/d%d == i%d {
				square += v
			} else if i%d < d-1 && i/d%d == d-1 {
				mean[i%d] += v
			}
		}
		squares, means, t = append(squares, square), append(means, mean), t.times(t)
	}
	return squares, means
}

// The chains are symmetric and the two b are opposite, so θ* is exactly 0.
func TestMatchesMultiplePrecision(t *testing.T) {
	const levels = 50
	for seed, stay := range []float64{0.75, 0, 1 - 0x1p-30} {
		spec := testproblem.General(testproblem.Rand(seed), 2, 2)
		spec.Transition, spec.Start, spec.Theta0 = [][]float64{{stay, 1 - stay}, {1 - stay, stay}}, []float64{1, 0}, []float64{3, -2}
		floats.ScaleTo(spec.B[1], -1, spec.B[0])
		sys := testproblem.System(t, spec)
		for _, step := range []float64{1e-10, 1e-12} {
			what := fmt.Sprint("stay ", stay, ", step ", step)
			squares, means := bigMoments(spec, step, levels)
			plan := lsa.Plan{Step: lsa.Constant(step)}
			for j := range levels {
				plan.At = append(plan.At, 1<<j)
			}
			for _, method := range []power.Method{power.Squaring, power.Leaping} {
				for j, point := range succeed(mseBy(t.Context(), sys, plan, method)).Points {
					agree(t, fmt.Sprint(what, ", method ", method, ", k = ", point.K), point.Value, squares[j], 1e-8)
				}
			}
			if stay > 0 {
				limit := succeed(Steady(t.Context(), sys, step, lsa.Metric{}))
				agree(t, what, limit.MSE, squares[levels-1], 1e-10)
				for a, bias := range limit.Bias {
					agree(t, what+", bias", bias, means[levels-1][a], 1e-9)
				}
			}
		}
	}
}

// Each A has rank one, so a direction stays put for as long as the chain does, 1e11 steps.
// A map that is rounded to float64 moves that direction, and the answer's fifth digit.
func TestLargeStepOnANearlySplitChain(t *testing.T) {
	const leave, levels = 0x1p-37, 44
	spec := lsa.Spec{Transition: [][]float64{{1 - leave, leave}, {leave, 1 - leave}},
		A: [][][]float64{{{-0.5625, -0.9375}, {-0.9375, -1.5625}}, {{-1, 0.75}, {0.75, -0.5625}}},
		B: [][]float64{{0, 0}, {0, 0}}, Start: []float64{1, 0}, Theta0: []float64{3, -2}}
	squares, _ := bigMoments(spec, 0.3, levels)
	plan := lsa.Plan{Step: lsa.Constant(0.3)}
	for j := range levels {
		plan.At = append(plan.At, 1<<j)
	}
	for j, point := range succeed(MSE(t.Context(), testproblem.System(t, spec), plan)).Points {
		agree(t, fmt.Sprint("k = ", point.K), point.Value, squares[j], 1e-10)
	}
}

// In each state one coordinate stands still until the chain moves on. The solver's own
// rounding then competes with that rate, and no residual shows it.
func TestSteadyOnANearlySplitChainIsRightOrAbsent(t *testing.T) {
	for exponent := 20; exponent <= 44; exponent += 3 {
		leave := math.Ldexp(1, -exponent)
		spec := lsa.Spec{Transition: [][]float64{{1 - leave, leave}, {leave, 1 - leave}},
			A: [][][]float64{{{-0.7, 0}, {0, 0}}, {{0, 0}, {0, -0.9}}},
			B: [][]float64{{1, 0.3}, {-1, -0.3}}, Start: []float64{1, 0}, Theta0: []float64{3, -2}}
		for _, step := range []float64{0.1, 0.7} {
			limit, err := Steady(t.Context(), testproblem.System(t, spec), step, lsa.Metric{})
			if exponent > 26 && lsa.Reason(err) != "" {
				continue
			}
			squares, _ := bigMoments(spec, step, exponent+8)
			agree(t, fmt.Sprint("2^-", exponent, ", step ", step), succeed(limit, err).MSE, squares[exponent+7], 1e-6)
		}
	}
}

// In Appendix E, E[Θ²] is multiplied by r = 1 − ε + 2.5ε² at each step, and gains ε².
// The cross term ε²E[Ab]E[Θ] vanishes from θ₀ = 0.
func TestAppendixEClosedForm(t *testing.T) {
	sys := succeed(testproblem.System(t, testproblem.AppendixE()).WithTheta0([]float64{0}))
	for _, step := range []float64{1e-15, 1e-10, 1e-3, 0.39, 0.41} {
		plan := lsa.Plan{Step: lsa.Constant(step), At: lsa.LogTimes(1, 1e18, 37)}
		for _, point := range succeed(MSE(t.Context(), sys, plan)).Points {
			want := -math.Expm1(float64(point.K)*math.Log1p(-step+2.5*step*step)) * step / (1 - 2.5*step)
			if !math.IsInf(want, 0) {
				agree(t, fmt.Sprint("step ", step, ", k = ", point.K), point.Value, want, 1e-10)
			} else if point.Absent != power.ErrOverflow || !math.IsNaN(point.Value) {
				t.Errorf("step %v: an overflow gives %+v", step, point)
			}
		}
	}
}

// Every b is −Aθ*, up to rounding, so the error contracts by 1 − 3ε + E[A²]ε² for ever.
func TestErrorWithoutNoiseDecaysToUnderflow(t *testing.T) {
	const step = 1e-3
	for _, c := range []struct{ a, fixed float64 }{{1, 1e6 / 3}, {0.7, 1e6 / 7}} {
		other := 3 - c.a
		sys := testproblem.System(t, lsa.Spec{Transition: [][]float64{{0.5, 0.5}, {0.5, 0.5}},
			A: [][][]float64{{{-c.a}}, {{-other}}}, B: [][]float64{{c.a * c.fixed}, {other * c.fixed}}})
		plan := lsa.Plan{Step: lsa.Constant(step), At: []int64{1e3, 1e5, 235e3, 1e12}}
		for _, method := range []power.Method{power.Squaring, power.Leaping} {
			for _, point := range succeed(mseBy(t.Context(), sys, plan, method)).Points {
				want := math.Exp(float64(point.K)*math.Log1p(-3*step+(c.a*c.a+other*other)/2*step*step) + 2*math.Log(c.fixed))
				agree(t, fmt.Sprint("A = ", -c.a, ", method ", method, ", k = ", point.K), point.Value, want, 1e-8)
			}
		}
	}
}

// The updates and the metric see only θ₁ + 2θ₂, which starts at 5 and is multiplied by 0.95.
func TestUnseenDirectionCostsNoDigits(t *testing.T) {
	sys := testproblem.System(t, lsa.Spec{Transition: [][]float64{{1}}, A: [][][]float64{{{-1, -2}, {-2, -4}}}, B: [][]float64{{0, 0}}, Theta0: []float64{3, 1}})
	metric := lsa.Metric{Target: []float64{0, 0}, Weight: mat.NewSymDense(2, []float64{1, 2, 2, 4})}
	curve := succeed(MSE(t.Context(), sys, lsa.Plan{Step: lsa.Constant(0.01), At: []int64{100, 200, 300}, Metric: metric}))
	agree(t, "k = 300", curve.Last().Value, 25*math.Pow(0.95, 600), 1e-8)
}

// The two A have rank one and nearly the same direction. One solve is off by 2e-6, with a
// residual and an estimate of rounding that both look fine.
func TestRoundingThatOnlyASecondSolveShows(t *testing.T) {
	const leave, levels = 0x1p-26, 60
	spec := lsa.Spec{Transition: [][]float64{{1 - leave, leave}, {leave, 1 - leave}},
		B: [][]float64{{1, 0.3}, {-1, -0.3}}, Start: []float64{1, 0}, Theta0: []float64{3, -2}}
	for _, v := range testproblem.Normal(testproblem.Rand(0), 2, 2, 0.6) {
		spec.A = append(spec.A, [][]float64{{-v[0] * v[0], -v[0] * v[1]}, {-v[0] * v[1], -v[1] * v[1]}})
	}
	limit, err := Steady(t.Context(), testproblem.System(t, spec), 0.3, lsa.Metric{})
	if lsa.Reason(err) == "" {
		squares, _ := bigMoments(spec, 0.3, levels)
		agree(t, "the limit", succeed(limit, err).MSE, squares[levels-1], 1e-6)
	}
}

// At a large step on a ring, the preconditioner overlooks slow modes, so residuals understate errors.
func TestLeapsOnASlowChainKeepTenDigits(t *testing.T) {
	sys, plan := large(t, 40, 5, ring(40)), lsa.Plan{Step: lsa.Constant(0.9), At: []int64{1e3, 1e4}}
	got := succeed(mseBy(t.Context(), sys, plan, power.Leaping)).Last().Value
	plan.Step = lsa.Steps(plan.Step.At)
	agree(t, "k = 1e4", got, succeed(MSE(t.Context(), sys, plan)).Last().Value, 1e-10)
}

// Moving θ* by a power of two, with entries of A that are multiples of 1/8, is exact.
func TestHugeFixedPointCostsNoDigits(t *testing.T) {
	spec := lsa.Spec{Transition: [][]float64{{0.7, 0.3}, {0.4, 0.6}}, A: [][][]float64{{{-1.5}}, {{0.125}}}, B: [][]float64{{1}, {-0.25}}}
	want := succeed(Steady(t.Context(), testproblem.System(t, spec), 1e-10, lsa.Metric{}))
	for x := range spec.B {
		spec.B[x][0] -= spec.A[x][0][0] * 0x1p40
	}
	got := succeed(Steady(t.Context(), testproblem.System(t, spec), 1e-10, lsa.Metric{}))
	agree(t, "MSE", got.MSE, want.MSE, 1e-10)
	agree(t, "bias", got.Bias[0], want.Bias[0], 1e-10)
}
