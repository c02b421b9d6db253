package figure

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gota/gota/dataframe"
	gota "github.com/go-gota/gota/series"
)

// Lines returns a plot of each column in ys against the column x. A column whose
// name starts with "bound", "exact" or "simulated" is drawn in that role's style.
func Lines(df dataframe.DataFrame, x string, ys ...string) *Figure {
	f := New().X(x, Auto)
	if len(ys) == 0 {
		return f.failf("name a column to draw against %q", x)
	}
	for _, y := range ys {
		f.addSorted(y, f.numbers(df, x), f.numbers(df, y), roleShapes[roleOf(y)])
	}
	if len(ys) == 1 {
		f.Y(ys[0], Auto)
	}
	return f
}

// LinesBy returns a plot of the column y against the column x, with a line for
// each value in the column group.
func LinesBy(df dataframe.DataFrame, x, y, group string) *Figure {
	f := New().X(x, Auto).Y(y, Auto)
	xs, ys, groups := f.numbers(df, x), f.numbers(df, y), f.levels(df, group)
	if f.err != nil {
		return f
	}
	gx, gy := make([][]float64, len(groups.labels)), make([][]float64, len(groups.labels))
	for row, g := range groups.index {
		gx[g], gy[g] = append(gx[g], xs[row]), append(gy[g], ys[row])
	}
	for g, name := range groups.labels {
		if groups.numeric {
			name = group + " = " + name
		}
		f.addSorted(name, gx[g], gy[g], roleShapes[roleOf(name)])
	}
	return f
}

// Bars returns a horizontal bar chart with a row for each row of df, named by
// the column label, and in it a bar for each column in values.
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
func HeatMap(df dataframe.DataFrame, x, y, z string) *Figure {
	f := New().X(x, Auto).Y(y, Auto).Z(z, Auto)
	columns, rows, values := f.levels(df, x), f.levels(df, y), f.numbers(df, z)
	if f.err != nil {
		return f
	}
	slices.Reverse(rows.labels) // The least y is at the bottom.
	cells := make(map[[2]int]float64, len(values))
	for i, v := range values {
		cell := [2]int{len(rows.labels) - 1 - rows.index[i], columns.index[i]}
		if _, twice := cells[cell]; twice {
			return f.failf("two rows have %s = %s and %s = %s: filter the dataframe first",
				x, columns.labels[cell[1]], y, rows.labels[cell[0]])
		}
		cells[cell] = v
	}
	f.heat = newHeat(rows.labels, columns.labels, func(i, j int) float64 {
		if v, ok := cells[[2]int{i, j}]; ok {
			return v
		}
		return math.NaN()
	})
	return f
}

// addSorted adds a series in the order of x, with its NaNs marked.
func (f *Figure) addSorted(name string, xs, ys []float64, shape shape) {
	if f.err != nil {
		return
	}
	order := make([]int, len(xs))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(xs[i], xs[j]) })
	s := series{name: name, role: roleOf(name), shape: shape}
	for _, i := range order {
		s.xs, s.ys = append(s.xs, xs[i]), append(s.ys, ys[i])
		if math.IsNaN(ys[i]) {
			s.absent = append(s.absent, xs[i])
		}
	}
	f.add(s)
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
	labels  []string
	index   []int // of each row's label
	numeric bool
}

func (f *Figure) levels(df dataframe.DataFrame, name string) levels {
	column, ok := f.column(df, name)
	if !ok {
		return levels{}
	}
	var l levels
	l.numeric = column.Type() == gota.Float || column.Type() == gota.Int
	if l.numeric {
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
