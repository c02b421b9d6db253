package main

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	machineLog   = "../../data/logs/machine.csv --discount 0.9"
	machineTable = "../../data/machine/table.csv --discount 0.9 --policy ../../data/machine/policy.csv"
	wearFeatures = " --features ../../data/machine/features.csv"
)

func floatsOf(values any) (x []float64) {
	for _, v := range values.([]any) {
		x = append(x, v.(float64))
	}
	return x
}

// The log was drawn from the table. The tolerance is four standard errors.
func TestFitFindsThetaStar(t *testing.T) {
	for _, flags := range []string{"", wearFeatures, wearFeatures + " --lambda 0.5"} {
		want := floatsOf(answerOf(t, "analyze --step 0.1 "+machineTable+flags)["theta_star"])
		for _, method := range []string{"", " --method TD", " --method td --step 0.05 --extrapolate --tail 0.8"} {
			answer := answerOf(t, "fit "+machineLog+flags+method)
			theta, stderr := floatsOf(answer["theta"]), floatsOf(answer["stderr"])
			for i := range want {
				if answer["transitions"] != 10000.0 || stderr[i] > 0.3 || math.Abs(theta[i]-want[i]) > 4*stderr[i] {
					t.Errorf("%s%s: got %v, want %v", flags, method, answer, want)
				}
			}
		}
	}
}

func TestFitReadsStandardInput(t *testing.T) {
	var out, errs strings.Builder
	log := strings.NewReader("state,reward,next_state\n007,1,007\n")
	status := run(t.Context(), strings.Fields("fit - --discount 0.5 --json"), log, &out, &errs)
	if want := `{"version":1,"transitions":1,"names":["007"],"theta":[2],"stderr":[null],`; status != 0 || !strings.HasPrefix(out.String(), want) {
		t.Errorf("status %d, output %s, message %s", status, &out, &errs)
	}
}

func TestAnExportedProblemHasTheEstimateAsThetaStar(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "estimated")
	fit := "fit ../../data/logs/frozenlake.csv --discount 0.9 --export " + dir
	want := floatsOf(answerOf(t, fit)["theta"])
	got := floatsOf(answerOf(t, "analyze --step 0.1 --discount 0.9 "+filepath.Join(dir, "table.csv")+" --start "+filepath.Join(dir, "start.csv"))["theta_star"])
	for i := range want {
		if math.Abs(got[i]-want[i]) > 1e-12 {
			t.Fatalf("θ* = %v, want %v", got, want)
		}
	}
	wantRefusal(t, fit, exitInput, "already exists")
}

func TestFitRefusals(t *testing.T) {
	wantRefusal(t, "fit log.csv", exitUsage, "discount")
	for line, word := range map[string]string{
		"missing.csv --discount 0.9":           "missing.csv",
		"- --discount 0.9":                     "standard input",
		machineLog + " --discount 2":           "discount must be",
		machineLog + " --discount 1":           "rank 4",
		machineLog + " --method q":             "lstd, lspe, td",
		machineLog + " --step 0.1":             "needs an iterative method",
		machineLog + " --method td --step 0":   "positive",
		machineLog + " --method td --step 100": "diverged",
	} {
		wantRefusal(t, "fit "+line, exitInput, word)
	}
}

func TestAFailedExportCanBeRetried(t *testing.T) {
	for _, blocked := range []string{tableFile, startFile} {
		dir := t.TempDir()
		if err := os.Symlink(filepath.Join("disk", blocked), filepath.Join(dir, blocked)); err != nil {
			t.Skip(err)
		}
		fit := "fit " + machineLog + " --export " + dir
		wantRefusal(t, fit, exitInput, filepath.Join(dir, blocked)+": ")
		if err := os.Mkdir(filepath.Join(dir, "disk"), 0o700); err != nil {
			t.Fatal(err)
		}
		outputOf(t, fit)
		if content, err := os.ReadFile(filepath.Join(dir, "disk", blocked)); err != nil || !strings.HasPrefix(string(content), "state,") {
			t.Errorf("the link %s leads to %q, %v", blocked, content, err)
		}
	}
}
