package moments

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/td"
)

// embedded returns a process with independent features, and the same one with them turned into a
// space of two more dimensions. Its θ₀ has a part off their span.
func embedded(seed int) (independent, dependent td.Spec) {
	rng, d := testproblem.Rand(seed), 2+seed%2
	independent = testproblem.Rewards(rng, 5, d, 3, seed%2 == 0)
	independent.Theta0 = testproblem.Normal(rng, 1, d, 1)[0]
	var qr mat.QR
	var rotation mat.Dense
	qr.Factorize(mat.NewDense(d+2, d+2, slices.Concat(testproblem.Normal(rng, d+2, d+2, 1)...)))
	qr.QTo(&rotation)
	turn := func(x []float64, rest ...float64) []float64 {
		var y mat.VecDense
		y.MulVec(&rotation, mat.NewVecDense(d+2, slices.Concat(x, rest)))
		return y.RawVector().Data
	}
	dependent = independent
	dependent.Theta0, dependent.Features = turn(independent.Theta0, 3, -1), nil
	for _, phi := range independent.Features {
		dependent.Features = append(dependent.Features, turn(phi, 0, 0))
	}
	return independent, dependent
}

// Turning the features changes no distance, so every answer must be the same.
func TestDependentFeaturesGiveTheAnswersOfTheirSpan(t *testing.T) {
	ctx, plan := t.Context(), lsa.Plan{Step: lsa.Constant(0.02), At: []int64{10, 1e7}}
	for seed := range 6 {
		independent, dependent := embedded(seed)
		for _, algorithm := range []td.Algorithm{td.TD, td.TDC, td.TDRC} {
			answers := func(spec td.Spec) []float64 {
				p, sys := testproblem.Process(t, spec), testproblem.Method(t, spec, td.Method{Algorithm: algorithm})
				limit, small := succeed(Steady(ctx, sys, 0.02, lsa.Metric{})), succeed(Asymptotic(ctx, sys))
				all := append(succeed(MSE(ctx, sys, plan)).Values(), limit.MSE, floats.Norm(limit.Bias, 2), succeed(MaxStableStep(ctx, sys)),
					succeed(Steady(ctx, sys, 0.02, succeed(p.ValueError(ctx, nil)))).MSE, floats.Norm(small.Bias, 2), small.Covariance.Trace())
				if algorithm == td.TD {
					c := succeed(sys.Constants(ctx))
					all = append(all, succeed(SteadyMoment(ctx, sys, 0.02, 4)), c.GammaMax, c.BMax, c.InitialError, float64(succeed(c.Tau(1e-3))))
				}
				return all
			}
			same := func(a, b float64) bool { return scalar.EqualWithinRel(a, b, 1e-6) }
			if got, want := answers(dependent), answers(independent); !floats.EqualFunc(got, want, same) {
				t.Errorf("seed %d, %s: got %v, want %v", seed, algorithm, got, want)
			}
		}
	}
}

// A metric whose target is off the span, and whose weight is uneven, sees the still part of θ too.
func TestAnyMetricOnDependentFeatures(t *testing.T) {
	_, spec := embedded(1)
	rng := testproblem.Rand(9)
	var weight mat.SymDense
	weight.SymOuterK(1, mat.NewDense(5, 5, slices.Concat(testproblem.Normal(rng, 5, 5, 1)...)))
	metric := lsa.Metric{Target: testproblem.Normal(rng, 1, 5, 1)[0], Weight: &weight, Offset: 0.5}
	sys, plan := testproblem.Method(t, spec, td.Method{Algorithm: td.GTD2}), lsa.Plan{Step: lsa.Constant(0.2), At: []int64{4}, Metric: metric}
	square, mean := 0.0, floats.ScaleTo(make([]float64, 5), -1, metric.Target)
	testproblem.Paths(t, sys, plan.Step, 4, func(p float64, thetas [][]float64) {
		square += p * metric.Eval(thetas[4])
		floats.AddScaled(mean, p, thetas[4][:5])
	})
	if got := succeed(MSE(t.Context(), sys, plan)).Last().Value; !scalar.EqualWithinRel(got, square, 1e-10) {
		t.Errorf("the metric is %v, and by paths %v", got, square)
	}
	if got := succeed(Mean(t.Context(), sys, plan))[0]; !floats.EqualApprox(got, mean, 1e-10) {
		t.Errorf("the mean is %v, and by paths %v", got, mean)
	}
}

// Features that are dependent up to their rounding count as dependent, at any scale.
func TestDependenceIsFoundAtAnyScale(t *testing.T) {
	for seed := range 40 {
		rng := testproblem.Rand(seed)
		spec := testproblem.Rewards(rng, 12, 2+seed%5, 3, seed%2 == 0)
		weights := testproblem.Normal(rng, 1, len(spec.Features[0]), math.Pow10(seed%3-1))[0]
		for i, phi := range spec.Features {
			spec.Features[i] = append(phi, floats.Dot(phi, weights))
		}
		for algorithm, still := range map[td.Algorithm]int{td.TD: 1, td.TDC: 2, td.TDRC: 1} {
			sys := testproblem.Method(t, spec, td.Method{Algorithm: algorithm})
			stable, err := Stable(t.Context(), sys, 1e-5)
			if c := succeed(sys.Constants(t.Context())); !stable || c.Still != still {
				t.Errorf("seed %d, %s: Stable is %v, %v, with %d still directions", seed, algorithm, stable, err, c.Still)
			}
		}
	}
}
