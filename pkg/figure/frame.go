package figure

import (
	"cmp"
	"slices"

	"github.com/go-gota/gota/dataframe"
	gota "github.com/go-gota/gota/series"
)

// Bars returns a horizontal bar chart with a row for each row of df, named by
// the column label, and in it a bar for each column in values.
//
// Bars grow from 0. On a log scale they grow from 1 if the values look like factors: they reach 1,
// and all exceed 0.1. Other bars on a log scale grow from the left edge.
func Bars(df dataframe.DataFrame, label string, values ...string) *Figure {
	f := New()
	if len(values) == 0 {
		return f.failf("name a column to draw for each %q", label)
	}
	rows := f.levels(df, label)
	f.bars = make([]string, len(rows.index))
	for i, level := range rows.index {
		f.bars[i] = rows.labels[level]
	}
	for _, name := range values {
		f.series = append(f.series, series{name: name, role: roleOf(name), shape: boxes, xs: f.numbers(df, name)})
	}
	if len(values) == 1 {
		f.X(values[0], Auto)
	}
	return f
}

// HeatMap returns a grid with a cell for each pair of values in the columns x
// and y, coloured by the column z. No pair may occur twice.
//
// The colours span the ordinary cells. A cell that is far larger than the rest, as a diverged run
// is, gets a colour of its own and a line in the legend. [Figure.ZRange] overrides the choice.
func HeatMap(df dataframe.DataFrame, x, y, z string) *Figure {
	f := New().X(x, Auto).Y(y, Auto).Z(z, Auto)
	columns, rows, values := f.levels(df, x), f.levels(df, y), f.numbers(df, z)
	if f.err != nil {
		return f
	}
	slices.Reverse(rows.labels) // The least y is at the bottom.
	f.heat = newHeat(rows.labels, columns.labels, mostCells)
	taken := make(map[[2]int]bool, len(values))
	for n, v := range values {
		i, j := len(rows.labels)-1-rows.index[n], columns.index[n]
		if taken[[2]int{i, j}] {
			return f.failf("two rows have %s = %s and %s = %s: filter the dataframe first", x, columns.labels[j], y, rows.labels[i])
		}
		taken[[2]int{i, j}] = true
		f.heat.put(i, j, v)
	}
	return f
}

func (f *Figure) column(df dataframe.DataFrame, name string) (gota.Series, bool) {
	switch {
	case df.Err != nil:
		f.failf("the dataframe holds an error: %w", df.Err)
	case !slices.Contains(df.Names(), name):
		f.failf("there is no column %q, only %q", name, df.Names())
	default:
		return df.Col(name), true
	}
	return gota.Series{}, false
}

func (f *Figure) numbers(df dataframe.DataFrame, name string) []float64 {
	column, ok := f.column(df, name)
	if !ok {
		return nil
	}
	if column.Type() == gota.String {
		f.failf("the column %q holds text, not numbers", name)
	}
	return column.Float()
}

// levels are the distinct values of a column: numbers in increasing order, text
// in the order of appearance. Gota's own grouping would merge 1e-9 with 1e-7.
type levels struct {
	name   string // of the column
	labels []string
	index  []int // of each row's label
	text   bool  // the labels speak for themselves
}

// describe returns a level as a legend shows it.
func (l levels) describe(level int) string {
	if l.text {
		return l.labels[level]
	}
	return l.name + " = " + l.labels[level]
}

// differ reports whether two rows have different levels.
func (l levels) differ(rows [2]int) bool { return l.index[rows[0]] != l.index[rows[1]] }

func (f *Figure) levels(df dataframe.DataFrame, name string) levels {
	column, ok := f.column(df, name)
	if !ok {
		return levels{}
	}
	l := levels{name: name, text: column.Type() == gota.String}
	if column.Type() == gota.Float || column.Type() == gota.Int {
		values := column.Float()
		distinct := slices.CompactFunc(slices.Sorted(slices.Values(values)), func(a, b float64) bool { return cmp.Compare(a, b) == 0 })
		l.labels = distinctNumbers(distinct)
		for _, v := range values {
			i, _ := slices.BinarySearch(distinct, v)
			l.index = append(l.index, i)
		}
		return l
	}
	seen := map[string]int{}
	for _, label := range column.Records() {
		if _, ok := seen[label]; !ok {
			seen[label] = len(l.labels)
			l.labels = append(l.labels, label)
		}
		l.index = append(l.index, seen[label])
	}
	return l
}
