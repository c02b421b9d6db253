package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/figure"
	"github.com/lsalab/lsalab/pkg/sweep"
	"github.com/lsalab/lsalab/pkg/td"
)

// sweepView shows a sweep at one time.
type sweepView struct {
	rows     dataframe.DataFrame // with a column "case" for the problem, method and λ
	k        int64
	quantity string
}

func newSweepView(df dataframe.DataFrame, grid sweep.Grid, quantity string) sweepView {
	k, general := slices.Max(grid.At), map[string]bool{}
	for _, p := range grid.Problems {
		general[p.Name] = p.Process == nil
	}
	rows := df.Filter(dataframe.F{Colname: "k", Comparator: series.Eq, Comparando: int(k)})
	problems, algorithms := rows.Col("problem").Records(), rows.Col("method").Records()
	cases := make([]string, rows.Nrow())
	for i, lambda := range rows.Col("lambda").Float() {
		cases[i] = td.Method{Algorithm: td.Algorithm(algorithms[i]), Lambda: lambda}.String()
		if general[problems[i]] {
			cases[i] = catalog.Visible(problems[i])
		} else if varies(problems) {
			cases[i] += " on " + catalog.Visible(problems[i])
		}
	}
	return sweepView{rows.Mutate(series.New(cases, series.String, "case")), k, quantity}
}

func varies[T comparable](values []T) bool { return len(slices.Compact(slices.Clone(values))) > 1 }

func (v sweepView) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "The %s after %d updates\n\n", v.quantity, v.k)
	lines := append([]string{"case"}, v.rows.Col("case").Records()...)
	for _, column := range []string{"step", "bound", "exact", "simulated", "stderr"} {
		lines[0] += "\t" + column
		for i, x := range v.rows.Col(column).Float() {
			if math.IsNaN(x) {
				lines[i+1] += "\t–"
			} else {
				lines[i+1] += fmt.Sprintf("\t%.4g", x)
			}
		}
	}
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, strings.Join(lines, "\n"))
	_ = table.Flush()
	return text.String()
}

// save writes each figure that was asked for.
func (v sweepView) save(lines, heatMap string) error {
	title := fmt.Sprintf("After %d updates", v.k)
	if problems := v.rows.Col("problem").Records(); !varies(problems) {
		title = fmt.Sprintf("%s after %d updates", problems[0], v.k)
	}
	if lines != "" {
		if err := v.lines().Title(title).Save(lines); err != nil {
			return err
		}
	}
	if heatMap == "" {
		return nil
	}
	return figure.HeatMap(v.rows, "step", "case", "simulated").Title(title).
		X("step ε", figure.Auto).Y("", figure.Auto).Z("simulated "+v.quantity, figure.Auto).Save(heatMap)
}

// lines plots all three errors for a single case, and otherwise compares the simulations.
func (v sweepView) lines() *figure.Figure {
	switch {
	case !varies(v.rows.Col("case").Records()):
		return figure.Lines(v.rows, "step", "bound", "exact", "simulated").X("step ε", figure.Log).Y(v.quantity, figure.Auto)
	case !varies(v.rows.Col("step").Float()):
		return figure.Bars(v.rows, "case", "simulated").X("simulated "+v.quantity, figure.Auto)
	default:
		return figure.LinesBy(v.rows, "step", "simulated", "case").X("step ε", figure.Log).Y("simulated "+v.quantity, figure.Auto)
	}
}
