package main

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const smallSweep = "sweep two-state-td --step 1e-9,0.1 --lambda 0,0.5 --at 10,1e3 --runs 100 --out "

func resultsIn(t *testing.T, dir string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, "results.csv"))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestSweepAgreesWithSimulateAndWithItsShards(t *testing.T) {
	single, sharded := t.TempDir(), t.TempDir()
	outputOf(t, smallSweep+single)
	for i := range 3 {
		outputOf(t, fmt.Sprintf("%s%s --shard %d/3 --workers %d", smallSweep, sharded, i, i))
	}
	outputOf(t, smallSweep+sharded)
	if resultsIn(t, single) != resultsIn(t, sharded) {
		t.Error("the merged shards differ from a single run")
	}

	rows, err := csv.NewReader(strings.NewReader(resultsIn(t, single))).ReadAll()
	if err != nil || len(rows) != 9 {
		t.Fatalf("got %d rows, with error %v", len(rows), err)
	}
	mse := floatsOf(answerOf(t, "simulate two-state-td --step 0.1 --lambda 0.5 --at 10,1e3 --runs 100")["mse"])[1]
	if want := []string{"step", "lambda", "k", "bound", "exact", "simulated", "stderr"}; !slices.Equal(rows[0][2:9], want) {
		t.Errorf("the header is %q", rows[0])
	}
	exact := floatsOf(answerOf(t, "analyze two-state-td --step 0.1 --lambda 0.5 --at 10,1e3")["exact"].(map[string]any)["mse"])[1]
	if want := []string{"0.1", "0.5", "1000", "", strconv.FormatFloat(exact, 'g', -1, 64), strconv.FormatFloat(mse, 'g', -1, 64)}; rows[1][2] != "1e-09" || !slices.Equal(rows[8][2:8], want) {
		t.Errorf("the last row is %q, want %q", rows[8], want)
	}
	wantRefusal(t, smallSweep+single+" --seed 2", exitInput, "the seed is 1 there and 2 here")
}

func TestSweepSaysWhatItReused(t *testing.T) {
	line := smallSweep + t.TempDir() + " --json"
	_, fresh, before := call(t.Context(), line)
	_, again, after := call(t.Context(), line)
	if again != fresh || before != "" || !strings.Contains(after, "reused 4 of 4 points") {
		t.Errorf("got %s with the notes %q, and then %s with %q", fresh, before, again, after)
	}
}

func TestSweepPlots(t *testing.T) {
	for _, grid := range []string{"--step 0.01,0.1", "--step 0.1 --method td,tdc", "boyan --step 0.01,0.1 --lambda 0,1 --metric value"} {
		dir := filepath.Join(t.TempDir(), "new")
		lines, heatMap := filepath.Join(dir, "lines.svg"), filepath.Join(dir, "map.svg")
		outputOf(t, "sweep two-state-td --at 100 --runs 10 "+grid+" --out "+dir+" --plot "+lines+" --heat-map "+heatMap)
		for _, path := range []string{lines, heatMap} {
			if data, err := os.ReadFile(path); err != nil || !strings.Contains(string(data), "<svg") {
				t.Errorf("%s: no figure in %s: %v", grid, path, err)
			}
		}
	}
}

func TestSweepRefusals(t *testing.T) {
	line := smallSweep + t.TempDir()
	for flags, word := range map[string]string{" --shard 3/3": "I from 0", " --shard 1": "I/N", " --step x": `"x"`, " --plot a.gif": "png"} {
		wantRefusal(t, line+flags, exitUsage, word)
	}
	for flags, word := range map[string]string{" --step 0": "positive", " --step 0.1": "twice", " --runs 0": "at least 1", " --lambda 2": "λ", " appendix-e": "appendix-e"} {
		wantRefusal(t, line+flags, exitInput, word)
	}
}

func TestSweepKnowsAFileByItsContent(t *testing.T) {
	const table = "state,next_state,probability,reward\na,a,1,"
	flags := " --discount 0.5 --step 0.1 --at 10 --runs 2 --out " + t.TempDir()
	copyWith := func(reward string) string {
		path := filepath.Join(t.TempDir(), "table.csv")
		if err := os.WriteFile(path, []byte(table+reward), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	outputOf(t, "sweep "+copyWith("1")+flags)
	outputOf(t, "sweep "+copyWith("1.0")+flags)
	wantRefusal(t, "sweep "+copyWith("2")+flags, exitInput, "fingerprint of table.csv")
}
