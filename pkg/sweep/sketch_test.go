package sweep

import (
	"math"
	"slices"
	"testing"

	"github.com/lsalab/lsalab/pkg/internal/testproblem"
)

func TestASketchForgivesLastDigitsAndSeesOneChange(t *testing.T) {
	of := func(list []float64) (s sketch) {
		s.add(list...)
		return s
	}
	rng := testproblem.Rand(1)
	for _, n := range []int{1, maxSums, maxSums + 1, 100_000} {
		list := make([]float64, n)
		for i := range list {
			list[i] = math.Ldexp(rng.NormFloat64(), rng.IntN(1000)-500)
		}
		want := of(list)

		// The worst case: every number is off by almost a unit, in the same direction.
		for _, factor := range []float64{1 - 4e-13, 1 + 4e-13} {
			near := slices.Clone(list)
			for i := range near {
				near[i] *= factor
			}
			if !of(near).matches(want) {
				t.Errorf("%d numbers times %v do not match", n, factor)
			}
		}
		for _, factor := range []float64{1 + 1e-11 + 1e-13*float64(n), -1, 0, 2} {
			changed := slices.Clone(list)
			changed[rng.IntN(n)] *= factor
			if of(changed).matches(want) {
				t.Errorf("one of %d numbers times %v goes unseen", n, factor)
			}
		}
		if damaged := (sketch{n, want.Sums[1:]}); want.matches(damaged) {
			t.Errorf("a damaged sketch of %d numbers matches", n)
		}
	}
}
