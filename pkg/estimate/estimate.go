package estimate

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/td"
)

const (
	// minSamples is the fewest samples, or averaged iterates, that get an interval.
	minSamples = 30
	// minFreedom is the number of degrees of freedom below which an interval gets a warning.
	minFreedom = 3
	// fewVisits is the number of visits below which an interval tends to be too narrow.
	fewVisits = 20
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

	// turnTo makes the next samples those of one of several runs, each of which has its own traces.
	turnTo(run int)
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

	shares *mat.Dense // for each entry of θ, each batch's share in its error; nil without intervals
	offset []float64  // a further error: the distance from LSTD, if the shares are its, or a bias

	// Of a log.
	encoder encoder
	place   places // of the encoder's features
}

// allFeatures is Estimate for an estimator that has seen d features.
func allFeatures(e Estimator, d int) (*Estimate, error) {
	features := make([]int, d)
	for i := range d {
		features[i] = i
	}
	return e.estimate(features, model.Numbered(d))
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
	e.shares = shares
	for i := range e.Theta {
		u := uncertaintyOf(shares.RawRowView(i))
		e.set(i, u)
		if u.freedom < minFreedom {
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

// moveTo turns LSTD's estimate into that of another method, which has reached theta. Its
// uncertainty is LSTD's, widened by the distance between the two.
func (e *Estimate) moveTo(thetas []float64, method string) {
	// farApart is the distance, in standard errors, that chance does not explain.
	const farApart = 5
	var far []string
	offset := floats.SubTo(make([]float64, len(thetas)), thetas, e.Theta)
	for i, theta := range thetas {
		if distance := math.Abs(offset[i]); distance > farApart*e.StdErr[i] && distance > 1e-6*math.Abs(theta) {
			far = append(far, e.Names[i])
		}
		u := e.uncertainty(i)
		e.Theta[i] = theta
		e.set(i, u)
	}
	e.widen(offset)
	if far != nil {
		e.notef("%s is far from LSTD on %s: it has not settled, or its step leaves a bias, and the intervals are widened to allow for that", method, some(far))
	}
}

// widen allows for an error of θ that the batches do not show.
func (e *Estimate) widen(offset []float64) {
	e.offset = offset
	for i, distance := range offset {
		e.set(i, e.uncertainty(i).widened(distance))
	}
}

func (e *Estimate) uncertainty(i int) uncertainty {
	return uncertainty{stderr: e.StdErr[i], radius: e.High[i] - e.Theta[i]}
}

func (e *Estimate) withhold(i int) { e.set(i, uncertainty{stderr: math.NaN(), radius: math.NaN()}) }

func (e *Estimate) set(i int, u uncertainty) {
	e.StdErr[i], e.Low[i], e.High[i] = u.stderr, e.Theta[i]-u.radius, e.Theta[i]+u.radius
}

// weighVisits takes the number of rows on which each feature is not 0.
func (e *Estimate) weighVisits(visits []int64) {
	var rare []string
	for i, n := range visits {
		if n < fewVisits && !math.IsNaN(e.StdErr[i]) {
			rare = append(rare, e.Names[i])
		}
		if n <= 1 { // a single sample fits itself exactly, whatever its noise
			e.withhold(i)
		}
	}
	if rare != nil {
		e.notef("fewer than %d transitions bear on %s: an interval there may be too narrow, and one transition gives none", fewVisits, some(rare))
	}
}

func (e *Estimate) notef(format string, args ...any) {
	e.Notes = append(e.Notes, fmt.Sprintf(format, args...))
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
