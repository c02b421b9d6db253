package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lsalab/lsalab/pkg/internal/parameters"
	"github.com/lsalab/lsalab/pkg/td"
)

const familyNames = "tabular, aggregation:GROUPS, polynomial:DEGREE, fourier:ORDER, " +
	"tiles:TILINGS,tiles=TILES, rbf:CENTRES,width=WIDTH, inverted, dependent and random:FEATURES,seed=SEED"

// families makes generated features for n states from their parameters.
var families = map[string]func(n int, p *parameters.List) ([][]float64, error){
	"tabular": func(int, *parameters.List) ([][]float64, error) { return nil, nil },
	"aggregation": func(n int, p *parameters.List) ([][]float64, error) {
		return td.AggregationFeatures(n, p.Whole("groups", 1, min(n, 10)))
	},
	"polynomial": func(n int, p *parameters.List) ([][]float64, error) {
		return td.PolynomialFeatures(n, p.Whole("degree", 0, min(n-1, 3)))
	},
	"fourier": func(n int, p *parameters.List) ([][]float64, error) {
		return td.FourierFeatures(n, p.Whole("order", 0, min(n-1, 5)))
	},
	"tiles": func(n int, p *parameters.List) ([][]float64, error) {
		return td.TileFeatures(n, p.Whole("tilings", 1, 2), p.Whole("tiles", 1, min(n, 4)))
	},
	"rbf": func(n int, p *parameters.List) ([][]float64, error) {
		return td.RBFFeatures(n, p.Whole("centres", 1, min(n, 5)), p.Number("width", 1))
	},
	"inverted":  func(n int, _ *parameters.List) ([][]float64, error) { return td.InvertedFeatures(n) },
	"dependent": func(n int, _ *parameters.List) ([][]float64, error) { return td.DependentFeatures(n) },
	"random": func(n int, p *parameters.List) ([][]float64, error) {
		return td.RandomFeatures(n, p.Whole("features", 1, min(n, 5)), uint64(p.Whole("seed", 0, 0)))
	},
}

// generate returns each state's features if the text names a family, such as
// "fourier:5". They are nil for tabular ones.
func generate(text string, states []string) (rows map[string][]float64, isFamily bool, err error) {
	name, arguments, _ := strings.Cut(text, ":")
	family, ok := families[strings.ToLower(strings.TrimSpace(name))]
	if !ok {
		return nil, false, nil
	}
	features, err := parameters.Read(arguments, func(p *parameters.List) ([][]float64, error) { return family(len(states), p) })
	if err != nil {
		return nil, true, fmt.Errorf("features %s: %w", text, err)
	}
	if features == nil {
		return nil, true, nil
	}
	rows = make(map[string][]float64)
	for i, state := range alongALine(states) {
		rows[state] = features[i]
	}
	return rows, true, nil
}

// alongALine orders states by value if all their names are numbers, and else leaves them.
func alongALine(states []string) []string {
	value := make(map[string]float64)
	for _, state := range states {
		x, err := strconv.ParseFloat(state, 64)
		if err != nil {
			return states
		}
		value[state] = x
	}
	return slices.SortedStableFunc(slices.Values(states), func(a, b string) int { return cmp.Compare(value[a], value[b]) })
}
