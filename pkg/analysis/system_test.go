package analysis_test

import (
	"iter"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lsalab/lsalab/pkg/analysis"
	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/simulate"
)

var tenUpdates = lsa.Plan{Step: lsa.Constant(0.1), At: []int64{10}}

func analyze(t *testing.T, problem lsa.Model) *analysis.Report {
	t.Helper()
	r, err := analysis.Analyze(t.Context(), problem, tenUpdates)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestCopyOfASystemIsThatSystem(t *testing.T) {
	sys := testproblem.System(t, testproblem.AppendixE())
	holder := struct{ lsa.System }{*sys}
	for _, same := range []*lsa.System{new(*sys), &holder.System} {
		if got, want := analyze(t, same).String(), analyze(t, sys).String(); got != want {
			t.Errorf("a copy gives\n%s\nand the original\n%s", got, want)
		}
	}
}

// frozen overrides the updates of the system that it embeds, so that θ never moves.
type frozen struct{ *lsa.System }

func (f frozen) Updates(rng *rand.Rand) iter.Seq[*lsa.Update] {
	return func(yield func(*lsa.Update) bool) {
		for u := range f.System.Updates(rng) {
			if u.Set([][]float64{{0}}, []float64{0}) != nil || !yield(u) {
				return
			}
		}
	}
}

func TestEmbeddedSystemSaysHowToGetItsExactError(t *testing.T) {
	sys := testproblem.System(t, testproblem.AppendixE())
	for _, wrapper := range []lsa.Model{struct{ *lsa.System }{sys}, &struct{ lsa.System }{*sys}, frozen{sys}, &frozen{sys}} {
		r := analyze(t, wrapper)
		if reason := string(r.Exact.Last().Absent); !strings.Contains(reason, "pass the embedded *lsa.System") || r.Constants.AMax != 1 {
			t.Errorf("%T: the exact error is absent for %q, and AMax is %v", wrapper, reason, r.Constants.AMax)
		}
	}
	curve, err := simulate.MSE(t.Context(), frozen{sys}, tenUpdates, simulate.Options{Runs: 4})
	if err != nil || curve.Last().Value != 0 {
		t.Errorf("the simulation ignored the override: %v, %v", curve.Last(), err)
	}
}

// Both matrices are Hurwitz, by less than rounding can confirm.
func TestUnresolvedEigenvalueIsNotCalledAFailure(t *testing.T) {
	for _, a := range [][][]float64{{{-1e-17, 1}, {-1, -1e-17}}, {{-1, 1 - 5e-14}, {1 - 5e-14, -1}}} {
		r := analyze(t, testproblem.System(t, lsa.Spec{Transition: [][]float64{{1}}, A: [][][]float64{a}, B: [][]float64{{1, 1}}}))
		encoded, err := r.MarshalJSON()
		if err != nil || !strings.Contains(string(encoded), `"hurwitz":null`) || !strings.Contains(string(encoded), `"applies":null`) || strings.Contains(r.String(), "fails") {
			t.Errorf("A = %v: %s, %v\n%v", a, encoded, err, r)
		}
	}
}

func TestReportsAtExtremeScales(t *testing.T) {
	for want, spec := range map[string]lsa.Spec{
		"θ* = (1, 1e+12)":                  {A: [][][]float64{{{-1, 0}, {0, -1e-12}}}, B: [][]float64{{1, 1}}},
		"recursion is mean-square stable":  {A: [][][]float64{{{-1, 0}, {0, -1e-12}}}, B: [][]float64{{1, 1}}},
		"eigenvalues of P run from 0.5 to": {A: [][][]float64{{{-1e308}}}, B: [][]float64{{1}}},
		"eigenvalues of P run from 5e+294": {A: [][][]float64{{{-1e-295}}}, B: [][]float64{{0}}},
	} {
		spec.Transition = [][]float64{{1}}
		if got := analyze(t, testproblem.System(t, spec)).String(); !strings.Contains(got, want) {
			t.Errorf("want %q in\n%s", want, got)
		}
	}
}
