package estimate_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/estimate"
	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/td"
)

// logOf returns a log whose rows are separated by spaces.
func logOf(rows string) *catalog.Log {
	return must(catalog.ReadLog(strings.NewReader(strings.ReplaceAll(rows, " ", "\n")), "log.csv"))
}

func featuresOf(rows string) *catalog.Features {
	return must(catalog.ReadFeatures(strings.NewReader(strings.ReplaceAll(rows, " ", "\n")), "features.csv"))
}

func record(p *td.Process, seed, n int) string {
	var rows strings.Builder
	rows.WriteString("state,reward,next_state,terminal")
	for t := range walk(p, seed, n) {
		fmt.Fprintf(&rows, " s%d,%v,s%d,%v", t.From, t.Reward, t.To, t.Terminal)
	}
	return rows.String()
}

func TestSmallLogsByHand(t *testing.T) {
	for _, c := range []struct {
		name, rows       string
		lambda, discount float64
		names            []string
		theta            []float64
		note             string
	}{
		{"a cycle", "state,reward,next_state b,1,a a,0,b", 0, 0.5, []string{"b", "a"}, []float64{4.0 / 3, 2.0 / 3}, "at least 30 samples"},
		{"a terminal row ignores its next state", "state,reward,next_state,terminal a,1,b,0 b,2,a,1", 0, 0.5, []string{"a", "b"}, []float64{2, 2}, ""},
		{"a state that is never left", "state,reward,next_state,episode a,1,end,1 b,2,a,2 a,3,end,2", 0, 1, []string{"a", "b"}, []float64{2, 4}, `never leaves "end"`},
		{"order of the state column", "state,reward,next_state a,0,c b,1,b c,1,c", 0, 0.5, []string{"a", "b", "c"}, []float64{1, 2, 2}, "line 3"},
		// With λ = 1 a value is the mean return, and a cut episode ends on the estimate.
		{"an episode that is cut", "state,reward,next_state,terminal,episode a,1,b,0,1 b,4,,1,2 a,0,b,0,3 b,2,,1,3", 1, 1, []string{"a", "b"}, []float64{3, 3}, ""},
		{"rows that do not chain", "state,reward,next_state,terminal a,1,b,0 a,0,b,0 b,2,,1 b,4,,1", 1, 1, []string{"a", "b"}, []float64{3, 3}, "cut there"},
		{"importance weights", "state,reward,next_state,terminal,importance_weight a,1,,1,3 a,5,,1,1 a,9,,1,0", 0, 1, []string{"a"}, []float64{2}, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			e := must(estimate.Fit(t.Context(), logOf(c.rows), must(estimate.NewLSTD(c.lambda, c.discount)), estimate.FitOptions{}))
			if !slices.Equal(e.Names, c.names) || !math.IsNaN(e.StdErr[0]) {
				t.Errorf("got %+v", e)
			}
			wantClose(t, "θ", e.Theta, c.theta, 1e-14)
			wantNote(t, e, c.note)
		})
	}
}

func TestEveryMethodKeepsAnUnmarkedEndAtZero(t *testing.T) {
	rows := "state,reward,next_state" + strings.Repeat(" a,1,b b,2,end", 4000)
	for _, method := range methods[:5] {
		l := must(estimate.NewLearner(method, 1, estimate.Options{Step: lsa.Constant(0.1), Average: lsa.Tail(0.5)}))
		wantClose(t, method.String(), must(estimate.Fit(t.Context(), logOf(rows), l, estimate.FitOptions{})).Theta, []float64{3, 2}, 1e-6)
	}
}

func TestAStateSeenOnceHasNoInterval(t *testing.T) {
	rows := "state,reward,next_state first,7,a" + strings.Repeat(" a,1,a a,0,a a,3,a", 20)
	e := must(estimate.Fit(t.Context(), logOf(rows), must(estimate.NewLSTD(0, 0.5)), estimate.FitOptions{}))
	if !math.IsNaN(e.StdErr[0]) || !(e.StdErr[1] > 0) {
		t.Errorf("standard errors = %v", e.StdErr)
	}
	wantNote(t, e, `bear on "first"`)
}

func TestFitRefuses(t *testing.T) {
	const cycle = "state,reward,next_state a,1,b b,0,c c,0,a"
	for _, c := range []struct{ rows, features, want string }{
		{cycle, "state,x a,1 b,2", `log.csv: line 3: state "c" has no row of features`},
		{"state,reward,next_state a,much,b", "state,x a,1 b,2", "much"},
		{"state,reward,next_state", "state,x a,1", "log.csv"},
	} {
		for _, e := range []estimate.Estimator{must(estimate.NewLSTD(0, 0.9)), must(estimate.NewLearner(td.Method{}, 0.9, estimate.Options{}))} {
			_, err := estimate.Fit(t.Context(), logOf(c.rows), e, estimate.FitOptions{Features: featuresOf(c.features)})
			wantError(t, err, c.want)
		}
	}
	_, err := estimate.Fit(t.Context(), nil, nil, estimate.FitOptions{})
	wantError(t, err, "the log is nil")
	_, err = estimate.Fit(t.Context(), logOf(cycle), nil, estimate.FitOptions{})
	wantError(t, err, "the estimator is nil")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = estimate.Fit(ctx, logOf(cycle), must(estimate.NewLSTD(0, 0.9)), estimate.FitOptions{})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
}

// Tabular LSTD(0) is the value function of the chain with the log's frequencies.
func TestTableHasTheValuesThatLSTDFinds(t *testing.T) {
	for _, episodic := range []bool{false, true} {
		rows := record(testproblem.Process(t, testproblem.Rewards(testproblem.Rand(5), 7, 0, 4, episodic)), 1, 3000)
		var table estimate.Table
		e := must(estimate.Fit(t.Context(), logOf(rows), must(estimate.NewLSTD(0, 0.9)), estimate.FitOptions{Table: &table}))
		p := must(table.Process(0.9, nil))
		if !slices.Equal(p.States(), e.Names) {
			t.Errorf("the table has states %v, and the estimate %v", p.States(), e.Names)
		}
		wantClose(t, "values", must(p.Value(t.Context())), e.Theta, 1e-10)
	}
}

func TestTableKeepsTwoMomentsOfManyRewards(t *testing.T) {
	var table estimate.Table
	for reward := 1.0; reward <= 9; reward++ { // mean 5, variance 20/3
		if err := table.Add(catalog.Record{State: "=a", Next: "end", Reward: reward, Weight: 1}); err != nil {
			t.Fatal(err)
		}
	}
	rows := must(table.Process(1, featuresOf("state,x =a,2"))).Spec().Transitions
	wantClose(t, "rewards", []float64{rows[0].Reward, rows[1].Reward}, []float64{5 - math.Sqrt(20.0/3), 5 + math.Sqrt(20.0/3)}, 1e-14)
	var transitions, start strings.Builder
	if err := table.Write(&transitions, &start); err != nil || start.String() != "state,probability\n'=a,1\n" || strings.Count(transitions.String(), ",true\n") != 2 {
		t.Errorf("wrote %q and %q, with error %v", &transitions, &start, err)
	}
	wantError(t, table.Add(catalog.Record{State: "a", Next: "a", Weight: 2}), "importance weight is 2")
	wantError(t, table.Add(catalog.Record{State: "a", Weight: 1}), "a name is missing")
	_, err := new(estimate.Table).Process(1, nil)
	wantError(t, err, "no samples")
}

func TestManyStatesLeaveALearnerToItself(t *testing.T) {
	var rows strings.Builder
	rows.WriteString("state,reward,next_state")
	for k := range 3000 {
		fmt.Fprintf(&rows, " %d,1,%d", k%1001, (k+1)%1001)
	}
	l := must(estimate.NewLearner(td.Method{}, 0, estimate.Options{Step: lsa.Constant(1), Average: lsa.Tail(0.5)}))
	e := must(estimate.Fit(t.Context(), logOf(rows.String()), l, estimate.FitOptions{}))
	wantClose(t, "values", e.Theta, slices.Repeat([]float64{1}, 1001), 1e-12)
	wantNote(t, e, "from the iterates alone")

	_, err := estimate.Fit(t.Context(), logOf(rows.String()), l, estimate.FitOptions{})
	wantError(t, err, "already has 1001")
}
