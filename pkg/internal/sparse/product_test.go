package sparse

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func normal(rng *rand.Rand, n int) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = rng.NormFloat64()
	}
	return x
}

// It compares whole buffers, margins too, so it also sees a store that strays.
func TestProductsGiveThePortableBits(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var m Matrix
	for _, columns := range [][]int{{1}, {4, 0, 2, 2}, {}, {3, 1}, {0}} {
		for _, j := range columns {
			m.Add(j, rng.NormFloat64())
		}
		m.EndRow()
	}
	for width := range 100 {
		x, got := Panel{normal(rng, 5*(width+3)), width + 3, width}, normal(rng, 4*(width+1))
		want := slices.Clone(got)
		m.MulRows(Panel{got, width + 1, width}, x, 1, 4)
		m.mulRowsPortable(Panel{want, width + 1, width}, x, 1, 4)
		columns, values := m.Row(1)
		m.AddRowProduct(got[:width], 1, x)
		combinePortable(want[:width], values, columns, x.Data, x.Stride)
		if !slices.Equal(got, want) {
			t.Fatalf("width %d: got %v, want %v", width, got, want)
		}
	}
}
