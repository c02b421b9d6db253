package sweep_test

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/sweep"
	"github.com/lsalab/lsalab/pkg/td"
)

func builtIn(t *testing.T, name string) []*catalog.Problem {
	t.Helper()
	p, err := catalog.Load(t.Context(), name, catalog.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return []*catalog.Problem{p}
}

// The scores are those of 200 runs of an independent implementation of Ghiassian et al. (2020), to
// three decimals. The tolerance is that rounding, and 3 standard errors of a difference.
func TestTheRankingOfGhiassianEtAl(t *testing.T) {
	const tolerance = 0.002
	scores := map[string]float64{"gtd2": 0.094, "tdc": 0.078, "vtrace": 0.075, "htd": 0.067, "tdrc": 0.067, "td": 0.063}
	grid := sweep.Grid{
		Problems: builtIn(t, "off-policy-walk"), Steps: []float64{1. / 64, 1. / 32, 1. / 16, 1. / 8}, Runs: 400, Means: true,
		Algorithms: []td.Algorithm{td.GTD2, td.TDC, td.VTrace, td.HTD, td.TDRC, td.TD},
		Metric: func(ctx context.Context, p *catalog.Problem, _ td.Method) (lsa.Metric, error) {
			metric, err := p.Process.MSPBE(ctx)
			metric.Root = true
			return metric, err
		},
	}
	for k := int64(0); k < 3000; k += 100 {
		grid.At = append(grid.At, k)
	}
	df, err := sweep.Compare(t.Context(), grid, sweep.Options{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	for _, column := range []string{"mean_simulated", "mean_exact"} {
		best, means := map[string]float64{}, df.Col(column).Float()
		for i, method := range df.Col("method").Records() {
			if least, seen := best[method]; !seen || means[i] < least {
				best[method] = means[i]
			}
		}
		if !slices.IsSorted([]float64{best["td"], min(best["tdrc"], best["htd"]), max(best["tdrc"], best["htd"]), best["vtrace"], best["tdc"], best["gtd2"]}) {
			t.Errorf("by %s the order is another: %v", column, best)
		}
		for method, want := range scores {
			if column == "mean_simulated" && !(math.Abs(best[method]-want) < tolerance) {
				t.Errorf("%s scores %v, want %v", method, best[method], want)
			}
		}
	}
}

func TestEachMethodGetsTheParametersThatItHas(t *testing.T) {
	grid := sweep.Grid{
		Problems: builtIn(t, "boyan"), Steps: []float64{0.1}, At: []int64{5}, Runs: 2, Lambdas: []float64{0.5, 0.9},
		Algorithms: []td.Algorithm{td.TDC}, Methods: []td.Method{td.Method{Algorithm: td.TDRC}.With("beta", 2), {Lambda: 0.3}},
	}
	df, err := sweep.Compare(t.Context(), grid, sweep.Options{})
	if err != nil {
		t.Fatal(err)
	}
	methods, lambdas := df.Col("method").Records(), df.Col("lambda").Float()
	if !slices.Equal(methods, []string{"tdc", "tdc", "tdrc:beta=2", "td"}) || !slices.Equal(lambdas, []float64{0.5, 0.9, 0, 0.3}) {
		t.Errorf("the rows have the methods %q, and λ = %v", methods, lambdas)
	}
}

func TestAnEditedRuleIsRefusedUnderItsOldName(t *testing.T) {
	dir := t.TempDir()
	run := func(factor float64) error {
		rule := &td.Rule{Name: "mine", Update: func(s *td.Step) { s.Theta.Add(factor*s.Size*s.Delta(), s.Phi) }}
		grid := sweep.Grid{Problems: builtIn(t, "frozenlake-4x4"), Methods: []td.Method{{Rule: rule}}, Steps: []float64{0.1}, At: []int64{5}, Runs: 2}
		_, err := sweep.Compare(t.Context(), grid, sweep.Options{Dir: dir})
		return err
	}
	if first, again := run(1), run(1); first != nil || again != nil {
		t.Fatal(first, again)
	}
	if err := run(1.01); err == nil || !strings.Contains(err.Error(), "the fingerprint of the rule mine") {
		t.Errorf("got %v", err)
	}
}
