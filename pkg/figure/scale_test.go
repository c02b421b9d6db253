package figure

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gota/gota/dataframe"
)

// strip returns a dataframe with the values in z, at x = 0, 1, … and y = 0.
func strip(values ...float64) dataframe.DataFrame {
	xs, _, _ := noise(len(values))
	return dataframe.New(floats("x", xs...), floats("y", make([]float64, len(values))...), floats("z", values...))
}

func TestColoursSpanTheOrdinaryCells(t *testing.T) {
	for _, c := range []struct {
		values []float64
		key    []string
	}{
		{[]float64{0.2, 0.3, 0.25, 0.5, 1e30}, []string{"off the scale: above 0.5"}},
		{[]float64{0.2, 0.3, 0.25, 0.5, 40, 1e9, 1e200, inf, nan}, []string{"off the scale: above 0.5", "no value"}},
		{[]float64{-1, 0, 1, 2, -1e6}, []string{"off the scale: below −1"}},
		{[]float64{1e-9, 1e-7, 1e-5, 1e-3, 0.1, 10}, nil}, // evenly spread on a log scale
		{[]float64{0.5, 0.5, 0.5, 0.5, 0.01}, nil},        // the best cell is no outlier
		{[]float64{0, 0, 0, 0, 7}, nil},
	} {
		f := HeatMap(strip(c.values...), "x", "y", "z")
		z, err := f.heat.span(f.z)
		var key []string
		for _, e := range f.heat.key(z) {
			key = append(key, e.name)
		}
		if err != nil || !slices.Equal(key, c.key) {
			t.Errorf("%v has the key %q and the error %v, want %q", c.values, key, err, c.key)
		}
	}
}

func TestBarsOfFactorsGrowFromOne(t *testing.T) {
	for _, c := range []struct {
		values      []float64
		base, start float64
	}{
		{[]float64{1, 30, 2000}, 1, 1},
		{[]float64{1, 1}, 1, 1},
		{[]float64{400, inf, nan}, 1, 1},
		{[]float64{0.5, 30}, 1, 0.5},
		{[]float64{5e-8, 1.3}, 0, 1e-8},
		{[]float64{0.2, 0.4}, 0, 0.1},
	} {
		x, base, err := Bars(strip(c.values...), "x", "z").X("", Log).barSpan()
		if err != nil || base != c.base || math.Abs(x.unit(c.start)) > 1e-12 {
			t.Errorf("%v grow from %v on an axis from %v, with the error %v", c.values, base, x.value(0), err)
		}
	}
}
