package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	cases     = "testdata/cases/"
	vectorLog = cases + "field-14-feature-columns/log.csv --discount 0.9"
)

func TestPredictions(t *testing.T) {
	file := filepath.Join(t.TempDir(), "states.csv")
	if err := os.WriteFile(file, []byte("obs_0,obs_1,obs_2\n0,1,0\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	// At a unit vector, a prediction is an entry of θ.
	answer := answerOf(t, "fit "+vectorLog+" --covariance --predict=1,0,0 --predict "+file+" --predict (0,0,1)")
	want := map[string]any{"value": answer["theta"], "stderr": answer["stderr"], "low": answer["low"], "high": answer["high"]}
	compareJSON(t, "predictions", want, answer["predictions"], 0, 1e-12)
	if rows, _ := answer["covariance"].([]any); len(rows) != 3 {
		t.Errorf("the covariance is %v", answer["covariance"])
	}
	answer = answerOf(t, "fit "+vectorLog+" --features fourier:1 --predict 90,0,0")
	if got := fmt.Sprint(answer["predictions"], answer["notes"]); !strings.Contains(got, "value:[<nil>]") || !strings.Contains(got, "outside") {
		t.Errorf("a state far from the log's gives %s", got)
	}
}

func TestFolderHidesNoStateOrFamily(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.Mkdir("2", 0o700), os.Mkdir("raw", 0o700),
		os.WriteFile("log.csv", []byte("state,reward,next_state\n2,1,2\n2,1,2\n"), 0o600)); err != nil {
		t.Fatal(err)
	}
	// A reward of 1 for ever is worth 1/(1 − α).
	answer := answerOf(t, "fit log.csv --discount 0.5 --features raw --predict 2")
	compareJSON(t, "predictions", map[string]any{"value": []any{2.0}}, answer["predictions"], 0, 1e-12)
}

func TestReportsOnOtherToolsFiles(t *testing.T) {
	for line, want := range map[string]string{
		"analyze " + cases + "field-19-absorbing-goal/table.csv --discount 0.9":                              "--terminal goal",
		"analyze " + cases + "field-16-square-matrix/matrix.csv --discount 0.9 --step 0.1":                   "(a: 5.288, b: 4.255,",
		"analyze " + cases + "field-16-square-matrix/matrix.csv --discount 0.9 --step 1 --method tdc --json": `"d","w[a]"`,
		"advise " + vectorLog + " --features fourier:1":                                                      "This is an estimate",
		"advise " + cases + "field-01-reset-rows/log.csv --discount 0.9 --autoreset --budget 50 --json":      `"basis":"replay"`,
		"fit " + cases + "field-01-reset-rows/log.csv --discount 0.9 --autoreset=false":                      "from 400 transitions",
	} {
		if got := strings.Join(strings.Fields(outputOf(t, line)), " "); !strings.Contains(got, want) {
			t.Errorf("%s lacks %q:\n%s", line, want, got)
		}
	}
}

func TestRefusalsAboutLogs(t *testing.T) {
	for line, word := range map[string]string{
		"fit " + cases + "field-15-toolbox-headers/table.csv --discount 0.9": "table of probabilities",
		"fit " + cases + "field-18-numpy-arrays/model.npz --discount 0.9":    "matrix of probabilities",
		"analyze " + cases + "field-12-no-next-state/log.csv --discount 0.9": "may be a log",
		"fit " + vectorLog + " --features tile:8":                            "no such family",
		"fit " + vectorLog + " --features none.csv":                          "none.csv",
		"fit " + vectorLog + " --predict none.csv":                           "none.csv",
		"fit " + vectorLog + " --predict 1,2":                                "has 2 numbers",
		"fit " + vectorLog + " --export " + t.TempDir():                      "give the log itself to advise",
		"advise " + vectorLog + " --start a":                                 "--start needs a problem",
		"advise boyan --budget 1 --autoreset":                                "is a problem",
		"analyze boyan --column state=page":                                  `no column "page"`,
	} {
		wantRefusal(t, line, exitInput, word)
	}
	wantRefusal(t, "fit "+vectorLog+" --column state", exitUsage, "reward=profit")
}
