package lab

import (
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
				_, _, err := computed(rows[i]) // Now, so that the work counts as this row's.
				return err
			})
			if err != nil {
				return dataframe.DataFrame{}, err
			}
		}
		return frameOf(rows)
	})}
}

// frameOf returns the dataframe of rows. It has a column of notes if any [Number] in them has one.
func frameOf(rows []Row) (df dataframe.DataFrame, err error) {
	plain, notes := make([]Row, len(rows)), make([]string, len(rows))
	for i, row := range rows {
		plain[i], notes[i], err = computed(row)
		if err != nil {
			return df, err
		}
	}
	if strings.Join(notes, "") != "" {
		for i := range plain {
			plain[i] = append(plain[i], noteColumn, notes[i])
		}
	}
	defer failBriefly()
	return display.Table(plain), nil
}

// computed returns a row with a float64 for each Number, and their notes.
func computed(row Row) (Row, string, error) {
	row = slices.Clone(row)
	var notes []string
	for i := 1; i < len(row); i += 2 {
		n, ok := row[i].(Number)
		if !ok {
			continue
		}
		r, err := n.inTable()
		if err != nil {
			return nil, "", err
		}
		row[i] = r.value
		if name, _ := row[i-1].(string); r.note != "" {
			notes = append(notes, name+": "+r.note)
		}
	}
	return row, strings.Join(notes, noteSeparator), nil
}
