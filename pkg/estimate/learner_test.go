package estimate_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/estimate"
	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/td"
)

var methods = []td.Method{{}, {Lambda: 0.6}, {Algorithm: td.GTD}, {Algorithm: td.GTD2, AuxiliaryRatio: 2}, {Algorithm: td.TDC}, {Algorithm: td.SGD}}

// The reference is projected off-policy TD(λ), as a textbook writes it.
func TestLearnerAgainstTextbook(t *testing.T) {
	const n, lambda, radius = 200, 0.6, 0.4
	p := testproblem.Process(t, testproblem.Rewards(testproblem.Rand(1), 5, 3, 3, true))
	discount, step := p.Spec().Discount, lsa.Diminishing(0.3, 10, 0.5)
	for average, first := range map[lsa.Average]int{{}: n, lsa.Polyak(0): 1, lsa.Polyak(50): 51, lsa.Polyak(999): n, lsa.Tail(0.25): 151} {
		theta, z, mean, k := []float64{0.1, 0, -0.2}, make([]float64, 3), make([]float64, 3), 0
		l := must(estimate.NewLearner(td.Method{Lambda: lambda}, discount, estimate.Options{Step: step, Average: average, Radius: radius, Theta0: theta}))
		for _, s := range walk(p, 1, n) {
			s.Weight = new(0.5 + float64(k%3)/2)
			if err := l.Observe(s); err != nil {
				t.Fatal(err)
			}
			delta := s.Reward + discount*floats.Dot(s.Next, theta) - floats.Dot(s.Features, theta)
			for i := range z {
				z[i] = *s.Weight * (discount*lambda*z[i] + s.Features[i])
				theta[i] += step.At(int64(k)) * delta * z[i]
			}
			floats.Scale(min(1, radius/floats.Norm(theta, 2)), theta)
			k++
			if k >= first {
				floats.AddScaled(mean, 1/float64(n-first+1), theta)
			}
			if k%17 == 0 {
				l.Break()
			}
			if s.Terminal || k%17 == 0 {
				clear(z)
			}
		}
		wantClose(t, "last iterate", l.Theta(), theta, 1e-12)
		wantClose(t, "average", must(l.Estimate()).Theta, mean, 1e-12)
	}
}

// With α = 1 and φ = φ′ = 1, θ_k is k, so the average tells where its window starts.
func TestLongAveragesKeepTheirWindow(t *testing.T) {
	const n = 100_003
	for average, slack := range map[lsa.Average]float64{lsa.Polyak(777): 1e-9, lsa.Tail(0.3): 0.01} {
		l := must(estimate.NewLearner(td.Method{}, 1, estimate.Options{Step: lsa.Constant(1), Average: average}))
		for range n {
			if err := l.Observe(td.Sample{Features: []float64{1}, Next: []float64{1}, Reward: 1}); err != nil {
				t.Fatal(err)
			}
		}
		got, want := 2*(n-must(l.Estimate()).Theta[0])+1, float64(n-average.First(n)+1)
		if got < want*(1-1e-9) || got > want*(1+slack) {
			t.Errorf("averaged %v iterates, want %v", got, want)
		}
	}
}

func TestGrowingFeaturesActAsZeros(t *testing.T) {
	p := testproblem.Process(t, testproblem.Rewards(testproblem.Rand(2), 8, 0, 3, true))
	opts := estimate.Options{Average: lsa.Polyak(0), Extrapolate: []float64{0.5, 1}}
	starts := []func() estimate.Estimator{func() estimate.Estimator { return must(estimate.NewLSTD(0.5, 0.9)) }}
	for _, method := range methods {
		starts = append(starts, func() estimate.Estimator { return must(estimate.NewLearner(method, 0.9, opts)) })
	}
	for _, start := range starts {
		full, growing := start(), start()
		for d := 1; d <= 8; d++ {
			for _, s := range walk(p, d, 100) {
				clear(s.Features[d:])
				clear(s.Next[d:])
				short := s
				short.Features, short.Next = s.Features[:d], s.Next[:d]
				if full.Observe(s) != nil || growing.Observe(short) != nil {
					t.Fatal("a sample was refused")
				}
			}
		}
		got, want := must(growing.Estimate()), must(full.Estimate())
		wantClose(t, "θ", got.Theta, want.Theta, 1e-10)
		same := func(x, y float64) bool { return math.Abs(x-y) <= 1e-10 || math.IsNaN(x) && math.IsNaN(y) }
		if !slices.EqualFunc(got.StdErr, want.StdErr, same) {
			t.Errorf("the standard errors are %v, want %v", got.StdErr, want.StdErr)
		}
	}
}

func TestBadInputChangesNothing(t *testing.T) {
	good := td.Sample{Features: []float64{1, 0}, Reward: 1, Terminal: true}
	for _, e := range []estimate.Estimator{must(estimate.NewLSTD(0, 0.9)), must(estimate.NewLearner(td.Method{}, 0.9, estimate.Options{}))} {
		_, err := e.Estimate()
		wantError(t, err, "no samples")
		wantError(t, e.Observe(td.Sample{}), "no features")
		if e.Observe(good) != nil || e.Observe(td.Sample{Features: []float64{0, 1}, Terminal: true}) != nil {
			t.Fatal("a good sample was refused")
		}
		before := must(e.Estimate())
		wantError(t, e.Observe(td.Sample{Features: []float64{1, 0, math.NaN()}, Terminal: true}), "Features[2] is NaN")
		wantError(t, e.Observe(td.Sample{Features: []float64{1}, Terminal: true}), "has 1 features")
		wantError(t, e.Observe(td.Sample{Features: make([]float64, 5001), Terminal: true}), "5001 features")
		if after := must(e.Estimate()); after.Samples != 2 || !slices.Equal(after.Theta, before.Theta) || !math.IsNaN(after.StdErr[0]) {
			t.Errorf("got %+v after refused samples, and %+v before", after, before)
		}
	}
	for _, e := range []estimate.Estimator{new(estimate.LSTD), new(estimate.Learner), (*estimate.LSTD)(nil), (*estimate.Learner)(nil)} {
		e.Break()
		wantError(t, e.Observe(good), "constructor")
		if _, err := e.Estimate(); err == nil {
			t.Errorf("%T gave an estimate", e)
		}
	}
	for want, opts := range map[string]estimate.Options{
		"positive number, not 0": {Step: lsa.Constant(0)},
		"radius":                 {Radius: -1},
		"fraction":               {Average: lsa.Tail(2)},
		"Theta0[0] is +Inf":      {Theta0: []float64{math.Inf(1)}},
		"from 2 to 8":            {Extrapolate: []float64{2}},
		"distinct positive":      {Extrapolate: []float64{1, 1}},
	} {
		_, err := estimate.NewLearner(td.Method{}, 0.9, opts)
		wantError(t, err, want)
	}
}

func TestDivergenceIsAFinding(t *testing.T) {
	l := must(estimate.NewLearner(td.Method{}, 0.5, estimate.Options{Step: lsa.Constant(50)}))
	for _, s := range walk(sticky(0.3), 1, 2000) {
		if err := l.Observe(s); err != nil {
			t.Fatal(err)
		}
	}
	_, err := l.Estimate()
	wantError(t, lsa.Reason(err), "diverged")
}

// Short features make TD's default step large, which neither of these could take.
func TestTheDefaultStepAllowsForMomentumAndDecay(t *testing.T) {
	momentum := &td.Rule{Name: "momentum", Weights: 1, Update: func(s *td.Step) {
		s.W[0].Scale(0.95)
		s.W[0].Add(s.Size*s.Delta(), s.Phi)
		s.Theta.Add(1, s.W[0])
	}}
	spec := testproblem.Rewards(testproblem.Rand(3), 5, 2, 3, false)
	for _, phi := range spec.Features {
		floats.Scale(0.3, phi)
	}
	p := testproblem.Process(t, spec)
	star := must(must(p.System(td.Method{})).FixedPoint(t.Context()))
	for _, method := range []td.Method{{Rule: momentum}, {Algorithm: td.TDRC}} {
		e := feed(must(estimate.NewLearner(method, 0.9, estimate.Options{Average: lsa.Tail(0.5)})), p, 1, 100_000)
		if !(floats.Distance(e.Theta, star, 2) < 5*floats.Norm(e.StdErr, 2)) || !(floats.Norm(e.StdErr, 2) < floats.Norm(star, 2)) {
			t.Errorf("%v: got %v ± %v, want %v", method, e.Theta, e.StdErr, star)
		}
	}
}
