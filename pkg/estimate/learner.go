package estimate

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/td"
)

// Options say how a [Learner] runs. Step, Average and Radius are those of an [lsa.Plan].
type Options struct {
	// Step is by default one that suits averaging,
	//
	//	ε_k = (1 − αλ) / (2s √(1 + k/1000)),
	//
	// where s is the largest max(1, ρ)‖φ‖² so far, and 1 − αλ counts as at least 0.05. It is
	// smaller where that would overshoot a rule's own decay, its momentum, or a trace that is not TD's.
	// Its bias would rival the standard error, so it makes {1, 2} the default of Extrapolate.
	Step lsa.Schedule
	// Average is by default the last iterate alone, which has no interval. To keep
	// memory constant, a tail average may reach back up to 1% further than asked.
	Average lsa.Average
	// Radius, if positive, is that of the ball on which each iterate is projected.
	Radius float64
	// Theta0 starts the first features, and the others start at 0.
	Theta0 []float64
	// Extrapolate, such as {1, 2}, runs the method at these multiples of the step and
	// combines the iterates, as [Extrapolate] describes.
	Extrapolate []float64
}

// Learner runs an iterative method on a stream of samples.
//
// Its intervals are for the mean of the averaged iterates, which under Markov noise is
// θ* plus a bias of the order of the step. With a constant step more samples never
// reduce that bias. Extrapolation does, and with the default step it fades faster than
// the standard error: until it has, the intervals are widened by an estimate of it, and so are for θ*.
// An entry has no interval until a run from another start has come to agree with it.
type Learner struct {
	opts     Options
	method   td.Method
	discount float64
	rule     td.Rule
	schedule lsa.Schedule
	damping  float64 // 1 − αλ in the default step; 0 for a step of the user's
	scale    float64 // s in the default step

	runs      *lockstep
	weights   []float64 // of the runs, in their combination
	theta     []float64 // that combination, without auxiliary weights
	samples   int64
	sums      batches    // of theta, over the averaged times
	witnesses *witnesses // nil without averaging
}

// NewLearner returns a method at its start, for a discount from 0 to 1.
func NewLearner(method td.Method, discount float64, opts Options) (*Learner, error) {
	rule, err := method.Definition()
	if err != nil {
		return nil, err
	}
	l := &Learner{opts: opts, method: method, discount: discount, rule: rule, schedule: opts.Step, weights: []float64{1}}
	ratios := []float64{1}
	if reflect.ValueOf(opts.Step).IsZero() {
		l.schedule, l.damping = lsa.Diminishing(0.5, 1000, 0.5), max(0.05, 1-discount*method.Lambda)
		if len(opts.Extrapolate) == 0 {
			opts.Extrapolate = []float64{1, 2}
		}
	}
	if len(opts.Extrapolate) > 0 {
		ratios = slices.Clone(opts.Extrapolate)
		l.weights, err = extrapolationWeights(ratios)
	}
	plan := lsa.Plan{Step: l.schedule, Average: opts.Average, Radius: opts.Radius}
	if err := cmp.Or(err, plan.Check(), model.CheckVector("Theta0", opts.Theta0, len(opts.Theta0))); err != nil {
		return nil, err
	}
	l.theta, l.opts.Theta0 = slices.Clone(opts.Theta0), slices.Clone(opts.Theta0)
	if opts.Average != (lsa.Average{}) {
		l.witnesses, ratios = newWitnesses(ratios, l.damping > 0)
	}
	l.runs, err = newLockstep(method, discount, opts.Theta0, ratios)
	if err != nil {
		return nil, err
	}
	if l.damping > 0 {
		h := habitsOf(method, discount)
		l.damping /= max(1, h.carry)
		l.scale = l.damping * h.decay
	}
	return l, nil
}

// Observe implements [Estimator].
func (l *Learner) Observe(sample td.Sample) error {
	if l == nil || l.runs == nil {
		return errNoEstimator
	}
	if len(sample.Features) < len(l.theta) {
		return fmt.Errorf("the sample has %d features, and θ already has %d", len(sample.Features), len(l.theta))
	}
	if err := l.schedule.Check(l.samples); err != nil {
		return err
	}
	if err := l.runs.observe(sample, func(update *model.Update) float64 { return l.step(sample, update) }); err != nil {
		return err
	}
	l.theta = grow(l.theta, len(sample.Features))
	clear(l.theta)
	for m, iterate := range l.runs.iterates {
		if l.opts.Radius > 0 {
			floats.Scale(min(1, l.opts.Radius/floats.Norm(iterate, 2)), iterate)
		}
		if m < len(l.weights) { // the others are witnesses
			floats.AddScaled(l.theta, l.weights[m], iterate[:len(l.theta)])
		}
	}
	l.samples++

	averaged := l.samples - l.opts.Average.First(l.samples)
	l.sums.keepLast(averaged)
	l.sums.next().addVector(l.theta)
	if l.witnesses != nil {
		l.witnesses.see(l, sample.Features, averaged)
	}
	return nil
}

// Break implements [Estimator].
func (l *Learner) Break() {
	if l != nil && l.runs != nil {
		l.runs.clearTraces()
	}
}

func (l *Learner) turnTo(run int) { l.runs.turnTo(run) }

// Theta returns the last iterate, without averaging and without auxiliary weights.
func (l *Learner) Theta() []float64 {
	if l == nil {
		return nil
	}
	return slices.Clone(l.theta)
}

// Estimate implements [Estimator]. The error is an [lsa.Absent] if the iterates
// have overflowed.
func (l *Learner) Estimate() (*Estimate, error) {
	if l == nil {
		return nil, errNoEstimator
	}
	return allFeatures(l, len(l.theta))
}

func (l *Learner) estimate(features []int, names []string) (*Estimate, error) {
	if l.samples == 0 {
		return nil, errNoSamples
	}
	averaged := float64(l.sums.count())
	theta, shares := make([]float64, len(features)), mat.NewDense(len(features), len(l.sums.list), nil)
	for i, feature := range features {
		row := shares.RawRowView(i)
		for k, b := range l.sums.list {
			if feature < len(b.vector) {
				row[k] = b.vector[feature] / averaged
			}
		}
		theta[i] = floats.Sum(row)
		for k, b := range l.sums.list {
			row[k] -= theta[i] * float64(b.count) / averaged
		}
	}
	if !finite(theta) {
		return nil, lsa.Absent(fmt.Sprintf("%v diverged: the step is too large, or the method is unstable on these data", l.method))
	}

	e := newEstimate(l.samples, names, theta)
	if averaged < minSamples {
		e.notef("an interval needs an average of at least %d iterates, and this one has %v", minSamples, averaged)
		return e, nil
	}
	e.setIntervals(shares)
	l.witnesses.testify(e, features)
	if l.damping == 0 {
		e.notef("the intervals are for the mean of the iterates, which can differ from θ* by a bias of the order of %s", l.bias())
	}
	return e, nil
}

// bias describes the bias that a step of the user's leaves.
func (l *Learner) bias() string {
	order := "the step"
	if len(l.weights) > 1 {
		order = fmt.Sprintf("the step to the power %d", len(l.weights))
	}
	if l.schedule.IsConstant() {
		order += ", however long the run"
	}
	return order
}
