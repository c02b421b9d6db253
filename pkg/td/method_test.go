package td_test

import (
	"iter"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/td"
)

var methods = []td.Method{
	{}, {Lambda: 0.7}, {Lambda: 1}, {Algorithm: td.SGD},
	{Algorithm: td.GTD, AuxiliaryRatio: 2}, {Algorithm: td.GTD2}, {Algorithm: td.TDC, AuxiliaryRatio: 0.5},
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

// textbook is each algorithm as it is usually printed, sharing no code with the package.
type textbook struct {
	td.Method
	discount    float64
	theta, w, z []float64
}

func (b *textbook) learn(s td.Sample, step float64) {
	phi, next, rho, eta := s.Features, s.Next, *s.Weight, b.AuxiliaryRatio
	if eta == 0 {
		eta = 1
	}
	delta := s.Reward + b.discount*floats.Dot(next, b.theta) - floats.Dot(phi, b.theta)
	residual, guess := s.Reward-floats.Dot(phi, b.theta), floats.Dot(phi, b.w)
	for i := range phi {
		switch b.Algorithm {
		case td.SGD:
			b.theta[i] += step * rho * residual * phi[i]
		case td.GTD:
			b.theta[i] += step * rho * (phi[i] - b.discount*next[i]) * guess
			b.w[i] += step * eta * (rho*delta*phi[i] - b.w[i])
		case td.GTD2:
			b.theta[i] += step * rho * (phi[i] - b.discount*next[i]) * guess
			b.w[i] += step * eta * (rho*delta - guess) * phi[i]
		case td.TDC:
			b.theta[i] += step * rho * (delta*phi[i] - b.discount*next[i]*guess)
			b.w[i] += step * eta * (rho*delta - guess) * phi[i]
		default:
			b.z[i] = rho * (b.discount*b.Lambda*b.z[i] + phi[i])
			b.theta[i] += step * delta * b.z[i]
		}
	}
	if s.Terminal {
		clear(b.z)
	}
}

func TestModelAndStreamFollowTheTextbook(t *testing.T) {
	const step, tolerance = 0.05, 1e-12
	for _, features := range []int{0, 3} {
		p := testproblem.Process(t, offPolicy(features, features))
		_, d := p.Features().Dims()
		for _, method := range methods {
			model, _ := p.Model(method)
			stream, _ := method.Stream(0.9)
			book := textbook{method, 0.9, make([]float64, d), make([]float64, d), make([]float64, d)}
			enumerated, streamed, k := model.Theta0(), model.Theta0(), 0
			updates, stop := iter.Pull(model.Updates(testproblem.Rand(7)))
			for _, sample := range p.Walk(testproblem.Rand(7)) {
				book.learn(sample, step)
				u, _ := updates()
				u.Apply(enumerated, step)
				u, _ = stream.Update(sample)
				u.Apply(streamed, step)
				k++
				if k == 300 {
					break
				}
			}
			stop()
			want := slices.Concat(book.theta, book.w)[:method.Dim(d)]
			if !floats.EqualApprox(enumerated, want, tolerance) || !floats.EqualApprox(streamed, want, tolerance) {
				t.Errorf("%v: model %v, stream %v, textbook %v", method, enumerated, streamed, want)
			}
		}
	}
}

// With tabular features every TD method settles on the target policy's value.
func TestTabularFixedPointIsTheValue(t *testing.T) {
	for seed := range 5 {
		p := testproblem.Process(t, offPolicy(seed, 0))
		value, _ := p.Value(t.Context())
		for _, method := range methods {
			metric, err := p.ParameterError(t.Context(), method)
			if err != nil || method.Algorithm != td.SGD && !floats.EqualApprox(metric.Target, value, 1e-9) {
				t.Errorf("seed %d, %v: θ* = %v, error %v, want %v", seed, method, metric.Target, err, value)
			}
		}
	}
}

// The time average of a long run's updates estimates Ā to about 1/√steps, trace included.
func TestMeanWithATraceMatchesALongRun(t *testing.T) {
	const steps, tolerance = 300_000, 0.01
	model, _ := testproblem.Process(t, offPolicy(1, 2)).Model(td.Method{Lambda: 0.8})
	sum, k := mat.NewDense(2, 2, nil), 0
	for u := range model.Updates(testproblem.Rand(1)) {
		a, _ := u.Matrices()
		sum.Add(sum, a)
		k++
		if k == steps {
			break
		}
	}
	sum.Scale(1.0/steps, sum)
	if a, _, err := model.Mean(t.Context()); err != nil || !mat.EqualApprox(a, sum, tolerance) {
		t.Errorf("Ā = %v, error %v, sampled %v", a, err, sum)
	}
}

func TestStreamGrowsButRefusesBadSamples(t *testing.T) {
	stream, _ := td.Method{Lambda: 1}.Stream(0.5)
	if _, err := stream.Update(td.Sample{Features: []float64{1}, Next: []float64{1}}); err != nil {
		t.Fatal(err)
	}
	if _, err := stream.Update(td.Sample{Features: []float64{1, 1}, Next: []float64{1}}); err == nil {
		t.Error("a ragged sample was accepted")
	}
	u, _ := stream.Update(td.Sample{Features: []float64{0, 1}, Reward: 2, Terminal: true})
	if _, b := u.Matrices(); !floats.Equal(b, []float64{1, 2}) {
		t.Errorf("b = %v, want the reward times the trace [0.5 1]", b)
	}
	if _, err := stream.Update(td.Sample{Features: []float64{1}, Terminal: true}); err == nil {
		t.Error("a shorter sample was accepted")
	}
}
