package estimate

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/lsalab/lsalab/pkg/td"
)

const (
	// minSamples is the fewest samples, or averaged iterates, that get an interval.
	minSamples = 30
	// minFreedom is the number of degrees of freedom below which an interval gets a warning.
	minFreedom = 3
)

// Estimator is an [LSTD], an [LSPE] or a [Learner]. None is safe for concurrent use.
type Estimator interface {
	// Observe takes the next sample. The number of features may grow from one sample
	// to the next. A sample that is refused changes nothing.
	Observe(td.Sample) error
	// Break says that the next sample does not continue the last one, although that
	// was not terminal.
	Break()
	// Estimate returns what the samples so far say. More may follow.
	Estimate() (*Estimate, error)

	// estimate is Estimate for the chosen features, whose names are given. All other
	// features have been 0 in every state that was left.
	estimate(features []int, names []string) (*Estimate, error)
}

// Estimate is a parameter vector with its uncertainty. Each slice has an entry for
// each feature, and the uncertainty is NaN where the data cannot tell it.
type Estimate struct {
	Samples   int64
	Names     []string // of the features or states; 0, 1, … for a stream
	Theta     []float64
	StdErr    []float64
	Low, High []float64 // a 95% confidence interval for each entry on its own
	Notes     []string  // what a reader must know to trust the numbers

	span *mat.Dense // an orthonormal basis of the directions that the samples move θ in; nil for all
}

// allFeatures is Estimate for an estimator that has seen d features.
func allFeatures(e Estimator, d int) (*Estimate, error) {
	features, names := make([]int, d), make([]string, d)
	for i := range d {
		features[i], names[i] = i, strconv.Itoa(i)
	}
	return e.estimate(features, names)
}

// newEstimate returns an estimate without intervals.
func newEstimate(samples int64, names []string, theta []float64) *Estimate {
	floats.AddConst(0, theta) // turns −0 into 0
	unknown := slices.Repeat([]float64{math.NaN()}, len(theta))
	return &Estimate{
		Samples: samples, Names: names, Theta: theta,
		StdErr: unknown, Low: slices.Clone(unknown), High: slices.Clone(unknown),
	}
}

// setIntervals takes a row for each entry of θ, which holds each batch's share in
// the entry's error.
func (e *Estimate) setIntervals(shares *mat.Dense) {
	var unsure []string
	for i, theta := range e.Theta {
		stderr, freedom := standardError(shares.RawRowView(i))
		radius := stderr * distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(0.975)
		e.StdErr[i], e.Low[i], e.High[i] = stderr, theta-radius, theta+radius
		if freedom < minFreedom {
			unsure = append(unsure, e.Names[i])
		}
	}
	if unsure != nil {
		e.notef("the data hold too few independent stretches for a reliable interval on %s: "+
			"the run is short for how slowly it mixes, or has not settled", some(unsure))
	}
}

// setSpan records a span, unless it is nil, and says what it means.
func (e *Estimate) setSpan(span *mat.Dense) {
	if span == nil {
		return
	}
	// A feature that takes part in no dependence lies in the span, up to rounding.
	const inSpan = 1 - 1e-12
	var involved []string
	for i, name := range e.Names {
		if floats.Norm(span.RawRowView(i), 2) < inSpan {
			involved = append(involved, name)
		}
	}
	d, rank := span.Dims()
	e.span = span
	e.notef("the %d features are linearly dependent on these samples, with rank %d: many θ give the same values, "+
		"and this is the one nearest the start; the dependence is among %s", d, rank, some(involved))
}

// moveTo turns LSTD's estimate into that of another method, which has reached theta. At a distance D
// from LSTD's estimate, whose standard error is s, its root-mean-square error is
//
//	√(s² + D²),
//
// and 1.96 times that covers θ* with probability 95% or more for every D.
func (e *Estimate) moveTo(thetas []float64, method string) {
	// farApart is the distance, in standard errors, that chance does not explain.
	const farApart = 5
	var far []string
	for i, theta := range thetas {
		distance := math.Abs(theta - e.Theta[i])
		if distance > farApart*e.StdErr[i] && distance > 1e-6*math.Abs(theta) {
			far = append(far, e.Names[i])
		}
		radius := math.Hypot(e.High[i]-e.Theta[i], distuv.UnitNormal.Quantile(0.975)*distance)
		e.Theta[i], e.StdErr[i], e.Low[i], e.High[i] = theta, math.Hypot(e.StdErr[i], distance), theta-radius, theta+radius
	}
	if far != nil {
		e.notef("%s is far from LSTD on %s: it has not settled, or its step leaves a bias, and the intervals are widened to allow for that", method, some(far))
	}
}

func (e *Estimate) notef(format string, args ...any) {
	e.Notes = append(e.Notes, fmt.Sprintf(format, args...))
}

// standardError returns the standard deviation of the sum of a stationary series
// that has been centred, and the degrees of freedom of that estimate. It adds up the
// autocovariances until one is within its own noise of 0, so that batches shorter than
// the chain's memory do not pass for independent.
func standardError(series []float64) (stderr, freedom float64) {
	n, norm := float64(len(series)), floats.Norm(series, 2)
	if norm == 0 {
		return 0, n - 1
	}
	x, fourth := make([]float64, len(series)), 0.0
	for j, v := range series {
		x[j] = v / norm
		fourth += x[j] * x[j] * x[j] * x[j]
	}
	inflation, window := 1.0, 1.0
	for lag := 1; lag <= len(x)/4; lag++ {
		correlation := floats.Dot(x[lag:], x[:len(x)-lag])
		if correlation < 1/math.Sqrt(n) {
			break
		}
		inflation, window = inflation+2*correlation, window+2
	}
	// Centring takes about window/n of the variance away. Where a few batches carry
	// the sum, as with a rare state, 3/fourth counts those that do (Satterthwaite).
	return norm * math.Sqrt(inflation*n/(n-window)), max(1, min(n/window, 3/fourth)-1)
}

// some lists the first few names, for a message.
func some(names []string) string {
	const shown = 6
	list := fmt.Sprintf("%q", names[:min(shown, len(names))])
	list = strings.ReplaceAll(list[1:len(list)-1], `" "`, `", "`)
	if len(names) > shown {
		list += fmt.Sprintf(" and %d more", len(names)-shown)
	}
	return list
}
