package lemma

import (
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/internal/alias"
	"github.com/lsalab/lsalab/pkg/lsa"
)

// Lemma3 returns the three inequalities on how far τ steps can move the iterate:
//
//	(9)   ‖Θ_τ − Θ₀‖  ≤ 2ετ (‖Θ₀‖ + b),
//	(10)  ‖Θ_τ − Θ₀‖  ≤ 4ετ (‖Θ_τ‖ + b),
//	(11)  ‖Θ_τ − Θ₀‖² ≤ 32ε²τ² (‖Θ_τ‖² + b²).
//
// It needs ετ ≤ 1/4. At each step the adversary takes the possible outcome that
// leads farthest from Θ₀.
func Lemma3(ctx context.Context, sys *lsa.System, step float64, opts Options) ([]Sides, error) {
	p, err := open(ctx, sys, opts)
	if err != nil {
		return nil, err
	}
	steps, err := p.window(lsa.Constant(step), late)
	if err != nil {
		return nil, err
	}
	tau := len(steps) - 1
	size, b := steps[0]*float64(tau), p.c.BMax
	walk := p.walker(steps[0], tau)
	along := func(sides func(moved, first, last float64) (left, right float64)) trial {
		return func(theta []float64, rng *rand.Rand) (s Sides) {
			moved, last, path := walk(theta, rng)
			s.Left, s.Right = sides(norm(moved), norm(theta), norm(last))
			s.Path = path
			return s
		}
	}
	return p.tightestOfEach(ctx,
		inequality{"Lemma 3, (9)", along(func(moved, first, _ float64) (float64, float64) {
			return moved, 2 * size * (first + b)
		})},
		inequality{"Lemma 3, (10)", along(func(moved, _, last float64) (float64, float64) {
			return moved, 4 * size * (last + b)
		})},
		inequality{"Lemma 3, (11)", along(func(moved, _, last float64) (float64, float64) {
			return moved * moved, 32 * size * size * (last*last + b*b)
		})},
	)
}

// walker returns a function that takes n steps from theta, and returns Θ_n − Θ₀, Θ_n and the path.
func (p *problem) walker(eps float64, n int) func(theta []float64, rng *rand.Rand) (moved, last []float64, path []int) {
	tables := make([]alias.Table, len(p.Laws))
	for i, law := range p.Laws {
		tables[i] = alias.New(law.Probability)
	}
	g, next := make([]float64, p.Dim), make([]float64, p.Dim)
	return func(theta []float64, rng *rand.Rand) (moved, last []float64, path []int) {
		moved, last = make([]float64, p.Dim), slices.Clone(theta)
		node, choices := int32(rng.IntN(len(p.Laws))), p.possible
		for range n {
			if p.opts.Random {
				choices = p.Laws[node].Outcome[tables[node].Draw(rng):][:1]
			}
			chosen, farthest := choices[0], 0.0
			for _, x := range choices {
				p.direction(g, x, last)
				floats.AddScaledTo(next, moved, eps, g)
				if far := norm(next); far > farthest {
					chosen, farthest = x, far
				}
			}
			p.direction(g, chosen, last)
			floats.AddScaled(moved, eps, g)
			floats.AddTo(last, theta, moved)
			node, path = p.Next[chosen], append(path, int(chosen))
			choices = p.Laws[node].Outcome
		}
		return moved, last, path
	}
}

// Lemma4 returns the bound on one step, which holds for every outcome:
//
//	(Θ_{k+1} − Θ_k)ᵀ P (Θ_{k+1} − Θ_k) ≤ 2ε²γ (‖Θ_k‖² + b²).
func Lemma4(ctx context.Context, sys *lsa.System, step float64, opts Options) (Sides, error) {
	return oneStep(ctx, "Lemma 4", sys, lsa.Constant(step), 0, 0, opts)
}

// Lemma12 returns [Lemma4] for the step ε_k of a schedule. The paper prints
// Θ_k − Θ_{k−1} on the left, a typo for Θ_{k+1} − Θ_k.
func Lemma12(ctx context.Context, sys *lsa.System, steps lsa.Schedule, k int64, opts Options) (Sides, error) {
	return oneStep(ctx, "Lemma 12", sys, steps, k, 0, opts)
}

// FalsePrintedLemma12 returns Lemma 12 with its typo, which can make it fail:
//
//	(Θ_k − Θ_{k−1})ᵀ P (Θ_k − Θ_{k−1}) ≤ 2ε_k²γ (‖Θ_k‖² + b²).
//
// It needs k ≥ 1. The witness is Θ_{k−1}.
func FalsePrintedLemma12(ctx context.Context, sys *lsa.System, steps lsa.Schedule, k int64, opts Options) (Sides, error) {
	return oneStep(ctx, "Lemma 12 as printed", sys, steps, k, 1, opts)
}

// oneStep compares the step from time k − lag with the right side at time k, for a lag of 0 or 1.
func oneStep(ctx context.Context, name string, sys *lsa.System, steps lsa.Schedule, k, lag int64, opts Options) (Sides, error) {
	if err := checkTime(steps, k); err != nil {
		return Sides{}, err
	}
	if k < lag {
		return Sides{}, lsa.Absent("there is no step before k = 0")
	}
	if err := steps.Check(k - lag); err != nil {
		return Sides{}, err
	}
	p, err := open(ctx, sys, opts)
	if err != nil {
		return Sides{}, err
	}
	taken, eps := steps.At(k-lag)*p.c.Scale, steps.At(k)*p.c.Scale
	g, atK := mat.NewVecDense(p.Dim, nil), make([]float64, p.Dim)
	return p.tightest(ctx, name, p.worstOutcome(func(x int32, theta []float64) (left, right float64) {
		p.direction(g.RawVector().Data, x, theta)
		floats.AddScaledTo(atK, theta, float64(lag)*taken, g.RawVector().Data)
		return taken * taken * mat.Inner(g, p.lyapunov, g), 2 * eps * eps * p.c.GammaMax * (square(norm(atK)) + square(p.c.BMax))
	}))
}
