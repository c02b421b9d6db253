package display

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/lsalab/lsalab/pkg/internal/page"
	"github.com/lsalab/lsalab/pkg/internal/visible"
)

// A table shows this many rows and columns: half from each end.
const mostRows, mostColumns = 60, 24

// table is a grid of values to be shown.
type table struct {
	header        []string // nil for none
	rows, columns int
	at            func(i, j int) any
}

func frameTable(df dataframe.DataFrame) (output, error) {
	if df.Err != nil {
		return output{}, fmt.Errorf("display: the dataframe holds an error: %w", df.Err)
	}
	t, notes := withFootnotes(table{df.Names(), df.Nrow(), df.Ncol(), func(i, j int) any {
		e := df.Elem(i, j)
		if e.IsNA() && e.Type() == series.String {
			return e.String()
		}
		return e.Val()
	}})
	return t.output().and(notes.output()), nil
}

func rowTable(row Row) (output, error) {
	names, _, err := row.split()
	if err != nil {
		return output{}, fmt.Errorf("display: %w", err)
	}
	return table{rows: len(names), columns: 2, at: func(i, j int) any { return row[2*i+j] }}.output(), nil
}

func raggedTable(rows [][]float64) output {
	columns := 0
	for _, row := range rows {
		columns = max(columns, len(row))
	}
	return table{rows: len(rows), columns: columns, at: func(i, j int) any {
		if j < len(rows[i]) {
			return rows[i][j]
		}
		return ""
	}}.output()
}

// ends returns the indices below n, or those at each end around a −1 if there are too many.
func ends(n, most int) []int {
	var indices []int
	for i := 0; i < n; i++ {
		if n > most && i == most/2 {
			indices, i = append(indices, -1), n-most/2
		}
		indices = append(indices, i)
	}
	return indices
}

func (t table) output() output {
	if t.columns == 0 {
		return paragraph("(an empty table)")
	}
	var rich, plain strings.Builder
	text := tabwriter.NewWriter(&plain, 0, 0, 2, ' ', 0)
	line := func(tag string, cell func(j int) any) {
		var words []string
		rich.WriteString("<tr>")
		for _, j := range ends(t.columns, mostColumns) {
			word, align := "…", "right"
			if j >= 0 {
				word, align = format(cell(j)), t.alignment(j)
			}
			fmt.Fprintf(&rich, `<%s style="text-align:%s">%s</%[1]s>`, tag, align, page.Escape(word))
			words = append(words, strings.Join(strings.Fields(visible.Text(word)), " "))
		}
		rich.WriteString("</tr>\n")
		fmt.Fprintln(text, strings.Join(words, "\t"))
	}
	rich.WriteString(`<table class="` + page.NoMath + `">` + "\n")
	if t.header != nil {
		rich.WriteString("<thead>")
		line("th", func(j int) any { return t.header[j] })
		rich.WriteString("</thead>")
	}
	rich.WriteString("<tbody>\n")
	for _, i := range ends(t.rows, mostRows) {
		line("td", func(j int) any {
			if i < 0 {
				return "⋮"
			}
			return t.at(i, j)
		})
	}
	rich.WriteString("</tbody></table>")
	_ = text.Flush() // A strings.Builder cannot fail.
	o := output{text: strings.TrimRight(plain.String(), " \n"), html: rich.String()}
	if t.rows > mostRows || t.columns > mostColumns {
		return o.and(paragraph(fmt.Sprintf("%d rows, %d columns", t.rows, t.columns)))
	}
	return o
}

// alignment is left for a column that starts with text, and right for any other.
func (t table) alignment(column int) string {
	if t.rows > 0 && reflect.ValueOf(t.at(0, column)).Kind() == reflect.String {
		return "left"
	}
	return "right"
}

// format writes a value, with floats to five significant digits.
func format(value any) string {
	switch v := value.(type) {
	case nil:
		return "–"
	case float32:
		return format(float64(v))
	case float64:
		switch {
		case math.IsNaN(v):
			return "–"
		case math.IsInf(v, 0):
			return strings.NewReplacer("+", "", "Inf", "∞").Replace(fmt.Sprint(v))
		case v == math.Trunc(v) && math.Abs(v) < 1e6:
			return strconv.Itoa(int(v))
		}
		return strconv.FormatFloat(v, 'g', 5, 64)
	case []float64:
		words := make([]string, len(v))
		for i, x := range v {
			words[i] = format(x)
		}
		return "[" + strings.Join(words, ", ") + "]"
	case [][]float64:
		words := make([]string, len(v))
		for i, row := range v {
			words[i] = format(row)
		}
		return "[" + strings.Join(words, ", ") + "]"
	}
	return fmt.Sprint(value)
}
