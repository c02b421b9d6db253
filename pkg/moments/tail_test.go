package moments_test

import (
	"math"
	"strings"
	"testing"

	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/moments"
	"github.com/lsalab/lsalab/pkg/td"
)

// twisted returns two copies of a scalar problem, seen in skewed coordinates and turned a
// little at each step. Its moments are finite at the same orders, but no norm shows it.
func twisted(spec lsa.Spec, step float64) lsa.Spec {
	sin, cos := math.Sincos(0.3)
	for i := range spec.A {
		factor := 1 + step*spec.A[i][0][0]
		diagonal, turn := (factor*cos-1)/step, factor*sin/step
		spec.A[i], spec.B[i] = [][]float64{{diagonal, -2 * turn}, {turn / 2, diagonal}}, []float64{spec.B[i][0], 0}
	}
	return spec
}

// The reference values come from an independent computation.
func TestReferenceTails(t *testing.T) {
	for _, c := range []struct {
		spec        lsa.Spec
		step, index float64
		order       int
		moments     []float64 // of orders 2, 4, 6, while they are finite
	}{
		{testproblem.AppendixE(), 0.1, 5.681064785395244, 4, []float64{0.13333333333333333, 0.49544759973977637}},
		{testproblem.AppendixE(), 0.05, 10.502023561643593, 10, []float64{0.05714285714285714, 0.02762972691029048, 0.07459835274266967}},
		{testproblem.AppendixE(), 0.01, 49.00574360017632, 48, []float64{0.010256410256410256, 0.0003917183606046886, 3.535553559061401e-05}},
		{markovScalar(), 0.1, 5.644967952026223, 4, []float64{1.242556882631614, 48.24111454498509}},
		{markovScalar(), 0.05, 10.962842753236934, 10, []float64{0.4137910979785188, 1.6457643563418995, 30.774428850776143}},
		{markovScalar(), 0.01, 53.505780867790904, 52, []float64{0.060721238997518946, 0.014724088094104455, 0.00849387149691956}},
	} {
		sys := testproblem.System(t, c.spec)
		if got, err := moments.TailIndex(t.Context(), sys, c.step); err != nil || !within(got, c.index, 1e-11) {
			t.Errorf("step %v: tail index %v, %v, want %v", c.step, got, err, c.index)
		}
		for i := range 3 {
			got, err := moments.SteadyMoment(t.Context(), sys, c.step, 2+2*i)
			if i < len(c.moments) && !within(got, c.moments[i], 1e-11) || i >= len(c.moments) && lsa.Reason(err) == "" {
				t.Errorf("step %v, order %d: got %v, %v, want %v", c.step, 2+2*i, got, err, c.moments)
			}
		}
		for _, sys := range []*lsa.System{sys, testproblem.System(t, twisted(c.spec, c.step))} {
			if got, err := moments.MaxFiniteOrder(t.Context(), sys, c.step); got != c.order || err != nil {
				t.Errorf("step %v, dimension %d: largest order %d, %v, want %d", c.step, len(sys.Theta0()), got, err, c.order)
			}
		}
	}
}

// In Appendix E, εp tends to the root of e^(−2x) + eˣ = 2, the logarithm of the golden ratio.
func TestTailIndexOfATinyStep(t *testing.T) {
	sys := testproblem.System(t, testproblem.AppendixE())
	if got, err := moments.TailIndex(t.Context(), sys, 1e-12); err != nil || !within(got*1e-12, math.Log(math.Phi), 1e-10) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestTailsAtTheExtremes(t *testing.T) {
	sys := testproblem.System(t, testproblem.AppendixE())
	if p, err := moments.TailIndex(t.Context(), sys, 0.95); !strings.Contains(string(lsa.Reason(err)), "no steady state") {
		t.Errorf("a product that grows: %v, %v", p, err)
	}
	if p, err := moments.TailIndex(t.Context(), sys, 0.75); err != nil || p > 1 || !within(math.Pow(0.5, p)+math.Pow(1.75, p), 2, 1e-14) {
		t.Errorf("a tail without a mean: %v, %v", p, err)
	}
	// A stretch is always followed by a stronger squeeze.
	spec := testproblem.AppendixE()
	spec.Transition = [][]float64{{0.5, 0.5}, {1, 0}}
	sys = testproblem.System(t, spec)
	if p, err := moments.TailIndex(t.Context(), sys, 0.1); !math.IsInf(p, 1) {
		t.Errorf("a bounded Θ: %v, %v", p, err)
	}
	if _, err := moments.MaxFiniteOrder(t.Context(), sys, 0.1); lsa.Reason(err) != "every moment is finite" {
		t.Errorf("a bounded Θ: %v", err)
	}
}

func TestMomentFiniteAgreesWithTheCurve(t *testing.T) {
	seen := map[bool]int{}
	for name, sys := range variedSystems(t, 2) {
		for _, order := range []int{4, 10} {
			for step := 0.05; step < 10 && (order == 4 || name != "general"); step *= 1.7 {
				late := momentsAt(t, sys, lsa.Plan{Step: lsa.Constant(step), At: []int64{1e7}}, order)[0]
				finite, err := moments.MomentFinite(t.Context(), sys, step, order)
				seen[finite]++
				if err != nil || finite == math.IsNaN(late) {
					t.Errorf("%s, step %v, order %d: got %v, %v, and the curve ends at %v", name, step, order, finite, err, late)
				}
			}
		}
	}
	if seen[true] < 10 || seen[false] < 10 {
		t.Errorf("the verdicts are one-sided: %v", seen)
	}
}

func TestMomentFinitePastTheLimit(t *testing.T) {
	spec := testproblem.Rewards(testproblem.Rand(1), 40, 12, 3, false)
	regression, learning := testproblem.Method(t, spec, td.Method{Algorithm: td.SGD}), testproblem.Method(t, spec, td.Method{})
	if finite, err := moments.MomentFinite(t.Context(), regression, 0.1, 40); !finite || err != nil {
		t.Errorf("updates that never stretch: %v, %v", finite, err)
	}
	if finite, err := moments.MomentFinite(t.Context(), learning, 2, 4); finite || err != nil {
		t.Errorf("an unstable step: %v, %v", finite, err)
	}
	if _, err := moments.MomentFinite(t.Context(), learning, 0.01, 4); !strings.Contains(string(lsa.Reason(err)), "past the limit") {
		t.Errorf("error %v, want the limit", err)
	}
}
