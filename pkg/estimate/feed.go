package estimate

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/internal/basis"
	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/internal/progress"
	"github.com/lsalab/lsalab/pkg/td"
)

// reportEvery is the number of rows between two looks at the context.
const reportEvery = 1024

// encoder gives the states of a log their features: [states] by name, and [points] by their coordinates.
type encoder interface {
	// visit counts a record, and returns its features, which are valid until the next call. Their
	// number may grow. The next features of a terminal record are not to be used.
	visit(catalog.Record) (here, next []float64, err error)
	// atDeadEnd tells whether the last record led to a tabular state that has not been left.
	atDeadEnd() bool
	// support lists the features to estimate, with the number of rows on which each is not 0.
	support() (features []int, names []string, visits []int64)
	// remark adds to an estimate what the visits say about it.
	remark(*Estimate)
	// featuresOf returns those of any state. The error is an [lsa.Absent] if the log says nothing about it.
	featuresOf(state string) (model.Vector, error)
}

// feed turns a log into samples.
type feed struct {
	log     *catalog.Log
	encoder encoder
	survey  func(catalog.Record) error // if set, it must see every record before the encoder sees one
}

func newFeed(log *catalog.Log, features *catalog.Features, family string) (*feed, error) {
	switch {
	case log == nil:
		return nil, errors.New("the log is nil")
	case features != nil && family != "":
		return nil, errors.New("give a table of features or a family, not both")
	case features != nil, family == "" && log.Entries() == nil, strings.EqualFold(strings.TrimSpace(family), "tabular"):
		return &feed{log: log, encoder: newStates(features)}, nil
	case family == "":
		family = "raw"
	}
	parsed, err := basis.Parse(family)
	if err != nil {
		return nil, err
	}
	p := &points{family: parsed, entries: log.Entries()}
	f := &feed{log: log, encoder: p}
	if parsed.NeedsRange() {
		f.survey = p.survey
	}
	return f, nil
}

// each hands over the log's records with their samples, and returns how many there were.
func (f *feed) each(ctx context.Context, use func(catalog.Record, td.Sample) error) (rows int64, err error) {
	records, total := f.log.Records(), int64(0)
	if f.survey != nil {
		kept, err := newSpool()
		if err != nil {
			return 0, err
		}
		defer kept.remove()
		total, err = f.walk(ctx, "finding the range of the states", records, 0, func(record catalog.Record) error {
			return errors.Join(f.survey(record), kept.add(record))
		})
		if err != nil {
			return 0, err
		}
		records = kept.records()
	}
	return f.walk(ctx, "transitions", records, total, func(record catalog.Record) (err error) {
		sample := td.Sample{Reward: record.Reward, Terminal: record.Terminal, Weight: &record.Weight}
		sample.Features, sample.Next, err = f.encoder.visit(record)
		if err != nil {
			return err
		}
		return use(record, sample)
	})
}

// walk is one pass over the records, which shows its progress and stops with the context.
func (f *feed) walk(ctx context.Context, task string, records iter.Seq2[catalog.Record, error], total int64, use func(catalog.Record) error) (rows int64, err error) {
	for record, err := range records {
		if err != nil {
			return 0, err
		}
		if rows%reportEvery == 0 {
			progress.Report(ctx, task, rows, total)
			if err := ctx.Err(); err != nil {
				return 0, err
			}
		}
		if err := use(record); err != nil {
			return 0, fmt.Errorf("%s: %w", f.log.Place(record), err)
		}
		rows++
	}
	progress.Report(ctx, task, rows, rows)
	return rows, nil
}

// estimate returns that of an estimator which has had the samples.
func (f *feed) estimate(e Estimator) (*Estimate, error) {
	features, names, visits := f.encoder.support()
	result, err := e.estimate(features, names)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.log.Name(), err)
	}
	result.encoder, result.place = f.encoder, placesOf(features)
	result.weighVisits(visits)
	f.encoder.remark(result)
	result.Notes = append(f.log.Notes(), result.Notes...)
	return result, nil
}
