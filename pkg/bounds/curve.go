package bounds

import (
	"math"

	"github.com/lsalab/lsalab/pkg/internal/absent"
	"github.com/lsalab/lsalab/pkg/lsa"
)

const overflow lsa.Absent = "the bound is too large for a float64"

// formula is a bound after k updates. Its error is an [lsa.Absent].
type formula func(k int64) (float64, error)

// tabulate evaluates a bound at the plan's times. If covered or prepare gives an
// [lsa.Absent], every point has that reason.
func tabulate(name string, plan lsa.Plan, covered func(lsa.Plan) error, prepare func() (formula, error)) (lsa.Curve, error) {
	if err := plan.Check(); err != nil {
		return lsa.Curve{}, err
	}
	curve := lsa.Curve{Name: name, Kind: lsa.Bound, Quantity: plan.Metric.String()}
	var bound formula
	err := covered(plan)
	if err == nil {
		bound, err = prepare()
	}
	if reason := lsa.Reason(err); reason != "" {
		curve.Points = reason.At(plan.At...)
		return curve, nil
	}
	if err != nil {
		return lsa.Curve{}, err
	}
	for _, k := range plan.At {
		value, err := bound(k)
		if err == nil {
			value, err = finite(value)
		}
		if err != nil {
			value = math.NaN()
		}
		curve.Points = append(curve.Points, lsa.Point{K: k, Value: value, Absent: lsa.Reason(err)})
	}
	return curve, nil
}

// lastIterate covers the plans that measure E‖θ_k − θ*‖².
func lastIterate(plan lsa.Plan) error {
	switch {
	case !plan.Metric.IsDefault():
		return lsa.Absent("the bound is on ‖θ − θ*‖², and the plan measures something else")
	case plan.Average != lsa.Average{}:
		return lsa.Absent("the bound is on the last iterate, and the plan averages")
	}
	return nil
}

// anyStep covers the plans that run recursion (38).
func anyStep(plan lsa.Plan) error {
	if plan.Radius != 0 {
		return lsa.Absent("the bound is for the recursion without projection, and the plan projects")
	}
	return lastIterate(plan)
}

// constantStep covers the plans that run recursion (1).
func constantStep(plan lsa.Plan) error {
	if !plan.Step.IsConstant() {
		return notConstant
	}
	return anyStep(plan)
}

const notConstant lsa.Absent = "the bound is for a constant step; Theorem 11 covers diminishing ones"

// after makes a formula absent before the mixing time, and passes it k − τ.
func after(tau int64, value func(elapsed float64) float64) formula {
	return func(k int64) (float64, error) {
		if k < tau {
			return 0, absent.Because("the bound starts at the mixing time, k = %d", tau)
		}
		return value(float64(k - tau)), nil
	}
}

// decay returns (1 − x)ⁿ, also where 1 − x rounds to 1.
func decay(x, n float64) float64 { return math.Exp(n * math.Log1p(-x)) }

func finite(x float64) (float64, error) {
	if math.IsInf(x, 0) || math.IsNaN(x) {
		return 0, overflow
	}
	return x, nil
}
