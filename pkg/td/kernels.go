package td

import (
	"math"

	"github.com/lsalab/lsalab/pkg/internal/model"
)

// kernel restates a built-in rule in a form that the engines run faster. A rule without one gives
// the same results, and TestKernelsAgreeWithTheirRules holds each to its rule.
type kernel struct {
	discount float64 // in δ

	// A method that is TD(λ) at that discount, with ρ capped at maxWeight, has no move.
	maxWeight float64
	// move is that of a [model.Kernel].
	move func(lanes []model.Lane, step float64)
}

func tdKernel(s *Step) kernel     { return kernel{discount: s.Discount, maxWeight: math.Inf(1)} }
func vtraceKernel(s *Step) kernel { return kernel{discount: s.Discount, maxWeight: 1} }
func sgdKernel(*Step) kernel      { return kernel{discount: 0, maxWeight: math.Inf(1)} }

// difference returns scale × (φ − γφ′).
func difference(scale, gamma float64) model.Along {
	return model.Along{Phi: scale, Next: -scale * gamma}
}

func gtdKernel(s *Step) kernel {
	gamma, eta := s.Discount, s.Eta
	return kernel{discount: gamma, move: func(lanes []model.Lane, step float64) {
		for i := range lanes {
			l := &lanes[i]
			l.Theta = difference(step*l.Rho*l.PhiW, gamma)
			l.W.Phi, l.Decay = step*eta*l.Rho*l.Delta(), step*eta
		}
	}}
}

func gtd2Kernel(s *Step) kernel {
	gamma, eta := s.Discount, s.Eta
	return kernel{discount: gamma, move: func(lanes []model.Lane, step float64) {
		for i := range lanes {
			l := &lanes[i]
			l.Theta = difference(step*l.Rho*l.PhiW, gamma)
			l.W.Phi = step * eta * (float64(l.Rho*l.Delta()) - l.PhiW)
		}
	}}
}

func tdcKernel(s *Step) kernel {
	decay, correction, eta := s.Discount*s.Lambda, s.Discount*(1-s.Lambda), s.Eta
	return kernel{discount: s.Discount, move: func(lanes []model.Lane, step float64) {
		for i := range lanes {
			l := &lanes[i]
			moved, traceW := step*l.Delta(), l.Rho*(float64(decay*l.TraceW)+l.PhiW)
			l.Trace.Keep, l.Trace.Phi = l.Rho*decay, l.Rho
			l.Theta.Z, l.Theta.Next = moved, -step*correction*traceW
			l.W.Z, l.W.Phi = eta*moved, -step*eta*l.PhiW
		}
	}}
}

func tdrcKernel(s *Step) kernel {
	gamma, eta, beta := s.Discount, s.Eta, s.Parameter("beta")
	return kernel{discount: gamma, move: func(lanes []model.Lane, step float64) {
		for i := range lanes {
			l := &lanes[i]
			l.Theta.Phi, l.Theta.Next = step*l.Rho*l.Delta(), -step*l.Rho*gamma*l.PhiW
			l.W.Phi, l.Decay = step*eta*(float64(l.Rho*l.Delta())-l.PhiW), step*eta*beta
		}
	}}
}

func htdKernel(s *Step) kernel {
	gamma, eta := s.Discount, s.Eta
	return kernel{discount: gamma, move: func(lanes []model.Lane, step float64) {
		for i := range lanes {
			l := &lanes[i]
			weighted, correction := float64(l.Rho*l.Delta()), float64((l.Rho-1)*l.PhiW)
			l.Theta.Phi, l.Theta.Next = step*(weighted+correction), -step*gamma*correction
			l.W.Phi, l.W.Next = step*eta*(weighted-l.PhiW), step*eta*gamma*l.PhiW
		}
	}}
}

func rgKernel(s *Step) kernel {
	gamma := s.Discount
	return kernel{discount: gamma, move: func(lanes []model.Lane, step float64) {
		for i := range lanes {
			l := &lanes[i]
			l.Theta = difference(step*l.Rho*l.Delta(), gamma)
		}
	}}
}

func etdKernel(s *Step) kernel {
	gamma, lambda := s.Discount, s.Lambda
	return kernel{discount: gamma, move: func(lanes []model.Lane, step float64) {
		for i := range lanes {
			l := &lanes[i]
			followOn := float64(gamma*l.ScalarTrace) + 1
			l.ScalarTrace = l.Rho * followOn
			l.Trace.Keep, l.Trace.Phi = l.Rho*gamma*lambda, l.Rho*(lambda+float64((1-lambda)*followOn))
			l.Theta.Z = step * l.Delta()
		}
	}}
}

func trueOnlineKernel(s *Step) kernel {
	decay := s.Discount * s.Lambda
	return kernel{discount: s.Discount, move: func(lanes []model.Lane, step float64) {
		for i := range lanes {
			l := &lanes[i]
			l.Trace.Keep, l.Trace.Phi = decay, 1-float64(step*decay*l.Overlap)
			move := model.Along{Z: step * (l.Delta() + l.PhiW), Phi: -step * l.PhiW}
			l.Theta, l.W, l.Decay = move, move, 1
		}
	}}
}

func averageRewardKernel(s *Step) kernel {
	lambda, eta := s.Lambda, s.Eta
	return kernel{discount: 1, move: func(lanes []model.Lane, step float64) {
		for i := range lanes {
			l := &lanes[i]
			l.Trace.Keep, l.Trace.Phi = lambda, 1
			l.Theta.Z = step * (l.Delta() - l.Scalar)
			l.Scalar += float64(step * eta * (l.Reward - l.Scalar))
		}
	}}
}
