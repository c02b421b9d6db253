package display

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/lsalab/lsalab/pkg/internal/fields"
)

// Row is a row of a table, as names and values in turn:
//
//	display.Row{"step", 1e-9, "stable", true}
type Row []any

// Table returns a dataframe of rows, each a [Row] or a struct. All have the same
// names, in the same order. A struct's exported fields are named by their
// `table:"name"` tags, if any, and the tag "-" leaves a field out.
//
// Unlike gota's own constructors, it loses nothing: integers and floats of any
// size are numbers, a column that mixes them is float, and the rest is text.
func Table[R any](rows []R) dataframe.DataFrame {
	return Must(fromRows(reflect.ValueOf(rows)))
}

// Tabulate returns the [Table] with the row row(x) for each of xs.
func Tabulate[X, R any](xs []X, row func(X) R) dataframe.DataFrame {
	rows := make([]R, len(xs))
	for i, x := range xs {
		rows[i] = row(x)
	}
	return Table(rows)
}

// Columns returns a dataframe from names and slices of one length, in turn:
//
//	display.Columns("k", plan.At, "exact", curve.Values())
func Columns(namesAndSlices ...any) dataframe.DataFrame {
	return Must(fromColumns(namesAndSlices))
}

// split returns the row's names and values.
func (r Row) split() (names []string, values []any, err error) {
	for pair := range slices.Chunk(r, 2) {
		name, ok := pair[0].(string)
		switch {
		case !ok:
			return nil, nil, fmt.Errorf("names and values must alternate, but %v stands where name %d should", pair[0], len(names)+1)
		case len(pair) == 1:
			return nil, nil, fmt.Errorf("the name %q has no value", name)
		case slices.Contains(names, name):
			return nil, nil, fmt.Errorf("the name %q occurs twice", name)
		}
		names, values = append(names, name), append(values, pair[1])
	}
	return names, values, nil
}

func isRow(t reflect.Type) bool { return t == reflect.TypeFor[Row]() || t.Kind() == reflect.Struct }

// asRow returns a Row as it is, and a struct's exported fields as a Row.
func asRow(v reflect.Value) Row {
	if row, ok := v.Interface().(Row); ok {
		return row
	}
	var row Row
	for _, c := range (fields.Style{}).Columns(v.Type()) {
		row = append(row, c.Name, c.In(v).Interface())
	}
	return row
}

func fromRows(rows reflect.Value) (dataframe.DataFrame, error) {
	if t := rows.Type().Elem(); !isRow(t) {
		return dataframe.DataFrame{}, fmt.Errorf("display: a row must be a display.Row or a struct, not %v", t)
	}
	var header []string
	var columns [][]any
	for i := range rows.Len() {
		names, values, err := asRow(rows.Index(i)).split()
		if i == 0 {
			header, columns = names, make([][]any, len(names))
		}
		if err == nil && !slices.Equal(names, header) {
			err = fmt.Errorf("its names are %q, but the first row's are %q", names, header)
		}
		if err != nil {
			return dataframe.DataFrame{}, fmt.Errorf("display: row %d: %w", i+1, err)
		}
		for j, v := range values {
			columns[j] = append(columns[j], v)
		}
	}
	return frame(header, columns), nil
}

func fromColumns(pairs Row) (dataframe.DataFrame, error) {
	names, values, err := pairs.split()
	if err != nil {
		return dataframe.DataFrame{}, fmt.Errorf("display: %w", err)
	}
	columns := make([][]any, len(names))
	for j, v := range values {
		slice := reflect.ValueOf(v)
		if slice.Kind() != reflect.Slice {
			return dataframe.DataFrame{}, fmt.Errorf("display: the column %q must be a slice, not %T", names[j], v)
		}
		for _, element := range slice.Seq2() {
			columns[j] = append(columns[j], element.Interface())
		}
		if len(columns[j]) != len(columns[0]) {
			return dataframe.DataFrame{}, fmt.Errorf("display: the column %q has %d values, but %q has %d",
				names[j], len(columns[j]), names[0], len(columns[0]))
		}
	}
	return frame(names, columns), nil
}

func frame(names []string, columns [][]any) dataframe.DataFrame {
	if len(names) == 0 {
		return dataframe.DataFrame{}
	}
	all := make([]series.Series, len(names))
	for j, name := range names {
		all[j] = column(name, columns[j])
	}
	return dataframe.New(all...)
}

// column returns a series of the narrowest type that holds all the values.
func column(name string, values []any) series.Series {
	var bools []bool
	var ints []int
	var floats []float64
	for _, value := range values {
		_, named := value.(fmt.Stringer)
		switch v := reflect.ValueOf(value); {
		case named:
		case v.Kind() == reflect.Bool:
			bools = append(bools, v.Bool())
		case v.CanInt():
			ints, floats = append(ints, int(v.Int())), append(floats, float64(v.Int()))
		case v.CanUint() && v.Uint() <= math.MaxInt:
			ints, floats = append(ints, int(v.Uint())), append(floats, float64(v.Uint()))
		case v.CanFloat():
			floats = append(floats, v.Float())
		}
	}
	switch len(values) {
	case len(ints):
		return series.New(ints, series.Int, name)
	case len(floats):
		return series.New(floats, series.Float, name)
	case len(bools):
		return series.New(bools, series.Bool, name)
	}
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = format(v)
	}
	return series.New(texts, series.String, name)
}
