package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
)

// argument matches one, which is in single quotes if it holds spaces.
var argument = regexp.MustCompile(`'[^']*'|\S+`)

// call runs a command line.
func call(ctx context.Context, line string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	args := argument.FindAllString(line, -1)
	for i := range args {
		args[i] = strings.Trim(args[i], "'")
	}
	status = run(ctx, args, strings.NewReader(""), &out, &errs)
	return status, out.String(), errs.String()
}

func outputOf(t *testing.T, line string) string {
	t.Helper()
	status, stdout, stderr := call(t.Context(), line)
	if status != 0 {
		t.Fatalf("%s: status %d: %s", line, status, stderr)
	}
	return stdout
}

func answerOf(t *testing.T, line string) (answer map[string]any) {
	t.Helper()
	if err := json.Unmarshal([]byte(outputOf(t, line+" --json")), &answer); err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return answer
}

// wantRefusal checks that a line fails with one message and no output.
func wantRefusal(t *testing.T, line string, wantStatus int, word string) {
	t.Helper()
	status, stdout, stderr := call(t.Context(), line)
	if status != wantStatus || stdout != "" || strings.Count(stderr, "\n") != 1 || !strings.Contains(stderr, word) {
		t.Errorf("%s: status %d, output %q, message %q; want status %d and %q", line, status, stdout, stderr, wantStatus, word)
	}
}

func TestBadUsage(t *testing.T) {
	for line, word := range map[string]string{
		"xyzzy":                                         "unknown command",
		"help nope":                                     `unknown command "nope"`,
		"help analyze nope":                             `unknown command "nope" for "lsalab analyze"`,
		"help completion nope":                          `unknown command "nope"`,
		"--help nope":                                   `unknown command "nope"`,
		"--version nope":                                `unknown command "nope"`,
		"-- nope":                                       `unknown command "nope"`,
		"completion nope":                               `unknown command "nope"`,
		"list nope":                                     `unknown command "nope"`,
		"analyze appendix-e --step 1e309":               `"1e309" is out of range`,
		"fit - --discount 0 --radius 1e-400":            `"1e-400" is out of range`,
		"analyze --step 1":                              "PROBLEM",
		"analyze appendix-e --at 10":                    "needs a --step",
		"analyze boyan --step 1 --work 0":               "positive",
		"analyze appendix-e --step big":                 "big",
		"analyze appendix-e --step 0,1":                 "such as 0.01",
		"analyze appendix-e --step 1 --at 1.5":          "whole number",
		"analyze appendix-e --step 1 --at 1e999999999":  "whole number",
		"analyze appendix-e --step 1 --at 1,000":        "thousand",
		"analyze appendix-e --step 1 --plot errors.gif": ".png",
		"simulate appendix-e --step 1 --at 1":           "runs",
		"advise appendix-e":                             "budget",
		"advise appendix-e --budget 10 --target 1":      "budget",
	} {
		wantRefusal(t, line, exitUsage, word)
	}
}

func TestBadInput(t *testing.T) {
	for line, word := range map[string]string{
		"analyze missing.json --step 1":                            "missing.json",
		"analyze appendix-e --step 0":                              "positive",
		"analyze appendix-e --step -1":                             "-1",
		"analyze appendix-e --step NaN":                            "NaN",
		"analyze appendix-e --step 1 --at -5":                      "-5",
		"analyze appendix-e --step 1 --metric value":               "rewards",
		"analyze frozenlake-4x4 --step 1 --lambda 2":               "λ",
		"analyze frozenlake-4x4 --step 1 --method q":               "unknown method",
		"analyze frozenlake-4x4 --step 1 --discount 2":             "discount",
		"simulate appendix-e --step 1 --at 1 --runs 0":             "runs",
		"simulate appendix-e --step 1 --at 1 --runs 1 --average x": "polyak",
		"advise appendix-e --budget 9e18":                          "the budget",
		"analyze boyan --step 1 --tolerance 1e-9":                  "at least 1e-07",
		"advise boyan --budget 9 --method rg --lambda 0.5":         "needs a method with a trace",
		"advise appendix-e --target -1":                            "positive",
	} {
		wantRefusal(t, line, exitInput, word)
	}
}

func TestReportsSpeakPlainly(t *testing.T) {
	for line, phrases := range map[string][]string{
		"analyze appendix-e --step 1e-4 --at 0,1e6":                                          {"Does Theorem 7 apply?\n  Yes", "At most 0.0001329.", "settles at 0.0001"},
		"analyze appendix-e --step 0.2":                                                      {"  No: ", "fourth moment"},
		"analyze appendix-e --step 0.5":                                                      {"no steady state"},
		"analyze boyan --step 0.1 --lambda 0.5":                                              {"TD(0.5) on", "τ ≤", "from an expansion up to order"},
		"analyze garnet:features=25 --step 0.1 --lambda 0.5":                                 {"cannot say", "memory"},
		"analyze two-state-td":                                                               {"Yes, at small steps", "stable below 3.64"},
		"advise two-state-td --budget 100 --lambda 0,0.5 --method td,rg":                     {"Which method is best?", "TD(0.5)", "RG", "its own θ*"},
		"simulate appendix-e --step 0.2 --at 10,100 --runs 100":                              {"±", "fourth moment", "Runs: 100"},
		"advise two-state-td --budget 1e4":                                                   {"stable below 3.64", "best for 10000 updates"},
		"analyze random-walk-5 --step 0.1 --lambda 1 --work 1":                               {"θ* = (A: 0.1667,", "Assumption 2 (bounded) fails", "Assumption 3 (Hurwitz) holds"},
		"analyze baird --method tdc --step 0.005 --metric mspbe":                             {"linearly dependent", "is mean-square stable"},
		"analyze baird --step 0.005":                                                         {"not mean-square stable"},
		"advise baird --method tdc --budget 1000":                                            {"stable below 0.02655"},
		"analyze random-walk-19 --features tiles --step 0.1":                                 {"fails: Ā is singular", "settles at"},
		"simulate two-state-td --discount 1 --features tabular --step 0.1 --at 10 --runs 10": {"Nothing was simulated", "--metric value"},
		"list":    {"appendix-e", "frozenlake-4x4"},
		"version": {"lsalab "},
	} {
		text := outputOf(t, line)
		for _, phrase := range phrases {
			if !strings.Contains(text, phrase) {
				t.Errorf("%s lacks %q:\n%s", line, phrase, text)
			}
		}
	}
}

func TestHelp(t *testing.T) {
	for line, want := range map[string]string{
		"": "Available Commands", "help": "Available Commands", "--help": "Available Commands", "--version": "lsalab version",
		"help fit": "--export", "-h fit": "--export", "fit log.csv --help": "--export",
		"completion": "powershell", "help completion bash": "bash-completion",
	} {
		if text := outputOf(t, line); !strings.Contains(text, want) {
			t.Errorf("%q lacks %q:\n%s", line, want, text)
		}
	}
}

func TestExtremeStepsAreFindings(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, step := range []string{"1e308", "5e-324"} {
		for _, line := range []string{
			"analyze appendix-e --at 0,10 --plot a.svg", "analyze random-walk-5 --lambda 0.5",
			"simulate appendix-e --at 0,10 --runs 2", "sweep appendix-e --at 10 --runs 2 --plot a.svg --out " + step,
		} {
			if text := outputOf(t, line+" --step "+step); strings.Contains(text, "Inf") || strings.Contains(text, "NaN") {
				t.Errorf("%s --step %s:\n%s", line, step, text)
			}
		}
	}
	theorem := answerOf(t, "analyze appendix-e --step 1e308")["theorem7"].(map[string]any)
	if theorem["applies"] != false || !strings.HasPrefix(theorem["reason"].(string), "the step is too large") {
		t.Errorf("got %v", theorem)
	}
	if text := outputOf(t, "analyze appendix-e --step 1e308"); !strings.Contains(text, "overflows float64") {
		t.Errorf("the exact engine's reason is not the overflow:\n%s", text)
	}
}

func TestTracesHaveAnExpansion(t *testing.T) {
	exact := answerOf(t, "analyze boyan --step 0.1 --lambda 0.5 --at 10 --tolerance 1e-3")["exact"].(map[string]any)
	if e := exact["relative_error"].(float64); exact["basis"] != "expansion" || exact["order"].(float64) < 2 || e <= 0 || e > 1e-3 || exact["stable"] != true {
		t.Errorf("got %v", exact)
	}
}

func TestAnalyzeWithoutAStep(t *testing.T) {
	answer := answerOf(t, "analyze appendix-e")
	compareJSON(t, "exact", map[string]any{"stable": nil, "reason": "no step was given", "max_stable_step": 0.4}, answer["exact"], 0, 1e-6)
	if answer["step"] != nil || answer["theorem7"].(map[string]any)["max_step"] == nil {
		t.Errorf("got %v", answer)
	}
}

func TestAdviseNamesTheBestMethod(t *testing.T) {
	const line = "advise two-state-td --metric value --budget 100 --lambda "
	best := answerOf(t, line+"0,0.9")
	second := best["runners_up"].([]any)[0].(map[string]any)
	alone := answerOf(t, fmt.Sprint(line, best["lambda"]))
	if best["method"] != "td" || best["mse"] != alone["mse"] || best["basis"] != alone["basis"] || best["mse"].(float64) > second["mse"].(float64) {
		t.Errorf("together %v, and alone %v", best, alone)
	}
}

func TestWorkersDoNotChangeTheBytes(t *testing.T) {
	const line = "simulate frozenlake-4x4 --step 0.1 --at 1000,10 --runs 333 --seed 7 --json --workers "
	if one, three := outputOf(t, line+"1"), outputOf(t, line+"3"); one != three {
		t.Errorf("one worker gives %s, and three give %s", one, three)
	}
}

func TestPlots(t *testing.T) {
	t.Chdir(t.TempDir())
	for file, c := range map[string][2]string{
		"a.png": {"analyze appendix-e --step 1e-4", "PNG"},
		"b.SVG": {"analyze appendix-e --step 0.5 --at 1e4", "<svg"},
		"c.pdf": {"simulate appendix-e --step 0.1 --at 0,1,10 --runs 10", "%PDF"},
	} {
		outputOf(t, c[0]+" --plot "+file)
		if content, err := os.ReadFile(file); err != nil || !strings.Contains(string(content), c[1]) {
			t.Errorf("%s is not what its name says (%v)", file, err)
		}
	}
}

func TestAnInterruptStopsCleanly(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	stop()
	if status, stdout, _ := call(ctx, "simulate appendix-e --step 0.1 --at 1e12 --runs 1000"); status != exitInterrupted || stdout != "" {
		t.Errorf("status %d, output %q", status, stdout)
	}
}

// Whatever the method, a sound problem gets a report, in which a failed assumption is a finding.
func TestEveryMethodGetsAnAnswer(t *testing.T) {
	for _, problem := range []string{"two-state-td", "two-state-td --discount 1", "random-walk-5", "baird", "boyan --discount 0"} {
		for _, method := range []string{"", "--lambda 0.9", "--lambda 1", "--method gtd", "--method tdc", "--method sgd"} {
			answerOf(t, "analyze "+problem+" --step 0.01 --at 0,100 "+method)
			outputOf(t, "simulate "+problem+" --step 0.01 --at 0,100 --runs 3 "+method)
			outputOf(t, "advise "+problem+" --budget 3 "+method)
		}
	}
}

func TestProgressShowsBeforeOnePercent(t *testing.T) {
	var screen strings.Builder
	bar := &progressBar{terminal: &screen}
	bar.report("simulating", 1, 1e6)
	if !strings.Contains(screen.String(), "simulating") {
		t.Errorf("the screen shows %q", &screen)
	}
}

// This chain is so nearly periodic that τ exists, but is past 1e18.
func TestAnUnresolvedMixingTimeIsNoVerdict(t *testing.T) {
	const line = "analyze two-state:stay=1e-300 --step "
	for step, want := range map[string]struct {
		applies any
		words   string
	}{
		"1e-30": {nil, "That cannot be told: the chain mixes too slowly"},
		"0.1":   {false, "No: whatever τ is, the step is too large"},
	} {
		applies, text := answerOf(t, line+step)["theorem7"].(map[string]any)["applies"], outputOf(t, line+step)
		if applies != want.applies || !strings.Contains(text, want.words) || !strings.Contains(text, "None is known") {
			t.Errorf("at step %s, applies is %v, and the report\n%s", step, applies, text)
		}
	}
}

func TestAnOverflowingProblemIsNotCalledZero(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "huge.json", `{"kind": "lsa", "transition": [[0.5, 0.5], [0.5, 0.5]], "A": [[[-1e308]], [[-1e308]]], "b": [[1e308], [-1e308]]}`)
	if reason := answerOf(t, "advise huge.json --budget 10")["reason"].(string); !strings.Contains(reason, "overflows: rescale") {
		t.Errorf("the reason is %q", reason)
	}
}
