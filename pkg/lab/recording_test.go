package lab

import (
	"math"
	"os"
	"slices"
	"strings"
	"testing"
)

var machineLog = LoadLog("../../data/logs/machine.csv", 0.9)

func machine(features string) Problem {
	return Load("../../data/machine/table.csv", Options{Discount: new(0.9), Policy: "../../data/machine/policy.csv", Features: features})
}

func TestAFitHoldsTheValuesOfTheTableBehindTheLog(t *testing.T) {
	const standardErrors = 3
	for _, features := range []string{"", "../../data/machine/features.csv"} {
		problem := machine(features)
		fit := LoadLog("../../data/logs/machine.csv", 0.9, LogOptions{Features: features}).Fit().Predict(problem.Process().States()...)
		for i, want := range problem.Values().Column("value at θ*") {
			if got := fit.Column("value")[i]; !(math.Abs(got-want) <= standardErrors*fit.Column("standard error")[i]) {
				t.Errorf("with the features %q, state %d is worth %v and is estimated at %v", features, i, want, got)
			}
		}
	}
}

func TestTheLogsProblemHasTheFitAsItsValues(t *testing.T) {
	values, fit := machineLog.Problem().Values().Column("true value"), machineLog.Fit().Value().Theta
	if !slices.EqualFunc(values, fit, func(a, b float64) bool { return Close(a, b, 1e-9) }) {
		t.Errorf("the problem's values are %v, and LSTD's %v", values, fit)
	}
}

func TestAdviceFromALogIsNearTheExactAdvice(t *testing.T) {
	got, want := machineLog.Advise(5000).Value().Step, machine("").Measure("value").Advise(5000).Value().Exact.Step
	if got < want/2 || got > 2*want {
		t.Errorf("the log advises %v, and the table %v", got, want)
	}
}

func TestOptionsReachTheReader(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("log.csv", []byte("x;profit;y\n"+strings.Repeat("1;2;2\n2;4;3\n", 50)), 0o644); err != nil {
		t.Fatal(err)
	}
	log := LoadLog("log.csv", 0.5, LogOptions{
		Features: "polynomial:1", Terminal: "3", Columns: map[string]string{"state": "x", "reward": "profit", "next_state": "y"},
	})
	if got := log.Fit().At(1).Value; !Close(got, 2+0.5*4, 1e-9) {
		t.Errorf("the first state is worth %v", got)
	}
	if about := Must(log.shown())[0]; about != "log.csv has 100 transitions, of which 50 end an episode. It begins:" {
		t.Errorf("got %q", about)
	}
}
