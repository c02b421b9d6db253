package bounds

import (
	"cmp"
	"math"

	"github.com/lsalab/lsalab/pkg/lsa"
)

// ODE returns Section 2.1's bound on the solution of θ̇ = Āθ at the time t = εk,
// which k updates stand for:
//
//	‖θ(t)‖² ≤ (γ/γ_min) exp(−t/γ) ‖θ(0)‖².
//
// It needs Assumption 3 alone, and says nothing about the noisy recursion.
func ODE(c lsa.Constants, plan lsa.Plan) (lsa.Curve, error) {
	return tabulate("the ODE's bound", plan, constantStep, func() (formula, error) {
		return func(k int64) (float64, error) {
			t := scaled(c, plan.Step.At(0)*float64(k))
			return c.GammaMax / c.GammaMin * math.Exp(-t/c.GammaMax) * c.InitialError * c.InitialError, nil
		}, cmp.Or(checkHurwitz(c), checkStart(c))
	})
}
