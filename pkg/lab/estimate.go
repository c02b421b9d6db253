package lab

import (
	"slices"

	"github.com/go-gota/gota/dataframe"

	"github.com/lsalab/lsalab/pkg/display"
	"github.com/lsalab/lsalab/pkg/estimate"
)

// Estimate is a fit to a log. [Show] lists its entries with their 95% intervals.
type Estimate struct{ Lazy[*estimate.Estimate] }

// Table returns the entries of θ, in the columns "entry", "estimate", "standard error", "95% from" and "to".
func (e Estimate) Table() Table {
	return Table{then(e.Lazy, func(fit *estimate.Estimate) (dataframe.DataFrame, error) {
		return display.Columns("entry", fit.Names, "estimate", fit.Theta, "standard error", fit.StdErr, "95% from", fit.Low, "to", fit.High), nil
	})}
}

// Predict returns the values of states, named as in the log, in the columns "state", "value",
// "standard error", "95% from" and "to".
func (e Estimate) Predict(states ...string) Table {
	return Table{then(e.Lazy, func(fit *estimate.Estimate) (dataframe.DataFrame, error) {
		rows := make([]Row, len(states))
		for i, state := range states {
			p, err := fit.Predict(state)
			if err != nil {
				return dataframe.DataFrame{}, err
			}
			rows[i] = Row{"state", p.State, "value", noted(p.Value, p.Note), "standard error", p.StdErr, "95% from", p.Low, "to", p.High}
		}
		return frameOf(rows)
	})}
}

// At returns the value of a state that is a vector, with its interval.
func (e Estimate) At(coordinates ...float64) estimate.Prediction {
	return Must(e.Value().PredictAt(coordinates...))
}

func (log openLog) fitLSTD(discount float64) (*estimate.Estimate, error) {
	lstd, err := estimate.NewLSTD(log.lambda, discount)
	if err != nil {
		return nil, err
	}
	return log.fit(lstd)
}

func (log openLog) fit(estimator estimate.Estimator) (*estimate.Estimate, error) {
	fit, err := estimate.Fit(Context(), log.Log, estimator, log.FitOptions)
	if err == nil && log.Features != nil {
		fit.Notes = slices.Concat(log.Features.Notes, fit.Notes)
	}
	return fit, err
}
