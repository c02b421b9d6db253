package catalog

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/lsalab/lsalab/pkg/internal/table"
)

var stateLayout = table.Layout{Required: columns{stateColumn}}

// Features is the content of a features file: a column state, and one column
// for each feature.
type Features struct {
	Names  []string             // of the features, in the file's order
	States []string             // in the file's order
	Rows   map[string][]float64 // each state's features
	Notes  []string             // what a user should know about the file

	lines map[string]int
}

// ReadFeatures reads a features file. The name is for messages. A column without
// any number, such as one of remarks, is left out with a note.
func ReadFeatures(r io.Reader, name string) (*Features, error) {
	return Columns{}.ReadFeatures(r, name)
}

// ReadFeatures is [ReadFeatures] for a file that goes with a log, and may share its header for the state.
func (c Columns) ReadFeatures(r io.Reader, name string) (*Features, error) {
	headers, err := c.headers(logRoles)
	if err != nil {
		return nil, err
	}
	return readFeatures(r, name, headers, func(string) (bool, error) { return true, nil })
}

// readFeatures reads the rows of the states that are wanted, and passes over the others.
func readFeatures(r io.Reader, name string, headers *table.Headers, wanted func(state string) (bool, error)) (*Features, error) {
	rows, err := table.NewReader(r, name, headers, stateLayout)
	if err != nil {
		return nil, err
	}
	columns := make([]featureColumn, len(rows.Others()))
	for j, c := range rows.Others() {
		columns[j].Column = c
	}
	f := &Features{Rows: make(map[string][]float64), lines: make(map[string]int)}
	for row, err := range rows.Rows() {
		if err != nil {
			return nil, err
		}
		state := row.Name(stateColumn)
		ok, err := wanted(state)
		row.Check(stateColumn, err)
		if row.Err() != nil {
			return nil, row.Err()
		}
		if !ok {
			continue
		}
		if err := f.add(state, row, columns); err != nil {
			return nil, err
		}
	}
	if len(f.States) == 0 {
		return f, nil // the caller knows which state is missing
	}

	for _, c := range columns {
		if c.numeric {
			f.Names = append(f.Names, c.Name)
		} else {
			f.Notes = append(f.Notes, fmt.Sprintf("%s: column %s has no numbers and is ignored", name, table.Quote(c.Name)))
		}
	}
	if len(f.Names) == 0 {
		return nil, fmt.Errorf("%s: there is no column of numbers beside the states", name)
	}
	for state, values := range f.Rows {
		kept := values[:0]
		for j, c := range columns {
			if c.numeric {
				kept = append(kept, values[j])
			}
		}
		f.Rows[state] = slices.Clip(kept)
	}
	return f, nil
}

// featureColumn is a column that is a feature if it has a number, and must then
// have nothing else.
type featureColumn struct {
	*table.Column
	numeric bool
	fault   error // of its first cell that is no number
}

func (f *Features) add(state string, row *table.Row, columns []featureColumn) error {
	switch states := len(f.States) + 1; {
	case f.lines[state] > 0:
		return row.Errorf("state %s already has features, on line %d", table.Quote(state), f.lines[state])
	case states > maxStates || states*len(columns) > maxNumbers:
		return row.Errorf("the file is past the limit of %d states or %d numbers", maxStates, maxNumbers)
	}
	values := make([]float64, len(columns))
	for j := range columns {
		c, cell := &columns[j], *row // a copy keeps this column's fault apart
		values[j] = cell.Number(c.Column)
		c.numeric = c.numeric || cell.Err() == nil || looksNumeric(row.Cell(c.Column))
		if c.fault == nil {
			c.fault = cell.Err()
		}
		if c.numeric && c.fault != nil {
			return c.fault
		}
	}
	f.States, f.Rows[state], f.lines[state] = append(f.States, state), values, row.Line
	return nil
}

// looksNumeric tells whether a cell that was refused is a failed number, such as
// 1,234, NaN or #DIV/0!, and not a remark.
func looksNumeric(cell string) bool {
	return cell != "" && strings.ContainsRune("0123456789+-.#", rune(cell[0])) ||
		slices.Contains([]string{"nan", "inf", "true", "false"}, strings.ToLower(cell))
}
