package moments_test

import (
	"context"
	"errors"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/lsalab/lsalab/pkg/bounds"
	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/moments"
	"github.com/lsalab/lsalab/pkg/td"
)

func within(got, want, tolerance float64) bool {
	return got == want || math.Abs(got-want) <= tolerance*math.Abs(want)
}

func momentsAt(t *testing.T, sys *lsa.System, plan lsa.Plan, order int) []float64 {
	t.Helper()
	curve, err := moments.Moment(t.Context(), sys, plan, order)
	if err != nil {
		t.Fatal(err)
	}
	return curve.Values()
}

func markovScalar() lsa.Spec {
	return lsa.Spec{Transition: [][]float64{{0.8, 0.2}, {0.3, 0.7}}, A: [][][]float64{{{-1}}, {{0.5}}}, B: [][]float64{{-1}, {1.5}}}
}

// variedSystems holds a system of each shape that the engine treats differently.
func variedSystems(t *testing.T, seed int) map[string]*lsa.System {
	rng := testproblem.Rand(seed)
	periodic, transient := testproblem.General(rng, 3, 2), testproblem.General(rng, 3, 1)
	periodic.Transition = [][]float64{{0, 0.3, 0.7}, {1, 0, 0}, {1, 0, 0}}
	transient.Transition = [][]float64{{0.5, 0.5, 0}, {0, 0.2, 0.8}, {0, 0.6, 0.4}}
	return map[string]*lsa.System{
		"general":   testproblem.System(t, testproblem.General(rng, 3, 1+seed%3)),
		"periodic":  testproblem.System(t, periodic),
		"transient": testproblem.System(t, transient),
		"TD":        testproblem.Method(t, testproblem.Rewards(rng, 4, 2, 3, true), td.Method{}),
		"GTD2":      testproblem.Method(t, testproblem.Rewards(rng, 3, 1, 3, true), td.Method{Algorithm: td.GTD2}),
	}
}

func TestMomentEqualsPathEnumeration(t *testing.T) {
	weighted := lsa.Metric{Target: []float64{0.3}, Weight: mat.NewSymDense(1, []float64{2}), Offset: 0.1}
	for seed := range 3 {
		for name, sys := range variedSystems(t, seed) {
			for _, plan := range []lsa.Plan{{Step: lsa.Constant(0.4)}, {Step: lsa.Diminishing(0.9, 2, 1)}, {Step: lsa.Constant(0.1), Metric: weighted}} {
				plan.At = []int64{5, 0, 1, 2, 5}
				metric, err := plan.Metric.For(t.Context(), sys)
				if err != nil {
					t.Fatal(err)
				}
				for _, order := range []int{4, 6} {
					want := make([]float64, len(plan.At))
					testproblem.Paths(t, sys, plan.Step, 5, func(p float64, thetas [][]float64) {
						for i, k := range plan.At {
							want[i] += p * math.Pow(metric.Eval(thetas[k]), float64(order/2))
						}
					})
					if got := momentsAt(t, sys, plan, order); !slices.EqualFunc(got, want, func(a, b float64) bool { return within(a, b, 1e-11) }) {
						t.Errorf("%s, seed %d, step %v, order %d: got %v, want %v", name, seed, plan.Step, order, got, want)
					}
				}
			}
		}
	}
}

func TestSquaringEqualsStepping(t *testing.T) {
	for name, sys := range variedSystems(t, 1) {
		at := lsa.LogTimes(1, 5000, 9)
		squared := momentsAt(t, sys, lsa.Plan{Step: lsa.Constant(0.01), At: at}, 4)
		stepped := momentsAt(t, sys, lsa.Plan{Step: lsa.Diminishing(0.01, 1, 0), At: at}, 4)
		if !slices.EqualFunc(squared, stepped, func(a, b float64) bool { return within(a, b, 1e-10) }) {
			t.Errorf("%s: squaring gives %v, and stepping %v", name, squared, stepped)
		}
	}
}

func TestSteadyMomentIsTheLimit(t *testing.T) {
	for name, sys := range variedSystems(t, 1) {
		for _, step := range []float64{0.02, 1e-5, 1e-10} {
			late := int64(1e5 / step)
			values := momentsAt(t, sys, lsa.Plan{Step: lsa.Constant(step), At: []int64{late, late + 1}}, 6)
			if got, err := moments.SteadyMoment(t.Context(), sys, step, 6); err != nil || !within(got, (values[0]+values[1])/2, 1e-8) {
				t.Errorf("%s, step %v: got %v, %v, and the curve ends at %v", name, step, got, err, values)
			}
		}
	}
}

// fourthMoments returns EΘ⁴ at k = 2, 4, 8, … for a centred scalar problem on two states that
// starts by leaving state 0. It squares the plain moment map, in exact binomials and 400 bits.
func fourthMoments(spec lsa.Spec, step float64, levels int) []float64 {
	number := func(x float64) *big.Float { return new(big.Float).SetPrec(400).SetFloat64(x) }
	times := func(x, y *big.Float) *big.Float { return number(0).Mul(x, y) }
	power := func(x *big.Float, n int) *big.Float {
		y := number(1)
		for range n {
			y.Mul(y, x)
		}
		return y
	}
	var m [10][10]*big.Float
	for row := range 10 {
		for column := range 10 {
			to, p, from, q := row/5, row%5, column/5, column%5
			m[row][column] = number(0)
			if q <= p {
				a, b := times(number(step), number(spec.A[to][0][0])), times(number(step), number(spec.B[to][0]))
				weight := number(spec.Transition[from][to] * float64(combin.Binomial(p, q)))
				m[row][column] = times(weight, times(power(a.Add(a, number(1)), q), power(b, p-q)))
			}
		}
	}
	var values []float64
	for range levels {
		old := m
		for i := range 100 {
			m[i/10][i%10] = number(0)
			for k := range 10 {
				m[i/10][i%10].Add(m[i/10][i%10], times(old[i/10][k], old[k][i%10]))
			}
			if m[i/10][i%10].MantExp(nil) < -1000 {
				m[i/10][i%10] = number(0) // a sum of unlike numbers takes time in their exponents
			}
		}
		sum := number(0)
		for i := range 10 {
			sum.Add(sum, times(m[4+i/5*5][i%5], power(number(spec.Theta0[0]), i%5)))
		}
		value, _ := sum.Float64()
		values = append(values, value)
	}
	return values
}

// The moment falls from 625 to 1e-22 on the way, and must keep its digits throughout.
func TestTinyStepsKeepTheirDigits(t *testing.T) {
	for _, transition := range [][][]float64{{{0.875, 0.125}, {0.25, 0.75}}, {{1 - 0x1p-20, 0x1p-20}, {0x1p-19, 1 - 0x1p-19}}} {
		spec := markovScalar()
		spec.Transition, spec.Start, spec.B, spec.Theta0 = transition, transition[0], [][]float64{{-1}, {2}}, []float64{5}
		for _, step := range []float64{1e-8, 1e-12} {
			plan := lsa.Plan{Step: lsa.Constant(step)}
			for level := range 59 {
				plan.At = append(plan.At, 2<<level)
			}
			want := fourthMoments(spec, step, len(plan.At))
			for i, got := range momentsAt(t, testproblem.System(t, spec), plan, 4) {
				if !within(got, want[i], 1e-9) {
					t.Errorf("step %v, k = %d: got %v, want %v", step, plan.At[i], got, want[i])
				}
			}
		}
	}
}

func TestTheorem9IsNeverBelowTheExactMoment(t *testing.T) {
	for seed := range 24 {
		sys := testproblem.System(t, testproblem.General(testproblem.Rand(seed), 2+seed%2, 1+seed%3))
		c, err := sys.Constants(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		order, step := 2+2*(seed%4), 0.01
		for most := 0; most < order; {
			step /= 1.3
			most, err = bounds.MaxOrder(c, step)
			if err != nil {
				t.Fatal(err)
			}
		}
		tau, _ := c.Tau(step * c.Scale)
		plan := lsa.Plan{Step: lsa.Constant(step), At: lsa.LogTimes(tau, int64(1e3/step), 12)}
		bound, err := bounds.Theorem9(c, plan, order)
		if err != nil {
			t.Fatal(err)
		}
		for i, exact := range momentsAt(t, sys, plan, order) {
			if !(bound.Points[i].Value >= exact) {
				t.Errorf("seed %d, order %d: the bound is %+v, and the moment %v", seed, order, bound.Points[i], exact)
			}
		}
	}
}

func TestMomentSaysWhyItIsAbsent(t *testing.T) {
	small, step := testproblem.System(t, testproblem.AppendixE()), lsa.Constant(0.3)
	large := testproblem.Method(t, testproblem.Rewards(testproblem.Rand(1), 30, 0, 3, false), td.Method{})
	for want, c := range map[string]struct {
		sys  *lsa.System
		plan lsa.Plan
	}{
		"past the limit of 1500": {large, lsa.Plan{Step: step}},
		"overflows":              {small, lsa.Plan{Step: step}},
		"average":                {small, lsa.Plan{Step: step, Average: lsa.Polyak(0)}},
		"projection":             {small, lsa.Plan{Step: step, Radius: 1}},
		"followed up to":         {small, lsa.Plan{Step: lsa.Diminishing(0.1, 1, 1)}},
	} {
		c.plan.At = []int64{3, 1e12}
		if curve, err := moments.Moment(t.Context(), c.sys, c.plan, 4); err != nil || !strings.Contains(string(curve.Last().Absent), want) {
			t.Errorf("got %+v, %v, want %q", curve.Last(), err, want)
		}
	}
}

func TestMomentRefusesBadCalls(t *testing.T) {
	sys, plan := testproblem.System(t, testproblem.AppendixE()), lsa.Plan{Step: lsa.Constant(0.1), At: []int64{1e6}}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, err := moments.Moment(stopped, sys, plan, 4); !errors.Is(err, context.Canceled) {
		t.Errorf("error %v, want the context's", err)
	}
	_, odd := moments.Moment(t.Context(), sys, plan, 3)
	_, noSystem := moments.Moment(t.Context(), nil, plan, 4)
	_, noStep := moments.SteadyMoment(t.Context(), sys, math.NaN(), 4)
	_, noTail := moments.TailIndex(t.Context(), nil, 0.1)
	for _, err := range []error{odd, noSystem, noStep, noTail} {
		if err == nil || lsa.Reason(err) != "" {
			t.Errorf("error %v, want a refusal", err)
		}
	}
}
