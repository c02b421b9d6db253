package bounds_test

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"

	"github.com/lsalab/lsalab/pkg/bounds"
	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/lsa"
)

var (
	paper      = bounds.Options{}
	allOptions = []bounds.Options{{}, {Sharp: true}, {NegativeDefinite: true}, {Sharp: true, NegativeDefinite: true}}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func at(step float64, times ...int64) lsa.Plan { return lsa.Plan{Step: lsa.Constant(step), At: times} }

// geometric returns constants with A = −1 and b = ±1, on a two-state chain that
// stays put with the given probability.
func geometric(stay float64) lsa.Constants {
	return lsa.Constants{
		AMax: 1, BMax: 1, GammaMin: 0.5, GammaMax: 0.5, Contraction: 1, InitialError: 1,
		Tau: func(delta float64) (int64, error) {
			return int64(max(1, math.Ceil(math.Log(delta)/math.Log(2*stay-1)))), nil
		},
	}
}

// coin returns the scalar system that takes (a0, b0) or (a1, b1) on the toss of a fair coin.
func coin(t *testing.T, a0, b0, a1, b1 float64) (*lsa.System, lsa.Constants) {
	spec := testproblem.AppendixE()
	spec.A, spec.B = [][][]float64{{{a0}}, {{a1}}}, [][]float64{{b0}, {b1}}
	sys := testproblem.System(t, spec)
	return sys, must(sys.Constants(t.Context()))
}

func wantClose(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !scalar.EqualWithinRel(got, want, tolerance) {
		t.Errorf("%s is %.12g, want %.12g within %g", what, got, want, tolerance)
	}
}

// wantReason checks that the last point of a curve is absent, and why.
func wantReason(t *testing.T, curve lsa.Curve, part string) {
	t.Helper()
	if p := curve.Last(); !strings.Contains(string(p.Absent), part) || !math.IsNaN(p.Value) {
		t.Errorf("%s gives %+v, want no value because of %q", curve.Name, p, part)
	}
}

// wantAbove checks a bound against the truth, and counts the points where it has a value.
func wantAbove(t *testing.T, bound, truth lsa.Curve) (compared int) {
	t.Helper()
	for i, p := range bound.Points {
		if p.Absent != "" {
			continue
		}
		compared++
		if truth.Points[i].Absent != "" || p.Value < truth.Points[i].Value {
			t.Errorf("%s is %g, and the truth %+v", bound.Name, p.Value, truth.Points[i])
		}
	}
	return compared
}
