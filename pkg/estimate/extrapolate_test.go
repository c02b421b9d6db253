package estimate_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/estimate"
	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/moments"
	"github.com/lsalab/lsalab/pkg/td"
)

// iterate returns θ_n of a seeded run.
func iterate(src lsa.Source, step float64, n int) []float64 {
	theta := src.Theta0()
	for update := range src.Updates(testproblem.Rand(1)) {
		n--
		if n < 0 {
			break
		}
		update.Apply(theta, step)
	}
	return theta
}

func TestStackedSystemCombinesSeparateRuns(t *testing.T) {
	rng := testproblem.Rand(1)
	for name, sys := range map[string]*lsa.System{
		"dense":   testproblem.System(t, testproblem.General(rng, 4, 3)),
		"tabular": testproblem.Method(t, testproblem.Rewards(rng, 9, 0, 9, true), td.Method{}),
		"GTD":     testproblem.Method(t, testproblem.Rewards(rng, 5, 2, 3, false), td.Method{Algorithm: td.GTD}),
	} {
		for _, c := range []struct{ ratios, weights []float64 }{
			{[]float64{2, 0.2}, []float64{-1.0 / 9, 10.0 / 9}},
			{[]float64{1, 2, 3}, []float64{3, -3, 1}},
		} {
			stacked, metric, err := estimate.Extrapolate(t.Context(), sys, c.ratios...)
			if err != nil {
				t.Fatal(err)
			}
			want := make([]float64, len(metric.Target))
			for m, ratio := range c.ratios {
				floats.AddScaled(want, c.weights[m], iterate(sys, 0.05*ratio, 100))
			}
			wantClose(t, name, iterate(stacked, 0.05, 100)[:len(want)], want, 1e-12)
			wantClose(t, name+" θ*", must(stacked.FixedPoint(t.Context()))[:len(want)], must(sys.FixedPoint(t.Context())), 1e-9)
		}
	}
}

func TestLearnerExtrapolatesAsTheStackedSystem(t *testing.T) {
	p := testproblem.Process(t, testproblem.Rewards(testproblem.Rand(2), 5, 3, 3, true))
	stacked, _, err := estimate.Extrapolate(t.Context(), must(p.System(td.Method{})), 1, 2)
	if err != nil {
		t.Fatal(err)
	}
	l := must(estimate.NewLearner(td.Method{}, p.Spec().Discount, estimate.Options{Step: lsa.Constant(0.1), Extrapolate: []float64{1, 2}}))
	wantClose(t, "θ̃", feed(l, p, 1, 300).Theta, iterate(stacked, 0.1, 300)[:3], 1e-12)
}

func TestEachRatioCancelsOneOrderOfBias(t *testing.T) {
	sys := must(sticky(0.2).System(td.Method{}))
	for _, ratios := range [][]float64{{1, 2}, {1, 2, 4}} {
		stacked, metric, err := estimate.Extrapolate(t.Context(), sys, ratios...)
		if err != nil {
			t.Fatal(err)
		}
		bias := func(step float64) float64 { return must(moments.Steady(t.Context(), stacked, step, metric)).Bias[0] }
		if order := math.Log2(bias(2e-3) / bias(1e-3)); !(math.Abs(order-float64(len(ratios))) < 0.05) {
			t.Errorf("with ratios %v the bias has order %v", ratios, order)
		}
	}
}

func TestExtrapolateRefuses(t *testing.T) {
	_, _, err := estimate.Extrapolate(t.Context(), nil, 1, 2)
	wantError(t, err, "nil")
	_, _, err = estimate.Extrapolate(t.Context(), must(sticky(0.2).System(td.Method{})), 1, math.NaN())
	wantError(t, err, "[1 NaN]")
}
