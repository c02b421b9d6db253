package moments

import (
	"math"
	"strings"
	"testing"

	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/lsa"
)

// twoRates returns a system whose A is diag(−1, rate) times 0.5 or 1.5, turned by an angle.
// It is stable at the steps up to 1.6 exactly if the rate is negative.
func twoRates(t *testing.T, rate, angle float64) *lsa.System {
	sin, cos := math.Sincos(angle)
	spec := lsa.Spec{Transition: [][]float64{{0.5, 0.5}, {0.5, 0.5}}, B: [][]float64{{1, 1}, {-1, -1}}}
	for _, size := range []float64{0.5, 1.5} {
		mixed := -size * (1 + rate) * sin * cos
		spec.A = append(spec.A, [][]float64{{size * (rate*sin*sin - cos*cos), mixed}, {mixed, size * (rate*cos*cos - sin*sin)}})
	}
	return testproblem.System(t, spec)
}

func TestSlowDirectionIsNeverMisjudged(t *testing.T) {
	for _, c := range []struct {
		angle             float64
		resolved, slowest int // the last exponents at which stability must be seen, and at which the entries hold the rate
	}{{0, 25, 300}, {0.6, 8, 15}} {
		for exponent := 6; exponent <= c.slowest; exponent += 1 + exponent/30 {
			for _, rate := range []float64{-math.Pow10(-exponent), math.Pow10(-exponent)} {
				sys := twoRates(t, rate, c.angle)
				for _, order := range []int{2, 4} {
					finite, err := MomentFinite(t.Context(), sys, 0.1, order)
					due := rate < 0 && exponent <= c.resolved || rate > 0 && exponent <= 12
					if err == nil && finite != (rate < 0) || err != nil && (due || lsa.Reason(err) == "") {
						t.Errorf("rate %g, angle %v, order %d: %v, %v", rate, c.angle, order, finite, err)
					}
				}
			}
		}
	}
}

// Along a rate −r, Θ is multiplied by 1 − εrs and gains ∓ε, where s is 0.5 or 1.5.
func TestSlowDirectionHasItsClosedForms(t *testing.T) {
	const step = 0.1
	for _, rate := range []float64{1e-12, 1e-17} {
		sys, want := twoRates(t, -rate, 0), 0.0
		for _, r := range []float64{1, rate} {
			want += step / (2*r - 1.25*step*r*r)
		}
		agree(t, "steady", succeed(Steady(t.Context(), sys, step, lsa.Metric{})).MSE, want, 1e-9)
		agree(t, "edge", succeed(MaxStableStep(t.Context(), sys)), 1.6, 1e-6)
		a := succeed(Asymptotic(t.Context(), sys))
		agree(t, "covariance", a.Covariance.At(1, 1), 0.5/rate, 1e-12)
		agree(t, "covariance of the average", a.AverageCovariance.At(1, 1), 1/(rate*rate), 1e-12)
	}
	if _, err := Asymptotic(t.Context(), twoRates(t, -1e-200, 0)); !strings.Contains(string(lsa.Reason(err)), "overflow") {
		t.Errorf("a covariance of 1e400 gives the error %v", err)
	}
}
