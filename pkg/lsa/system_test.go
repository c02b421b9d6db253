package lsa_test

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/lsa"
)

func TestBadSpecsNameThePlace(t *testing.T) {
	for want, spoil := range map[string]func(*lsa.Spec){
		"transition":                     func(s *lsa.Spec) { s.Transition = nil },
		"1.1":                            func(s *lsa.Spec) { s.Transition[1][1] = 0.6 },
		"A has 1 matrices":               func(s *lsa.Spec) { s.A = s.A[:1] },
		"A[1][0] has 2 entries":          func(s *lsa.Spec) { s.A[1][0] = []float64{1, 2} },
		"A[0][0][0] is NaN":              func(s *lsa.Spec) { s.A[0][0][0] = math.NaN() },
		"θ would have 0 entries":         func(s *lsa.Spec) { s.A[0] = nil },
		"b[1][0] is +Inf":                func(s *lsa.Spec) { s.B[1][0] = math.Inf(1) },
		"theta0 has 2 entries":           func(s *lsa.Spec) { s.Theta0 = []float64{1, 2} },
		"initial law: entry 0: probabil": func(s *lsa.Spec) { s.Start = []float64{-1, 2} },
	} {
		spec := testproblem.AppendixE()
		spoil(&spec)
		if _, err := lsa.New(spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
}

func TestZeroSystemsFailCleanly(t *testing.T) {
	for _, sys := range []*lsa.System{nil, {}} {
		if _, err := sys.FixedPoint(t.Context()); err == nil || lsa.Reason(err) != "" {
			t.Errorf("error %v, want a real one", err)
		}
	}
}

// The time average of one long run's updates estimates Ā and b̄ to about 1/√steps.
func TestUpdatesAverageToTheMean(t *testing.T) {
	const steps, tolerance = 200_000, 0.02
	for seed := range 3 {
		sys := testproblem.System(t, testproblem.General(testproblem.Rand(seed), 4, 2))
		sumA, sumB, k := mat.NewDense(2, 2, nil), make([]float64, 2), 0
		for u := range sys.Updates(testproblem.Rand(seed)) {
			a, b := u.Matrices()
			sumA.Add(sumA, a)
			floats.AddScaled(sumB, 1.0/steps, b)
			k++
			if k == steps {
				break
			}
		}
		sumA.Scale(1.0/steps, sumA)
		a, b, err := sys.Mean(t.Context())
		if err != nil || !mat.EqualApprox(a, sumA, tolerance) || !floats.EqualApprox(b, sumB, tolerance) {
			t.Errorf("seed %d: mean %v, %v, error %v; sampled %v, %v", seed, a, b, err, sumA, sumB)
		}
	}
}

func TestSingularityIsCancellationAndNotScale(t *testing.T) {
	// The terms of Ā cancel, up to rounding.
	cancelled := testproblem.System(t, lsa.Spec{
		Transition: [][]float64{{0.1, 0.2, 0.7}, {0.1, 0.2, 0.7}, {0.1, 0.2, 0.7}},
		A:          [][][]float64{{{0.3}}, {{0.9}}, {{-0.3}}},
		B:          [][]float64{{1}, {1}, {1}},
	})
	if theta, err := cancelled.FixedPoint(t.Context()); lsa.Reason(err) == "" {
		t.Errorf("θ* = %v, error %v, want a reason", theta, err)
	}
	lopsided := testproblem.System(t, lsa.Spec{
		Transition: [][]float64{{1}}, A: [][][]float64{{{-1e-30, 0}, {0, -1e9}}}, B: [][]float64{{2e-30, 3e9}},
	})
	if theta, err := lopsided.FixedPoint(t.Context()); err != nil || !floats.EqualApprox(theta, []float64{2, 3}, 1e-14) {
		t.Errorf("θ* = %v, error %v, want [2 3]", theta, err)
	}
}

// A type that embeds a system may change its updates, so engines must not look inside.
func TestEmbeddedSystemsStayOpaque(t *testing.T) {
	type mine struct{ *lsa.System }
	sys := testproblem.System(t, testproblem.AppendixE())
	if model.Of(sys) == nil || model.Of(mine{sys}) != nil || model.Of(&mine{sys}) != nil {
		t.Error("only the system itself should open")
	}
}

func TestUpdateForms(t *testing.T) {
	var u lsa.Update
	dense, rankOne := []float64{1, -2}, []float64{1, -2}
	if err := u.Set([][]float64{{3, 4}, {6, 8}}, []float64{5, 10}); err != nil {
		t.Fatal(err)
	}
	u.Apply(dense, 0.5)
	if err := u.SetRankOne([]float64{1, 2}, []float64{3, 4}, 7); err != nil {
		t.Fatal(err)
	}
	u.Apply(rankOne, 0.5)
	if !floats.Equal(dense, []float64{1, -2}) || !floats.Equal(rankOne, []float64{2, 0}) {
		t.Errorf("got %v and %v, want [1 -2] and [2 0]", dense, rankOne)
	}
	if u.Set([][]float64{{1, 2}}, []float64{1}) == nil || u.SetRankOne([]float64{1}, nil, 0) == nil {
		t.Error("sizes that differ were accepted")
	}
}
