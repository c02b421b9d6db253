package lab

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/lsalab/lsalab/pkg/lsa"
)

// failure returns the message with which a cell ends, or "" if it runs through.
func failure(cell func()) (message string) {
	type ended string
	defer func(old func(error)) {
		end = old
		if cause := recover(); cause != nil {
			message = string(cause.(ended))
		}
	}(end)
	end = func(err error) { panic(ended(err.Error())) }
	cell()
	return ""
}

func TestAMistakeWaitsForItsUse(t *testing.T) {
	t.Chdir(t.TempDir())
	folder := Must(os.Getwd())
	typo := Load("tabel.csv")
	for _, c := range []struct {
		value any
		want  string
	}{
		{typo, "looked in " + folder},
		{typo.Lambda(0.5).Step(1).Until(10).Compare(), "tabel.csv"},
		{typo.Advise(10), "tabel.csv"},
		{typo.MaxStep(), "tabel.csv"},
		{typo.Sweep(Grid{}).Best("exact"), "tabel.csv"},
		{Tabulate("step", []float64{1}, func(step float64) Row { return Row{"error", typo.Step(step).SteadyError()} }), "tabel.csv"},
		{LoadLog("log.csv", 0.9).Fit(), "looked in " + folder},
		{Load("boyan", Options{}, Options{}), "in one"},
		{Recursion(lsa.Spec{}), "state"},
		{walk.Method("tcd"), "tcd"},
		{walk.With("beta", 1), "beta"},
		{walk.Measure("rmse"), "the metrics are"},
		{walk.From(1, 2), "2"},
		{example.Lambda(0.5), "general recursion"},
		{example.Values(), "reward process"},
		{example.Step(-1).Until(10).Exact(), "-1"},
		{example.Step(-1).MixingTime(), "-1"},
		{example.Step(0.1).Compare(), "needs times"},
		{example.Step(0.1).Between(10, 5).Exact(), "from 10 to 5"},
		{walk.Values().Select("vale"), `no column "vale"`},
		{walk.Values().Where("state", "Z"), "no row has state = Z"},
		{Rows(Row{"a", 1}, Row{"b", 2}), "row 2"},
		{Points(example.Step(0.1).At(1).Exact(), example.Step(0.1).At(2).Exact()), "different times"},
		{walk.Lambda(0.5).Method("rg"), "λ"},
		{walk.With("beta", 1).Sweep(Grid{Methods: []string{"td"}}), "none of the methods"},
		{AdviseAmong(10, walk, walk.Measure("value")), "one error on one problem"},
		{AdviseAmong(10, walk, Load("boyan")), "on boyan"},
		{Rows(Row{"e", example.Step(0.1).At(1).Exact()}), "take Last()"},
		{Rows(Row{"b", example.Step(0.1).SteadyBound()}).Best("b"), "no row has a value"},
		{Rows().Best("b"), "no rows"},
		{Problem{}, "never set"},
		{Number{}, "never set"},
	} {
		if got := failure(func() { Show(c.value) }); !strings.Contains(got, c.want) {
			t.Errorf("a %T fails with %q, want %q", c.value, got, c.want)
		}
	}
}

func TestEagerCallsFailWithAMessage(t *testing.T) {
	t.Chdir(t.TempDir())
	for want, cell := range map[string]func(){
		"check failed: 2 < 1":     func() { Check(false, "%d < %d", 2, 1) },
		"too large":               func() { example.Step(0.1).SteadyBound().Value() },
		"trace":                   func() { Load("boyan").Lambda(0.5).System() },
		"no Assumption 4":         func() { example.Assumption(4) },
		"positive ends":           func() { LogRange(0, 1, 5) },
		"0 apart":                 func() { Times(0, 10, 0) },
		"not 1":                   func() { Range(0, 1, 1) },
		"2 numbers cannot be":     func() { Numbers{1, 2}.Over(Numbers{1}) },
		"holds text":              func() { walk.Values().Column("state") },
		"gone/a.csv was not":      func() { Save("gone/a.csv", walk.Values()) },
		"goes in .csv":            func() { Save("a.pdf", walk.Values()) },
		"must be png, svg or pdf": func() { Save("a.jpg", walk.Values().Bars()) },
		"disk full":               func() { Show(errors.New("disk full"), "saved") },
	} {
		if got := failure(cell); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAFailedProgramPrintsOneLineAndNoTrace(t *testing.T) {
	if os.Getenv("LAB_TEST_CHILD") != "" {
		Show(example.Step(0.1).Compare())
		return
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "LAB_TEST_CHILD=1")
	out, _ := child.CombinedOutput()
	if string(out) != errNoTimes.Error()+"\n" || child.ProcessState.ExitCode() != 1 {
		t.Errorf("got status %d and %q", child.ProcessState.ExitCode(), out)
	}
}
