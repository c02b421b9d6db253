package catalog

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/lsalab/lsalab/pkg/internal/npz"
	"github.com/lsalab/lsalab/pkg/internal/table"
)

// Record is one transition of a [Log].
type Record struct {
	// State and Next are names, and that of a vector is its tuple, such as (-0.5, 0). Next may be
	// empty if the record is terminal.
	State, Next string
	Reward      float64
	Weight      float64 // the importance weight; 1 if the log has none
	Terminal    bool    // the episode ends here, and Next has value 0
	First       bool    // the record does not continue the one before, so a trace starts afresh
	Line        int     // in the file; an archive's rows count from 1

	// Where parallel actors take turns in a log, each episode under way has a Run number, which
	// is used again once it is over. A First record that Resumes continues the last one of its run.
	Run     int
	Resumes bool
}

// Starts tells whether a record continues no earlier one.
func (r Record) Starts() bool { return r.First && !r.Resumes }

// LogOptions settle what a log does not say for itself.
type LogOptions struct {
	Columns Columns // the log's own headers
	// Autoreset says whether the row after each episode's end is the environment's reset, and no
	// transition, as in Gymnasium 1.x's vector environments. If it is nil, a log that looks so is an error.
	Autoreset *bool
	Terminal  string // states, separated by commas: an episode ends on arriving at one
}

// Log is a CSV file or a NumPy archive of transitions in time order. CSV is read in constant
// memory. The manual's page on logs lists the columns.
type Log struct {
	file    string
	rows    *table.Reader
	options *LogOptions
	headers *table.Headers
	read    bool

	notes *[]string     // on the file and its columns; a pointer keeps the type comparable
	runs  *trajectories // nil until the first rows are read
}

// ReadLog reads the header of a log. The name is for messages.
func ReadLog(r io.Reader, name string) (*Log, error) {
	return ReadLogWith(context.Background(), r, name, LogOptions{})
}

// ReadLogWith is [ReadLog] with options. The context stops the unpacking of an archive.
func ReadLogWith(ctx context.Context, r io.Reader, name string, options LogOptions) (*Log, error) {
	if r == nil {
		return nil, fmt.Errorf("%s: the reader is nil", name)
	}
	headers, err := options.Columns.headers(logRoles)
	if err != nil {
		return nil, err
	}
	l := &Log{file: name, options: &options, headers: headers, notes: new([]string)}
	content := bufio.NewReader(r)
	if npz.Is(content) {
		err = l.openRollout(ctx, content)
	} else {
		l.rows, err = table.NewReader(content, name, headers, logLayouts(headers)...)
	}
	if err != nil {
		return nil, err
	}
	if err := l.checkColumns(); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return l, nil
}

// Name returns the name that was given to [ReadLog].
func (l *Log) Name() string { return l.file }

// Place says where a record is, for a message: the log's name, and a line or an archive's row.
func (l *Log) Place(r Record) string {
	if l.rows == nil {
		return l.file
	}
	return l.file + ": " + l.rows.Place(r.Line)
}

// Entries names the entries of the states, if those are vectors in several columns or in an
// array's rows. Otherwise it returns nil.
func (l *Log) Entries() []string {
	switch {
	case l.rows == nil:
		return nil
	case l.rows.Has(stateColumn):
		return l.rows.Entries(stateColumn)
	}
	return l.rows.Entries(nextColumn)
}

// Records yields the log's transitions, and can do so once. An error ends the sequence, and
// may come after the last transition, if it takes them all to see that the log is ambiguous.
func (l *Log) Records() iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		if l.rows == nil || l.read {
			yield(Record{}, errors.New("a log must come from ReadLog, and can be read only once"))
			return
		}
		l.read = true
		for s, err := range l.steps() {
			var records []Record
			if err == nil {
				records, err = l.runs.add(s)
			}
			if err != nil {
				yield(Record{}, err)
				return
			}
			for _, record := range records {
				if !yield(record, nil) {
					return
				}
			}
		}
		if err := l.runs.finish(); err != nil {
			yield(Record{}, fmt.Errorf("%s: %w", l.file, err))
		}
	}
}

// Notes returns what a user should know about the rows read so far.
func (l *Log) Notes() []string {
	if l.rows == nil {
		return nil
	}
	var notes []string
	for _, note := range append(l.columnNotes(), l.runs.notes()...) {
		notes = append(notes, l.file+": "+note)
	}
	return notes
}

func (l *Log) notef(format string, args ...any) {
	*l.notes = append(*l.notes, fmt.Sprintf(format, args...))
}
