package lab

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/go-gota/gota/dataframe"

	"github.com/lsalab/lsalab/pkg/display"
)

// Row is a row of a table, as names and values in turn. A value may be a [Number].
//
//	lab.Row{"step", 0.1, "error", run.SteadyError()}
type Row = display.Row

// noteColumn holds a row's notes, parted by noteSeparator, as package display expects them.
const noteColumn, noteSeparator = "note", " | "

// stdErrSuffix ends the name of the column that holds another's standard errors.
const stdErrSuffix = ", standard error"

// Tabulate varies one thing. The table's first column has this name and holds xs, and row gives the others.
func Tabulate[X any](name string, xs []X, row func(X) Row) Table {
	xs = slices.Clone(xs)
	return tabulate(len(xs), func(i int) Row { return append(Row{name, xs[i]}, row(xs[i])...) })
}

// Cross varies two things, and has a row for each pair of their values.
func Cross[X, Y any](xName string, xs []X, yName string, ys []Y, row func(X, Y) Row) Table {
	xs, ys = slices.Clone(xs), slices.Clone(ys)
	return tabulate(len(xs)*len(ys), func(i int) Row {
		x, y := xs[i/len(ys)], ys[i%len(ys)]
		return append(Row{xName, x, yName, y}, row(x, y)...)
	})
}

// Rows returns a table of rows that all have the same names.
func Rows(rows ...Row) Table { return tabulate(len(rows), func(i int) Row { return rows[i] }) }

func tabulate(n int, row func(i int) Row) Table {
	return Table{later(func() (dataframe.DataFrame, error) {
		rows := make([]Row, n)
		for i := range rows {
			err := asRow(i, n, func() error {
				rows[i] = row(i)
				_, err := withReadings(rows[i]) // Now, so that the work counts as this row's.
				return err
			})
			if err != nil {
				return dataframe.DataFrame{}, err
			}
		}
		return frameOf(rows)
	})}
}

// frameOf returns the dataframe of rows. If a [Number] in them is simulated, its column gets a
// neighbour for the standard error. If one has a note, the last column holds the notes.
func frameOf(rows []Row) (df dataframe.DataFrame, err error) {
	read := make([]Row, len(rows))
	simulated, hasNotes := map[string]bool{}, false
	for i, row := range rows {
		read[i], err = withReadings(row)
		if err != nil {
			return df, err
		}
		for name, r := range readingsIn(read[i]) {
			simulated[name], hasNotes = simulated[name] || r.stdErr > 0, hasNotes || r.note != ""
		}
	}
	for i, row := range read {
		read[i] = withPlainValues(row, simulated)
		if hasNotes {
			read[i] = append(read[i], noteColumn, notesIn(row))
		}
	}
	defer failBriefly()
	return display.Table(read), nil
}

// withReadings computes each Number in a row.
func withReadings(row Row) (Row, error) {
	row = slices.Clone(row)
	for i, v := range row {
		switch v := v.(type) {
		case Number:
			r, err := v.inTable()
			if err != nil {
				return nil, err
			}
			row[i] = r
		case Numbers:
			row[i] = []float64(v)
		case Comparison, interface{ isLazy() }:
			return nil, fmt.Errorf("%v is no single value, so a row cannot hold it: of a curve, take Last() or Mean()", row[max(0, i-1)])
		}
	}
	return row, nil
}

// readingsIn yields a row's readings, each with its name.
func readingsIn(row Row) iter.Seq2[string, reading] {
	return func(yield func(string, reading) bool) {
		for i := 1; i < len(row); i += 2 {
			if r, ok := row[i].(reading); ok && !yield(fmt.Sprint(row[i-1]), r) {
				return
			}
		}
	}
}

func withPlainValues(row Row, simulated map[string]bool) (plain Row) {
	for pair := range slices.Chunk(row, 2) {
		name := fmt.Sprint(pair[0])
		switch r, ok := pair[len(pair)-1].(reading); {
		case ok && simulated[name]:
			plain = append(plain, pair[0], r.value, name+stdErrSuffix, r.stdErr)
		case ok:
			plain = append(plain, pair[0], r.value)
		default:
			plain = append(plain, pair...)
		}
	}
	return plain
}

func notesIn(row Row) string {
	var notes []string
	for name, r := range readingsIn(row) {
		if r.note != "" {
			notes = append(notes, name+": "+r.note)
		}
	}
	return strings.Join(notes, noteSeparator)
}
