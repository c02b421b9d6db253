package sweep_test

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/moments"
	"github.com/lsalab/lsalab/pkg/simulate"
	"github.com/lsalab/lsalab/pkg/sweep"
	"github.com/lsalab/lsalab/pkg/td"
)

// smallGrid returns a grid on a problem of two states, after a change to either.
func smallGrid(t *testing.T, change func(*td.Spec, *sweep.Grid)) sweep.Grid {
	spec := td.Spec{
		Transitions: must(td.RewardProcess([][]float64{{0.75, 0.25}, {0.5, 0.5}}, []float64{1, 0})),
		Discount:    0.5, Features: [][]float64{{1}, {0.5}}, Start: []float64{1, 0},
	}
	grid := sweep.Grid{Steps: []float64{1e-9, 0.1}, Lambdas: []float64{0, 0.5}, At: []int64{10, 100}, Runs: 50}
	if change != nil {
		change(&spec, &grid)
	}
	grid.Problems = append(grid.Problems, &catalog.Problem{Name: "small", Process: testproblem.Process(t, spec)})
	return grid
}

func valueError(ctx context.Context, p *catalog.Problem, _ td.Method) (lsa.Metric, error) {
	return p.Process.ValueError(ctx, nil)
}

func TestRowsAreThoseOfTheEngines(t *testing.T) {
	grid := smallGrid(t, func(_ *td.Spec, g *sweep.Grid) {
		g.Algorithms, g.Metric, g.Average = []td.Algorithm{td.TD, td.GTD2}, valueError, lsa.Tail(0.5)
	})
	df := must(sweep.Compare(t.Context(), grid, sweep.Options{Seed: 3}))
	if df.Nrow() != 12 {
		t.Fatalf("got %d rows, want two times at two steps for TD(0), TD(0.5) and GTD2", df.Nrow())
	}
	p := grid.Problems[0].Process
	for i := range df.Nrow() {
		number := func(column string) float64 { return df.Col(column).Float()[i] }
		method := td.Method{Algorithm: td.Algorithm(df.Col("method").Records()[i]), Lambda: number("lambda")}
		plan := lsa.Plan{Step: lsa.Constant(number("step")), At: grid.At, Metric: must(p.ValueError(t.Context(), nil)), Average: grid.Average}
		want := must(simulate.MSE(t.Context(), must(p.Model(method)), plan, simulate.Options{Runs: 50, Seed: 3})).Points[i%2]
		if number("k") != float64(want.K) || number("simulated") != want.Value || number("stderr") != want.StdErr {
			t.Errorf("row %d is %v ± %v, want %+v", i, number("simulated"), number("stderr"), want)
		}
		if method.Lambda > 0 {
			if !math.IsNaN(number("exact")) || !strings.Contains(df.Col("note").Records()[i], "exact: ") {
				t.Errorf("row %d has an exact value or no reason, with a trace", i)
			}
		} else if want := must(moments.MSE(t.Context(), must(p.System(method)), plan)).Points[i%2]; number("exact") != want.Value {
			t.Errorf("row %d has the exact value %v, want %+v", i, number("exact"), want)
		}
	}
}

func TestEveryChangeIsNamed(t *testing.T) {
	opts := sweep.Options{Dir: t.TempDir()}
	must(sweep.Compare(t.Context(), smallGrid(t, nil), opts))
	must(sweep.Compare(t.Context(), smallGrid(t, func(_ *td.Spec, g *sweep.Grid) { g.Workers = 1 }), opts))
	for _, c := range []struct {
		want   string
		change func(*td.Spec, *sweep.Grid)
	}{
		{"discount of small is 0.5 there and 0.6 here", func(s *td.Spec, _ *sweep.Grid) { s.Discount = 0.6 }},
		{"fingerprint of small", func(s *td.Spec, _ *sweep.Grid) { s.Transitions[3].Reward = 1e-300 }},
		{"fingerprint of small", func(s *td.Spec, _ *sweep.Grid) { s.Transitions[3].Terminal = true }},
		{"fingerprint of small", func(s *td.Spec, _ *sweep.Grid) { s.Transitions[2].Probability, s.Transitions[3].Probability = 0.4, 0.6 }},
		{"fingerprint of small", func(s *td.Spec, _ *sweep.Grid) { s.Features[1][0] = 2 }},
		{"fingerprint of small", func(s *td.Spec, _ *sweep.Grid) { s.Start = nil }},
		{"fingerprint of small", func(s *td.Spec, _ *sweep.Grid) { s.Theta0 = []float64{1} }},
		{"runs is 50 there and 1000 here", func(_ *td.Spec, g *sweep.Grid) { g.Runs = 0 }},
		{"at is [10 100] there and [10] here", func(_ *td.Spec, g *sweep.Grid) { g.At = g.At[:1] }},
		{"metric is not set there", func(_ *td.Spec, g *sweep.Grid) { g.Metric = valueError }},
		{"averaged from is not set there and [1 1] here", func(_ *td.Spec, g *sweep.Grid) { g.Average = lsa.Polyak(0) }},
	} {
		_, err := sweep.Compare(t.Context(), smallGrid(t, c.change), opts)
		wantError(t, err, c.want)
	}
}

func TestABadGridClaimsNoFolder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "out")
	for want, change := range map[string]func(*td.Spec, *sweep.Grid){
		"not -1":               func(_ *td.Spec, g *sweep.Grid) { g.Steps = []float64{0.1, -1} },
		`"step" has no values`: func(_ *td.Spec, g *sweep.Grid) { g.Steps = nil },
		"λ must be":            func(_ *td.Spec, g *sweep.Grid) { g.Lambdas = []float64{0, 2} },
		"no times":             func(_ *td.Spec, g *sweep.Grid) { g.At = nil },
		"must not be negative": func(_ *td.Spec, g *sweep.Grid) { g.Runs = -1 },
		"a problem is nil":     func(_ *td.Spec, g *sweep.Grid) { g.Problems = []*catalog.Problem{nil} },
		"unknown method":       func(_ *td.Spec, g *sweep.Grid) { g.Algorithms = []td.Algorithm{td.TD, "q"} },
		"gtd2 has no trace":    func(_ *td.Spec, g *sweep.Grid) { g.Algorithms = []td.Algorithm{td.GTD2} },
	} {
		_, err := sweep.Compare(t.Context(), smallGrid(t, change), sweep.Options{Dir: dir})
		wantError(t, err, want)
		if _, err := os.Stat(dir); err == nil {
			t.Fatalf("the folder was made before the error %q", want)
		}
	}
}

func TestVersion1OfCompareStillOpens(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/v1/compare")); err != nil {
		t.Fatal(err)
	}
	results, point := filepath.Join(dir, "results.csv"), filepath.Join(dir, "points", "000003.json")
	want, before := must(os.ReadFile(results)), must(os.Stat(point))
	must(sweep.Compare(t.Context(), smallGrid(t, nil), sweep.Options{Dir: dir, Seed: 7}))
	if !slices.Equal(must(os.ReadFile(results)), want) || !os.SameFile(before, must(os.Stat(point))) {
		t.Error("the stored points were not used")
	}
}
