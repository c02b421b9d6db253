package main

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lsalab/lsalab/pkg/td"
)

func TestListsOfMethods(t *testing.T) {
	for list, want := range map[string][]string{
		"":                               {"td"},
		"TD, V-trace,true_online,":       {"td", "vtrace", "true-online"},
		"tdrc:beta=0.5,1,eta=2,td":       {"tdrc:beta=0.5,eta=2", "tdrc:beta=1,eta=2", "td"},
		"tdc: λ = 0.5,gtd2:η=4,tdc:":     {"tdc:lambda=0.5", "gtd2:eta=4", "tdc"},
		"td:lambda=0.1,0.2,etd:lambda=1": {"td:lambda=0.1", "td:lambda=0.2", "etd:lambda=1"},
	} {
		methods, err := parseMethods(list)
		var got []string
		for _, m := range methods {
			got = append(got, m.Text())
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%q gives %q, %v; want %q", list, got, err, want)
		}
	}
}

func TestEveryMethodIsInTheHelpAndRuns(t *testing.T) {
	for _, rule := range td.Rules() {
		for _, line := range []string{"list --methods", "analyze --help", "sweep --help", "fit --help"} {
			if !strings.Contains(outputOf(t, line), rule.Name) {
				t.Errorf("%s lacks %s", line, rule.Name)
			}
		}
		method := " --method " + rule.Name
		if got := answerOf(t, "simulate two-state-td --step 0.05 --at 10 --runs 10"+method)["mse"].([]any); got[0] == nil {
			t.Errorf("%s: simulate gives %v", rule.Name, got)
		}
		if got := answerOf(t, "fit "+machineLog+method)["theta"].([]any); len(got) != 5 {
			t.Errorf("%s: fit gives %v", rule.Name, got)
		}
	}
}

func TestBadMethodsAndMetrics(t *testing.T) {
	const walk = "analyze off-policy-walk --step 0.1 "
	for line, word := range map[string]string{
		walk + "--method tdrc:kappa=1":                       "beta, eta",
		walk + "--method tdrc:0.5":                           "needs the name of a parameter",
		walk + "--method tdrc:beta=0,5":                      "names 2 methods",
		walk + "--method tdrc:beta=x":                        "not a number",
		walk + "--method tdc:eta=0":                          "positive",
		walk + "--method tdc --auxiliary-ratio 0":            "positive",
		walk + "--auxiliary-ratio 2":                         "no auxiliary weights",
		walk + "--method td:lambda=0.5 --lambda 0.3":         "give it once",
		walk + "--method true-online":                        "on-policy",
		walk + "--theta0 1,2":                                "needs 5",
		walk + "--weights uniform":                           "--metric value",
		walk + "--weights even --metric value":               "uniform",
		walk + "--lambda 0.5 --extrapolate":                  "without traces",
		walk + "--every 10":                                  "--at",
		walk + "--features tiles:2,tiles=9":                  "from 1 to 5 tiles",
		"simulate baird --step 1 --at 1 --runs 1 --episodes": "terminal",
	} {
		wantRefusal(t, line, exitInput, word)
	}
}

// The walk's values are 1/6, …, 5/6, and on two-state the steady terms have closed forms.
func TestFlagsReachTheEngines(t *testing.T) {
	weights := filepath.Join(t.TempDir(), "weights.csv")
	if err := os.WriteFile(weights, []byte("Weights of the states\n\nState;Weight\nA;3\nE;1,0\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	const start = "analyze random-walk-5 --step 0.1 --at 0 "
	for line, want := range map[string]float64{
		start + "--theta0 0.5":                               10.0 / 36,
		start + "--theta0 0,0,0.5,1,1 --root":                math.Sqrt(10.0 / 36),
		start + "--metric rmsve --weights uniform":           math.Sqrt(11.0 / 36),
		start + "--metric value --weights " + weights:        (3*1 + 25) / 36.0 / 4,
		"analyze appendix-e --step 0.1 --at 1 --extrapolate": 0,
		// θ₁ is ±ε, and θ₂ adds ±ε to (1 − ε)θ₁.
		"analyze two-state:stay=0.5 --step 0.1 --at 2 --average polyak": 0.01 * (1.9*1.9 + 1) / 4,
	} {
		if got := answerOf(t, line)["exact"].(map[string]any)["mse"].([]any)[0].(float64); math.Abs(got-want) > 1e-12 {
			t.Errorf("%s gives %v, want %v", line, got, want)
		}
	}
	small := answerOf(t, "analyze two-state:stay=0.75 --step 0.1 --asymptotic")["asymptotic"]
	compareJSON(t, "", map[string]any{"bias": []any{0.0}, "covariance": []any{[]any{1.5}}, "average_covariance": []any{[]any{3.0}}}, small, 0, caseTolerance)
}

func TestASweepShowsItsWarningsAndItsBestSteps(t *testing.T) {
	for line, phrases := range map[string][]string{
		"baird --method tdc --step 0.03 --at 3000 --runs 200 --metric mspbe": {"  [1]\n", "[1] simulated: the fourth moment diverges"},
		"off-policy-walk --method gtd2,td --step 2^-5..-4 --at 3000 --runs 50 --metric rmspbe --summary mean": {
			"averaged over the first 3000 updates", "stderr\nTD(0)  0.03125", "In every row, exact: this is the root",
		},
		"boyan --method td,tdc --auxiliary-ratio 0.5,2 --step 0.1 --at 10 --runs 5 --episodes": {"after 10 episodes", "TDC(η=2)", "only a simulation"},
	} {
		text := outputOf(t, "sweep "+line+" --out "+t.TempDir())
		for _, phrase := range phrases {
			if !strings.Contains(text, phrase) {
				t.Errorf("%s lacks %q:\n%s", line, phrase, text)
			}
		}
	}
}
