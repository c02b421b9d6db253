package estimate_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/estimate"
	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/simulate"
	"github.com/lsalab/lsalab/pkg/td"
)

// tiled returns a process with 7 tile-coded features of rank 6.
func tiled(t *testing.T) *td.Process {
	spec := testproblem.Rewards(testproblem.Rand(2), 12, 0, 4, false)
	spec.Discount, spec.Features = 0.5, must(td.TileFeatures(12, 2, 3))
	return testproblem.Process(t, spec)
}

// Each estimate must be within 4 standard errors of θ*, which is the solution nearest 0.
func TestDependentFeaturesGiveTheShortestSolution(t *testing.T) {
	p := tiled(t)
	star := must(must(p.System(td.Method{})).FixedPoint(t.Context()))
	for name, estimator := range map[string]estimate.Estimator{"LSTD": must(estimate.NewLSTD(0, 0.5)), "LSPE": must(estimate.NewLSPE(0, 0.5))} {
		e := feed(estimator, p, 1, 20000)
		wantNote(t, e, "7 features are linearly dependent on these samples, with rank 6")
		for i, theta := range e.Theta {
			if !(math.Abs(theta-star[i]) < 4*e.StdErr[i]) {
				t.Errorf("%s: got %v ± %v, want %v", name, e.Theta, e.StdErr, star)
			}
		}
	}
	curve := must(estimate.SimulateLSTD(t.Context(), p, 0, lsa.Plan{At: []int64{1000, 10000}}, simulate.Options{Runs: 100}))
	if values := curve.Values(); !(values[1] < values[0]/5) {
		t.Errorf("LSTD's error should fall about tenfold, and is %+v", curve.Points)
	}
}

func TestFitNamesTheDependentFeatures(t *testing.T) {
	const cycle = "state,reward,next_state a,1,b b,0,c c,0,a"
	for features, want := range map[string]string{
		"state,x,y,z a,1,0,2 b,0,1,0 c,3,1,6":         `among "x", "z"`,
		"state,x,y,z a,1,0,2e-9 b,0,1,0 c,3,1,6e-9":   "with rank 2",
		"state,x,y a,1,0 b,2,0 c,3,0 d,0,1":           `among "y"`,
		"state,w,x,y,z a,1,0,0,1 b,0,1,0,1 c,0,0,1,1": "with rank 3",
	} {
		for _, e := range []estimate.Estimator{
			must(estimate.NewLSTD(0, 0.9)), must(estimate.NewLSPE(0, 0.9)),
			must(estimate.NewLearner(td.Method{}, 0.9, estimate.Options{})), must(estimate.NewLearner(td.Method{Algorithm: td.RG}, 0.9, estimate.Options{})),
		} {
			wantNote(t, must(estimate.Fit(t.Context(), logOf(cycle), e, estimate.FitOptions{Features: featuresOf(features)})), want)
		}
	}
}

// With x = y, only their sum is learned, and their difference stays as it started.
func TestALearnerKeepsTheStillPartOfItsStart(t *testing.T) {
	rows := record(testproblem.Process(t, td.Spec{Transitions: []td.Transition{{Probability: 1, Reward: 1}}}), 1, 2000)
	l := must(estimate.NewLearner(td.Method{}, 0.5, estimate.Options{Theta0: []float64{5, 0}, Average: lsa.Tail(0.5)}))
	e := must(estimate.Fit(t.Context(), logOf(rows), l, estimate.FitOptions{Features: featuresOf("state,x,y s0,1,1")}))
	wantClose(t, "θ", e.Theta, []float64{3.5, -1.5}, 1e-9)
	if !(floats.Max(e.StdErr) < 1e-9) {
		t.Errorf("the standard errors are %v, as if θ were far from LSTD's", e.StdErr)
	}
}
