package estimate

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/internal/table"
	"github.com/lsalab/lsalab/pkg/lsa"
)

const errUnvisited = lsa.Absent("the log never leaves it, or any state with its features")

// offSpan is the share of a state's features, outside the span of those in the log, past which
// its value counts as undetermined. It is far above the rounding of that span.
const offSpan = 1e-6

// Prediction is a state's estimated value φᵀθ. Its interval is for φᵀθ*, and so leaves out how far
// the features are from fitting the true values. What the data cannot tell is NaN.
type Prediction struct {
	State     string
	Value     float64
	StdErr    float64
	Low, High float64 // a 95% confidence interval
	Note      string  // why something is NaN, or is not to be trusted
}

// Predict returns the value of a state, named as in the log that was fitted. A vector's name is its tuple.
func (e *Estimate) Predict(state string) (Prediction, error) {
	if e == nil || e.encoder == nil {
		return Prediction{}, errors.New("only an estimate from Fit knows states by name; give PredictAt the features")
	}
	state = table.Canonical(state)
	own, err := e.encoder.featuresOf(state)
	var phi model.Vector
	if err == nil {
		phi, err = e.placed(own)
	}
	if reason := lsa.Reason(err); reason != "" {
		nan := math.NaN()
		return Prediction{state, nan, nan, nan, nan, string(reason)}, nil
	}
	if err != nil {
		return Prediction{}, err
	}
	return e.predict(state, phi), nil
}

// PredictAt is [Estimate.Predict] for a state that is a vector. If the estimate is from a stream
// of samples, and not from a log, the vector is the state's features.
func (e *Estimate) PredictAt(x ...float64) (Prediction, error) {
	switch {
	case e == nil || len(x) == 0:
		return Prediction{}, errors.New("a prediction needs an estimate and a state")
	case e.encoder != nil:
		return e.Predict(table.Tuple(x))
	}
	if err := model.CheckVector("the vector of features", x, len(e.Theta)); err != nil {
		return Prediction{}, err
	}
	return e.predict(table.Tuple(x), model.Vector{Value: x}), nil
}

// placed returns an encoder's features in the order of θ.
func (e *Estimate) placed(own model.Vector) (model.Vector, error) {
	phi := make([]float64, len(e.Theta))
	for k, value := range own.Value {
		i := e.place.of(own.Position(k))
		if i < 0 {
			return own, errUnvisited
		}
		phi[i] = value
	}
	return model.Compress(phi), nil
}

func (e *Estimate) predict(state string, phi model.Vector) Prediction {
	nan := math.NaN()
	p := Prediction{State: state, Value: phi.Dot(e.Theta), StdErr: nan, Low: nan, High: nan}
	for k, value := range phi.Value {
		if i := phi.Position(k); value != 0 && math.IsNaN(e.StdErr[i]) {
			p.Note = fmt.Sprintf("it rests on %q, which has no interval", e.Names[i])
			return p
		}
	}
	switch {
	case e.shares == nil:
		p.Note = "the estimate has no intervals"
		return p
	case !e.determines(phi):
		p.Note = "the log does not determine it, since its features are no combination of those of the states visited; this is the value of the θ nearest the start"
		return p
	}
	u := e.uncertaintyAlong(phi)
	p.StdErr, p.Low, p.High = u.stderr, p.Value-u.radius, p.Value+u.radius
	if u.freedom < minFreedom {
		p.Note = "the data hold too few independent stretches for a reliable interval"
	}
	return p
}

// determines tells whether all the θ that fit the samples give these features one value.
func (e *Estimate) determines(phi model.Vector) bool {
	if e.span == nil {
		return true
	}
	_, rank := e.span.Dims()
	along := make([]float64, rank)
	for k, value := range phi.Value {
		floats.AddScaled(along, value, e.span.RawRowView(phi.Position(k)))
	}
	norm := phi.Norm()
	return norm*norm-floats.Dot(along, along) <= offSpan*offSpan*norm*norm
}
