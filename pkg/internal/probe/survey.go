package probe

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/internal/absent"
)

// The ways in which a rule can fail to be linear.
const (
	errWeights = absent.Absent("the rule is not linear in what it learns")
	errTrace   = absent.Absent("the rule is not linear in its traces")
	errCoupled = absent.Absent("the rule's traces depend on what it has learned, so it is not linear")
)

// agreement is the share of their inputs' size by which two results of a linear rule may
// differ. It allows for sums of thousands of terms.
const agreement = 1e-11

// Along a line the rule is tried far out on the other side, and at sizes that lie on both
// sides of any likely threshold. A step is never negative.
var (
	vectorScales = []float64{-huge, -0x1p12, 1, 0x1p-30}
	stepScales   = []float64{1}
)

// Traits are what the engines must know of a rule.
type Traits struct {
	NotLinear absent.Absent // why the rule has no A and b; empty if it has
	Traced    bool          // an update depends on the traces that earlier samples left
	Stepped   bool          // some term is not proportional to the step
	Restless  bool          // even at step 0, the update depends on the sample
}

// Survey gathers the traits of a rule, sample by sample. It tries a few random points, so it
// can miss a kink that is confined to a small region.
type Survey struct {
	Traits
	step        float64
	y, other    []float64 // two iterates
	trace       []float64
	atStepZero  []float64 // what became of y, on the first sample
	zero, blank []float64 // an iterate and a trace of zeros
}

// NewSurvey returns the survey of a rule with dim weights and so many numbers in its traces.
// The step should be one that moves an iterate by about its own size.
func NewSurvey(dim, traces int, step float64) *Survey {
	rng := rand.New(rand.NewPCG(1, 1))
	return &Survey{
		step: step, y: random(rng, dim), other: random(rng, dim), trace: random(rng, traces),
		zero: make([]float64, dim), blank: make([]float64, traces),
	}
}

// random returns n numbers of either sign, and of a size from ½ to 1.
func random(rng *rand.Rand, n int) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = math.Copysign((1+rng.Float64())/2, rng.Float64()-0.5)
	}
	return x
}

// Add takes in the rule on one more sample.
func (s *Survey) Add(rule Rule) {
	dim := len(s.y)
	// call returns the new iterate, followed by the new traces.
	call := func(y, trace []float64, step float64) []float64 {
		out := slices.Concat(y, trace)
		rule(out[:dim:dim], out[dim:], step)
		return out
	}
	usual := call(s.y, s.trace, s.step)
	traced := len(s.trace) > 0 && !slices.Equal(usual[:dim], call(s.y, s.blank, s.step)[:dim])
	s.Traced = s.Traced || traced

	ofWeights := func(y []float64) []float64 { return call(y, s.trace, s.step)[:dim] }
	ofTrace := func(trace []float64) []float64 { return call(s.y, trace, s.step) }
	switch {
	case !affine(ofWeights, s.y, vectorScales) || !additive(ofWeights, s.y, s.other):
		s.NotLinear = errWeights
	case s.Traced && !slices.Equal(usual[dim:], call(s.zero, s.trace, s.step)[dim:]):
		s.NotLinear = errCoupled
	case s.Traced && !affine(ofTrace, s.trace, vectorScales):
		s.NotLinear = errTrace
	}

	ofStep := func(step []float64) []float64 { return call(s.y, s.trace, step[0])[:dim] }
	still := call(s.y, s.trace, 0)
	proportional := slices.Equal(still[:dim], s.y) && affine(ofStep, []float64{s.step}, stepScales)
	s.Stepped = s.Stepped || !proportional || s.Traced && !slices.Equal(still[dim:], usual[dim:])
	if s.atStepZero == nil {
		s.atStepZero = still[:dim]
	}
	s.Restless = s.Restless || !near(still[:dim], s.atStepZero, size(s.y))
}

// affine tells whether f(sx) = f(0) + s × slope at each of the scales s.
func affine(f func([]float64) []float64, x, scales []float64) bool {
	at := func(scale float64) []float64 { return f(floats.ScaleTo(make([]float64, len(x)), scale, x)) }
	base, slope := at(0), at(huge)
	floats.Sub(slope, base)
	floats.Scale(1/huge, slope)
	want := make([]float64, len(base))
	for _, scale := range scales {
		floats.AddScaledTo(want, base, scale, slope)
		if !near(at(scale), want, size(base)+math.Abs(scale)*size(slope)) {
			return false
		}
	}
	return true
}

// additive tells whether f(x + y) = f(x) + f(y), far enough out that f(0) does not count.
func additive(f func([]float64) []float64, x, y []float64) bool {
	x, y = floats.ScaleTo(make([]float64, len(x)), huge, x), floats.ScaleTo(make([]float64, len(y)), huge, y)
	fx, fy := f(x), f(y)
	scale := size(fx) + size(fy)
	floats.Add(x, y)
	floats.Add(fx, fy)
	return near(f(x), fx, scale)
}

// near tells whether two vectors agree, up to the rounding of numbers of a given size.
func near(x, y []float64, scale float64) bool {
	return floats.EqualFunc(x, y, func(a, b float64) bool { return math.Abs(a-b) <= agreement*scale })
}

func size(x []float64) float64 { return floats.Norm(x, math.Inf(1)) }
