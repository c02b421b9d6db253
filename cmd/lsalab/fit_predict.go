package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"

	"github.com/lsalab/lsalab/pkg/catalog"
)

// likeFile matches a name that is meant for a file's, even if there is none.
var likeFile = regexp.MustCompile(`(?i)\.(csv|tsv|txt|npz)$`)

// statesToPredict returns the states that --predict names, or lists in files.
func (c *fitCommand) statesToPredict(ctx context.Context) ([]string, error) {
	var states []string
	for _, name := range c.predict {
		if !likeFile.MatchString(name) && !isFile(name) {
			states = append(states, name)
			continue
		}
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		listed, err := catalog.Columns(c.log.columns).ReadStates(ctx, file, name)
		if err := errors.Join(err, file.Close()); err != nil {
			return nil, err
		}
		states = append(states, listed...)
	}
	return states, nil
}

// predict adds the states' values, and a note for each kind of doubt about them.
func (a *fitAnswer) predict(ctx context.Context, states []string) error {
	var doubts []string
	about := make(map[string][]string)
	for _, state := range states {
		p, err := a.Predict(state)
		if err := errors.Join(err, ctx.Err()); err != nil {
			return fmt.Errorf("--predict: %w", err)
		}
		a.predictions = append(a.predictions, p)
		if p.Note != "" && about[p.Note] == nil {
			doubts = append(doubts, p.Note)
		}
		about[p.Note] = append(about[p.Note], p.State)
	}
	for _, doubt := range doubts {
		which := fmt.Sprintf("the prediction for %q", about[doubt][0])
		if others := len(about[doubt]) - 1; others > 0 {
			which += fmt.Sprintf(", and %d more", others)
		}
		a.Notes = append(a.Notes, which+": "+doubt)
	}
	return nil
}
