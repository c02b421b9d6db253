package estimate

import (
	"context"
	"errors"
	"fmt"

	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/internal/progress"
	"github.com/lsalab/lsalab/pkg/td"
)

// reportEvery is the number of rows between two looks at the context.
const reportEvery = 1024

// FitOptions say how [Fit] sees a log.
type FitOptions struct {
	// Features, if nil, are tabular: θ has the value of each state that the log
	// leaves, in order of first appearance. A state that it never leaves has value 0.
	Features *catalog.Features
	// Table, if set, also gets every transition, for a log that can be read only once.
	Table *Table
}

// Fit reads a log to its end, hands each transition to an estimator that has seen
// none, and returns the estimate. Wherever a row does not continue the one before, the
// trace is cleared.
//
// With up to 200 features, a [Learner] whose rule settles where TD does has LSTD run beside it,
// and its standard errors include its distance from LSTD. Its intervals are then for θ*, at any step.
//
// If the features are linearly dependent on the states visited, θ is the solution nearest the
// start, and a note gives their rank.
func Fit(ctx context.Context, log *catalog.Log, e Estimator, opts FitOptions) (*Estimate, error) {
	switch {
	case log == nil:
		return nil, errors.New("the log is nil")
	case e == nil:
		return nil, errNoEstimator
	}
	if learner, ok := e.(*Learner); ok {
		var err error
		e, err = anchor(learner)
		if err != nil {
			return nil, err
		}
	}
	states := newStates(opts.Features)
	var rows int64
	for record, err := range log.Records() {
		if err != nil {
			return nil, err
		}
		if rows%reportEvery == 0 {
			progress.Report(ctx, "transitions", rows, 0)
			if err := ctx.Err(); err != nil {
				return nil, err
			}
		}
		rows++
		if err := observe(e, states, opts.Table, record); err != nil {
			return nil, fmt.Errorf("%s: line %d: %w", log.Name(), record.Line, err)
		}
	}
	if rows == 0 {
		return nil, fmt.Errorf("%s: the log has no transitions", log.Name())
	}
	progress.Report(ctx, "transitions", rows, rows)

	result, err := states.estimate(e)
	if err == nil && result.Samples != rows {
		err = errors.New("the estimator had seen other samples before")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", log.Name(), err)
	}
	result.Notes = append(log.Notes(), result.Notes...)
	return result, nil
}

func observe(e Estimator, states *states, table *Table, record catalog.Record) error {
	sample := td.Sample{Reward: record.Reward, Terminal: record.Terminal, Weight: &record.Weight}
	var err error
	sample.Features, sample.Next, err = states.visit(record)
	if err != nil {
		return err
	}
	if record.First {
		e.Break()
	}
	if learner, ok := e.(*anchored); ok {
		err = learner.observe(sample, states.atDeadEnd())
	} else {
		err = e.Observe(sample)
	}
	if err != nil || table == nil {
		return err
	}
	return table.Add(record)
}
