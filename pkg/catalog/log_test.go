package catalog_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lsalab/lsalab/data"
	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/td"
)

// readLog returns a log in short: "|" before a first step, "^" and the run before one that
// resumes, and "." after a terminal one.
func readLog(text string) (summary string, notes []string, err error) {
	return readLogWith(text, catalog.LogOptions{})
}

func readLogWith(text string, options catalog.LogOptions) (summary string, notes []string, err error) {
	log, err := catalog.ReadLogWith(context.Background(), strings.NewReader(text), "log.csv", options)
	if err != nil {
		return "", nil, err
	}
	var b strings.Builder
	for s, err := range log.Records() {
		if err != nil {
			return "", nil, err
		}
		if s.Starts() {
			b.WriteString("|")
		} else if s.First {
			fmt.Fprintf(&b, "^%d", s.Run)
		}
		fmt.Fprintf(&b, "%s%v%s", s.State, s.Reward*s.Weight, s.Next)
		if s.Terminal {
			b.WriteString(".")
		}
		b.WriteString(" ")
	}
	return strings.TrimSpace(b.String()), log.Notes(), nil
}

func TestLogs(t *testing.T) {
	for _, c := range []struct {
		text, want string
		notes      []string
	}{
		{"state,reward,next_state\na,1,b\nb,2,a\n", "|a1b b2a", nil},
		{"state,reward,next_state,terminal\na,1,,1\na,2,a,1\na,3,b,0\n", "|a1. |a2a. |a3b", nil},
		{"Episode,s,r,s'\n1,a,1,b\n,b,2,a\n2,a,3,b\n", "|a1b b2a |a3b", []string{"no terminal column"}},
		{"episode,s,r,s',done\n1,a,1,b,0\n1.0,b,2,a,0\n１,a,3,b,0\n", "|a1b b2a a3b", nil},
		{"obs,reward,next_obs,terminated,truncated\na,1,b,False,True\nb,2,a,True,True\n", "|a1b |b2a.", nil},
		{"state,reward,next_state,done,truncated\na,1,b,1,1\nb,2,a,1,0\n", "|a1b |b2a.", nil},
		{"state,reward,next_state,done,terminated\na,1,b,1,0\nb,2,a,1,1\n", "|a1b |b2a.", nil},
		{"state,reward,next_state,rho\na,1,b,0.5\nb,2,a,0\n", "|a0.5b b0a", []string{"importance weights"}},
		{"t,state,reward,next_state\n0,a,1,b\n1,c,2,a\n", "|a1b |c2a", []string{`column "t" is ignored`, "on 1 row, first on line 3"}},
	} {
		got, notes, err := readLog(c.text)
		if err != nil || got != c.want {
			t.Errorf("%q: got %s, %v; want %s", c.text, got, err, c.want)
		}
		wantNotes(t, notes, c.notes...)
	}
}

func TestFaultsInLogs(t *testing.T) {
	for text, want := range map[string]string{
		"state,reward\na,1\n":                           "log.csv: the log has no transitions",
		"state,reward,next_state\na,0,B\nb,0,a\n":       `line 3: the state is "b", and the row before led to "B"`,
		"state,reward,next_state,weight\na,1,b,-1\n":    "-1 is negative",
		"state,reward,next_state\na,1,b\nb,#DIV/0!,a\n": `line 3, column "reward": "#DIV/0!" is not a number`,
	} {
		_, _, err := readLog(text)
		wantError(t, err, want)
	}
	_, err := catalog.ReadLog(nil, "log.csv")
	wantError(t, err, "nil")
}

func TestExampleLogsFitTheirTables(t *testing.T) {
	for name, options := range map[[2]string]catalog.Options{
		{"logs/machine.csv", "machine/table.csv"}: {FS: data.FS, Discount: new(0.9)},
		{"logs/frozenlake.csv", "frozenlake-4x4"}: {},
	} {
		spec := must(catalog.Load(t.Context(), name[1], options)).Process.Spec()
		log := must(catalog.ReadLog(must(data.FS.Open(name[0])), name[0]))
		for s, err := range log.Records() {
			possible := func(t td.Transition) bool {
				return spec.States[t.From] == s.State && t.Reward == s.Reward && t.Terminal == s.Terminal && (t.Terminal || spec.States[t.To] == s.Next)
			}
			if err != nil || !slices.ContainsFunc(spec.Transitions, possible) {
				t.Fatalf("%s: got %+v, %v", name[0], s, err)
			}
		}
		wantNotes(t, log.Notes())
		for _, err := range log.Records() {
			wantError(t, err, "only once")
		}
	}
}

func FuzzLog(f *testing.F) {
	f.Add("episode,state,reward,next_state,done,truncated,weight\n1,a,1,b,0,0,1\n1,b,0.5,,1,0,2\n", true)
	for _, c := range dialects {
		f.Add(c.text(), false)
	}
	f.Fuzz(func(t *testing.T, text string, autoreset bool) {
		var options catalog.LogOptions
		if autoreset {
			options.Autoreset = &autoreset
		}
		if got, _, err := readLogWith(text, options); err != nil {
			wantError(t, err, "log.csv: ")
		} else if !strings.HasPrefix(got, "|") {
			t.Errorf("the log does not begin with a first step: %s", got)
		}
	})
}

func BenchmarkLog(b *testing.B) {
	text := "state,reward,next_state,terminal\n" + strings.Repeat("12,0.25,13,0\n13,-1,12,0\n", 500_000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		for s, err := range must(catalog.ReadLog(strings.NewReader(text), "log.csv")).Records() {
			must(s, err)
		}
	}
}
