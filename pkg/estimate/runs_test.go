package estimate_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lsalab/lsalab/pkg/estimate"
	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/td"
)

// actors returns the rows of three actors, in turns and one after another. If apart is set, each
// has states of its own.
func actors(t *testing.T, apart bool) (inTurns, inOrder string) {
	const steps = 200
	p := testproblem.Process(t, testproblem.Rewards(testproblem.Rand(5), 4, 0, 3, true))
	rows := make([]string, 3*steps)
	for actor := range 3 {
		k, prefix := 0, "s"
		if apart {
			prefix = fmt.Sprint("s", actor)
		}
		for move := range walk(p, actor, steps) {
			rows[3*k+actor] = fmt.Sprintf(" %d,%s%d,%v,%[2]s%[5]d,%v,%v", actor, prefix, move.From, move.Reward, move.To, move.Terminal, k == steps-1)
			inOrder, k = inOrder+rows[3*k+actor], k+1
		}
	}
	const header = "env_id,state,reward,next_state,terminal,truncated"
	return header + strings.Join(rows, ""), header + inOrder
}

func wantSameValues(t *testing.T, start func() estimate.Estimator, first, second string) {
	t.Helper()
	got := must(estimate.Fit(t.Context(), logOf(first), start(), estimate.FitOptions{}))
	want := must(estimate.Fit(t.Context(), logOf(second), start(), estimate.FitOptions{}))
	for i, state := range want.Names {
		wantClose(t, state, []float64{must(got.Predict(state)).Value}, want.Theta[i:i+1], 1e-10)
	}
}

func TestActorsThatTakeTurnsKeepTheirTraces(t *testing.T) {
	inTurns, inOrder := actors(t, false)
	wantSameValues(t, func() estimate.Estimator { return must(estimate.NewLSTD(0.8, 0.9)) }, inTurns, inOrder)

	// The order of an iterative method's updates does not matter between actors that share no state.
	inTurns, inOrder = actors(t, true)
	for _, method := range []td.Method{{Lambda: 0.8}, {Algorithm: td.TDC, Lambda: 0.5}, {Algorithm: td.ETD}} {
		wantSameValues(t, func() estimate.Estimator {
			return must(estimate.NewLearner(method, 0.9, estimate.Options{Step: lsa.Constant(0.05)}))
		}, inTurns, inOrder)
	}
}

func TestTwoSpellingsAreOneState(t *testing.T) {
	const rows = "state;reward;next_state [0,1];1;(np.int64(0),np.int64(2)) (0,2);0;(0,1)"
	var table estimate.Table
	e := must(estimate.Fit(t.Context(), logOf(rows), must(estimate.NewLSTD(0, 0.5)), estimate.FitOptions{Table: &table}))
	wantClose(t, "θ", e.Theta, []float64{4.0 / 3, 2.0 / 3}, 1e-12)
	wantClose(t, "the table's values", must(must(table.Process(0.5, nil)).Value(t.Context())), e.Theta, 1e-12)
	wantNote(t, e, "taken for one state")
	if e.Names[0] != "(0, 1)" {
		t.Errorf("the names are %q", e.Names)
	}
	features := featuresOf("state;x;y (0.0,1.0);1;0 [0,2];0;1")
	e = must(estimate.Fit(t.Context(), logOf(rows), must(estimate.NewLSTD(0, 0.5)), estimate.FitOptions{Features: features}))
	wantClose(t, "θ with features", e.Theta, []float64{4.0 / 3, 2.0 / 3}, 1e-12)
}
