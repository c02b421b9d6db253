package td_test

import (
	"iter"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/td"
)

// textbook is each algorithm as it is usually printed, sharing no code with the package.
type textbook struct {
	td.Method
	theta, w, z                      []float64
	followOn, lastRho, oldV, average float64
}

func (b *textbook) learn(s td.Sample, step, gamma float64) {
	phi, next, rho, lambda := s.Features, s.Next, 1.0, b.Lambda
	if s.Weight != nil {
		rho = *s.Weight
	}
	eta, beta := b.Parameters()["eta"], b.Parameters()["beta"]
	v, vNext, guess, overlap := floats.Dot(phi, b.theta), floats.Dot(next, b.theta), floats.Dot(phi, b.w), floats.Dot(b.z, phi)
	delta := s.Reward + gamma*vNext - v
	b.followOn, b.lastRho = gamma*b.lastRho*b.followOn+1, rho
	for i := range phi {
		switch b.Algorithm {
		case td.ETD:
			b.z[i] = rho * (gamma*lambda*b.z[i] + (lambda+(1-lambda)*b.followOn)*phi[i])
		case td.TrueOnline:
			b.z[i] = gamma*lambda*b.z[i] + (1-step*gamma*lambda*overlap)*phi[i]
		case td.AverageReward:
			b.z[i] = lambda*b.z[i] + phi[i]
		default:
			b.z[i] = rho * (gamma*lambda*b.z[i] + phi[i])
		}
	}
	traceW := floats.Dot(b.z, b.w)
	for i := range phi {
		var theta, w float64
		switch difference := phi[i] - gamma*next[i]; b.Algorithm {
		case td.TD, td.ETD:
			theta = delta * b.z[i]
		case td.SGD:
			theta = rho * (s.Reward - v) * phi[i]
		case td.GTD:
			theta, w = rho*difference*guess, rho*delta*phi[i]-b.w[i]
		case td.GTD2:
			theta, w = rho*difference*guess, (rho*delta-guess)*phi[i]
		case td.TDC:
			theta, w = delta*b.z[i]-gamma*(1-lambda)*next[i]*traceW, delta*b.z[i]-phi[i]*guess
		case td.TDRC:
			theta, w = rho*(delta*phi[i]-gamma*next[i]*guess), (rho*delta-guess)*phi[i]-beta*b.w[i]
		case td.HTD:
			theta, w = rho*delta*phi[i]+(rho-1)*difference*guess, rho*delta*phi[i]-difference*guess
		case td.VTrace:
			theta = min(rho, 1) * delta * phi[i]
		case td.RG:
			theta = rho * delta * difference
		case td.TrueOnline:
			theta = (delta+v-b.oldV)*b.z[i] - (v-b.oldV)*phi[i]
		case td.AverageReward:
			theta = (s.Reward - b.average + vNext - v) * b.z[i]
		}
		b.theta[i] += step * theta
		b.w[i] += step * eta * w
	}
	b.oldV, b.average = vNext, b.average+step*eta*(s.Reward-b.average)
	if s.Terminal {
		clear(b.z)
		b.followOn = 0
	}
}

func TestModelAndStreamFollowTheTextbook(t *testing.T) {
	const step, tolerance = 0.05, 1e-11
	for _, features := range []int{0, 3} {
		for _, builtIn := range everyMethod() {
			p := testproblem.Process(t, suited(builtIn, features, features))
			_, d := p.Features().Dims()
			for _, method := range []td.Method{builtIn, asOwn(builtIn)} {
				model, stream := must(p.Model(method)), must(method.Stream(0.9))
				book := textbook{Method: builtIn, theta: make([]float64, d), w: make([]float64, d), z: make([]float64, d)}
				enumerated, streamed, k := model.Theta0(), model.Theta0(), 0
				updates, stop := iter.Pull(model.Updates(testproblem.Rand(7)))
				for _, sample := range p.Walk(testproblem.Rand(7)) {
					book.learn(sample, step, 0.9)
					u, _ := updates()
					u.Apply(enumerated, step)
					must(stream.Update(sample)).Apply(streamed, step)
					k++
					if k == 300 {
						break
					}
				}
				stop()
				if !floats.EqualApprox(enumerated[:d], book.theta, tolerance) || !floats.EqualApprox(streamed, enumerated, tolerance) {
					t.Errorf("%v: model %v, stream %v, textbook %v", method, enumerated, streamed, book.theta)
				}
			}
		}
	}
}

// With tabular features these methods all settle on the target policy's value.
func TestTabularFixedPointIsTheValue(t *testing.T) {
	for seed := range 5 {
		for _, method := range everyMethod() {
			if !must(method.Definition()).SolvesTD && method.Algorithm != td.ETD {
				continue
			}
			p := testproblem.Process(t, suited(method, seed, 0))
			metric, err := p.ParameterError(t.Context(), method)
			if value := must(p.Value(t.Context())); err != nil || !floats.EqualApprox(metric.Target, value, 1e-9) {
				t.Errorf("seed %d, %v: θ* = %v, error %v, want %v", seed, method, metric.Target, err, value)
			}
		}
	}
}

// The time average of a long run's updates estimates Ā to about 1/√steps, traces included.
func TestMeanWithATraceMatchesALongRun(t *testing.T) {
	const steps, tolerance = 300_000, 0.02
	for _, algorithm := range []td.Algorithm{td.TD, td.TDC, td.ETD, td.AverageReward} {
		method := td.Method{Algorithm: algorithm, Lambda: 0.8}
		model := must(testproblem.Process(t, suited(method, 1, 2)).Model(method))
		sum, k := mat.NewDense(method.Dim(2), method.Dim(2), nil), 0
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
			t.Errorf("%v: Ā = %v, error %v, sampled %v", method, a, err, sum)
		}
	}
}

func TestParametersAreCheckedAndNamed(t *testing.T) {
	tdrc := td.Method{Algorithm: td.TDRC}.With("eta", 2).With("beta", 3).With("beta", 0.5)
	if tdrc.String() != "TDRC(η=2, beta=0.5)" || tdrc.Text() != "tdrc:beta=0.5,eta=2" || tdrc != tdrc.With("beta", 0.5) {
		t.Errorf("got %v and %s", tdrc, tdrc.Text())
	}
	nothing := func(*td.Step) {}
	for want, method := range map[string]td.Method{
		"the methods are td, gtd,":       {Algorithm: "q"},
		"with one are td, tdc, etd,":     {Algorithm: td.RG, Lambda: 0.5},
		"no auxiliary weights with a":    {Algorithm: td.TrueOnline, AuxiliaryRatio: 2},
		"its parameters are: beta, eta":  tdrc.With("kappa", 1),
		"must be a finite number":        tdrc.With("beta", math.NaN()),
		"both the Algorithm":             {Algorithm: td.TD, Rule: &ownTDC},
		"needs a Name":                   {Rule: &td.Rule{Update: nothing}},
		"must start with a letter":       {Rule: &td.Rule{Name: "a:b", Update: nothing}},
		"has no Update":                  {Rule: &td.Rule{Name: "a"}},
		"each must be from 0":            {Rule: &td.Rule{Name: "a", Traces: -1, Update: nothing}},
		"need not declare lambda":        {Rule: &td.Rule{Name: "a", Parameters: map[string]float64{"lambda": 1}, Update: nothing}},
		"with one word in lower case":    {Rule: &td.Rule{Name: "a", Parameters: map[string]float64{"A b": 1}, Update: nothing}},
		"is for on-policy data":          {Algorithm: td.TrueOnline},
		`reads the parameter "beta"`:     {Rule: &td.Rule{Name: "a", Update: func(s *td.Step) { s.Parameter("beta") }}},
		"panicked: runtime error: index": {Rule: &td.Rule{Name: "a", Update: func(s *td.Step) { s.W[0].Scale(2) }}},
		"replaced a vector of 2 numbers": {Rule: &td.Rule{Name: "a", Update: func(s *td.Step) { s.Theta = nil }}},
	} {
		if _, err := testproblem.Process(t, offPolicy(1, 2)).Model(method); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

// A stream that meets its features one by one learns what it would have with all from the start.
func TestStreamKeepsItsTracesAsItGrows(t *testing.T) {
	method := td.Method{Algorithm: td.ETD, Lambda: 0.5}
	learn := func(first int) []float64 {
		stream, theta := must(method.Stream(0.9)), make([]float64, 2)
		must(stream.Update(td.Sample{Features: []float64{1, 0}[:first], Next: []float64{1, 0}[:first], Reward: 1})).Apply(theta[:first], 0.1)
		must(stream.Update(td.Sample{Features: []float64{0, 1}, Next: []float64{1, 0}, Reward: 1})).Apply(theta, 0.1)
		return theta
	}
	if grown, whole := learn(1), learn(2); !slices.Equal(grown, whole) || grown[0] == 0.1 {
		t.Errorf("got %v, want %v", grown, whole)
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
