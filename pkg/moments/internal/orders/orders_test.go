package orders

import (
	"context"
	"math"
	"strings"
	"testing"
)

// climbed runs one series whose term at each order is given, and whose work doubles with the order.
func climbed(t *testing.T, limit float64, term func(order int) float64) *Series {
	t.Helper()
	s := new(Series)
	c := &Climb{Tolerance: 1e-6, Limit: limit, Cost: func(order int) (float64, error) { return math.Ldexp(1, order), nil }}
	err := c.Run(t.Context(), []*Series{s}, func(ctx context.Context, rung Rung) error {
		c.Work.Spend(math.Ldexp(1, rung.Order))
		if ctx.Err() == nil {
			c.Add(s, rung, Term{Value: []float64{term(rung.Order)}})
		}
		return ctx.Err()
	})
	if err != nil {
		t.Fatal(err)
	}
	if c.Work.Spent > limit {
		t.Errorf("spent %v of %v", c.Work.Spent, limit)
	}
	return s
}

func TestGeometricSeriesAreCovered(t *testing.T) {
	for _, rate := range []float64{0.01, 0.3, -0.5, 0.6} {
		for _, twist := range []float64{0, 1, math.Pi / 2} { // The last makes every other change 0.
			s := climbed(t, math.Inf(1), func(m int) float64 { return 1 + math.Pow(rate, float64(m+1))*math.Cos(twist*float64(m)) })
			got, err := s.Result()
			if err != nil || got.Error > 1e-6 || math.Abs(got.Value[0]-1) > got.Error {
				t.Errorf("rate %v, twist %v: %+v, %v", rate, twist, got, err)
			}
		}
	}
}

func TestAsymptoticSeriesKeepsItsBestOrder(t *testing.T) {
	// Stieltjes's series Σ (−x)ⁿ n! for ∫ exp(−t)/(1 + xt) dt, at x = 0.1.
	const integral = 0.915633339397881
	got, err := climbed(t, math.Inf(1), func(m int) (sum float64) {
		for n := range m + 1 {
			sum += math.Pow(-0.1, float64(n)) * math.Gamma(float64(n+1))
		}
		return sum
	}).Result()
	if err != nil || got.Order > 12 || got.Error < 1e-6 || math.Abs(got.Value[0]/integral-1) > got.Error {
		t.Errorf("%+v, %v", got, err)
	}
}

func TestFailuresSayWhy(t *testing.T) {
	for want, s := range map[string]*Series{
		"higher orders do not improve it": climbed(t, math.Inf(1), func(m int) float64 { return math.Pow(2, float64(m)) }),
		"needs order 2":                   climbed(t, 5, func(int) float64 { return 1 }),
		"order 4 would take":              climbed(t, 20, func(m int) float64 { return float64(m + 1) }),
	} {
		if _, err := s.Result(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
