package catalog

import (
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/lsalab/lsalab/pkg/internal/table"
)

// Record is one transition of a [Log].
type Record struct {
	State, Next string // Next may be empty if the record is terminal
	Reward      float64
	Weight      float64 // the importance weight; 1 if the log has none
	Terminal    bool    // the episode ends here, and Next has value 0
	First       bool    // the record does not continue the one before, so a trace starts afresh
	Line        int     // in the file
}

// Log is a CSV file of transitions in time order, read in constant memory. Its
// columns are state, reward and next_state, and optionally terminal, truncated,
// episode and importance_weight.
type Log struct {
	file string
	rows *table.Reader
	read bool

	// A gap is a row that starts elsewhere than the last one led, for no stated reason.
	gaps, firstGap int
}

// ReadLog reads the header of a log. The name is for messages.
func ReadLog(r io.Reader, name string) (*Log, error) {
	rows, err := table.NewReader(r, name, stateColumn, rewardColumn, nextColumn,
		terminalColumn, doneColumn, truncatedColumn, episodeColumn, weightColumn)
	if err != nil {
		return nil, err
	}
	return &Log{file: name, rows: rows}, nil
}

// Name returns the name that was given to [ReadLog].
func (l *Log) Name() string { return l.file }

// Records yields the log's transitions, and can do so once. An error ends the sequence.
func (l *Log) Records() iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		if l.rows == nil || l.read {
			yield(Record{}, errors.New("a log must come from ReadLog, and can be read only once"))
			return
		}
		l.read = true
		last := position{ended: true}
		for row, err := range l.rows.Rows() {
			var record Record
			if err == nil {
				record, err = l.record(row, &last)
			}
			if !yield(record, err) || err != nil {
				return
			}
		}
	}
}

// position is where a row leaves the trajectory.
type position struct {
	state, episode string
	ended          bool
}

func (l *Log) record(row *table.Row, last *position) (Record, error) {
	record := Record{State: row.Name(stateColumn), Reward: row.Number(rewardColumn), Weight: 1, Line: row.Line}
	var truncated bool
	record.Next, record.Terminal, truncated = ending(l.rows, row)
	if l.rows.Has(weightColumn) {
		record.Weight = row.Number(weightColumn)
		if record.Weight < 0 {
			row.Check(weightColumn, fmt.Errorf("%v is negative", record.Weight))
		}
	}
	if err := row.Err(); err != nil {
		return Record{}, err
	}

	episode := row.Cell(episodeColumn)
	// A spreadsheet may name an episode on its first row alone.
	if episode == "" || episode != last.episode && sameCount(episode, last.episode) {
		episode = last.episode
	}
	record.First = last.ended || episode != last.episode
	if !record.First && record.State != last.state {
		if lookAlike(record.State, last.state) {
			return Record{}, row.Errorf("the state is %s, and the row before led to %s; states are names, so spell both the same",
				table.Quote(record.State), table.Quote(last.state))
		}
		l.gaps++
		if l.gaps == 1 {
			l.firstGap = row.Line
		}
		record.First = true
	}
	*last = position{record.Next, episode, record.Terminal || truncated}
	return record, nil
}

// Notes returns what a user should know about the rows read so far.
func (l *Log) Notes() []string {
	if l.rows == nil {
		return nil
	}
	notes := l.rows.Ignored()
	if l.rows.Has(weightColumn) {
		notes = append(notes, l.file+": the column of weights is taken for importance weights")
	}
	if l.rows.Has(episodeColumn) && !l.rows.Has(terminalColumn) && !l.rows.Has(doneColumn) {
		notes = append(notes, l.file+": there is no terminal column, so each episode is taken to be cut short, not ended")
	}
	if l.gaps > 0 {
		notes = append(notes, fmt.Sprintf("%s: on %s, first on line %d, the state is not the one that the row before led to; the trajectory is taken to be cut there, not ended",
			l.file, count(l.gaps, "row"), l.firstGap))
	}
	return notes
}
