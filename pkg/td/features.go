package td

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/internal/model"
)

// maxGenerated limits the numbers in a generated table of features.
const maxGenerated = 25_000_000

// TabularFeatures returns a feature for each state, which is 1 there and 0 elsewhere.
// A [Spec] without features has the same, and stores no table.
func TabularFeatures(states int) ([][]float64, error) { return AggregationFeatures(states, states) }

// AggregationFeatures splits the states into groups of neighbours, as equal in size
// as can be. Feature j is 1 in group j and 0 elsewhere. There must be from 1 to
// states groups.
func AggregationFeatures(states, groups int) ([][]float64, error) {
	return tabulate(states, groups, func(i, j int) float64 { return indicator(i*groups/states == j) })
}

// PolynomialFeatures spaces the states evenly over 0 ≤ x ≤ 1, and returns
//
//	φ_j = x^j,  j = 0, …, degree.
//
// The degree must be from 0 to states − 1.
func PolynomialFeatures(states, degree int) ([][]float64, error) {
	return tabulate(states, degree+1, func(i, j int) float64 { return math.Pow(position(i, states), float64(j)) })
}

// FourierFeatures spaces the states evenly over 0 ≤ x ≤ 1, and returns
//
//	φ_j = cos(jπx),  j = 0, …, order.
//
// The order must be from 0 to states − 1.
func FourierFeatures(states, order int) ([][]float64, error) {
	return tabulate(states, order+1, func(i, j int) float64 { return math.Cos(float64(j) * math.Pi * position(i, states)) })
}

// RandomFeatures gives each state a vector drawn uniformly from the unit sphere. There
// must be from 1 to states features.
func RandomFeatures(states, features int, seed uint64) ([][]float64, error) {
	rng := rand.New(rand.NewPCG(seed, 1))
	rows, err := tabulate(states, features, func(int, int) float64 { return rng.NormFloat64() })
	return normalized(rows), err
}

// TileFeatures lays tilings over 0 ≤ x ≤ 1, on which the states are evenly spaced. Each tiling
// cuts the line into tiles of width 1/tiles, and is shifted by 1/tilings of a tile against the one
// before. A feature is 1 on its tile, so each state has one in every tiling. Tiles without a state
// are left out. With two or more tilings the features are linearly dependent.
func TileFeatures(states, tilings, tiles int) ([][]float64, error) {
	if tilings < 1 || tiles < 1 || tiles > states || tilings > model.MaxDim/(tiles+1) {
		return nil, fmt.Errorf("there must be from 1 to %d tiles and at least 1 tiling, with at most %d features, not %d tiles in %d tilings",
			states, model.MaxDim, tiles, tilings)
	}
	// State i stands at the middle of the i-th of equal cells, and integers keep the edges exact.
	tile := func(i, tiling int) int { return ((2*i+1)*tiles*tilings + 2*states*tiling) / (2 * states * tilings) }
	type place struct{ tiling, tile int }
	var used []place
	for tiling := range tilings {
		for t := tile(0, tiling); t <= tile(states-1, tiling); t++ {
			used = append(used, place{tiling, t})
		}
	}
	return tableOf(states, len(used), func(i, j int) float64 { return indicator(tile(i, used[j].tiling) == used[j].tile) })
}

// RBFFeatures spaces the states and the centres c_j evenly over 0 ≤ x ≤ 1, and returns
//
//	φ_j = exp(−(x − c_j)² / 2σ²),
//
// where σ is width times the distance between centres. There must be from 1 to states centres.
func RBFFeatures(states, centres int, width float64) ([][]float64, error) {
	if !(width > 0) || math.IsInf(width, 1) {
		return nil, fmt.Errorf("the width must be a positive number, not %v", width)
	}
	return tabulate(states, centres, func(i, j int) float64 {
		distance := (position(i, states)*float64(max(1, centres-1)) - float64(j)) / width
		return math.Exp(-distance * distance / 2)
	})
}

// InvertedFeatures gives each state every tabular feature but its own, scaled to length 1 (Sutton
// et al., 2009). There must be at least 2 states.
func InvertedFeatures(states int) ([][]float64, error) {
	if states < 2 {
		return nil, fmt.Errorf("inverted features need at least 2 states, not %d", states)
	}
	return tabulate(states, states, func(i, j int) float64 { return indicator(i != j) / math.Sqrt(float64(states-1)) })
}

// DependentFeatures returns those that Sutton et al. (2009) call so: on 5 states 100, 110, 111, 011
// and 001, each scaled to length 1. In general there are d = ⌊states/2⌋ + 1, and feature j covers
// the states from j to j + states − d. Despite the name, they are linearly independent.
func DependentFeatures(states int) ([][]float64, error) {
	d := states/2 + 1
	rows, err := tabulate(states, d, func(i, j int) float64 { return indicator(j <= i && i <= j+states-d) })
	return normalized(rows), err
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// normalized scales each row to length 1.
func normalized(rows [][]float64) [][]float64 {
	for _, row := range rows {
		floats.Scale(1/floats.Norm(row, 2), row)
	}
	return rows
}

func position(i, states int) float64 { return float64(i) / float64(max(1, states-1)) }

// tabulate is tableOf for features that are meant to be independent.
func tabulate(states, features int, feature func(i, j int) float64) ([][]float64, error) {
	if features < 1 || features > states {
		return nil, fmt.Errorf("this makes %d features, and %d states can have from 1 to %[2]d independent ones", features, states)
	}
	return tableOf(states, features, feature)
}

// tableOf returns the table of feature(state, j).
func tableOf(states, features int, feature func(i, j int) float64) ([][]float64, error) {
	if features > maxGenerated/states {
		return nil, fmt.Errorf("%d states with %d features are past the limit of %d numbers", states, features, maxGenerated)
	}
	rows := make([][]float64, states)
	for i := range rows {
		rows[i] = make([]float64, features)
		for j := range rows[i] {
			rows[i][j] = feature(i, j)
		}
	}
	return rows, nil
}
