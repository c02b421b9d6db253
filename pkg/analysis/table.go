package analysis

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/mitchellh/go-wordwrap"
	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/internal/visible"
	"github.com/lsalab/lsalab/pkg/lsa"
)

const (
	lineWidth = 100 // of wrapped text
	noNumber  = "–"
	lastDigit = 1e-4 // the relative error that shows in a short number
)

// Table returns curves with the same times as text, a column for each. Below it stand
// their notes and the reasons for absent values.
func Table(curves ...lsa.Curve) string {
	var text strings.Builder
	text.WriteString(columns(curves))
	for _, c := range curves {
		for _, remark := range remarks(c) {
			paragraph(&text, "  ", remark)
		}
	}
	return text.String()
}

func columns(curves []lsa.Curve) string {
	if len(curves) == 0 {
		return ""
	}
	rows := []string{"k\t"}
	for _, p := range curves[0].Points {
		rows = append(rows, whole(p.K)+"\t")
	}
	for _, c := range curves {
		rows[0] += visible.Line(c.Name) + "\t"
		for i, p := range c.Points[:min(len(c.Points), len(rows)-1)] {
			rows[i+1] += cell(p) + "\t"
		}
	}
	return aligned(rows)
}

// aligned returns rows, each of whose cells ends in a tab, as a table.
func aligned(rows []string) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 3, ' ', tabwriter.AlignRight)
	_, _ = fmt.Fprintln(table, strings.Join(rows, "\n")) // a strings.Builder never fails
	_ = table.Flush()
	return text.String()
}

func cell(p lsa.Point) string {
	switch {
	case p.Absent != "":
		return noNumber
	case p.StdErr > 0:
		return fmt.Sprintf("%s ± %.2g", short(p.Value), p.StdErr)
	case p.RelativeError > lastDigit:
		return fmt.Sprintf("%s ± %.1g", short(p.Value), p.RelativeError*p.Value)
	}
	return short(p.Value)
}

// remarks returns a curve's notes and its first few distinct reasons, each with its name.
func remarks(c lsa.Curve) []string {
	const most = 3
	var all []string
	for _, p := range c.Points {
		if remark := c.Name + ": " + string(p.Absent); p.Absent != "" && len(all) < most && !slices.Contains(all, remark) {
			all = append(all, remark)
		}
	}
	if c.Accuracy.Order > 0 {
		all = append(all, fmt.Sprintf("%s: %v", c.Name, c.Accuracy))
	}
	for _, note := range c.Notes {
		all = append(all, c.Name+": "+note)
	}
	return all
}

// short returns x to four digits.
func short(x float64) string {
	if math.IsNaN(x) {
		return noNumber
	}
	return strconv.FormatFloat(x, 'g', 4, 64)
}

// whole returns a count exactly, as a power of ten where that is easier to read.
func whole(k int64) string {
	digits := strconv.FormatInt(k, 10)
	if lead := strings.TrimRight(digits, "0"); len(lead) == 1 && len(digits) > 5 {
		return fmt.Sprintf("%se%d", lead, len(digits)-1)
	}
	return digits
}

// vector returns the first entries of x, with those lost in the rounding of the largest as 0.
// A huge entry hides no others, since it may come from a slow direction of its own.
func vector(x []float64) string { return namedVector(x, nil) }

// namedVector labels the entries, unless their names only count them from 0.
func namedVector(x []float64, names []string) string {
	labelled := len(names) == len(x) && !slices.Equal(names, model.Numbered(len(x)))
	const most = 24
	noise := 1e-12 * min(1, floats.Norm(x, math.Inf(1)))
	var entries []string
	for i, v := range x[:min(most, len(x))] {
		if math.Abs(v) <= noise {
			v = 0
		}
		entry := short(v)
		if labelled {
			entry = strings.ReplaceAll(visible.Line(names[i])+": ", " ", noBreak) + entry
		}
		entries = append(entries, entry)
	}
	if len(x) > most {
		entries = append(entries, fmt.Sprintf("and %d more", len(x)-most))
	}
	return "(" + strings.Join(entries, ", ") + ")"
}

// paragraph writes words wrapped to the line width, with a hanging indent.
func paragraph(text *strings.Builder, indent, words string) {
	wrapped := wordwrap.WrapString(visible.Text(words), uint(lineWidth-len(indent)-2))
	text.WriteString(indent + strings.NewReplacer("\n", "\n"+indent+"  ", noBreak, " ").Replace(wrapped) + "\n")
}

// noBreak is a space at which a paragraph does not wrap.
const noBreak = "\u00a0"
