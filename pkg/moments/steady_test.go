package moments

import (
	"fmt"
	"math/cmplx"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/moments/internal/power"
)

func TestSteadyIsTheLimit(t *testing.T) {
	const far, period = 6e17, 6
	for _, p := range awkwardProblems(t, 4) {
		for _, step := range []float64{1e-10, 1e-5, 1e-2} {
			what := fmt.Sprint(p.name, ", step ", step)
			limit, err := Steady(t.Context(), p.sys, step, p.metric)
			if err != nil {
				t.Errorf("%s: %v", what, err)
				continue
			}
			plan := lsa.Plan{Step: lsa.Constant(step), Metric: p.metric}
			for k := range int64(period) {
				plan.At = append(plan.At, far+k)
			}
			agree(t, what, limit.MSE, floats.Sum(succeed(mseBy(t.Context(), p.sys, plan, power.Squaring)).Values())/period, 1e-8)
			bias := make([]float64, len(limit.Bias))
			for _, mean := range succeed(meanBy(t.Context(), p.sys, plan, power.Squaring)) {
				floats.AddScaled(bias, 1.0/period, mean)
			}
			if floats.Distance(bias, limit.Bias, 2) > 1e-8*floats.Norm(bias, 2)+1e-13 {
				t.Errorf("%s: bias %v, want %v", what, limit.Bias, bias)
			}
		}
	}
}

// spectralRadius returns that of the second-moment map without b, from its eigenvalues.
func spectralRadius(t *testing.T, spec lsa.Spec, step float64) float64 {
	whole, d := kronecker(spec, step), len(spec.B[0])+1
	var kept []int
	for i := range whole {
		if i%d < d-1 && i/d%d < d-1 {
			kept = append(kept, i)
		}
	}
	m := mat.NewDense(len(kept), len(kept), nil)
	m.Apply(func(i, j int, _ float64) float64 { v, _ := whole[kept[i]][kept[j]].Float64(); return v }, m)
	var eigen mat.Eigen
	if !eigen.Factorize(m, mat.EigenNone) {
		t.Fatal("no eigenvalues")
	}
	radius := 0.0
	for _, value := range eigen.Values(nil) {
		radius = max(radius, cmplx.Abs(value))
	}
	return radius
}

func TestStabilityMatchesEigenvalues(t *testing.T) {
	for seed := range 24 {
		spec := testproblem.General(testproblem.Rand(seed), 3, 1+seed%3)
		switch seed % 4 {
		case 1:
			spec.Transition = [][]float64{{0, 0.5, 0.5}, {1, 0, 0}, {1, 0, 0}}
		case 2:
			spec.Transition, spec.Start = [][]float64{{0.9, 0.1, 0}, {0, 0.5, 0.5}, {0, 0.5, 0.5}}, []float64{1, 0, 0}
		case 3:
			spec.Transition = [][]float64{{0.5, 0.5, 1e-20}, {0.5, 0.5, 0}, {0.01, 0, 0.99}}
		}
		sys := testproblem.System(t, spec)
		edge := succeed(MaxStableStep(t.Context(), sys))
		if below, above := spectralRadius(t, spec, edge), spectralRadius(t, spec, edge*(1+1e-6)); below >= 1 || above <= 1 {
			t.Errorf("seed %d: the radius is %v at the largest stable step %v, and %v just above", seed, below, edge, above)
		}
		for _, factor := range []float64{1e-6, 0.5, 0.9999, 1.0001, 3, 1e3} {
			if got := succeed(Stable(t.Context(), sys, factor*edge)); got != (spectralRadius(t, spec, factor*edge) < 1) {
				t.Errorf("seed %d: Stable is %v at %v times the edge", seed, got, factor)
			}
		}
	}
}

func TestStabilityWithManyModes(t *testing.T) {
	walk := succeed(catalog.System("random-walk-19"))
	for step, want := range map[float64]bool{1e-12: true, 1: true, 1.5: false, 10: false} {
		if got := succeed(Stable(t.Context(), walk, step)); got != want {
			t.Errorf("step %v: Stable is %v", step, got)
		}
	}
}

// On a slow chain many modes start to grow at nearly the same step. Every A is diagonal, so
// the radius is the largest of those of the scalar problems, which are small enough to form.
func TestStabilityOnSlowChains(t *testing.T) {
	const n, d = 50, 6
	for name, successors := range map[string]func(int) []int{"ring": ring(n), "drift": drift} {
		rng := testproblem.Rand(3)
		spec, scalars := lsa.Spec{B: testproblem.Normal(rng, n, d, 1)}, make([]lsa.Spec, d)
		for i := range n {
			row, a := make([]float64, n), make([][]float64, d)
			for _, j := range successors(i) {
				row[j%n] += 0.25
			}
			for c := range a {
				a[c] = make([]float64, d)
				a[c][c] = 0.2*rng.NormFloat64() - 0.05
				scalars[c].Transition, scalars[c].A = append(scalars[c].Transition, row), append(scalars[c].A, [][]float64{{a[c][c]}})
				scalars[c].B = append(scalars[c].B, []float64{0})
			}
			spec.Transition, spec.A = append(spec.Transition, row), append(spec.A, a)
		}
		sys := testproblem.System(t, spec)
		for _, step := range []float64{0.001, 0.03, 0.3, 1, 2, 3} {
			radius := 0.0
			for _, scalar := range scalars {
				radius = max(radius, spectralRadius(t, scalar, step))
			}
			if got, err := Stable(t.Context(), sys, step); err != nil || got != (radius < 1) {
				t.Errorf("%s, step %v: Stable is %v, %v, and the radius is %v", name, step, got, err, radius)
			}
		}
	}
}

// The verdict is checked against the forward moments, which grow without bound.
func TestInstabilityOfTDOnADrift(t *testing.T) {
	sys := large(t, 120, 9, drift)
	curve := succeed(MSE(t.Context(), sys, lsa.Plan{Step: lsa.Steps(lsa.Constant(1.4).At), At: []int64{2000}}))
	if stable, err := Stable(t.Context(), sys, 1.4); stable || err != nil || !(curve.Last().Value > 1e30) {
		t.Errorf("Stable is %v, %v, and the error reaches %v", stable, err, curve.Last().Value)
	}
}

func TestAsymptoticsAreTheLeadingTerms(t *testing.T) {
	const step, count = 1e-9, 1e17
	for _, p := range awkwardProblems(t, 5) {
		if p.metric.Target != nil || p.name == "nearly split" || p.name == "period 3 after a transient" {
			continue // These have no θ*, or at this step the next term is as large.
		}
		a, limit := succeed(Asymptotic(t.Context(), p.sys)), succeed(Steady(t.Context(), p.sys, step, lsa.Metric{}))
		agree(t, p.name+", covariance", step*mat.Trace(a.Covariance), limit.MSE, 1e-4)
		floats.Scale(step, a.Bias)
		if floats.Distance(a.Bias, limit.Bias, 2) > 1e-4*floats.Norm(a.Bias, 2)+1e-6*step {
			t.Errorf("%s: first-order bias %v, want %v", p.name, a.Bias, limit.Bias)
		}
		plan := lsa.Plan{Step: lsa.Constant(step), At: []int64{2 * count}, Average: lsa.Tail(0.5)}
		average := succeed(mseBy(t.Context(), p.sys, plan, power.Squaring)).Last().Value
		agree(t, p.name+", average", mat.Trace(a.AverageCovariance)/count+floats.Dot(a.Bias, a.Bias), average, 1e-3)
	}
}
