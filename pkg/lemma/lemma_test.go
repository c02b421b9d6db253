package lemma_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/bounds"
	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/lemma"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/td"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func wantClose(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !scalar.EqualWithinRel(got, want, 1e-6) {
		t.Errorf("%s is %.10g, want %.10g within 1e-6", what, got, want)
	}
}

// everyLemma checks Lemma 6 at the largest step that it admits, and the others at a far larger one.
func everyLemma(t *testing.T, sys *lsa.System, opts lemma.Options) []lemma.Sides {
	ctx := t.Context()
	c := must(sys.Constants(ctx))
	small := must(bounds.MaxStep(c, bounds.Options{Sharp: opts.Sharp}))
	large := 0.2 / c.Scale / float64(must(c.Tau(small*c.Scale)))
	falling := lsa.Diminishing(large, 50, 1)
	return slices.Concat(must(lemma.Lemma3(ctx, sys, large, opts)), must(lemma.Lemma5Terms(ctx, sys, large, opts)), []lemma.Sides{
		must(lemma.Lemma4(ctx, sys, large, opts)),
		must(lemma.Lemma5(ctx, sys, large, opts)),
		must(lemma.Lemma6(ctx, sys, small, opts)),
		must(lemma.Lemma12(ctx, sys, falling, 50, opts)),
		must(lemma.Lemma13(ctx, sys, falling, 50, opts)),
	})
}

func TestLemmasHoldOnRandomProblems(t *testing.T) {
	for seed := range 24 {
		rng := testproblem.Rand(seed)
		sys := testproblem.System(t, testproblem.General(rng, 3, 1+seed%3))
		if seed%5 == 4 {
			sys = testproblem.Method(t, testproblem.Rewards(rng, 4, 2, 3, true), td.Method{})
		}
		for _, s := range everyLemma(t, sys, lemma.Options{Seed: uint64(seed), Sharp: seed%2 == 0, Random: seed%4 == 3}) {
			if !s.Holds() || s.Left <= 0 && s.Name != "Lemma 6" {
				t.Errorf("seed %d: %v", seed, s)
			}
		}
	}
}

func TestEveryCheckFailsWithTooSmallAConstant(t *testing.T) {
	sys := testproblem.System(t, testproblem.General(testproblem.Rand(1), 3, 2))
	for _, s := range everyLemma(t, sys, lemma.Options{Shrink: 1e-6}) {
		if s.Holds() {
			t.Errorf("no failure: %v", s)
		}
	}
}

func TestSearchFindsKnownWorstCases(t *testing.T) {
	// On Appendix E one step moves Θ by ε(|Θ| + b) at worst, with ε = 1/4 once scaled.
	sys := testproblem.System(t, testproblem.AppendixE())
	three := must(lemma.Lemma3(t.Context(), sys, 0.125, lemma.Options{}))
	wantClose(t, "the ratio of (9)", three[0].Ratio(), 0.5)
	if ratio := three[1].Ratio(); ratio < 0.333 || ratio > 1.0/3+1e-9 {
		t.Errorf("the ratio of (10) is %v, want 1/3", ratio)
	}
	four := must(lemma.Lemma4(t.Context(), sys, 0.125, lemma.Options{}))
	wantClose(t, "the ratio of Lemma 4", four.Ratio(), 1)
	if math.Abs(four.Theta[0]-0.5) > 1e-3 || !slices.Equal(four.Path, []int{0}) {
		t.Errorf("the witness is %v, %v", four.Theta, four.Path)
	}
}

func TestAdversaryBeatsRandomPathsAndStaysOnTheChain(t *testing.T) {
	spec := testproblem.General(testproblem.Rand(3), 3, 2)
	spec.Transition = [][]float64{{0.5, 0.5, 0}, {0, 0.5, 0.5}, {0.5, 0, 0.5}}
	sys := testproblem.System(t, spec)
	random := must(lemma.Lemma3(t.Context(), sys, 1e-4, lemma.Options{Random: true}))[0]
	worst := must(lemma.Lemma3(t.Context(), sys, 1e-4, lemma.Options{}))[0]
	if worst.Ratio() <= random.Ratio() {
		t.Errorf("the adversary finds %v, and chance %v", worst, random)
	}
	for _, path := range [][]int{random.Path, worst.Path} {
		for j := 1; j < len(path); j++ {
			if spec.Transition[path[j-1]][path[j]] == 0 {
				t.Errorf("the path %v is impossible", path)
			}
		}
	}
}

// enumerate returns, over all paths from a witness, the means of Lemma 13's gap,
// of ‖Θ_τ‖² and of Lemma 6's left side.
func enumerate(t *testing.T, spec lsa.Spec, steps lsa.Schedule, tau int, witness lemma.Sides) (gap, size, drift float64) {
	sys := testproblem.System(t, spec)
	c, target := must(sys.Constants(t.Context())), must(sys.FixedPoint(t.Context()))
	mean, _, err := sys.Mean(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	mean.Scale(1/c.Scale, mean)
	p, eps := must(lsa.Lyapunov(mean)), steps.At(int64(tau))*c.Scale
	spec.Start = make([]float64, len(spec.A))
	spec.Start[witness.Path[0]] = 1
	spec.Theta0 = floats.AddTo(make([]float64, len(target)), target, witness.Theta)
	testproblem.Paths(t, testproblem.System(t, spec), steps, tau+1, func(probability float64, thetas [][]float64) {
		centred := func(k int) *mat.VecDense {
			return mat.NewVecDense(len(target), floats.SubTo(make([]float64, len(target)), thetas[k], target))
		}
		now, next := centred(tau), centred(tau+1)
		var v mat.VecDense
		v.MulVec(mean, now)
		v.AddScaledVec(&v, 1/eps, now)
		v.AddScaledVec(&v, -1/eps, next)
		gap += probability * mat.Inner(now, p, &v)
		size += probability * mat.Dot(now, now)
		drift += probability * (mat.Inner(next, p, next) - (1-0.9*eps/c.GammaMax)*mat.Inner(now, p, now))
	})
	return math.Abs(gap), size, drift
}

func TestExpectationsMatchPathEnumeration(t *testing.T) {
	ctx := t.Context()
	for seed := range 6 {
		spec := testproblem.General(testproblem.Rand(seed), 2, 2)
		spec.Transition = [][]float64{{0.6, 0.4}, {0.3, 0.7}}
		sys := testproblem.System(t, spec)
		c := must(sys.Constants(ctx))
		kappa := must(bounds.Kappas(c, bounds.Options{}))
		opts := lemma.Options{Theta: []float64{0.7, -1.3}}

		falling := lsa.Diminishing(0.01, 5, 1)
		tau := must(c.Tau(falling.At(20) * c.Scale))
		got := must(lemma.Lemma13(ctx, sys, falling, 20, opts))
		gap, size, _ := enumerate(t, spec, lsa.Steps(func(j int64) float64 { return falling.At(20 - tau + j) }), int(tau), got)
		wantClose(t, "Lemma 13's left side", got.Left, gap)
		wantClose(t, "Lemma 13's right side", got.Right, falling.At(20-tau)*c.Scale*float64(tau)*(kappa.One*size+kappa.Two))

		step := must(bounds.MaxStep(c, bounds.Options{}))
		got = must(lemma.Lemma6(ctx, sys, step, opts))
		_, _, drift := enumerate(t, spec, lsa.Constant(step), int(must(c.Tau(step*c.Scale))), got)
		wantClose(t, "Lemma 6's left side", got.Left, drift)
	}
}

func TestTermsAddUpToLemma5(t *testing.T) {
	// With b = 0 the gap is (21) alone, and with a constant A it is (22) alone.
	for term := range 2 {
		spec := testproblem.General(testproblem.Rand(term), 2, 2)
		if term == 0 {
			spec.B = [][]float64{{0, 0}, {0, 0}}
		} else {
			spec.A[1] = spec.A[0]
		}
		sys, opts := testproblem.System(t, spec), lemma.Options{Theta: []float64{1, 2}}
		got := must(lemma.Lemma5Terms(t.Context(), sys, 0.01, opts))[term]
		tau := must(must(sys.Constants(t.Context())).Tau(0.01 * must(sys.Constants(t.Context())).Scale))
		gap, _, _ := enumerate(t, spec, lsa.Constant(0.01), int(tau), got)
		wantClose(t, got.Name, got.Left, gap)
	}
}

func TestPrintedLemma12IsFalse(t *testing.T) {
	sys := testproblem.System(t, lsa.Spec{Transition: [][]float64{{1}}, A: [][][]float64{{{-1}}}, B: [][]float64{{0}}})
	got := must(lemma.FalsePrintedLemma12(t.Context(), sys, lsa.Diminishing(0.25, 1, 1), 1, lemma.Options{Theta: []float64{1}}))
	wantClose(t, "the left side", got.Left, 1.0/32)
	wantClose(t, "the right side", got.Right, 9.0/1024)
}

func TestLossesOnAppendixE(t *testing.T) {
	// The noise is independent, so the Markov term is 0 and Lemma 4's bound stands alone.
	const step = 1e-4
	m := step / (1 - 2.5*step)
	want := []float64{m, 8 * step * (m + 0.25), 4*step*(186*m+371.25) + 8*step*(m+0.25), 743.5 * 2 * step / 0.9, 743.5 * 2 * step / 0.9}
	for i, loss := range must(lemma.Losses(t.Context(), testproblem.System(t, testproblem.AppendixE()), step, lemma.Options{})) {
		wantClose(t, loss.Name, loss.Bound, want[i])
	}
}

// With A = −1 and noise b = ±β, g has the variance m + β² and P is 1/2. Large noise
// scales the equations badly, but does not make them hard.
func TestLossesWithLargeNoise(t *testing.T) {
	const noise, step = 1e12, 1e-3
	spec := testproblem.AppendixE()
	spec.A, spec.B = [][][]float64{{{-1}}, {{-1}}}, [][]float64{{noise}, {-noise}}
	m := step * noise * noise / (2 - step)
	losses := must(lemma.Losses(t.Context(), testproblem.System(t, spec), step, lemma.Options{Sharp: true}))
	wantClose(t, losses[1].Name, losses[1].Bound, step*(m+noise*noise))
}

func TestAStepThatOverflowsWhenScaledIsTooLarge(t *testing.T) {
	_, err := lemma.Lemma3(t.Context(), testproblem.System(t, testproblem.AppendixE()), 1e308, lemma.Options{})
	if want := "the step is too large: with τ = 1, ετ is more than 1e+308"; !strings.HasPrefix(string(lsa.Reason(err)), want) {
		t.Errorf("got %v, want the finding %q", err, want)
	}
}

func TestEveryStepOfTheProofLoses(t *testing.T) {
	for seed := range 12 {
		sys := testproblem.System(t, testproblem.General(testproblem.Rand(seed), 3, 2))
		step := must(bounds.MaxStep(must(sys.Constants(t.Context())), bounds.Options{Sharp: seed%2 == 0}))
		for _, loss := range must(lemma.Losses(t.Context(), sys, step, lemma.Options{Sharp: seed%2 == 0})) {
			if loss.Factor < 1 {
				t.Errorf("seed %d: %+v", seed, loss)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	ctx, none := t.Context(), lemma.Options{}
	sys := testproblem.System(t, testproblem.AppendixE())
	periodic := testproblem.AppendixE()
	periodic.Transition = [][]float64{{0, 1}, {1, 0}}
	large := testproblem.Method(t, testproblem.Rewards(testproblem.Rand(0), 200, 0, 3, false), td.Method{})
	failure := func(_ any, err error) error { return err }
	for part, err := range map[string]error{
		"at most 1/4":     failure(lemma.Lemma3(ctx, sys, 0.2, none)),
		"at most 0.05":    failure(lemma.Lemma6(ctx, sys, 0.01, none)),
		"period":          failure(lemma.Lemma5(ctx, testproblem.System(t, periodic), 0.01, none)),
		"size limit":      failure(lemma.Lemma5(ctx, large, 1e-6, none)),
		"below the mixin": failure(lemma.Lemma13(ctx, sys, lsa.Constant(0.01), 0, none)),
		"must not grow":   failure(lemma.Lemma13(ctx, sys, lsa.Steps(func(k int64) float64 { return 1e-3 * float64(k+1) }), 5, none)),
	} {
		if !strings.Contains(string(lsa.Reason(err)), part) {
			t.Errorf("got %v, want a reason with %q", err, part)
		}
	}
	for part, err := range map[string]error{
		"nil":      failure(lemma.Lemma4(ctx, nil, 0.01, none)),
		"positive": failure(lemma.Lemma3(ctx, sys, -1, none)),
		"negative": failure(lemma.Lemma12(ctx, sys, lsa.Constant(0.01), -1, none)),
		"entries":  failure(lemma.Lemma5(ctx, sys, 0.01, lemma.Options{Theta: []float64{1, 2}})),
		"NaN":      failure(lemma.Lemma5(ctx, sys, 0.01, lemma.Options{Theta: []float64{math.NaN()}})),
		"Shrink":   failure(lemma.Lemma5(ctx, sys, 0.01, lemma.Options{Shrink: -1})),
	} {
		if err == nil || lsa.Reason(err) != "" || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v, want an error with %q", err, part)
		}
	}
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	if _, err := lemma.Lemma3(cancelled, sys, 0.01, none); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
}
