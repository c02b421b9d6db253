package estimate_test

import (
	"context"
	"errors"
	"math"
	"testing"

	"github.com/lsalab/lsalab/pkg/estimate"
	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/simulate"
	"github.com/lsalab/lsalab/pkg/td"
)

// On one state with rewards ±1, LSTD(0) is the mean reward over 1 − α, so its
// mean-square error is 1/(k(1 − α)²). The tolerance is four standard errors.
func TestSimulatedLSTDAgainstClosedForm(t *testing.T) {
	p := testproblem.Process(t, td.Spec{Discount: 0.5, Transitions: []td.Transition{{Probability: 0.5, Reward: 1}, {Probability: 0.5, Reward: -1}}})
	plan := lsa.Plan{At: []int64{50, 0, 1, 5, 50}}
	curve := must(estimate.SimulateLSTD(t.Context(), p, 0, plan, simulate.Options{Runs: 4000, Workers: 3}))
	alone := must(estimate.SimulateLSTD(t.Context(), p, 0, plan, simulate.Options{Runs: 4000, Workers: 1}))
	for i, point := range curve.Points {
		if plan.At[i] == 0 {
			wantError(t, point.Absent, "in 4000 of 4000 runs")
		} else if want := 4 / float64(plan.At[i]); point != alone.Points[i] || !(math.Abs(point.Value-want) <= 4*point.StdErr) {
			t.Errorf("got %+v, and %+v on one worker; want %v", point, alone.Points[i], want)
		}
	}
}

func TestSimulateLSTDRefusesAndStops(t *testing.T) {
	plan := lsa.Plan{At: []int64{1e15}}
	_, err := estimate.SimulateLSTD(t.Context(), nil, 0, plan, simulate.Options{})
	wantError(t, err, "nil")
	_, err = estimate.SimulateLSTD(t.Context(), sticky(0.1), 2, plan, simulate.Options{})
	wantError(t, err, "λ must be")
	_, err = estimate.SimulateLSTD(t.Context(), sticky(0.1), 0, plan, simulate.Options{Runs: -1})
	wantError(t, err, "negative")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ctx = lsa.WithProgress(ctx, func(task string, done, _ int64) {
		if task == "LSTD runs" && done == 1 {
			cancel()
		}
	})
	_, err = estimate.SimulateLSTD(ctx, sticky(0.1), 0, plan, simulate.Options{})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
}
