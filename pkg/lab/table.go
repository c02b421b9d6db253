package lab

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/lsalab/lsalab/pkg/figure"
)

// Table is a lazy gota dataframe. Unlike gota's own, its methods never round a number.
type Table struct{ Lazy[dataframe.DataFrame] }

// TableOf takes a dataframe of the full API, as in TableOf(sweep.Run(…)).
func TableOf(df dataframe.DataFrame, err error) Table {
	return Table{later(func() (dataframe.DataFrame, error) {
		if err != nil {
			return df, err
		}
		return df, df.Err
	})}
}

// Column returns a column of numbers.
func (t Table) Column(name string) Numbers { return Must(numbersIn(t.Value(), name)) }

// Select returns these columns, in this order.
func (t Table) Select(names ...string) Table {
	return t.changed(names, func(df dataframe.DataFrame) (dataframe.DataFrame, error) { return df.Select(names), nil })
}

// Where returns the rows in which a column has this value.
func (t Table) Where(column string, value any) Table {
	return t.changed([]string{column}, func(df dataframe.DataFrame) (dataframe.DataFrame, error) {
		var rows []int
		for i, key := range keys(df.Col(column)) {
			if key == keyOf(value) {
				rows = append(rows, i)
			}
		}
		if rows == nil {
			return df, fmt.Errorf("no row has %s = %v", column, value)
		}
		return df.Subset(rows), nil
	})
}

// Best returns the row with the least value in a column. Given columns to group by, it returns
// such a row for each group that has a value, as in Best("exact", "method").
func (t Table) Best(column string, by ...string) Table {
	return t.changed(by, func(df dataframe.DataFrame) (dataframe.DataFrame, error) {
		values, err := numbersIn(df, column)
		if err != nil {
			return df, err
		}
		groups := make([]string, len(values))
		for _, name := range by {
			for i, key := range keys(df.Col(name)) {
				groups[i] += fmt.Sprintf("%q", key)
			}
		}
		best, place := []int{}, map[string]int{}
		for i, group := range groups {
			switch at, seen := place[group]; {
			case math.IsNaN(values[i]):
			case !seen:
				place[group], best = len(best), append(best, i)
			case values[i] < values[best[at]]:
				best[at] = i
			}
		}
		if len(best) == 0 {
			return df, fmt.Errorf("no row has a value in the column %q: show the table to see why", column)
		}
		return df.Subset(best), nil
	})
}

// changed returns the table after a change that needs some columns.
func (t Table) changed(needs []string, change func(dataframe.DataFrame) (dataframe.DataFrame, error)) Table {
	return Table{then(t.Lazy, func(df dataframe.DataFrame) (dataframe.DataFrame, error) {
		if err := hasColumns(df, needs...); err != nil {
			return df, err
		}
		return TableOf(change(df)).get()
	})}
}

func hasColumns(df dataframe.DataFrame, names ...string) error {
	if df.Nrow() == 0 {
		return errors.New("the table has no rows")
	}
	for _, name := range names {
		if !slices.Contains(df.Names(), name) {
			return fmt.Errorf("there is no column %q, only %q", name, df.Names())
		}
	}
	return nil
}

func numbersIn(df dataframe.DataFrame, name string) (Numbers, error) {
	if err := hasColumns(df, name); err != nil {
		return nil, err
	}
	if df.Col(name).Type() == series.String {
		return nil, fmt.Errorf("the column %q holds text, not numbers", name)
	}
	return df.Col(name).Float(), nil
}

func keys(column series.Series) []string {
	all := make([]string, column.Len())
	for i := range all {
		all[i] = keyOf(column.Val(i))
	}
	return all
}

// keyOf returns a value as text that is the same for equal values, such as 1000000 and 1e6. It forgives
// the last digits of a fraction, so that 0.3 finds what a [Range] computed as 3 × 0.1.
func keyOf(value any) string {
	x, isFloat := value.(float64)
	switch {
	case !isFloat:
		return fmt.Sprint(value)
	case x == math.Trunc(x):
		return fmt.Sprintf("%.0f", x)
	}
	return fmt.Sprintf("%.12g", x)
}

// Lines plots columns against the first one: those that are named, or else all that hold numbers
// but standard errors.
func (t Table) Lines(columns ...string) *figure.Figure {
	if df := t.Value(); df.Ncol() > 0 && df.Types()[0] == series.String {
		Must(df, fmt.Errorf("the first column, %q, holds text: Select another first, or use LinesBy or Bars", df.Names()[0]))
	}
	return t.againstFirst(figure.Lines, columns)
}

// Bars draws a row of bars for each row, named by the first column. It takes columns as Lines does.
func (t Table) Bars(columns ...string) *figure.Figure { return t.againstFirst(figure.Bars, columns) }

func (t Table) againstFirst(draw func(dataframe.DataFrame, string, ...string) *figure.Figure, columns []string) *figure.Figure {
	df := t.Value()
	Must(df, hasColumns(df))
	if len(columns) == 0 {
		for j, name := range df.Names() {
			holdsNumbers := df.Types()[j] == series.Float || df.Types()[j] == series.Int
			if j > 0 && holdsNumbers && !strings.HasSuffix(name, stdErrSuffix) {
				columns = append(columns, name)
			}
		}
	}
	return draw(df, df.Names()[0], columns...)
}

// LinesBy plots the column y against x, with a line for each value in the column group.
func (t Table) LinesBy(x, y, group string) *figure.Figure {
	return figure.LinesBy(t.Value(), x, y, group)
}

// HeatMap draws a cell for each pair of values in the columns x and y, coloured by z.
func (t Table) HeatMap(x, y, z string) *figure.Figure { return figure.HeatMap(t.Value(), x, y, z) }
