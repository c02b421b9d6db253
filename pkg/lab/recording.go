package lab

import (
	"fmt"
	"os"
	"regexp"

	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/estimate"
	"github.com/lsalab/lsalab/pkg/internal/lookup"
	"github.com/lsalab/lsalab/pkg/td"
)

// Recording is a log of transitions, from which values can be estimated without a model.
type Recording struct {
	path     string
	discount float64
	options  []LogOptions
}

// LogOptions say how to read a log and what to fit to it.
type LogOptions struct {
	Features string  // a file, or a family such as "tiles:8,tiles=8"; tabular by default
	Lambda   float64 // of LSTD(λ), and of the TD(λ) that Advise tries

	Columns   catalog.Columns // the log's own headers, by role
	Terminal  string          // states, separated by commas: an episode ends on arriving at one
	Autoreset *bool           // whether the row after an episode's end is the environment's reset
}

// LoadLog returns the log in a CSV file or a NumPy archive, to be valued at a discount.
func LoadLog(path string, discount float64, options ...LogOptions) Recording {
	return Recording{path, discount, options}
}

// Fit estimates the values by least-squares TD, which has no step to choose.
func (r Recording) Fit() Estimate {
	return Estimate{fromLog(r, func(log openLog) (*estimate.Estimate, error) { return log.fitLSTD(r.discount) })}
}

// FitWith is Fit with any estimator of package estimate. It must have seen no samples.
func (r Recording) FitWith(estimator estimate.Estimator) Estimate {
	return Estimate{fromLog(r, func(log openLog) (*estimate.Estimate, error) { return log.fit(estimator) })}
}

// Advise estimates, by replaying the log, which constant step is best for a budget of updates.
func (r Recording) Advise(budget int64) Lazy[*estimate.StepAdvice] {
	return fromLog(r, func(log openLog) (*estimate.StepAdvice, error) {
		return estimate.Advise(Context(), log.Log, r.discount, estimate.AdviseOptions{
			Features: log.Features, Family: log.Family, Methods: []td.Method{{Lambda: log.lambda}}, Budget: budget,
		})
	})
}

// Problem returns the reward process whose probabilities are the log's frequencies.
func (r Recording) Problem() Problem {
	return newProblem(fromLog(r, func(log openLog) (*catalog.Problem, error) {
		if log.Family != "" {
			return nil, fmt.Errorf("%s: a problem is made from states with names, and takes features from a file alone, not %q", r.path, log.Family)
		}
		var counts estimate.Table
		for record, err := range log.Records() {
			if err != nil {
				return nil, err
			}
			if err := counts.Add(record); err != nil {
				return nil, fmt.Errorf("%s: %w", log.Place(record), err)
			}
		}
		process, err := counts.Process(r.discount, log.Features)
		return &catalog.Problem{Name: r.path, Description: "estimated from a log", Notes: log.Notes(), Process: process}, err
	}))
}

func (r Recording) shown() ([]any, error) {
	const firstRows = 5
	return fromLog(r, func(log openLog) ([]any, error) {
		var first []Row
		var transitions, ends int
		for record, err := range log.Records() {
			if err != nil {
				return nil, err
			}
			transitions++
			if record.Terminal {
				ends++
			}
			if transitions <= firstRows {
				first = append(first, Row{"state", record.State, "reward", record.Reward, "next state", record.Next, "terminal", record.Terminal})
			}
		}
		parts := []any{fmt.Sprintf("%s has %d transitions, of which %d end an episode. It begins:", r.path, transitions, ends), first}
		for _, note := range log.Notes() {
			parts = append(parts, "Note: "+note+".")
		}
		return parts, nil
	}).get()
}

// openLog is a log that can be read once, with its features.
type openLog struct {
	*catalog.Log
	estimate.FitOptions
	lambda float64
}

// fromLog returns the lazy result of reading the log from its start.
func fromLog[T any](r Recording, read func(openLog) (T, error)) Lazy[T] {
	return later(func() (none T, err error) {
		o, err := atMostOne(r.options)
		if err != nil {
			return none, err
		}
		file, err := lookup.Open(r.path)
		if err != nil {
			return none, err
		}
		defer file.Close()
		log := openLog{lambda: o.Lambda}
		log.FitOptions, err = o.features()
		if err != nil {
			return none, err
		}
		log.Log, err = catalog.ReadLogWith(Context(), file, r.path, catalog.LogOptions{Columns: o.Columns, Terminal: o.Terminal, Autoreset: o.Autoreset})
		if err != nil {
			return none, err
		}
		return read(log)
	})
}

// likeFamily matches a word with any parameters, and not a path such as features.csv.
var likeFamily = regexp.MustCompile(`^\s*\pL{2,}\s*(:.*)?$`)

func (o LogOptions) features() (options estimate.FitOptions, err error) {
	if info, err := os.Stat(o.Features); o.Features == "" || likeFamily.MatchString(o.Features) && (err != nil || info.IsDir()) {
		return estimate.FitOptions{Family: o.Features}, nil
	}
	file, err := lookup.Open(o.Features)
	if err != nil {
		return options, err
	}
	defer file.Close()
	options.Features, err = o.Columns.ReadFeatures(file, o.Features)
	return options, err
}
