package td

import (
	"maps"
	"strings"
)

// Algorithm names a built-in [Rule]. Below, φ and φ′ are the features of the state and the
// next one, γ is the discount, δ = r + (γφ′ − φ)ᵀθ the TD error, ρ the importance weight, and
// η the method's AuxiliaryRatio. Right-hand sides use θ and w from before the update.
type Algorithm string

const (
	// TD is TD(λ), with an accumulating trace:
	//
	//	z ← ρ(γλz + φ),  θ += εδz.
	TD Algorithm = "td"

	// GTD descends the norm of the expected TD update (Sutton, Szepesvári and Maei, 2008):
	//
	//	θ += ερ(φ − γφ′)φᵀw,  w += εη(ρδφ − w).
	GTD Algorithm = "gtd"

	// GTD2 descends the mean-square projected Bellman error (Sutton et al., 2009):
	//
	//	θ += ερ(φ − γφ′)φᵀw,  w += εη(ρδ − φᵀw)φ.
	GTD2 Algorithm = "gtd2"

	// TDC is TD with a gradient correction (Sutton et al., 2009). With TD's trace it is Maei's GTD(λ):
	//
	//	θ += ε(δz − γ(1 − λ)φ′zᵀw),  w += εη(δz − φφᵀw).
	TDC Algorithm = "tdc"

	// TDRC is TDC at λ = 0, with w regularised by the parameter beta (Ghiassian et al., 2020):
	//
	//	θ += ερ(δφ − γφ′φᵀw),  w += εη((ρδ − φᵀw)φ − βw).
	TDRC Algorithm = "tdrc"

	// HTD is hybrid TD, which on policy is TD(0) (Hackman, 2012):
	//
	//	θ += ε(ρδφ + (ρ − 1)(φ − γφ′)φᵀw),  w += εη(ρδφ − (φ − γφ′)φᵀw).
	HTD Algorithm = "htd"

	// VTrace is TD(0) with clipped importance weights (Espeholt et al., 2018):
	//
	//	θ += ε min(ρ, 1) δφ.
	VTrace Algorithm = "vtrace"

	// RG is residual gradient, from one sample of the next state (Baird, 1995):
	//
	//	θ += ερδ(φ − γφ′).
	RG Algorithm = "rg"

	// ETD is emphatic TD(λ), with equal interest in all states (Sutton, Mahmood and White, 2016).
	// The follow-on trace F uses the previous sample's ρ:
	//
	//	F ← γρ₋₁F + 1,  z ← ρ(γλz + (λ + (1 − λ)F)φ),  θ += εδz.
	ETD Algorithm = "etd"

	// TrueOnline is true online TD(λ), for on-policy data (van Seijen and Sutton, 2014). Its
	// auxiliary vector is θ's last move, so that D = φᵀ(θ − θ₋₁):
	//
	//	z ← γλz + (1 − εγλzᵀφ)φ,  θ += ε((δ + D)z − Dφ).
	TrueOnline Algorithm = "true-online"

	// AverageReward is average-reward TD(λ), for on-policy data (Tsitsiklis and Van Roy, 1999).
	// It ignores the discount, and its auxiliary scalar is the average reward r̄:
	//
	//	δ = r − r̄ + (φ′ − φ)ᵀθ,  z ← λz + φ,  θ += εδz,  r̄ += εη(r − r̄).
	AverageReward Algorithm = "average-reward"

	// SGD is least-squares regression of the reward on the features:
	//
	//	θ += ερ(r − φᵀθ)φ.
	SGD Algorithm = "sgd"
)

// definition is a rule, with what only a built-in one has.
type definition struct {
	Rule
	title  string             // as the field writes it
	noEta  bool               // its auxiliary weights have no step of their own
	kernel func(*Step) kernel // nil if it does not opt into one
}

// builtIns is the one list of the methods. A product that meets a sum has a float64() around it,
// so that no processor fuses the two.
var builtIns = []definition{
	{title: "TD", kernel: tdKernel, Rule: Rule{
		Name: string(TD), Description: "TD(λ), with importance weights",
		Traces: 1, SolvesTD: true,
		Update: func(s *Step) {
			z := accumulate(s, 1)
			s.Theta.Add(s.Size*s.Delta(), z)
		},
	}},
	{title: "GTD", kernel: gtdKernel, Rule: Rule{
		Name: string(GTD), Description: "gradient TD, on the norm of the expected update",
		Weights: 1, SolvesTD: true,
		Update: func(s *Step) {
			w, rate := s.W[0], s.Size*s.Eta
			delta, guess := s.Delta(), s.Phi.Dot(w)
			addDifference(s, s.Theta, s.Size*s.Rho*guess)
			w.Add(-rate, w)
			w.Add(rate*s.Rho*delta, s.Phi)
		},
	}},
	{title: "GTD2", kernel: gtd2Kernel, Rule: Rule{
		Name: string(GTD2), Description: "gradient TD, on the projected Bellman error",
		Weights: 1, SolvesTD: true,
		Update: func(s *Step) {
			w := s.W[0]
			delta, guess := s.Delta(), s.Phi.Dot(w)
			addDifference(s, s.Theta, s.Size*s.Rho*guess)
			w.Add(s.Size*s.Eta*(float64(s.Rho*delta)-guess), s.Phi)
		},
	}},
	{title: "TDC", kernel: tdcKernel, Rule: Rule{
		Name: string(TDC), Description: "TD with a gradient correction; with λ, GTD(λ)",
		Weights: 1, Traces: 1, SolvesTD: true,
		Update: func(s *Step) {
			w, z, rate := s.W[0], accumulate(s, 1), s.Size*s.Eta
			delta, guess := s.Delta(), s.Phi.Dot(w)
			s.Theta.Add(s.Size*delta, z)
			s.Theta.Add(-s.Size*s.Discount*(1-s.Lambda)*z.Dot(w), s.Next)
			w.Add(rate*delta, z)
			w.Add(-rate*guess, s.Phi)
		},
	}},
	{title: "TDRC", kernel: tdrcKernel, Rule: Rule{
		Name: string(TDRC), Description: "TDC with regularised corrections",
		Weights: 1, Parameters: map[string]float64{"beta": 1}, SolvesTD: true,
		Update: func(s *Step) {
			w, rate := s.W[0], s.Size*s.Eta
			delta, guess := s.Delta(), s.Phi.Dot(w)
			s.Theta.Add(s.Size*s.Rho*delta, s.Phi)
			s.Theta.Add(-s.Size*s.Rho*s.Discount*guess, s.Next)
			w.Add(-rate*s.Parameter("beta"), w)
			w.Add(rate*(float64(s.Rho*delta)-guess), s.Phi)
		},
	}},
	{title: "HTD", kernel: htdKernel, Rule: Rule{
		Name: string(HTD), Description: "hybrid TD, which corrects only off policy",
		Weights: 1, SolvesTD: true,
		Update: func(s *Step) {
			w, rate := s.W[0], s.Size*s.Eta
			delta, guess := s.Delta(), s.Phi.Dot(w)
			s.Theta.Add(s.Size*s.Rho*delta, s.Phi)
			addDifference(s, s.Theta, s.Size*(s.Rho-1)*guess)
			w.Add(rate*s.Rho*delta, s.Phi)
			addDifference(s, w, -rate*guess)
		},
	}},
	{title: "V-trace", kernel: vtraceKernel, Rule: Rule{
		Name: string(VTrace), Description: "TD(0) with importance weights clipped at 1",
		Update: func(s *Step) { s.Theta.Add(s.Size*min(s.Rho, 1)*s.Delta(), s.Phi) },
	}},
	{title: "RG", kernel: rgKernel, Rule: Rule{
		Name: string(RG), Description: "residual gradient",
		Update: func(s *Step) { addDifference(s, s.Theta, s.Size*s.Rho*s.Delta()) },
	}},
	{title: "ETD", kernel: etdKernel, Rule: Rule{
		Name: string(ETD), Description: "emphatic TD(λ)",
		Traces: 1, ScalarTraces: 1,
		Update: func(s *Step) {
			followOn := float64(s.Discount*s.ScalarTraces[0]) + 1
			s.ScalarTraces[0] = s.Rho * followOn
			z := accumulate(s, s.Lambda+float64((1-s.Lambda)*followOn))
			s.Theta.Add(s.Size*s.Delta(), z)
		},
	}},
	{title: "true online TD", kernel: trueOnlineKernel, noEta: true, Rule: Rule{
		Name: string(TrueOnline), Description: "true online TD(λ), with a Dutch trace",
		Weights: 1, Traces: 1, OnPolicy: true, SolvesTD: true,
		Update: func(s *Step) {
			move, z := s.W[0], s.Z[0]
			delta, drift := s.Delta(), s.Phi.Dot(move)
			z.Scale(s.Discount * s.Lambda)
			z.Add(1-float64(s.Size*z.Dot(s.Phi)), s.Phi)
			clear(move)
			move.Add(s.Size*(delta+drift), z)
			move.Add(-s.Size*drift, s.Phi)
			s.Theta.Add(1, move)
		},
	}},
	{title: "average-reward TD", kernel: averageRewardKernel, Rule: Rule{
		Name: string(AverageReward), Description: "average-reward TD(λ), which ignores the discount",
		Scalars: 1, Traces: 1, OnPolicy: true,
		Update: func(s *Step) {
			z, excess := s.Z[0], s.Reward-s.Scalars[0]
			z.Scale(s.Lambda)
			z.Add(1, s.Phi)
			s.Theta.Add(s.Size*(excess+s.Next.Dot(s.Theta)-s.Phi.Dot(s.Theta)), z)
			s.Scalars[0] += float64(s.Size * s.Eta * excess)
		},
	}},
	{title: "SGD", kernel: sgdKernel, Rule: Rule{
		Name: string(SGD), Description: "regression of the reward on the features",
		Update: func(s *Step) { s.Theta.Add(s.Size*s.Rho*(s.Reward-s.Phi.Dot(s.Theta)), s.Phi) },
	}},
}

// accumulate sets the trace z to ρ(γλz + emphasis × φ), and returns it.
func accumulate(s *Step, emphasis float64) Vector {
	z := s.Z[0]
	z.Scale(s.Rho * s.Discount * s.Lambda)
	z.Add(s.Rho*emphasis, s.Phi)
	return z
}

// addDifference adds scale × (φ − γφ′) to v.
func addDifference(s *Step, v Vector, scale float64) {
	v.Add(scale, s.Phi)
	v.Add(-scale*s.Discount, s.Next)
}

// Rules returns copies of the built-in rules. Each one's Name is its [Algorithm].
func Rules() []Rule {
	rules := make([]Rule, len(builtIns))
	for i, b := range builtIns {
		rules[i] = b.copy()
	}
	return rules
}

func (d *definition) copy() Rule {
	rule := d.Rule
	rule.Parameters = maps.Clone(rule.Parameters)
	return rule
}

func builtInNames() string {
	names := make([]string, len(builtIns))
	for i, b := range builtIns {
		names[i] = b.Name
	}
	return strings.Join(names, ", ")
}
