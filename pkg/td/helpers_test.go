package td_test

import (
	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/td"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// everyMethod returns each built-in rule with its parameters off their defaults, and once more
// with a trace if it can have one.
func everyMethod() (methods []td.Method) {
	for _, rule := range td.Rules() {
		method := td.Method{Algorithm: td.Algorithm(rule.Name)}
		for name := range method.Parameters() {
			if name != "lambda" {
				method = method.With(name, 0.5)
			}
		}
		methods = append(methods, method)
		if _, ok := method.Parameters()["lambda"]; ok {
			methods = append(methods, method.With("lambda", 0.7))
		}
	}
	return methods
}

// asOwn returns a built-in method as a user's, which has no kernel and is probed.
func asOwn(method td.Method) td.Method {
	method.Rule, method.Algorithm = new(must(method.Definition())), ""
	return method
}

// offPolicy returns an episodic problem with two actions and importance weights.
func offPolicy(seed, features int) td.Spec {
	rng := testproblem.Rand(seed)
	spec := testproblem.Rewards(rng, 6, features, 3, true)
	for _, t := range testproblem.Rewards(rng, 6, features, 3, true).Transitions {
		t.Action = 1
		spec.Transitions = append(spec.Transitions, t)
	}
	for range 6 {
		p := 0.4 + 0.2*rng.Float64()
		spec.TargetPolicy = append(spec.TargetPolicy, []float64{p, 1 - p})
	}
	return spec
}

// suited returns that problem, made on-policy if the method needs it.
func suited(method td.Method, seed, features int) td.Spec {
	spec := offPolicy(seed, features)
	if must(method.Definition()).OnPolicy {
		spec.TargetPolicy = nil
	}
	return spec
}

// ownTDC is TDC as a user might write it, with gonum.
var ownTDC = td.Rule{Name: "my TDC", Weights: 1, Update: func(s *td.Step) {
	delta, guess := s.Delta(), floats.Dot(s.Phi, s.W[0])
	floats.AddScaled(s.Theta, s.Size*s.Rho*delta, s.Phi)
	floats.AddScaled(s.Theta, -s.Size*s.Rho*s.Discount*guess, s.Next)
	floats.AddScaled(s.W[0], s.Size*s.Eta*(s.Rho*delta-guess), s.Phi)
}}
