package simulate_test

import (
	"context"
	"errors"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/simulate"
	"github.com/lsalab/lsalab/pkg/td"
)

// faulty is a source that does something else after five updates.
type faulty struct {
	lsa.Source
	then func(yield func(*lsa.Update) bool)
}

func (f faulty) Updates(rng *rand.Rand) iter.Seq[*lsa.Update] {
	return func(yield func(*lsa.Update) bool) {
		k := 0
		for u := range f.Source.Updates(rng) {
			if !yield(u) {
				return
			}
			k++
			if k == 5 {
				break
			}
		}
		f.then(yield)
	}
}

func TestBadInputGetsAClearError(t *testing.T) {
	type yield = func(*lsa.Update) bool
	type options = simulate.Options
	sys, step := linear(t, -1, 0, 1), lsa.Constant(0.1)
	plan := lsa.Plan{Step: step, At: []int64{10}}
	trap := modelOf(t, td.Spec{Discount: 0.5, Start: []float64{1, 0}, Transitions: []td.Transition{
		{From: 0, To: 1, Probability: 0.5}, {From: 0, Probability: 0.5, Terminal: true}, {From: 1, To: 1, Probability: 1},
	}}, td.Method{})
	wide := testproblem.System(t, testproblem.General(testproblem.Rand(1), 2, 50))
	for _, c := range []struct {
		want string
		src  lsa.Source
		plan lsa.Plan
		opts options
	}{
		{"source is nil", nil, plan, options{}},
		{"source is nil", (*lsa.System)(nil), plan, options{}},
		{"empty θ₀", new(lsa.System), plan, options{}},
		{"panicked", own{}, plan, options{}},
		{"runs must be from 1 to 1e+09, not -1", sys, plan, options{Runs: -1}},
		{"not 2000000000", sys, plan, options{Runs: 2e9}},
		{"workers", sys, plan, options{Workers: -1}},
		{"step must be a positive number", sys, lsa.Plan{At: plan.At}, options{}},
		{"not -1", sys, lsa.Plan{Step: step, At: []int64{-1}}, options{}},
		{"limit of 1e+14", sys, lsa.Plan{Step: step, At: []int64{1e18}}, options{}},
		{"1000001 times", sys, lsa.Plan{Step: step, At: make([]int64, 1e6+1)}, options{}},
		{"overlapping windows", wide, lsa.Plan{Step: step, At: upTo(2e5), Average: lsa.Tail(0.5)}, options{}},
		{"target has 2 entries", sys, lsa.Plan{Step: step, Metric: lsa.Metric{Target: []float64{0, 0}}}, options{}},
		{"step at k = 3", sys, lsa.Plan{At: plan.At, Step: lsa.Steps(func(k int64) float64 { return float64(3 - k) })}, options{}},
		{"index out of range", sys, lsa.Plan{At: plan.At, Step: lsa.Steps(func(k int64) float64 { return []float64{1}[k] })}, options{}},
		{"terminal transitions", sys, plan, options{Episodes: true}},
		{"state 1 never ends", trap, plan, options{Episodes: true}},
		{"ended after 5 updates, and the plan needs 10", faulty{sys, func(yield) {}}, plan, options{}},
		{"panicked: oops", faulty{sys, func(yield) { panic("oops") }}, plan, options{}},
		{"k = 5 is nil", faulty{sys, func(y yield) { y(nil) }}, plan, options{}},
		{"k = 5 has dimension 0", faulty{sys, func(y yield) { y(new(lsa.Update)) }}, plan, options{}},
	} {
		if _, err := simulate.MSE(t.Context(), c.src, c.plan, c.opts); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got the error %q, want one with %q", err, c.want)
		}
	}
	if _, err := simulate.Moment(t.Context(), sys, plan, 0, options{}); err == nil {
		t.Error("order 0 was accepted")
	}
	if _, err := simulate.Errors(t.Context(), sys, plan, options{Runs: 1e9}); err == nil {
		t.Error("a table of 1e9 errors was accepted")
	}
	plan.At = []int64{5}
	if _, err := simulate.MSE(t.Context(), faulty{sys, func(yield) {}}, plan, options{}); err != nil {
		t.Errorf("a source that is just long enough was refused: %v", err)
	}
}

func TestDivergedRunsAreCounted(t *testing.T) {
	// A run stays in its first state, where θ halves or doubles at each step.
	sys := testproblem.System(t, lsa.Spec{
		Transition: [][]float64{{1, 0}, {0, 1}}, A: [][][]float64{{{-0.5}}, {{1}}}, B: [][]float64{{0}, {0}},
		Start: []float64{0.7, 0.3}, Theta0: []float64{1},
	})
	plan := lsa.Plan{Step: lsa.Constant(1), At: []int64{1, 500, 2000}, Metric: lsa.Metric{Target: []float64{0}}}
	for _, src := range []lsa.Source{sys, own{sys}} {
		opts := simulate.Options{Runs: 100}
		curve, errors := must(simulate.MSE(t.Context(), src, plan, opts)), must(simulate.Errors(t.Context(), src, plan, opts))
		want := floats.Count(func(e float64) bool { return e == 4 }, errors[0])
		if got := floats.Count(func(e float64) bool { return math.IsInf(e, 1) }, errors[2]); want == 0 || got != want || curve.Diverged != want {
			t.Errorf("%d runs double, %d errors are infinite, and the curve counts %d", want, got, curve.Diverged)
		}
		if p := curve.Points[1]; !(p.StdErr > 1e298 && p.StdErr < p.Value) {
			t.Errorf("errors near the end of the range give %+v", p)
		}
		if p := curve.Last(); !math.IsNaN(p.Value) || !strings.Contains(string(p.Absent), "of 100 runs diverged") || len(curve.Notes) == 0 {
			t.Errorf("got %+v", curve)
		}
	}
}

func TestWithoutAFixedPointOnlyPathsExist(t *testing.T) {
	sys, plan := linear(t, 0, 1, 0), lsa.Plan{Step: lsa.Constant(0.5), At: []int64{20}}
	p := must(simulate.MSE(t.Context(), sys, plan, simulate.Options{})).Last()
	if p.Absent == "" || p.K != 20 {
		t.Errorf("got %+v, want an absent point", p)
	}
	if _, err := simulate.Errors(t.Context(), sys, plan, simulate.Options{}); lsa.Reason(err) == "" {
		t.Errorf("got the error %v, want a reason", err)
	}
	got := must(simulate.Path(t.Context(), sys, plan, simulate.Options{}))[0][0]
	if got != 10 {
		t.Errorf("θ is %v, want 10", got)
	}
}

func TestProgressAndCancellation(t *testing.T) {
	sys := linear(t, -1, 0, 1)
	for _, src := range []lsa.Source{sys, own{sys}} {
		var reports []int64
		ctx := lsa.WithProgress(t.Context(), func(task string, done, total int64) {
			if task == "simulating" {
				reports = append(reports, 100*done/total)
			}
		})
		must(simulate.MSE(ctx, src, lsa.Plan{Step: lsa.Constant(0.1), At: []int64{13333}}, simulate.Options{Runs: 99}))
		if len(reports) < 10 || !slices.IsSorted(reports) || reports[len(reports)-1] != 100 {
			t.Errorf("the reports were at %v percent", reports)
		}

		ctx, cancel := context.WithCancel(t.Context())
		ctx = lsa.WithProgress(ctx, func(string, int64, int64) { cancel() })
		plan := lsa.Plan{Step: lsa.Constant(1e-9), At: []int64{1e10}}
		if _, err := simulate.MSE(ctx, src, plan, simulate.Options{}); !errors.Is(err, context.Canceled) {
			t.Errorf("got the error %v after cancelling", err)
		}
	}
}
