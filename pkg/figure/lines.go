package figure

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-gota/gota/dataframe"
)

// Lines returns a plot of each column in ys against the column x. A column whose
// name starts with "bound", "exact" or "simulated" is drawn in that role's style.
//
// Rows that have the same x and different values are not points of one line. The first other
// columns that tell them apart, such as a sweep's k, split the line into several, each with its
// label. If no columns do, a note under the plot says so.
func Lines(df dataframe.DataFrame, x string, ys ...string) *Figure {
	f := New().X(x, Auto)
	if len(ys) == 0 {
		return f.failf("name a column to draw against %q", x)
	}
	t := f.lineTable(df, x, ys...)
	if f.err != nil {
		return f
	}
	all := line{rows: make([]int, len(t.xs))}
	for i := range all.rows {
		all.rows[i] = i
	}
	lines := f.separate(t, []line{all})
	for column, y := range ys {
		for i := range lines {
			lines[i].name = y
		}
		f.addLines(t, column, lines)
	}
	if len(ys) == 1 {
		f.Y(ys[0], Auto)
	}
	return f
}

// LinesBy returns a plot of the column y against the column x, with a line for
// each value in the column group. Other columns split a line as in [Lines].
func LinesBy(df dataframe.DataFrame, x, y, group string) *Figure {
	f := New().X(x, Auto).Y(y, Auto)
	t, groups := f.lineTable(df, x, y), f.levels(df, group)
	if f.err != nil {
		return f
	}
	lines := make([]line, len(groups.labels))
	for g := range lines {
		lines[g].name = groups.describe(g)
	}
	for row, g := range groups.index {
		lines[g].rows = append(lines[g].rows, row)
	}
	f.addLines(t, 0, f.separate(t, lines))
	return f
}

// lineTable is a dataframe with the columns that are to be drawn.
type lineTable struct {
	df     dataframe.DataFrame
	x      string
	xs     []float64
	ys     [][]float64
	others []string // the names of the columns that are on neither axis
}

func (f *Figure) lineTable(df dataframe.DataFrame, x string, ys ...string) lineTable {
	t := lineTable{df: df, x: x, xs: f.numbers(df, x)}
	for _, y := range ys {
		t.ys = append(t.ys, f.numbers(df, y))
	}
	t.others = slices.DeleteFunc(df.Names(), func(name string) bool { return name == x || slices.Contains(ys, name) })
	return t
}

// line is the rows of a dataframe that are to be joined.
type line struct {
	name    string
	detail  string // tells it from the other parts of a line that was split
	sibling bool   // it is such a part, and not the first
	scatter bool   // its points are not to be joined after all
	rows    []int
}

// mostLines is the number of lines that a split may make. More could not be told apart.
const mostLines = 35

// separate splits lines until each has one value at each x. It tries the columns from the left,
// where a table has its keys.
func (f *Figure) separate(t lineTable, whole []line) []line {
	lines, clashes := whole, t.clashes(whole)
	var keys []string
	for _, name := range t.others {
		if len(clashes) == 0 {
			break
		}
		column := f.levels(t.df, name)
		parts := split(lines, column)
		if slices.ContainsFunc(clashes, column.differ) && !t.shattered(parts) {
			lines, clashes, keys = parts, t.clashes(parts), append(keys, name)
		}
	}
	switch {
	case len(clashes) > 0:
		f.note(fmt.Sprintf("Several rows have %s = %s, and no other column sorts them into lines. For one value at each %[1]s, "+
			"filter or average the dataframe first.", t.x, number(t.xs[clashes[0][0]])))
		return whole
	case keys != nil && len(lines) > mostLines:
		f.note(fmt.Sprintf("The points are not joined, because rows with the same %s differ in %s, which would take %d lines. "+
			"Filter the dataframe first.", t.x, list(keys), len(lines)))
		for i := range whole {
			whole[i].scatter = true
		}
		return whole
	}
	return lines
}

// clashes returns pairs of rows of one line that have the same x and different values.
func (t lineTable) clashes(lines []line) [][2]int {
	var pairs [][2]int
	for _, l := range lines {
		firstAt := map[float64]int{}
		for _, row := range l.rows {
			first, seen := firstAt[t.xs[row]]
			if !seen {
				firstAt[t.xs[row]] = row
			} else if slices.ContainsFunc(t.ys, func(y []float64) bool { return cmp.Compare(y[first], y[row]) != 0 }) {
				pairs = append(pairs, [2]int{first, row})
			}
		}
	}
	return pairs
}

// shattered reports whether most rows stand alone, where they could have been joined. A column of
// measurements does that to lines, and a key does not.
func (t lineTable) shattered(lines []line) bool {
	alone := 0
	for _, l := range lines {
		if len(l.rows) == 1 {
			alone++
		}
	}
	return 2*alone > len(t.xs) && slices.Min(t.xs) != slices.Max(t.xs)
}

// split returns a line for each value that a column has in each of the lines.
func split(lines []line, column levels) []line {
	var parts []line
	for _, l := range lines {
		rows := slices.SortedStableFunc(slices.Values(l.rows), func(a, b int) int { return cmp.Compare(column.index[a], column.index[b]) })
		for i, row := range rows {
			if i == 0 || column.differ([2]int{rows[i-1], row}) {
				detail := strings.TrimPrefix(l.detail+", "+column.describe(column.index[row]), ", ")
				parts = append(parts, line{name: l.name, detail: detail, sibling: l.sibling || i > 0})
			}
			last := &parts[len(parts)-1]
			last.rows = append(last.rows, row)
		}
	}
	return parts
}

// addLines adds the series of one drawn column, each in the order of x and with its NaNs marked.
func (f *Figure) addLines(t lineTable, column int, lines []line) {
	for _, l := range lines {
		s := series{name: l.name, detail: l.detail, sibling: l.sibling, role: roleOf(l.name), shape: roleShapes[roleOf(l.name)]}
		if l.scatter {
			s.shape = dots
		}
		for _, row := range slices.SortedStableFunc(slices.Values(l.rows), func(i, j int) int { return cmp.Compare(t.xs[i], t.xs[j]) }) {
			x, y := t.xs[row], t.ys[column][row]
			s.xs, s.ys = append(s.xs, x), append(s.ys, y)
			if math.IsNaN(y) {
				s.absent = append(s.absent, x)
			}
		}
		f.add(s)
	}
}
