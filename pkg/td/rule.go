package td

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"

	"github.com/lsalab/lsalab/pkg/internal/model"
)

// Rule defines a method by its update, written as its paper prints it. The built-in methods are
// rules too, and [Rules] lists them. Give a rule of your own to a [Method]:
//
//	momentum := &td.Rule{Name: "momentum", Weights: 1, Update: func(s *td.Step) {
//		velocity := s.W[0]
//		velocity.Scale(0.9)
//		velocity.Add(s.Size*s.Rho*s.Delta(), s.Phi)
//		s.Theta.Add(1, velocity)
//	}}
//	model, err := process.Model(td.Method{Rule: momentum})
//
// The library calls Update on inputs of its own, to check that it is linear and to find its A and
// b. A rule that is not linear can still be simulated and fitted. A rule must not be changed once
// it is in use.
//
// The method's iterate is θ, then the vectors W, then the Scalars.
type Rule struct {
	Name        string // for reports and sweeps: letters, digits, spaces and any of -_.+()
	Description string

	// Weights and Scalars count the vectors and the numbers that are learned beside θ. They start at 0.
	Weights, Scalars int
	// CopyTheta0 starts the vectors W at θ₀ instead, as a previous θ or a target network needs.
	CopyTheta0 bool

	// Traces and ScalarTraces count the vectors and the numbers that remember earlier samples. They
	// start at 0, and an episode's end clears them. What depends on θ belongs in the weights.
	Traces, ScalarTraces int

	// Parameters are the defaults of what [Step.Parameter] reads and [Method.With] sets. Their names
	// are in lower case. Besides these, a rule with traces has λ, and one with auxiliary weights η.
	Parameters map[string]float64

	// OnPolicy tells that the update ignores ρ, so that off-policy data must be refused.
	OnPolicy bool
	// SolvesTD promises that with small steps θ settles where TD(λ) does. A fit then takes its
	// confidence intervals from LSTD.
	SolvesTD bool

	// Update makes one update. It must depend on its argument alone, and may be called from
	// several goroutines at once.
	Update func(s *Step)
}

// maxBlocks limits the vectors, and the numbers, of each kind in a rule.
const maxBlocks = 100

var (
	// These keep a method's text unambiguous.
	ruleName      = regexp.MustCompile(`^[\pL\pN][\pL\pN\pM _.+()-]*$`)
	parameterName = regexp.MustCompile(`^\p{Ll}[\p{Ll}\pN_-]*$`)
)

func (r *Rule) check() error {
	counts := []int{r.Weights, r.Scalars, r.Traces, r.ScalarTraces}
	switch {
	case r.Name == "":
		return errors.New("the rule needs a Name")
	case !ruleName.MatchString(r.Name):
		return fmt.Errorf("the rule's name %q must start with a letter or a digit, and have only those, spaces and -_.+()", r.Name)
	case r.Update == nil:
		return fmt.Errorf("the rule %s has no Update", r.Name)
	case slices.Min(counts) < 0 || slices.Max(counts) > maxBlocks:
		return fmt.Errorf("the rule %s has %v Weights, Scalars, Traces and ScalarTraces, and each must be from 0 to %d", r.Name, counts, maxBlocks)
	}
	for _, name := range slices.Sorted(maps.Keys(r.Parameters)) {
		switch value := r.Parameters[name]; {
		case !parameterName.MatchString(name):
			return fmt.Errorf("the rule %s has a parameter %q: name it with one word in lower case", r.Name, name)
		case name == lambdaName || name == etaName:
			return fmt.Errorf("the rule %s need not declare %s: read Step.Lambda or Step.Eta", r.Name, name)
		case math.IsNaN(value) || math.IsInf(value, 0):
			return fmt.Errorf("the rule %s has the default %v for %s, not a finite number", r.Name, value, name)
		}
	}
	return nil
}

// Step is what a [Rule] sees of one update. The rule changes Theta, W, Scalars, Z and
// ScalarTraces in place.
type Step struct {
	Phi, Next Vector  // φ and φ′; Next is 0 if the episode ends
	Reward    float64 // r
	Rho       float64 // the importance weight ρ
	Terminal  bool    // the episode ends

	Size     float64 // the step size ε
	Discount float64 // γ, which is the paper's α
	Lambda   float64 // the method's λ
	Eta      float64 // the method's AuxiliaryRatio η

	Theta   Vector
	W       []Vector
	Scalars []float64

	Z            []Vector
	ScalarTraces []float64

	parameters map[string]float64
}

// Delta returns the TD error at the present θ, so call it before changing that:
//
//	δ = r + γφ′ᵀθ − φᵀθ.
func (s *Step) Delta() float64 {
	return s.Reward + float64(s.Discount*s.Next.Dot(s.Theta)) - s.Phi.Dot(s.Theta)
}

// Parameter returns one of the rule's Parameters. Asking for another is an error of the
// call that runs the rule.
func (s *Step) Parameter(name string) float64 {
	value, ok := s.parameters[name]
	if !ok {
		panic(fmt.Sprintf("it reads the parameter %q, which is not in its Parameters", name))
	}
	return value
}

// Vector has a number for each feature. It is a plain slice, so loops and gonum's floats work
// on it too. Its own methods round alike on all processors, which keeps seeded runs the same.
type Vector []float64

// Dot returns vᵀx.
func (v Vector) Dot(x Vector) float64 { return model.Vector{Value: x}.Dot(v) }

// Add adds scale × x to v.
func (v Vector) Add(scale float64, x Vector) { model.Vector{Value: x}.AddTo(v, scale) }

// Scale multiplies v by a factor.
func (v Vector) Scale(factor float64) {
	for i := range v {
		v[i] = float64(factor * v[i])
	}
}
