package moments

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/td"
)

// acyclic returns a process whose episodes only move to later states, so that it has few traces.
func acyclic(rng *rand.Rand, n, d int) td.Spec {
	spec := td.Spec{Discount: 1, Start: make([]float64, n), Features: testproblem.Normal(rng, n, d, 1/math.Sqrt(float64(d)))}
	copy(spec.Start, testproblem.Law(rng, 2))
	spec.Theta0 = testproblem.Normal(rng, 1, d, 1)[0]
	for i := range n {
		for k, p := range testproblem.Law(rng, 2) {
			to := i + 1 + k*rng.IntN(3)
			spec.Transitions = append(spec.Transitions, td.Transition{From: i, To: to % n, Terminal: to >= n, Probability: p, Reward: rng.NormFloat64()})
		}
	}
	return spec
}

// unrolled returns a method on an acyclic process as a finite system, whose states are the paths
// within an episode. It runs the rule itself along each path, so it shares nothing with the expansion.
func unrolled(t *testing.T, problem lsa.Model, step float64) *lsa.System {
	m := model.Of(problem)
	var paths [][]int32
	var edges []map[int]float64
	var branch func(path []int32, law model.Law) map[int]float64
	branch = func(path []int32, law model.Law) map[int]float64 {
		next := map[int]float64{}
		for k, x := range law.Outcome {
			state, longer := len(paths), append(slices.Clone(path), x)
			next[state], paths, edges = law.Probability[k], append(paths, longer), append(edges, nil)
			if !m.Ends[x] {
				onward := branch(longer, m.Laws[m.Next[x]])
				edges[state] = onward
			}
		}
		return next
	}
	first := branch(nil, succeed(m.Start(t.Context())))
	dense := func(law map[int]float64) []float64 {
		row := make([]float64, len(paths))
		for state, p := range law {
			row[state] = p
		}
		return row
	}
	spec := lsa.Spec{Start: dense(first), Theta0: m.Theta0}
	for state, path := range paths {
		if edges[state] == nil {
			edges[state] = first
		}
		a, b := lastUpdate(m, path, step)
		spec.Transition, spec.A, spec.B = append(spec.Transition, dense(edges[state])), append(spec.A, a), append(spec.B, b)
	}
	return testproblem.System(t, spec)
}

// lastUpdate returns the A and b of a path's last update.
func lastUpdate(m *model.System, path []int32, step float64) (a [][]float64, b []float64) {
	image := func(coordinate int) []float64 {
		update, theta := m.Updater(), make([]float64, m.Dim)
		for _, x := range path {
			clear(theta)
			if coordinate >= 0 {
				theta[coordinate] = 1
			}
			update(int(x)).Apply(theta, step)
		}
		return theta
	}
	b = image(-1)
	a = slices.Collect(slices.Chunk(make([]float64, m.Dim*m.Dim), m.Dim))
	for j := range m.Dim {
		column := image(j)
		column[j]--
		for i, value := range column {
			a[i][j] = (value - b[i]) / step
		}
	}
	for i := range b {
		b[i] /= step
	}
	return a, b
}

// seededTraces returns a small TD(λ) problem. One in five has λ = 1.
func seededTraces(t *testing.T, seed int, cyclic bool) lsa.Model {
	rng := testproblem.Rand(seed)
	n, d := 3+rng.IntN(4), 1+rng.IntN(2)
	spec := acyclic(rng, n+1, d)
	if cyclic {
		spec = testproblem.Rewards(rng, n, d, 3, rng.IntN(2) == 0)
		spec.Theta0 = testproblem.Normal(rng, 1, d, 1)[0]
	}
	spec.Discount = 0.5 + 0.45*rng.Float64()
	return succeed(testproblem.Process(t, spec).Model(td.Method{Lambda: min(1, 0.1+1.125*rng.Float64())}))
}
