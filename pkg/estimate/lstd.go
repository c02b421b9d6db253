package estimate

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/td"
)

// maxDense limits the features where LSTD's sums are dense matrices.
const maxDense = 2000

var (
	errNoEstimator = errors.New("the estimator is nil, or was not made by a constructor")
	errNoSamples   = errors.New("there are no samples to estimate from")
)

// LSTD is least-squares TD(λ): the θ at which all the updates of TD(λ) so far cancel,
//
//	Σ_k A(X_k) θ + b(X_k) = 0.
//
// It has no step to choose, and its intervals are for θ*. With d features a sample
// costs up to O(d²), and an estimate O(d³). If the features are linearly dependent, many θ
// give the same values. It returns the shortest, which is where TD goes from 0, with a note.
type LSTD struct {
	stream   *runStreams
	traced   bool
	features int
	sums     batches
	start    []float64 // of the first features; it picks the solution if there are many
}

// NewLSTD returns LSTD(λ), for a λ and a discount from 0 to 1.
func NewLSTD(lambda, discount float64) (*LSTD, error) {
	stream, err := newRunStreams(td.Method{Lambda: lambda}, discount)
	if err != nil {
		return nil, err
	}
	return &LSTD{stream: stream, traced: lambda > 0}, nil
}

// Observe implements [Estimator].
func (l *LSTD) Observe(sample td.Sample) error {
	if l == nil || l.stream == nil {
		return errNoEstimator
	}
	_, err := l.observe(sample)
	return err
}

// observe also returns the sample's update, which is valid until the next call.
func (l *LSTD) observe(sample td.Sample) (model.Term, error) {
	if d := len(sample.Features); d > maxDense && (l.traced || nonzero(sample.Features) > 1) {
		return model.Term{}, fmt.Errorf("there are %d features, and LSTD takes %d unless they are tabular and λ is 0: use an iterative method", d, maxDense)
	}
	update, err := updateOf(l.stream.Stream, sample)
	if err != nil {
		return model.Term{}, err
	}
	l.features = update.Dim()
	l.sums.next().addTerm(update.Terms()[0], l.features)
	return update.Terms()[0], nil
}

func nonzero(x []float64) int { return floats.Count(func(value float64) bool { return value != 0 }, x) }

func updateOf(stream *td.Stream, sample td.Sample) (*model.Update, error) {
	if d := len(sample.Features); d > model.MaxDim {
		return nil, fmt.Errorf("the sample has %d features, and the limit is %d", d, model.MaxDim)
	}
	update, err := stream.Update(sample)
	return (*model.Update)(update), err
}

// Break implements [Estimator].
func (l *LSTD) Break() {
	if l != nil && l.stream != nil {
		l.stream.Break()
	}
}

func (l *LSTD) turnTo(run int) {
	if l != nil && l.stream != nil {
		l.stream.turnTo(run)
	}
}

// Estimate implements [Estimator]. If the samples do not determine the values, the error is
// an [lsa.Absent] that gives the rank.
func (l *LSTD) Estimate() (*Estimate, error) {
	if l == nil {
		return nil, errNoEstimator
	}
	return allFeatures(l, l.features)
}

func (l *LSTD) estimate(features []int, names []string) (*Estimate, error) {
	samples := l.sums.count()
	if samples == 0 {
		return nil, errNoSamples
	}
	d, place := len(features), placesOf(features)
	// visit goes through a batch's A and b for the chosen features, with b as column d.
	visit := func(b *batch, add func(i, j int, value float64)) {
		for e, value := range b.entries() {
			if i, j := place.of(int(e.row)), place.of(int(e.column)); i >= 0 && j >= 0 {
				add(i, j, value)
			}
		}
		for row, value := range b.vector {
			if i := place.of(row); i >= 0 {
				add(i, d, value)
			}
		}
	}

	sum := func(weight func() float64) *mat.Dense {
		total := mat.NewDense(d, d+1, nil)
		for _, b := range l.sums.list {
			w := weight()
			visit(b, func(i, j int, value float64) { total.RawRowView(i)[j] += w * value })
		}
		return total
	}

	total := sum(func() float64 { return 1 })
	a := total.Slice(0, d, 0, d)
	system, err := factorize(a, nil)
	if err != nil {
		// Dependent features confine every batch to one span. Another cause does not, and a
		// second sum, with random weights, then reaches outside the span of the first.
		if span := spanOf(total, sum(rand.New(rand.NewPCG(1, 1)).Float64)); span != nil {
			system, err = factorize(a, span)
		}
	}
	if err != nil {
		return nil, err
	}
	start := make([]float64, d)
	for i, feature := range features {
		if feature < len(l.start) {
			start[i] = l.start[feature]
		}
	}
	theta, err := system.solve(a, mat.Col(nil, d, total), start)
	if err != nil {
		return nil, err
	}
	e := newEstimate(samples, names, theta)
	e.setSpan(system.span)
	if samples < minSamples {
		e.notef("an interval needs at least %d samples", minSamples)
		return e, nil
	}

	// To first order, a batch moves θ by −A⁻¹ times the sum of its updates at θ.
	shares, extended := mat.NewDense(d, len(l.sums.list), nil), append(slices.Clone(theta), 1)
	for k, b := range l.sums.list {
		visit(b, func(i, j int, value float64) { shares.RawRowView(i)[k] += value * extended[j] })
	}
	if err := system.cancel(shares); err != nil {
		return nil, err
	}
	e.setIntervals(shares)
	return e, nil
}
