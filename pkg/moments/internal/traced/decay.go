package traced

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/lsalab/lsalab/pkg/internal/gth"
	"github.com/lsalab/lsalab/pkg/internal/sparse"
)

const (
	// maxFactorisation is the most multiplications that eliminate a chain, about a second's worth.
	maxFactorisation = 2e9
	// cappedRow is the sum to which a row that would pass 1 is cut down.
	cappedRow = 0.99
)

// fading returns the factors of (1 + shift)I − Gᵀ, on nodes that also count time modulo the number
// of phases. G is what a step of size 0 does to the monomials of one degree, if each link scales
// the traces by its decay:
//
//	G(i, j) = Σ probability × decay^degree,
//
// a chain that loses mass. It is exact for TD(λ) on policy, and otherwise serves as a preconditioner.
func (g graph) fading(ctx context.Context, degree, phases int, shift float64) (*gth.Factors, error) {
	rows, loss := make([]map[int]float64, g.nodes), make([]float64, g.nodes)
	for _, x := range g.links {
		if rows[x.from] == nil {
			rows[x.from] = map[int]float64{}
		}
		kept := math.Pow(x.decay, float64(degree))
		if kept > 0 {
			rows[x.from][x.to] += x.probability * kept
		}
		loss[x.from] += x.probability * (1 - kept)
	}
	matrix := new(sparse.Matrix)
	for phase := range phases {
		for i, row := range rows {
			scale := 1.0
			if loss[i] < 0 { // Elimination without subtraction needs a true chain.
				scale = cappedRow / (1 - loss[i])
			}
			for _, j := range slices.Sorted(maps.Keys(row)) {
				matrix.Add((phase+1)%phases*g.nodes+j, scale*row[j])
			}
			matrix.EndRow()
		}
	}
	for i := range loss {
		if loss[i] < 0 {
			loss[i] = 1 - cappedRow
		}
	}
	pattern, err := gth.Analyze(ctx, matrix, maxFactorisation)
	if err != nil {
		return nil, err
	}
	factors, err := pattern.Factorize(ctx, func(i int) float64 { return shift + loss[i%g.nodes] })
	if err != nil {
		return nil, err
	}
	return factors.Transpose(), nil
}
