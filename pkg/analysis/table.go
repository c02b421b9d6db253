package analysis

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/internal/page"
	"github.com/lsalab/lsalab/pkg/internal/visible"
	"github.com/lsalab/lsalab/pkg/lsa"
)

const (
	noNumber  = "–"
	lastDigit = 1e-4 // the relative error that shows in a short number
)

// Table returns curves with the same times as text, a column for each. Below it stand
// their notes and the reasons for absent values.
func Table(curves ...lsa.Curve) string {
	p := new(page.Page)
	describeCurves(p, curves)
	return p.String()
}

func describeCurves(p *page.Page, curves []lsa.Curve) {
	p.Grid(columns(curves))
	for _, c := range curves {
		addRemarks(p, c)
	}
}

func columns(curves []lsa.Curve) [][]string {
	if len(curves) == 0 {
		return nil
	}
	rows := [][]string{{"k"}}
	for _, p := range curves[0].Points {
		rows = append(rows, []string{whole(p.K)})
	}
	for _, c := range curves {
		rows[0] = append(rows[0], c.Name)
		for i, p := range c.Points[:min(len(c.Points), len(rows)-1)] {
			rows[i+1] = append(rows[i+1], cell(p))
		}
	}
	return rows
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
			entry = strings.ReplaceAll(visible.Line(names[i])+": ", " ", page.NoBreak) + entry
		}
		entries = append(entries, entry)
	}
	if len(x) > most {
		entries = append(entries, fmt.Sprintf("and %d more", len(x)-most))
	}
	return "(" + strings.Join(entries, ", ") + ")"
}
