package lemma

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"github.com/lsalab/lsalab/pkg/internal/progress"
)

const (
	draws   = 300 // random points that a search tries
	climbs  = 300 // further points with which the adversary improves on them
	decades = 3   // ‖Θ‖ is drawn within this many powers of ten of 1 + b
)

// trial evaluates an inequality at Θ, with outcomes of its own choice.
type trial func(theta []float64, rng *rand.Rand) Sides

// tightest searches for the Θ at which a trial's ratio is largest.
func (p *problem) tightest(ctx context.Context, name string, try trial) (Sides, error) {
	rng := rand.New(rand.NewPCG(p.opts.Seed, 0))
	radius := (1 + p.c.BMax) * math.Pow10(decades)
	var best Sides
	visit := func(theta []float64) float64 {
		s := try(theta, rng)
		s.Right *= p.opts.shrink()
		if best.Theta == nil || s.Ratio() > best.Ratio() {
			best, best.Name, best.Theta = s, name, slices.Clone(theta)
		}
		return s.Ratio()
	}
	theta := make([]float64, p.Dim)
	copy(theta, p.opts.Theta)
	visit(theta)
	if p.opts.Theta != nil && !p.opts.Random {
		return best, ctx.Err()
	}
	for draw := range int64(draws) {
		if err := ctx.Err(); err != nil {
			return Sides{}, err
		}
		if p.opts.Theta == nil {
			for i := range theta {
				theta[i] = rng.NormFloat64()
			}
			floats.Scale(radius*math.Pow(10, -2*decades*rng.Float64())/norm(theta), theta)
		}
		visit(theta)
		progress.Report(ctx, name, draw+1, draws)
	}
	if p.opts.Random {
		return best, nil
	}
	loss := func(theta []float64) float64 {
		if norm(theta) > radius || ctx.Err() != nil {
			return math.MaxFloat64
		}
		return -visit(theta)
	}
	// However the optimiser stops, visit has kept the best point that it saw.
	_, _ = optimize.Minimize(optimize.Problem{Func: loss}, best.Theta, &optimize.Settings{FuncEvaluations: climbs},
		&optimize.NelderMead{SimplexSize: (norm(best.Theta) + 1e-3) / 4})
	return best, ctx.Err()
}

// worstOutcome makes a trial that tries every outcome.
func (p *problem) worstOutcome(sides func(x int32, theta []float64) (left, right float64)) trial {
	return func(theta []float64, _ *rand.Rand) (worst Sides) {
		for i, x := range p.possible {
			var s Sides
			s.Left, s.Right = sides(x, theta)
			if i == 0 || s.Ratio() > worst.Ratio() {
				worst, worst.Path = s, []int{int(x)}
			}
		}
		return worst
	}
}

// inequality is a statement to search.
type inequality struct {
	name string
	try  trial
}

func (p *problem) tightestOfEach(ctx context.Context, all ...inequality) (found []Sides, err error) {
	found = make([]Sides, len(all))
	for i, q := range all {
		found[i], err = p.tightest(ctx, q.name, q.try)
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}
