package catalog_test

import (
	"bytes"
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/internal/testproblem"
)

type arrays = map[string][]byte

var npy = testproblem.Array

func archive(a arrays) string { return string(testproblem.Archive(a)) }

func loadFile(content string, options catalog.Options) (*catalog.Problem, error) {
	options.FS, options.Discount = fstest.MapFS{"problem": {Data: []byte(content)}}, new(0.5)
	return catalog.Load(context.Background(), "problem", options)
}

// The first state pays 3 and stays half the time, and the second pays 0 and returns. By hand, at
// discount 0.5, their values are 4.8 and 2.4.
var (
	twoStates = npy([]float64{0.5, 0.5, 1, 0}, 2, 2)
	forms     = map[string]string{
		"a matrix":               "state,a,b,reward\na,0.5,0.5,3\nb,1,0,0\n",
		"reordered, in capitals": "REWARD,B,A,STATE\n3,0.5,0.5,a\n0,0,1,b\n",
		"from pandas":            ",0,1,reward\n0,0.5,0.5,3\n1,1,0,0\n",
		"with pandas' index":     ",state,a,b,reward\n0,a,0.5,0.5,3\n1,b,1,0,0\n",
		"typed":                  "My chain\n\nfrom \\ to;Reward;R;S;remark\nS;3;1/2;50%;start\nR;0;;1;\n",
		"a table with own names": "idstatefrom,idstateto,probability,reward\n0,0.0,0.5,3\n0,np.int64(1),0.5,3\n1,0,1,0\n",
		"arrays":                 archive(arrays{"P": twoStates, "R": npy([]float64{3, 0})}),
		"named as in JSON":       archive(arrays{"Transition": twoStates, "reward": npy([]float64{3, 0}, 2, 1), "features": npy([]float64{1, 0, 0, 1}, 2, 2)}),
		"a reward on each move":  archive(arrays{"P": twoStates, "R": npy([]float64{2, 4, 0, 9}, 2, 2)}),
		"actions first":          archive(arrays{"P": npy([]float64{1, 0, 1, 0, 0, 1, 1, 0, .5, .5, 1, 0}, 3, 2, 2), "R": npy([]float64{1, 2, 6, 0, 0, 0}, 2, 3)}),
		"actions second":         archive(arrays{"P": npy([]float64{1, 0, 0, 1, .5, .5, 1, 0, 1, 0, 1, 0}, 2, 3, 2), "R": npy([]float64{3, 0})}),
	}
)

func TestFormsOfOneProblem(t *testing.T) {
	for name, content := range forms {
		p, err := loadFile(content, catalog.Options{})
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := must(p.Process.Value(t.Context())); !floats.EqualApprox(got, []float64{4.8, 2.4}, 1e-12) {
			t.Errorf("%s: the values are %v", name, got)
		}
	}
}

func TestARecursionInArrays(t *testing.T) {
	content := testproblem.Archive(arrays{"P": twoStates, "A": npy([]float64{-2, 1}, 2, 1, 1), "b": npy([]float64{3, 0})})
	p := must(catalog.Load(t.Context(), "f.npz", catalog.Options{FS: fstest.MapFS{"f.npz": {Data: content}}}))
	// The stationary law is (2/3, 1/3), so Ā = −1 and b̄ = 2.
	if got := must(must(p.System()).FixedPoint(t.Context())); math.Abs(got[0]-2) > 1e-12 {
		t.Errorf("θ* = %v, want 2", got)
	}
}

func TestTerminalStates(t *testing.T) {
	for content, terminal := range map[string]string{
		"s,s',p,r\na,a,0.5,3\na,goal,0.5,3\ngoal,goal,1,0\n":                                "goal",
		"s,s',p,r\na,a,0.5,3\na,\"(0, 1)\",0.25,3\na,\"x,y\",0.25,3\n":                      `(0,1), "x,y"`,
		"state,a,goal,reward\na,0.5,0.5,3\ngoal,0,1,7\n":                                    "goal",
		archive(arrays{"P": npy([]float64{.5, .5, 0, 1}, 2, 2), "R": npy([]float64{3, 0})}): "1",
	} {
		p, err := loadFile(content, catalog.Options{Terminal: terminal})
		if err != nil {
			t.Errorf("%q: %v", content, err)
		} else if got := must(p.Process.Value(t.Context())); !floats.EqualApprox(got, []float64{4}, 1e-12) {
			t.Errorf("%q: the values are %v, want 3/(1 − 1/4)", content, got)
		}
	}
	_, err := loadFile(forms["a matrix"], catalog.Options{Terminal: "B"})
	wantError(t, err, `has no state "B"; names must match exactly`)
	_, err = loadFile(forms["a matrix"], catalog.Options{Terminal: "a"})
	wantError(t, err, "give another --start")
}

func TestOwnHeadersApplyToEveryFile(t *testing.T) {
	folder := fstest.MapFS{
		"t.csv": {Data: []byte("page,move,then,chance,profit\na,go,a,1,1\na,stay,a,1,5\n")},
		"p.csv": {Data: []byte("state,move\na,go\n")},
		"f.csv": {Data: []byte("page,one\na,1\n")},
	}
	columns := catalog.Columns{"state": "page", "action": "move", "next_state": "then", "probability": "chance", "reward": "Profit"}
	options := catalog.Options{FS: folder, Discount: new(0.5), Policy: "p.csv", Features: "f.csv", Columns: &columns}
	p := must(catalog.Load(t.Context(), "t.csv", options)).Process
	if got := must(p.Value(t.Context())); got[0] != 2 || !slices.Equal(p.Spec().FeatureNames, []string{"one"}) {
		t.Errorf("the value is %v, with the features %q", got, p.Spec().FeatureNames)
	}
	columns["terminal"] = "over"
	_, err := catalog.Load(t.Context(), "t.csv", options)
	wantError(t, err, `no column "over"`)
}

func TestFaultsInOtherForms(t *testing.T) {
	rewards := npy([]float64{3, 0})
	for want, content := range map[string]string{
		"transpose the matrix":         "state,a,b,reward\na,0.5,1,3\nb,0.5,0,0\n",
		"transition: the columns sum":  archive(arrays{"P": npy([]float64{.5, 1, .5, 0}, 2, 2), "R": rewards}),
		`needs a column "reward"`:      ",S,R\nS,0.5,0.5\nR,1,0\n",
		`"c" has a column and no row`:  "state,a,b,c,reward\na,0.5,0.5,0,3\nb,0,0,1,0\n",
		`line 3, column "b": "x"`:      "state,a,b,reward\na,0.5,0.5,3\nb,1,x,0\n",
		`line 2, state "a"`:            "state,a,b,reward\na,0.5,0.6,3\nb,1,0,0\n",
		`"bb" has a row and no column`: "state,a,b,c,reward\na,0.5,0.5,0,3\nbb,1,0,0,0\nc,1,0,0,0\n",
		"must be N×N":                  archive(arrays{"P": npy([]float64{1, 0}, 1, 2), "R": rewards}),
		"as many actions as states":    archive(arrays{"P": npy(make([]float64, 8), 2, 2, 2), "R": rewards}),
		`"R" has the shape (3)`:        archive(arrays{"P": twoStates, "R": npy([]float64{1, 2, 3})}),
		`"R": entry 1`:                 archive(arrays{"P": twoStates, "R": npy([]float64{1, math.NaN()})}),
		`there are "arr_0", "arr_1"`:   archive(arrays{"arr_0": twoStates, "arr_1": rewards}),
		"both the field reward":        archive(arrays{"P": twoStates, "R": rewards, "reward": rewards}),
		"limit of 25000000 numbers":    archive(arrays{"P": npy(nil, 6000, 6000), "R": rewards}),
	} {
		_, err := loadFile(content, catalog.Options{})
		wantError(t, err, want)
	}
	for _, log := range []string{"s,r,s'\na,1,b\n", "episode,s,a,r\n0,3,1,3\n0,1,3,3\n1,3,1,3\n", archive(arrays{"obs": rewards, "reward": rewards})} {
		if _, err := loadFile(log, catalog.Options{}); !errors.Is(err, catalog.ErrLog) {
			t.Errorf("%q is not taken for a log: %v", log, err)
		}
	}
}

func TestRollouts(t *testing.T) {
	rewards := npy([]float64{5, 6})
	for want, a := range map[string]arrays{
		"|(1, 2)5(3, 4) (3, 4)6.": {"observations": npy([]float64{1, 2, 3, 4, .5, 0}, 3, 2), "rewards": rewards, "terminations": npy([]float64{0, 1})},
		"|152 263":                {"obs": npy([]float64{1, 2}), "next_obs": npy([]float64{2, 3}), "rew": npy([]float64{5, 6}, 2, 1)},
		"|153 |264 ^0371 ^1482":   {"obs": npy([]float64{1, 2, 3, 4, 1, 2}, 3, 2), "reward": npy([]float64{5, 6, 7, 8}, 2, 2)},
	} {
		a["returns"] = npy([]float64{1, 2, 3, 4, 5, 6, 7})
		if got, _, err := readLog(archive(a)); err != nil || got != want {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
	for want, a := range map[string]arrays{
		"does not begin as":       {"obs": npy([]float64{1, 2, 3, 4}), "reward": rewards},
		"up to 5000 numbers":      {"obs": npy(nil, 2, 84, 84), "reward": rewards},
		`row 1, column "reward"`:  {"obs": rewards, "next_obs": rewards, "reward": npy([]float64{1, math.NaN()})},
		`lacks "state"`:           {"x": rewards, "reward": rewards},
		"matrix of probabilities": {"P": twoStates, "R": rewards},
	} {
		_, _, err := readLog(archive(a))
		wantError(t, err, want)
	}
}

func TestStatesToPredict(t *testing.T) {
	for _, content := range []string{"obs_0;obs_1\n1;0,5\n", "y,x,remark\n0.5,1,start\n", "state\n\"(1, 0.5)\"\n", archive(arrays{"obs": npy([]float64{1, .5}, 1, 2)})} {
		got, err := catalog.Columns{"state": "x,y"}.ReadStates(t.Context(), strings.NewReader(content), "f")
		if err != nil || !slices.Equal(got, []string{"(1, 0.5)"}) {
			t.Errorf("%q: got %q, %v", content, got, err)
		}
	}
}

func FuzzMatrix(f *testing.F) {
	for _, content := range forms {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		if _, err := loadFile(content, catalog.Options{}); err != nil {
			wantError(t, err, "problem: ")
		}
	})
}

// FuzzArchives varies the arrays and not the zip file around them, whose checksums would refuse any change.
func FuzzArchives(f *testing.F) {
	f.Add(twoStates, npy([]float64{3, 0}), npy([]float64{1, 2}, 2, 1))
	f.Add(npy([]float64{1, 0, 0, 1, .5, .5, 1, 0, 1, 0, 1, 0}, 2, 3, 2), npy([]float64{3, 0, 1, 1, 1, 1}, 2, 3), npy([]float64{1, 0}))
	f.Fuzz(func(t *testing.T, first, reward, third []byte) {
		for _, other := range []string{"Phi", "initial", "b"} {
			a := arrays{"P": first, "R": reward, other: third}
			if other == "b" {
				a["A"] = reward
			}
			if _, err := loadFile(archive(a), catalog.Options{}); err != nil {
				wantError(t, err, "problem: ")
			}
		}
		rollout := testproblem.Archive(arrays{"obs": first, "reward": reward, "done": third})
		if _, _, err := readLog(string(rollout)); err != nil {
			wantError(t, err, "log.csv: ")
		}
		if _, err := (catalog.Columns{}).ReadStates(t.Context(), bytes.NewReader(rollout), "states"); err != nil {
			wantError(t, err, "states: ")
		}
	})
}
