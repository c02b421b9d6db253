package krylov

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// T is diagonal, with rates of decay from 1e-13 to 0.1, so its powers have a closed form.
func TestArnoldiReachesDistantTimes(t *testing.T) {
	const span, shift, dimension = 1e10, 20 / 1e10, 40
	rates := floats.LogSpan(make([]float64, 500), 1e-13, 0.1)
	var a Arnoldi
	a.Start(ones(len(rates)), shift)
	for range dimension {
		err := a.Extend(func(dst, v []float64) error {
			for i, rate := range rates {
				dst[i] = shift / (shift + rate) * v[i]
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	projection, got := a.Project(dimension, span, 0), make([]float64, len(rates))
	for _, k := range []int64{span / 4, span} {
		a.Combine(got, projection.Power(k))
		for i, rate := range rates {
			if want := math.Exp(float64(k) * math.Log1p(-rate)); math.Abs(got[i]-want) > 1e-9 {
				t.Fatalf("k = %d, rate %g: got %v, want %v", k, rate, got[i], want)
			}
		}
	}
}
