package estimate_test

import (
	"iter"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/estimate"
	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/td"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}

func wantClose(t *testing.T, name string, got, want []float64, tolerance float64) {
	t.Helper()
	if !floats.EqualApprox(got, want, tolerance) {
		t.Errorf("%s = %v, want %v within %g", name, got, want, tolerance)
	}
}

func wantNote(t *testing.T, e *estimate.Estimate, want string) {
	t.Helper()
	if !strings.Contains(strings.Join(e.Notes, "\n"), want) {
		t.Errorf("notes = %q, want one with %q", e.Notes, want)
	}
}

// walk yields the first n transitions of a seeded run.
func walk(p *td.Process, seed, n int) iter.Seq2[td.Transition, td.Sample] {
	return func(yield func(td.Transition, td.Sample) bool) {
		left := n
		for transition, sample := range p.Walk(testproblem.Rand(seed)) {
			left--
			if left < 0 || !yield(transition, sample) {
				return
			}
		}
	}
}

// feed hands a seeded run to an estimator, and returns the estimate.
func feed(e estimate.Estimator, p *td.Process, seed, n int) *estimate.Estimate {
	for _, sample := range walk(p, seed, n) {
		if err := e.Observe(sample); err != nil {
			panic(err)
		}
	}
	return must(e.Estimate())
}

// sticky returns a chain that leaves either of its two states with the given
// probability. One feature cannot fit both values, so TD errors are correlated.
func sticky(leave float64) *td.Process {
	rows := must(td.RewardProcess([][]float64{{1 - leave, leave}, {leave, 1 - leave}}, []float64{1, -1}))
	return must(td.New(td.Spec{Transitions: rows, Discount: 0.5, Features: [][]float64{{1}, {0.5}}}))
}
