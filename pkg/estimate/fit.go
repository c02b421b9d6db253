package estimate

import (
	"context"
	"errors"
	"fmt"

	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/td"
)

// FitOptions say how [Fit] sees a log.
type FitOptions struct {
	// Features give each state's by its name. Without them or a family, states that are vectors are
	// their own features, and other states are tabular: θ has the value of each state that the log
	// leaves, in order of first appearance. A state that it never leaves has value 0.
	Features *catalog.Features
	// Family makes the features of states that are numbers or vectors, as "tiles:8,tiles=8", "rbf:5",
	// "fourier:5" or "polynomial:3" do. It may also be "raw" or "tabular". The features are laid over
	// the range of the log, which a temporary file holds meanwhile, or over a box that is given
	// as in "fourier:5,low=-1.2:-0.07,high=0.6:0.07".
	Family string
	// Table, if set, also gets every transition, for a log that can be read only once.
	Table *Table
}

// Fit reads a log to its end, hands each transition to an estimator that has seen
// none, and returns the estimate. Wherever a row continues no earlier one, the
// trace is cleared.
//
// A [Learner] whose rule settles where TD does has LSTD run beside it, if there are up to 200
// features or 1000 sparse ones, and its standard errors include its distance from LSTD. Its intervals are then for θ*, at any step.
//
// If the features are linearly dependent on the states visited, θ is the solution nearest the
// start, and a note gives their rank.
func Fit(ctx context.Context, log *catalog.Log, e Estimator, opts FitOptions) (*Estimate, error) {
	f, err := newFeed(log, opts.Features, opts.Family)
	if err != nil {
		return nil, err
	}
	if e == nil {
		return nil, errNoEstimator
	}
	if _, named := f.encoder.(*states); opts.Table != nil && !named {
		return nil, errors.New("only a log of named states makes a table; for advice on the step, give the log itself to advise")
	}
	if learner, ok := e.(*Learner); ok {
		e, err = anchor(learner)
		if err != nil {
			return nil, err
		}
	}
	rows, err := f.each(ctx, func(record catalog.Record, sample td.Sample) error {
		err := observe(e, record, sample, f.encoder.atDeadEnd())
		if err != nil || opts.Table == nil {
			return err
		}
		return opts.Table.Add(record)
	})
	if err != nil {
		return nil, err
	}
	result, err := f.estimate(e)
	if err == nil && result.Samples != rows {
		return nil, fmt.Errorf("%s: the estimator had seen other samples before", log.Name())
	}
	return result, err
}

func observe(e Estimator, record catalog.Record, sample td.Sample, deadEnd bool) error {
	e.turnTo(record.Run)
	if record.Starts() {
		e.Break()
	}
	if learner, ok := e.(*anchored); ok {
		return learner.observe(sample, deadEnd)
	}
	return e.Observe(sample)
}
