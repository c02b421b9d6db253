package probe

import (
	"math"
	"slices"

	"github.com/lsalab/lsalab/pkg/internal/model"
)

// rounding is the share of its magnitude below which what is left of an entry counts as 0:
// 32 units in the last place. A miss costs a needless term, and no accuracy.
const rounding = 0x1p-47

// columns is a matrix (A b), of which A is 0 outside the listed columns.
type columns struct {
	dim        int // the number of columns of A, listed or not
	index      []int
	values     [][]float64
	magnitudes [][]float64 // the size of the numbers that each entry was computed from
	b          []float64
}

// factorize returns the matrix as a sum of rank-one terms, and spoils it. This is Gaussian
// elimination with complete pivoting, stopped where only rounding is left. Unlike a singular
// value decomposition it keeps zeros, and the digits of features in small units.
func (m columns) factorize() []model.Term {
	var terms []model.Term
	bMagnitude := make([]float64, len(m.b))
	for {
		row, column, found := m.pivot()
		if !found {
			break
		}
		direction, pivot := slices.Clone(m.values[column]), m.values[column][row]
		gradient := make([]float64, m.dim)
		for i := range direction {
			direction[i] /= pivot
		}
		for k, j := range m.index {
			gradient[j] = eliminate(m.values[k], m.magnitudes[k], direction, row)
		}
		offset := eliminate(m.b, bMagnitude, direction, row)
		terms = append(terms, model.Term{U: model.Compress(direction), V: model.Compress(gradient), C: offset})
	}
	// What is left of b is a term too. So is an update of 0, as at ρ = 0: the engines expect at least one.
	if len(terms) == 0 || slices.ContainsFunc(m.b, func(x float64) bool { return x != 0 }) {
		terms = append(terms, model.Term{U: model.Compress(m.b), V: model.Compress(nil), C: 1})
	}
	return terms
}

// pivot returns the place of A's largest entry that is more than rounding. An entry that is
// not finite ends the search, and is left to spread through b, where the engines will see it.
func (m columns) pivot() (row, column int, found bool) {
	largest := 0.0
	for k, values := range m.values {
		for i, value := range values {
			switch size := math.Abs(value); {
			case !(size <= math.MaxFloat64):
				m.b[i] = math.NaN()
				return 0, 0, false
			case size <= rounding*m.magnitudes[k][i]:
				values[i] = 0
			case size > largest:
				row, column, largest = i, k, size
			}
		}
	}
	return row, column, largest > 0
}

// eliminate subtracts from x the multiple of a direction that clears one row, where the
// direction is 1, and returns that multiple.
func eliminate(x, magnitude, direction []float64, row int) float64 {
	multiple := x[row]
	if multiple == 0 {
		return 0
	}
	for i, u := range direction {
		part := float64(multiple * u) // rounded, so that all processors find the same terms
		x[i] -= part
		magnitude[i] += math.Abs(part)
		if math.Abs(x[i]) <= rounding*magnitude[i] {
			x[i] = 0
		}
	}
	return multiple
}
