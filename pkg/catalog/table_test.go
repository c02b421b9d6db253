package catalog_test

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/td"
)

// corridor is left for good by "go" from b. Only "jump" reaches c, and nothing reaches island.
const corridor = `state,action,next_state,probability,reward,terminal
a,go,b,1,1,0
a,jump,c,1,0,0
c,go,out,1,8,1
island,go,a,1,0,0
b,go,out,0.5,2,1
b,go,out,0.5,6,1
b,go,nowhere,0,0,0
b,wait,b,1,0,0
`

// files are the texts of a table and its companions. An empty one is not used.
type files struct{ table, policy, target, features, start string }

func (f files) load() (*catalog.Problem, error) {
	folder := fstest.MapFS{}
	name := func(name, text string) string {
		if text == "" {
			return ""
		}
		folder[name] = &fstest.MapFile{Data: []byte(text)}
		return name
	}
	return catalog.Load(context.Background(), name("table.csv", cmp.Or(f.table, corridor)), catalog.Options{
		FS: folder, Discount: new(0.5), Policy: name("policy.csv", f.policy), TargetPolicy: name("target.csv", f.target),
		Features: name("features.csv", f.features), Start: name("start.csv", f.start),
	})
}

func wantNotes(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.EqualFunc(got, want, strings.Contains) {
		t.Errorf("the notes are %q, want %q", got, want)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v\nwant %s", err, want)
	}
}

// The values are solved by hand.
func TestTables(t *testing.T) {
	const always = "state,action\na,go\nb,go\n"
	for name, c := range map[string]struct {
		files
		states string
		theta  []float64
		notes  []string
	}{
		"defaults": {files{}, "a c b", []float64{19.0 / 6, 8, 8.0 / 3},
			[]string{`table.csv: dropped 2 states that cannot be reached from the start, or only by terminal rows: "island", "out"`}},
		"the policy decides what is reached": {files{policy: always}, "a b", []float64{3, 4}, []string{`"c", "island", "out"`}},
		"a policy that lacks a state": {files{policy: "state,action,p\na,go,1\na,jump,0\na,fly,0\nisland,go,0\nout,,\n"}, "a b", []float64{7.0 / 3, 8.0 / 3},
			[]string{`policy.csv: the policy is uniform in 1 state that it lacks: "b"`, "dropped"}},
		"off-policy": {files{target: always + "c,go\n"}, "a c b", []float64{3, 8, 4}, []string{"dropped"}},
		"a rounded start law": {files{policy: always + "island,go\n", start: "state,probability\nisland,0.333\nb,0.666\nout,0\n"}, "a island b", []float64{3, 1.5, 4},
			[]string{"start.csv: the start law: probabilities sum to 0.999; they are taken as rounded", "dropped"}},
		"features in any order": {files{policy: always, features: ",x,State,remark,y\n0,0,b,two,2\n1,,out,,\n2,3,a,,0\n"}, "a b", []float64{1, 2},
			[]string{`features.csv: column "remark" has no numbers`, "dropped"}},
		"as a spreadsheet saves it": {files{table: "\ufeffMy chain;;\r\n\r\nNext State;State;Prob;Reward;Done;Note\r\n007;NA;1/3;1,5;;\r\n;NA;2/3;1,5;TRUE;x\r\nNA;007;100%;0;FALSE;\r\n;;;\r\n"},
			"NA 007", []float64{18.0 / 11, 9.0 / 11}, []string{`column "Note" is ignored`}},
		"rounded rows": {files{table: "s,s',p,r\nx,x,0.999,1\ny,x,1.005,1\n"}, "x", []float64{2},
			[]string{`line 2, state "x": probabilities sum to 0.999; they and 1 more such law are`, "dropped"}},
	} {
		t.Run(name, func(t *testing.T) {
			p, err := c.load()
			if err != nil {
				t.Fatal(err)
			}
			if got := strings.Join(p.Process.States(), " "); got != c.states {
				t.Errorf("the states are %s, want %s", got, c.states)
			}
			near(t, "θ*", must(must(p.System()).FixedPoint(t.Context())), c.theta, 1e-12)
			wantNotes(t, p.Notes, c.notes...)
		})
	}
}

func TestFaultsInTables(t *testing.T) {
	const head = "state,next_state,probability,reward\n"
	for want, f := range map[string]files{
		`table.csv: line 2, column "probability": probability -1 is negative`:       {table: head + "a,a,-1,0\n"},
		`table.csv: line 2, state "a": probabilities sum to 1.1, not 1`:             {table: head + "a,a,0.5,0\na,a,0.6,0\n"},
		`line 2, state "a": probabilities sum to 0, not 1`:                          {table: head + "a,a,0,0\n"},
		`line 11, state "b", action "run": probabilities sum to 0.9`:                {table: corridor + "\nb,run,a,0.9,0,0\n"},
		`line 2: the next state "end" has no rows of its own`:                       {table: head + "a,end,1,0\n"},
		`names must match exactly, and there is "a"`:                                {table: head + "a,A,1,0\n"},
		`line 2, column "next_state": the cell is empty`:                            {table: head + "a,,1,0\n"},
		`the policy option does not apply, because it has no actions`:               {table: head + "a,a,1,0\n", policy: "state,action\na,go\n"},
		`policy.csv: line 2, column "state": table.csv has no state "z"`:            {policy: "state,action\nz,go\n"},
		`policy.csv: line 2: state "a" has no action "fly"; there are "go", "jump"`: {policy: "state,action\na,fly\n"},
		`policy.csv: line 3: state "a", action "go" is already on line 2`:           {policy: "state,action,p\na,go,0.5\na,go,0.5\n"},
		`policy.csv: line 2, state "a": probabilities sum to 2, not 1`:              {policy: "state,action,probabilty\na,go,0.5\na,jump,0.5\n"},
		`in state "a" the target policy takes action "jump", which the policy`:      {policy: "state,action\na,go\n", target: "state,action\na,jump\n"},
		`start.csv: the start law: probabilities sum to 0.5`:                        {start: "state,p\na,0.5\n"},
		`start.csv: line 3: state "a" is already on line 2`:                         {start: "state,p\na,0.5\na,0.5\n"},
		`start.csv: line 2: episodes end in state "out"`:                            {start: "state,p\nout,1\n"},
		`features.csv: there is no row for state "c"`:                               {features: "state,x\na,1\nb,1\n"},
		`features.csv: there is no row for state "a"`:                               {features: "state,x\nout,1\n"},
		`features.csv: line 2, column "state": table.csv has no state "A"; names`:   {features: "state,x\nA,1\n"},
		`features.csv: line 3: state "a" already has features, on line 2`:           {features: "state,x\na,1\na,1\n"},
		`features.csv: line 2, column "y": "n/a" is not a number`:                   {features: "state,x,y\na,1,n/a\nb,1,2\nc,1,2\n"},
		`features.csv: line 3, column "y": the cell is empty`:                       {features: "state,x,y\na,1,2\nb,1,\nc,1,2\n"},
		`features.csv: line 2, column "y": "NaN" is not a finite number`:            {features: "state,x,y\na,1,NaN\nb,1,NaN\nc,1,NaN\n"},
		`features.csv: there is no column of numbers`:                               {features: "state\na\nb\nc\n"},
	} {
		_, err := f.load()
		wantError(t, err, want)
	}
}

func TestOptionsOverrideABuiltIn(t *testing.T) {
	p := must(catalog.Load(t.Context(), "random-walk-5", catalog.Options{Discount: new(0.0), Start: " E", Features: "aggregation:1"}))
	// An episode from E takes 5 steps on average, and pays 1 with probability 5/6.
	near(t, "the mean reward", must(must(p.System()).FixedPoint(t.Context())), []float64{1.0 / 6}, 1e-12)

	p = must(catalog.Load(t.Context(), "baird", catalog.Options{Features: "tabular"}))
	near(t, "θ*", must(must(p.System()).FixedPoint(t.Context())), make([]float64, 7), 0)
	wantNotes(t, p.Notes, "θ₀ is 0")

	// Boyan's states count down, and the features still follow their values.
	features := must(catalog.Load(t.Context(), "boyan", catalog.Options{Features: "polynomial:1"})).Process.Spec().Features
	near(t, "φ(12) and φ(0)", slices.Concat(features[0], features[12]), []float64{1, 1, 1, 0}, 0)
}

func TestOptionsThatDoNotApply(t *testing.T) {
	for _, c := range []struct {
		name    string
		options catalog.Options
		want    string
	}{
		{"appendix-e", catalog.Options{Discount: new(0.9)}, "the discount option does not apply, because it is a general recursion"},
		{"two-state", catalog.Options{Features: "tabular"}, "the features option does not apply"},
		{"two-state-td", catalog.Options{TargetPolicy: "x.csv"}, "the target policy option does not apply, because it has no actions"},
		{"tsitsiklis-van-roy", catalog.Options{Start: "1"}, "drawn independently"},
		{"boyan", catalog.Options{Discount: new(math.NaN())}, "the discount must be from 0 to 1, not NaN"},
		{"boyan", catalog.Options{Start: "13"}, `the start "13" is neither a file nor a state; there are "12", "11"`},
		{"boyan", catalog.Options{Features: "furier:3"}, "generated features are named tabular,"},
		{"boyan", catalog.Options{Features: "fourier:13"}, "this makes 14 features, and 13 states"},
		{"boyan", catalog.Options{Features: "tabular:2"}, `"2" is not a parameter`},
		{"../../data/machine/table.csv", catalog.Options{}, "needs a discount"},
	} {
		_, err := catalog.Load(t.Context(), c.name, c.options)
		wantError(t, err, c.want)
	}
	_, err := must(catalog.Load(t.Context(), "appendix-e", catalog.Options{})).Model(td.Method{Lambda: 0.5})
	wantError(t, err, "TD(0.5) does not apply")
	_, err = (*catalog.Problem)(nil).Model(td.Method{})
	wantError(t, err, "nil")
	_, err = catalog.Process("appendix-e")
	wantError(t, err, "not a reward process")
}

// ring returns a table in which each of n states leads to the next.
func ring(n int) string {
	var b strings.Builder
	b.WriteString("state,next_state,probability,reward\n")
	for i := range n {
		fmt.Fprintf(&b, "%d,%d,1,0\n", i, (i+1)%n)
	}
	return b.String()
}

func TestLimits(t *testing.T) {
	folder := fstest.MapFS{"t.csv": {Data: []byte(ring(10_000))}}
	if _, err := catalog.Load(t.Context(), "t.csv", catalog.Options{FS: folder, Discount: new(0.9), Features: "fourier:5"}); err != nil {
		t.Error(err)
	}
	_, err := files{table: ring(100_001)}.load()
	wantError(t, err, "past the limit of 100000 states")

	path := filepath.Join(t.TempDir(), "huge.json")
	if err := cmp.Or(os.WriteFile(path, nil, 0o600), os.Truncate(path, 1<<30)); err != nil {
		t.Fatal(err)
	}
	_, err = catalog.Load(t.Context(), path, catalog.Options{})
	wantError(t, err, "larger than the limit of 512 MiB")
}

func FuzzTable(f *testing.F) {
	f.Add(corridor, "", "", "", "")
	f.Add(corridor, "state,action,p\na,go,0.5\na,jump,0.5\n", "state,action\nb,go\n", "state,x\na,1\nb,2\nc,3\n", "state,p\na,1\n")
	f.Add(ring(3), "", "", "", "")
	f.Fuzz(func(t *testing.T, table, policy, target, features, start string) {
		p, err := files{table, policy, target, features, start}.load()
		if err != nil {
			wantError(t, err, ".csv: ")
		} else if _, err := p.System(); err != nil {
			t.Errorf("the table was accepted, and then: %v", err)
		}
	})
}

func benchmarkLoad(b *testing.B, name, text string, options catalog.Options) {
	b.Helper()
	options.FS = fstest.MapFS{name: {Data: []byte(text)}}
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		must(catalog.Load(context.Background(), name, options))
	}
}

func BenchmarkTable(b *testing.B) {
	benchmarkLoad(b, "t.csv", ring(100_000), catalog.Options{Discount: new(0.9), Features: "fourier:5"})
}
