package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/lsalab/lsalab/pkg/internal/progress"
	"github.com/lsalab/lsalab/pkg/lsa"
)

const (
	// An unstable run is looked at after firstLook updates, and at each tenfold of that. It is given
	// up once its error is diverged times that of θ₀.
	firstLook, diverged = 100, 1e8

	errDiverged = lsa.Absent("the error diverges")
)

// measure returns a step's choice at each time. Where the gauge has no value, the error is +Inf.
func (s *search) measure(ctx context.Context, step float64, times []int64) ([]Choice, error) {
	s.tried++
	progress.Report(ctx, "trying steps", s.tried, 0)
	ctx = progress.With(ctx, nil)
	alive, err := s.beforeDivergence(ctx, step, times)
	if err != nil {
		return nil, err
	}
	var curve lsa.Curve
	if alive > 0 {
		curve, err = s.curve(ctx, lsa.Plan{Step: lsa.Constant(step), At: times[:alive]})
	}
	var choices []Choice
	for _, p := range append(curve.Points, errDiverged.At(times[alive:]...)...) {
		c := Choice{
			Step: step, Samples: p.K, MSE: p.Value, Absent: p.Absent, StdErr: p.StdErr, Runs: curve.Runs,
			Accuracy: lsa.Accuracy{Order: curve.Accuracy.Order, RelativeError: p.RelativeError},
		}
		if math.IsNaN(p.Value) {
			c.MSE = math.Inf(1)
		}
		choices = append(choices, c)
	}
	return choices, err
}

// beforeDivergence returns how many of the times are worth measuring. Following an error until
// it overflows takes the engines far longer than following a stable one.
func (s *search) beforeDivergence(ctx context.Context, step float64, times []int64) (int, error) {
	for k := int64(firstLook); step > s.top() && k < times[len(times)-1]/2; k *= 10 {
		curve, err := s.curve(ctx, lsa.Plan{Step: lsa.Constant(step), At: []int64{k}})
		if err != nil || !(curve.Last().Value < diverged*s.initial) {
			alive, _ := slices.BinarySearch(times, k)
			return alive, err
		}
	}
	return len(times), nil
}

// try returns a step's best choice among the times.
func (s *search) try(ctx context.Context, step float64, times []int64) (Choice, error) {
	choices, err := s.measure(ctx, step, times)
	if err != nil {
		return Choice{}, err
	}
	return slices.MinFunc(choices, byError), nil
}

func byError(a, b Choice) int { return cmp.Compare(a.MSE, b.MSE) }
