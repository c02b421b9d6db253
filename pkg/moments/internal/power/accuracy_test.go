package power

import "testing"

func TestAssess(t *testing.T) {
	for name, c := range map[string]struct {
		sizes, errors []float64 // at each checkpoint; the errors are relative
		accurate      int
		enough        bool
	}{
		"converged":                  {[]float64{1, 0.5, 0.1}, []float64{0, 0, 0}, 3, true},
		"not yet at the end":         {[]float64{1, 0.5, 0.1}, []float64{0, 0, 1e-6}, 2, false},
		"an oscillation on the way":  {[]float64{1, 0.5, 0.1}, []float64{0, 1e-6, 0}, 1, false},
		"good to pass, not to land":  {[]float64{1, 0.5, 0.1}, []float64{0, 5e-9, 0}, 3, true},
		"decayed, so it stops there": {[]float64{1, 1e-4, 1e-8}, []float64{0, 0, 1}, 2, true},
		"decayed too far to land":    {[]float64{1, 1e-7, 1e-8}, []float64{0, 0, 0}, 1, true},
		"grown":                      {[]float64{1, 1e4, 1e8}, []float64{0, 0, 1}, 2, true},
	} {
		compared := comparison{start: []float64{1}, meanSquares: []float64{0}}
		for i, size := range c.sizes {
			compared.current = append(compared.current, []float64{size})
			compared.previous = append(compared.previous, []float64{size * (1 + c.errors[i])})
		}
		if v := compared.assess(Tightest); v.accurate != c.accurate || v.enough != c.enough {
			t.Errorf("%s: %+v", name, v)
		}
	}
}
