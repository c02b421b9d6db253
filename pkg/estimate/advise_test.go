package estimate_test

import (
	"context"
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/lsalab/lsalab/pkg/analysis"
	"github.com/lsalab/lsalab/pkg/estimate"
	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/moments"
	"github.com/lsalab/lsalab/pkg/td"
)

// The exact engine judges the advice on the problem that the log came from. A ladder of ratio √2
// costs up to 2% of the error, and the noise of one log the rest of the 25% allowed. The error
// that the advice expects must be within a factor of 1.5.
func TestAdviceFromALogIsNearlyTheBest(t *testing.T) {
	if testing.Short() {
		t.Skip("millions of updates")
	}
	const budget = 400
	for seed := range 6 {
		spec := testproblem.Rewards(testproblem.Rand(seed), 6, 0, 4, seed%2 == 0)
		spec.Discount = 0.8
		p := testproblem.Process(t, spec)
		sys := must(p.System(td.Method{}))
		advise := func(opts estimate.AdviseOptions) *estimate.StepAdvice {
			opts.Parameters = true
			return must(estimate.Advise(t.Context(), logOf(record(p, seed, 20_000)), 0.8, opts))
		}
		exact := func(a *estimate.StepAdvice) float64 {
			return must(moments.MSE(t.Context(), sys, lsa.Plan{Step: lsa.Constant(a.Step), At: []int64{a.Samples}})).Last().Value
		}
		got, best := advise(estimate.AdviseOptions{Budget: budget}), must(analysis.Advise(t.Context(), sys, analysis.Goal{Budget: budget})).Exact
		t.Logf("step %v for %.3g: its error is %.2f times the least, and %.2f times the expected", got.Step, best.Step, exact(got)/best.MSE, exact(got)/got.MSE)
		if exact(got) > 1.25*best.MSE || math.Abs(math.Log(exact(got)/got.MSE)) > math.Log(1.5) {
			t.Fail()
		}
		if seed > 1 {
			continue
		}
		if got := advise(estimate.AdviseOptions{Target: best.MSE}); got.Samples < budget/2 || got.Samples > 2*budget {
			t.Errorf("the error that takes %d updates is said to take %d", budget, got.Samples)
		}
	}
}

func TestAdviceSaysWhatItIs(t *testing.T) {
	advise := func(opts estimate.AdviseOptions) (*estimate.StepAdvice, error) {
		return estimate.Advise(t.Context(), logOf(record(sticky(0.3), 1, 100)), 0.5, opts)
	}
	a := must(advise(estimate.AdviseOptions{Methods: []td.Method{{Algorithm: td.GTD2}, {}, {Lambda: 0.5}}, Budget: 200}))
	if text := string(must(json.Marshal(a))); !strings.Contains(text, `"basis":"replay"`) || !strings.Contains(text, "more than once") {
		t.Errorf("the JSON is %s", text)
	}
	if !strings.Contains(a.String(), "This is an estimate") {
		t.Errorf("the report is %s", a)
	}
	for want, opts := range map[string]estimate.AdviseOptions{
		"need not settle": {Methods: []td.Method{{Algorithm: td.ETD}}}, "not both": {Budget: 1, Target: 1},
		"up to 100000000 updates": {Budget: 1e12}, "needs 2": {Theta0: []float64{1, 2, 3}},
	} {
		_, err := advise(opts)
		wantError(t, err, want)
	}
	ctx, cancel := context.WithCancel(t.Context())
	_, err := estimate.Advise(lsa.WithProgress(ctx, func(task string, _, _ int64) {
		if strings.HasPrefix(task, "replaying") {
			cancel()
		}
	}), logOf(record(sticky(0.3), 1, 100)), 0.5, estimate.AdviseOptions{})
	wantError(t, err, "canceled")
}

func TestATargetBelowTheLogsOwnErrorIsAbsent(t *testing.T) {
	if testing.Short() {
		t.Skip("millions of updates")
	}
	p := testproblem.Process(t, testproblem.Rewards(testproblem.Rand(1), 3, 0, 3, false))
	a := must(estimate.Advise(t.Context(), logOf(record(p, 1, 100)), 0.5, estimate.AdviseOptions{Target: 1e-9}))
	if !strings.Contains(string(a.Absent), "too short") || !strings.Contains(string(must(json.Marshal(a))), `"best_step":null`) {
		t.Errorf("got %v", a)
	}
}
