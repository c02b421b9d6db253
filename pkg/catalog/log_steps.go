package catalog

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/lsalab/lsalab/pkg/internal/table"
)

// The conventions of a log are told from its first rows. These many let 10,000 parallel actors
// take several turns, and are held in about 30 MB.
const (
	previewRows  = 50_000
	previewBytes = 16 << 20
)

// step is a row of a log, as it is written. A state that the log has no column for is "".
type step struct {
	Record
	episode, actor         string
	done, truncated, first bool
	discount               float64 // NaN if there is no such number

	// A missing cell is a fault only on some rows, and the log's conventions say on which.
	noNext, noReward error
}

// steps yields the rows, once the first of them have told the log's conventions.
func (l *Log) steps() iter.Seq2[step, error] {
	return func(yield func(step, error) bool) {
		p := newPreview(l)
		var last step
		for row, err := range l.rows.Rows() {
			if err == nil {
				last, err = l.step(row, last.episode)
			}
			switch {
			case err != nil:
				if l.runs != nil || l.release(p, yield) {
					yield(step{}, err)
				}
				return
			case l.runs != nil:
				if !yield(last, nil) {
					return
				}
			case p.add(last, row) && !l.release(p, yield):
				return
			}
		}
		if l.runs == nil {
			l.release(p, yield)
		}
	}
}

// release ends the preview, yields its steps and tells whether to go on.
func (l *Log) release(p *preview, yield func(step, error) bool) bool {
	c, err := p.conventions()
	if err != nil {
		yield(step{}, fmt.Errorf("%s: %w", l.file, err))
		return false
	}
	l.runs = newTrajectories(l, c)
	steps := p.steps
	p.steps = nil
	return !slices.ContainsFunc(steps, func(s step) bool { return !yield(s, nil) })
}

// timeLimit matches Gym's mark of a time limit in a printed info dictionary.
var timeLimit = regexp.MustCompile(`TimeLimit\.truncated['"]: (?:np\.)?[Tt]rue`)

// step reads a row. The episode is that of the row before.
func (l *Log) step(row *table.Row, episode string) (step, error) {
	s := step{Record: Record{Line: row.Line, Terminal: row.Bool(terminalColumn)}, discount: math.NaN()}
	if l.rows.Has(stateColumn) {
		s.State = row.Name(stateColumn)
	}
	if l.rows.Has(nextColumn) {
		s.Next, s.noNext = excusably(row, nextColumn, (*table.Row).Name)
	}
	s.Reward, s.noReward = excusably(row, rewardColumn, (*table.Row).Number)
	s.Weight = 1
	if s.noReward == nil { // else no action was taken
		s.Weight = l.weight(row)
	}
	s.done, s.first = row.Bool(doneColumn), row.Bool(firstColumn)
	switch {
	case !looksMissing(row.Cell(truncatedColumn)): // Gym leaves the mark out where it does not apply
		s.truncated = row.Bool(truncatedColumn)
	case l.rows.Has(infoColumn) && !l.rows.Has(truncatedColumn):
		s.truncated = timeLimit.MatchString(row.Cell(infoColumn))
	}
	if l.rows.Has(discountColumn) {
		s.discount = row.Quantity(discountColumn)
	}
	s.actor, s.episode = strings.Clone(table.Plain(row.Cell(actorColumn))), episode
	// A spreadsheet may name an episode on its first row alone.
	if cell := table.Plain(row.Cell(episodeColumn)); cell != "" && cell != episode && !sameCount(cell, episode) {
		s.episode = strings.Clone(cell)
	}
	return s, row.Err()
}

// excusably reads a cell. If it is missing, the fault is returned, and not kept in the row.
func excusably[T any](row *table.Row, c *table.Column, read func(*table.Row, *table.Column) T) (T, error) {
	if !looksMissing(row.Cell(c)) {
		return read(row, c), nil
	}
	cell := *row
	if value := read(&cell, c); cell.Err() == nil {
		return value, nil
	}
	var none T
	return none, cell.Err()
}

// looksMissing tells whether a cell is empty, or is what pandas, R, Python or SQL write for no value.
func looksMissing(cell string) bool {
	switch cell {
	case "", "NA", "N/A", "n/a", "#N/A", "<NA>", "nan", "NaN", "NAN", "None", "null", "NULL":
		return true
	}
	return false
}

// weight reads a row's importance weight.
func (l *Log) weight(row *table.Row) float64 {
	nonnegative := func(c *table.Column) float64 {
		x := row.Number(c)
		if x < 0 {
			row.Check(c, fmt.Errorf("%v is negative", x))
		}
		return x
	}
	switch {
	case l.rows.Has(weightColumn):
		return nonnegative(weightColumn)
	case l.weighsByProbabilities():
		behaviour := nonnegative(behaviourColumn)
		if behaviour == 0 {
			row.Check(behaviourColumn, fmt.Errorf("%s is the probability of an action that was taken, so it must be positive", table.Quote(row.Cell(behaviourColumn))))
		}
		return nonnegative(targetColumn) / cmp.Or(behaviour, 1)
	}
	return 1
}
