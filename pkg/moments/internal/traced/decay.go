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

// decayChain is what a step of size 0 does to the monomials of one degree, if each link scales
// the traces by its decay. It is the matrix
//
//	G(i, j) = Σ probability × decay^degree,
//
// a chain that loses mass. It is exact for TD(λ) on policy, and otherwise serves as a preconditioner.
type decayChain struct {
	pattern *gth.Pattern
	loss    []float64 // 1 less the sum of each row
}

// decayChain returns that of a degree, on nodes that also count time modulo the number of phases.
func (g graph) decayChain(ctx context.Context, degree, phases int) (decayChain, error) {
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
	return decayChain{pattern, slices.Repeat(loss, phases)}, err
}

// factors returns those of (1 + shift)I − Gᵀ.
func (c decayChain) factors(ctx context.Context, shift float64) (*gth.Factors, error) {
	factors, err := c.pattern.Factorize(ctx, func(i int) float64 { return shift + c.loss[i] })
	if err != nil {
		return nil, err
	}
	return factors.Transpose(), nil
}
