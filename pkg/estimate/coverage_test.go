package estimate_test

import (
	"math"
	"strings"
	"testing"

	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/estimate"
	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/td"
)

// coverage returns the share of intervals, over seeded runs and entries, that hold
// theta, and the root mean square of the reported standard errors over the true one.
func coverage(start func() estimate.Estimator, p *td.Process, theta []float64, runs, samples int) (share, ratio float64) {
	var hits, reported, actual float64
	for seed := range runs {
		e := feed(start(), p, seed, samples)
		for i := range e.Theta {
			if e.Low[i] <= theta[i] && theta[i] <= e.High[i] {
				hits++
			}
			reported += e.StdErr[i] * e.StdErr[i]
			actual += (e.Theta[i] - theta[i]) * (e.Theta[i] - theta[i]) / float64(len(e.Theta))
		}
	}
	share = hits / float64(runs)
	d := float64(len(feed(start(), p, 0, samples).Theta))
	return share / d, math.Sqrt(reported / d / actual)
}

// With 300 runs, a share of 95% has a standard error of 1.3 points, and the ratio one
// of 4%. The tolerances are three and four of those.
func TestIntervalsCover95Percent(t *testing.T) {
	if testing.Short() {
		t.Skip("millions of samples")
	}
	random := func(d int, episodic bool) *td.Process {
		spec := testproblem.Rewards(testproblem.Rand(3), 6, d, 4, episodic)
		spec.Discount = 0.8
		return testproblem.Process(t, spec)
	}
	for _, c := range []struct {
		name    string
		process *td.Process
		method  td.Method
		learner *estimate.Options // nil for LSTD
		samples int
	}{
		{"LSTD, tabular", random(0, false), td.Method{}, nil, 2000},
		{"LSTD(0.7), episodic", random(3, true), td.Method{Lambda: 0.7}, nil, 2000},
		{"LSTD, batches shorter than the memory", sticky(0.02), td.Method{}, nil, 4000},
		{"TD, default step", random(3, false), td.Method{}, &estimate.Options{Average: lsa.Tail(0.5)}, 20000},
		{"TD(0.5), tabular", random(0, true), td.Method{Lambda: 0.5}, &estimate.Options{Average: lsa.Tail(0.5)}, 10000},
		{"TDC, extrapolated", sticky(0.2), td.Method{Algorithm: td.TDC},
			&estimate.Options{Step: lsa.Constant(0.05), Average: lsa.Polyak(500), Extrapolate: []float64{1, 2}}, 30000},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			discount := c.process.Spec().Discount
			start := func() estimate.Estimator {
				if c.learner == nil {
					return must(estimate.NewLSTD(c.method.Lambda, discount))
				}
				return must(estimate.NewLearner(c.method, discount, *c.learner))
			}
			theta := must(must(c.process.Model(c.method)).FixedPoint(t.Context()))
			share, ratio := coverage(start, c.process, theta, 300, c.samples)
			t.Logf("%s: coverage %.1f%%, reported over true standard error %.2f", c.name, 100*share, ratio)
			if math.Abs(share-0.95) > 0.039 || math.Abs(ratio-1) > 0.16 {
				t.Fail()
			}
		})
	}
}

func TestAConstantStepMissesThetaStarAndSaysSo(t *testing.T) {
	p := sticky(0.05)
	theta := must(must(p.System(td.Method{})).FixedPoint(t.Context()))
	e := feed(must(estimate.NewLearner(td.Method{}, 0.5, estimate.Options{Step: lsa.Constant(0.5), Average: lsa.Polyak(100)})), p, 1, 200_000)
	if math.Abs(e.Theta[0]-theta[0]) < 5*e.StdErr[0] {
		t.Errorf("θ = %v ± %v shows no bias from %v", e.Theta, e.StdErr, theta)
	}
	wantNote(t, e, "however long the run")
}

func TestARunThatHasNotSettledSaysSo(t *testing.T) {
	opts := estimate.Options{Step: lsa.Constant(1e-5), Average: lsa.Tail(0.5), Theta0: []float64{100}}
	wantNote(t, feed(must(estimate.NewLearner(td.Method{}, 0.5, opts)), sticky(0.3), 1, 5000), "has not settled")
}

// Through Fit even a biased or unsettled method covers θ*, and says what is wrong.
// Only a share below 95% by three standard errors is a failure: a large distance from
// LSTD makes the interval cover more.
func TestFitCoversThetaStarWithAnyMethod(t *testing.T) {
	if testing.Short() {
		t.Skip("millions of samples")
	}
	const runs = 200
	p, features := sticky(0.1), featuresOf("state,x s0,1 s1,0.5")
	for _, c := range []struct {
		method td.Method
		step   lsa.Schedule
		far    bool
	}{
		{td.Method{Lambda: 0.5}, lsa.Schedule{}, false},
		{td.Method{Algorithm: td.SGD}, lsa.Schedule{}, false},
		{td.Method{}, lsa.Constant(1), true},
		{td.Method{Algorithm: td.GTD}, lsa.Constant(1e-5), true},
	} {
		theta, hits, warnings := must(must(p.Model(c.method)).FixedPoint(t.Context()))[0], 0.0, 0.0
		for seed := range runs {
			opts := estimate.Options{Step: c.step, Average: lsa.Tail(0.5), Theta0: []float64{5}}
			e := must(estimate.Fit(t.Context(), logOf(record(p, seed, 2000)), must(estimate.NewLearner(c.method, 0.5, opts)), estimate.FitOptions{Features: features}))
			if e.Low[0] <= theta && theta <= e.High[0] {
				hits++
			}
			if strings.Contains(strings.Join(e.Notes, ""), "far from LSTD") {
				warnings++
			}
		}
		t.Logf("%v at step %q: coverage %.1f%%, with a warning on %.1f%%", c.method, c.step, 100*hits/runs, 100*warnings/runs)
		if hits/runs < 0.95-0.046 || c.far != (warnings > runs/2) {
			t.Fail()
		}
	}
}

// A run that is short for its chain must cover θ* at least 92% of the time where it gives an
// interval. It may withhold one only while it has not settled, which in these is on the walk alone.
func TestShortSlowRunsCoverOrWithhold(t *testing.T) {
	if testing.Short() {
		t.Skip("millions of samples")
	}
	const runs = 300
	for _, c := range []struct {
		name    string
		process *td.Process
		samples int
		settles bool
	}{
		{"a switch every 50 steps", sticky(0.02), 2000, true},
		{"a switch every 50 steps", sticky(0.02), 8000, true},
		{"a switch every 200 steps", sticky(0.005), 8000, true},
		{"the 19-state walk", must(catalog.Process("random-walk-19")), 4000, false},
	} {
		theta := must(must(c.process.Model(td.Method{})).FixedPoint(t.Context()))
		var given, hits float64
		for seed := range runs {
			e := feed(must(estimate.NewLearner(td.Method{}, c.process.Spec().Discount, estimate.Options{Average: lsa.Tail(0.5)})), c.process, seed, c.samples)
			for i := range theta {
				switch {
				case math.IsNaN(e.StdErr[i]):
					wantNote(t, e, "has not settled")
				case e.Low[i] <= theta[i] && theta[i] <= e.High[i]:
					given, hits = given+1, hits+1
				default:
					given++
				}
			}
		}
		t.Logf("%s, %d rows: %v intervals of %d, with coverage %.1f%%", c.name, c.samples, given, runs*len(theta), 100*hits/given)
		if hits < 0.92*given || c.settles && given < runs {
			t.Fail()
		}
	}
}

// The same holds in a log with over 200 features, which here are combinations of the one that matters.
// If they are sparse, LSTD runs beside the learner. If they are dense, it is on its own.
func TestFitWithManyFeaturesCoversASlowRun(t *testing.T) {
	if testing.Short() {
		t.Skip("millions of samples")
	}
	const runs, features = 100, 201
	p := sticky(0.02)
	value := must(must(p.Model(td.Method{})).FixedPoint(t.Context()))[0] // of s0, whose feature is 1
	for _, active := range []int{1, features} {
		given := &catalog.Features{Names: make([]string, features), Rows: map[string][]float64{"s0": make([]float64, features), "s1": make([]float64, features)}}
		for j := range active {
			given.Rows["s0"][j], given.Rows["s1"][j] = float64(j+1), float64(j+1)/2
		}
		hits := 0.0
		for seed := range runs {
			learner := must(estimate.NewLearner(td.Method{}, 0.5, estimate.Options{Average: lsa.Tail(0.5)}))
			e := must(estimate.Fit(t.Context(), logOf(record(p, seed, 2000)), learner, estimate.FitOptions{Features: given}))
			if got := must(e.Predict("s0")); got.Low <= value && value <= got.High {
				hits++
			}
		}
		t.Logf("%d features, of which %d are active: coverage %.1f%%", features, active, 100*hits/runs)
		if hits < 0.92*runs {
			t.Fail()
		}
	}
}
