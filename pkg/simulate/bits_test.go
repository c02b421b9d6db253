package simulate_test

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/simulate"
	"github.com/lsalab/lsalab/pkg/td"
)

// ratios makes problems whose numbers are each one quotient of integers. These have the
// same bits on every processor, which the normal draws of testproblem need not have.
type ratios struct{ *rand.Rand }

// vector returns n numbers between −1 and 1.
func (r ratios) vector(n int) (x []float64) {
	for range n {
		x = append(x, float64(r.IntN(193)-96)/97)
	}
	return x
}

func (r ratios) law(n int) (p []float64) {
	total := 0.0
	for i := range n {
		p = append(p, float64(1+r.IntN(9)))
		total += p[i]
	}
	for i := range p {
		p[i] /= total
	}
	return p
}

func rows[T any](n, size int, row func(size int) T) (all []T) {
	for range n {
		all = append(all, row(size))
	}
	return all
}

func (r ratios) general(n, d int) lsa.Spec {
	drifting := func(d int) [][]float64 {
		a := rows(d, d, r.vector)
		for i := range a {
			a[i][i]--
		}
		return a
	}
	return lsa.Spec{Transition: rows(n, n, r.law), A: rows(n, d, drifting), B: rows(n, d, r.vector), Start: r.law(n), Theta0: r.vector(d)}
}

// episodic returns a process with two actions, in which a move to state 0 ends the episode.
func (r ratios) episodic(n, d int) td.Spec {
	spec := td.Spec{Discount: 0.9, Start: r.law(n), Policy: rows(n, 2, r.law), Features: rows(n, d, r.vector)}
	for from := range n {
		for action := range 2 {
			for to, p := range r.law(n) {
				spec.Transitions = append(spec.Transitions,
					td.Transition{From: from, Action: action, To: to, Probability: p, Reward: r.vector(1)[0], Terminal: to == 0})
			}
		}
	}
	return spec
}

// A seed fixes every bit of a simulation: on amd64 and arm64, with or without assembly,
// and whether or not the compiler fuses multiplies with adds. `make test-processors` runs
// this test in each of those builds. The start and the target are given, because the
// stationary law and θ* come from solvers that make no such promise.
//
// If one build alone fails, look for a product that meets a sum without a float64()
// around it, or a call of gonum or package math. If all fail alike, users' seeded
// results have changed: record the new digests only if that is meant.
func TestASeedFixesEveryBit(t *testing.T) {
	r := ratios{rand.New(rand.NewPCG(1, 2))}
	scalar, dense := testproblem.System(t, r.general(2, 1)), testproblem.System(t, r.general(6, 11))
	onPolicy := r.episodic(12, 9)
	offPolicy, tabular := onPolicy, onPolicy
	offPolicy.TargetPolicy, tabular.Features = rows(12, 2, r.law), nil
	td0 := modelOf(t, onPolicy, td.Method{})
	traced := modelOf(t, offPolicy, td.Method{Lambda: 0.7})
	tdc := modelOf(t, offPolicy, td.Method{Algorithm: td.TDC, AuxiliaryRatio: 0.3})
	weighted := lsa.Metric{Target: r.vector(2), Weight: mat.NewSymDense(2, []float64{0.7, 0.1, 0.1, 0.3}), Offset: 0.1}

	for _, c := range []struct {
		name     string
		src      lsa.Source
		plan     lsa.Plan
		episodes bool
		want     uint64
	}{
		{name: "general, in leaps", src: scalar, want: 0xf250c2a300240cd9},
		{name: "general", src: dense, want: 0x015b94e7e53d01b1},
		{name: "TD(0)", src: td0, want: 0x01743be15560ddd8},
		{name: "tabular TD(0)", src: modelOf(t, tabular, td.Method{}), want: 0xdf8c16b3e0a11a09},
		{name: "off-policy TD(λ)", src: traced, want: 0x0a8d6ebd66d48869},
		{name: "TDC", src: tdc, want: 0xf52e60c298e62ee3},
		{name: "GTD2", src: modelOf(t, offPolicy, td.Method{Algorithm: td.GTD2}), want: 0x55c582009b48d493},
		{name: "TDC without a kernel", src: own{tdc}, want: 0x5a43f9112412d524},
		{name: "emphatic TD(λ)", src: modelOf(t, offPolicy, td.Method{Algorithm: td.ETD, Lambda: 0.5}), want: 0x775479bb20b4acc0},
		{name: "true online TD(λ)", src: modelOf(t, onPolicy, td.Method{Algorithm: td.TrueOnline, Lambda: 0.5}), want: 0x9c2f77663f57132c},
		{name: "TDC(λ) in episodes", src: modelOf(t, offPolicy, td.Method{Algorithm: td.TDC, Lambda: 0.5}), episodes: true, want: 0x9a548dee64047255},
		{name: "a rule of one's own", src: modelOf(t, offPolicy, td.Method{Rule: new(must(td.Method{Algorithm: td.HTD}.Definition()))}), want: 0x34faff3e2c8e2c60},
		{name: "TD(λ) in episodes", src: traced, episodes: true, want: 0xe42dc75b3d781e21},
		{name: "Polyak average", src: td0, plan: lsa.Plan{Average: lsa.Polyak(10)}, want: 0xb817fc0a3a0358a0},
		{name: "tail average", src: dense, plan: lsa.Plan{Average: lsa.Tail(0.7)}, want: 0xbe34cfe42f7e9c3d},
		{name: "projected", src: dense, plan: lsa.Plan{Radius: 0.1}, want: 0xe3c426ba23f3c4fd},
		{name: "weighted metric", src: td0, plan: lsa.Plan{Metric: weighted}, want: 0x95e9ec67ae4eb7e7},
		{name: "steps like 1 over k", src: scalar, plan: lsa.Plan{Step: lsa.Diminishing(0.1, 7, 1)}, want: 0xa480d86f566bac97},
		{name: "steps like 1 over √k", src: td0, plan: lsa.Plan{Step: lsa.Diminishing(0.1, 7, 0.5)}, want: 0xf8aed569de41991a},
	} {
		t.Run(c.name, func(t *testing.T) {
			plan, opts := c.plan, simulate.Options{Runs: 50, Seed: 3, Episodes: c.episodes}
			plan.At = []int64{1, 30, 60, 200}
			if plan.Step.At(0) == 0 {
				plan.Step = lsa.Constant(0.01)
			}
			if plan.Metric.IsDefault() {
				plan.Metric.Target = make([]float64, len(c.src.Theta0()))
			}
			digest := fnv.New64a()
			fmt.Fprintf(digest, "%x", must(simulate.Path(t.Context(), c.src, plan, opts)))
			fmt.Fprintf(digest, "%x", must(simulate.Errors(t.Context(), c.src, plan, opts)))
			for order := 1; order <= 4; order++ {
				curve := must(simulate.Moment(t.Context(), c.src, plan, order, opts))
				if last := curve.Last(); !(last.StdErr > 0) {
					t.Fatalf("order %d ends in %+v, which would compare nothing", order, last)
				}
				for _, p := range curve.Points {
					fmt.Fprintf(digest, "%x %x", p.Value, p.StdErr)
				}
			}
			if got := digest.Sum64(); got != c.want {
				t.Errorf("the results have the digest %#016x, want %#016x", got, c.want)
			}
		})
	}
}
