package td_test

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/td"
)

func TestGeneratedFeatures(t *testing.T) {
	h := math.Sqrt(0.5)
	for name, c := range map[string]struct {
		make func() ([][]float64, error)
		want []float64
	}{
		"tabular":     {func() ([][]float64, error) { return td.TabularFeatures(2) }, []float64{1, 0, 0, 1}},
		"aggregation": {func() ([][]float64, error) { return td.AggregationFeatures(5, 2) }, []float64{1, 0, 1, 0, 1, 0, 0, 1, 0, 1}},
		"polynomial":  {func() ([][]float64, error) { return td.PolynomialFeatures(3, 2) }, []float64{1, 0, 0, 1, 0.5, 0.25, 1, 1, 1}},
		"Fourier":     {func() ([][]float64, error) { return td.FourierFeatures(5, 2) }, []float64{1, 1, 1, 1, h, 0, 1, 0, -1, 1, -h, 0, 1, -1, 1}},
		"one state":   {func() ([][]float64, error) { return td.FourierFeatures(1, 0) }, []float64{1}},
	} {
		if got, err := c.make(); err != nil || !floats.EqualApprox(slices.Concat(got...), c.want, 1e-15) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestRandomFeaturesAreSeededUnitVectors(t *testing.T) {
	first, err := td.RandomFeatures(20, 3, 1)
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range first {
		if math.Abs(floats.Norm(row, 2)-1) > 1e-15 {
			t.Errorf("%v is not a unit vector", row)
		}
	}
	same, _ := td.RandomFeatures(20, 3, 1)
	other, _ := td.RandomFeatures(20, 3, 2)
	if !reflect.DeepEqual(first, same) || reflect.DeepEqual(first, other) {
		t.Error("the features do not follow the seed")
	}
}

func TestBadFeatureSizes(t *testing.T) {
	for _, size := range [][2]int{{0, 1}, {-1, -1}, {3, 0}, {3, 4}, {math.MaxInt, math.MaxInt}, {100_000, 1000}} {
		if _, err := td.AggregationFeatures(size[0], size[1]); err == nil {
			t.Errorf("%v was accepted", size)
		}
	}
}

func TestTheFieldsFeatureFamilies(t *testing.T) {
	half, third := math.Sqrt(0.5), math.Sqrt(1.0/3)
	for name, c := range map[string]struct{ got, want [][]float64 }{
		"tiles":     {must(td.TileFeatures(4, 2, 2)), [][]float64{{1, 0, 1, 0, 0}, {1, 0, 0, 1, 0}, {0, 1, 0, 1, 0}, {0, 1, 0, 0, 1}}},
		"rbf":       {must(td.RBFFeatures(3, 2, 0.5)), [][]float64{{1, math.Exp(-2)}, {math.Exp(-0.5), math.Exp(-0.5)}, {math.Exp(-2), 1}}},
		"inverted":  {must(td.InvertedFeatures(3)), [][]float64{{0, half, half}, {half, 0, half}, {half, half, 0}}},
		"dependent": {must(td.DependentFeatures(5)), [][]float64{{1, 0, 0}, {half, half, 0}, {third, third, third}, {0, half, half}, {0, 0, 1}}},
	} {
		if !slices.EqualFunc(c.got, c.want, func(a, b []float64) bool { return floats.EqualApprox(a, b, 1e-15) }) {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
	for states := 1; states < 30; states++ {
		for _, row := range must(td.TileFeatures(states, 3, min(states, 4))) {
			if floats.Sum(row) != 3 {
				t.Errorf("one of %d states has the tiles %v", states, row)
			}
		}
	}
}
