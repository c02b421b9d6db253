package display

import (
	"bytes"
	"fmt"
	"html"
	"reflect"
	"strings"

	"github.com/go-gota/gota/dataframe"
	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/analysis"
	"github.com/lsalab/lsalab/pkg/estimate"
	"github.com/lsalab/lsalab/pkg/figure"
	"github.com/lsalab/lsalab/pkg/internal/page"
	"github.com/lsalab/lsalab/pkg/internal/visible"
	"github.com/lsalab/lsalab/pkg/lsa"
)

// Show shows its arguments in order:
//
//	lsa.Curve, []lsa.Curve         a figure, shared by curves that follow each other
//	*figure.Figure                 a picture
//	a problem, process or chain    a summary, its states and a diagram
//	a report or advice             a table of questions and answers
//	*estimate.Estimate             a table with intervals
//	dataframe, []Row, []struct     a table, with any column of notes as footnotes
//	Row, struct                    a table of names and values
//	mat.Matrix, [][]float64        a table of numbers
//	anything with a String method  its text, with the layout kept
//
// A last argument that is an error belongs to the values before it, so that
// Show(f()) works for any f that returns a value and an error. An [lsa.Absent]
// is then shown in their place. Any other error fails the cell, wherever it stands.
func Show(values ...any) {
	for _, o := range Must(render(values)) {
		o.send()
	}
}

// Textf shows a paragraph, formatted as by [fmt.Sprintf]. It is plain text, not Markdown.
func Textf(format string, args ...any) {
	paragraph(fmt.Sprintf(format, args...)).send()
}

func render(values []any) ([]output, error) {
	for i, v := range values {
		failure, ok := v.(error)
		reason := lsa.Reason(failure)
		switch {
		case !ok || failure.Error() == "": // The empty Absent means present.
		case reason == "":
			return nil, failure
		case i == len(values)-1:
			return []output{paragraph("No value: " + string(reason))}, nil
		}
	}
	var outputs []output
	for _, v := range joinCurves(values) {
		parts, err := partsOf(v)
		if err != nil {
			return nil, err
		}
		for _, part := range parts {
			o, err := renderOne(part)
			if err != nil {
				return nil, err
			}
			outputs = append(outputs, o)
		}
	}
	return outputs, nil
}

// joinCurves replaces each run of curves with a figure, and drops nil errors.
func joinCurves(values []any) []any {
	var joined []any
	var open *figure.Figure
	for _, v := range values {
		if c, ok := v.(lsa.Curve); ok {
			v = []lsa.Curve{c}
		}
		switch curves, ok := v.([]lsa.Curve); {
		case v == nil:
		case !ok:
			joined, open = append(joined, v), nil
		case open == nil:
			open = figure.Curves(curves...)
			joined = append(joined, open)
		default:
			open.Curves(curves...)
		}
	}
	return joined
}

func renderOne(v any) (output, error) {
	switch v := v.(type) {
	case *figure.Figure:
		var png bytes.Buffer
		if err := v.Encode(&png, "png"); err != nil {
			return output{}, err
		}
		return output{text: v.String(), png: png.Bytes()}, nil
	case *analysis.Report, *analysis.Advice, *analysis.Guarantees, *estimate.StepAdvice:
		r := v.(htmlReport)
		return output{text: strings.TrimRight(r.String(), "\n"), html: r.HTML()}, nil
	case dataframe.DataFrame:
		return frameTable(v)
	case Row:
		return rowTable(v)
	case mat.Matrix:
		rows, columns := v.Dims()
		return table{rows: rows, columns: columns, at: func(i, j int) any { return v.At(i, j) }}.output(), nil
	case [][]float64:
		return raggedTable(v), nil
	case string:
		return paragraph(v), nil
	case fmt.Stringer:
		text := visible.Text(strings.TrimRight(v.String(), "\n"))
		if !strings.Contains(text, "\n") { // One line has no layout to keep, and should wrap.
			return paragraph(text), nil
		}
		return output{text: text, html: "<pre>" + html.EscapeString(text) + "</pre>"}, nil
	}
	switch r := reflect.Indirect(reflect.ValueOf(v)); {
	case r.Kind() == reflect.Struct:
		return rowTable(asRow(r))
	case r.Kind() == reflect.Slice && isRow(r.Type().Elem()):
		df, err := fromRows(r)
		if err != nil {
			return output{}, err
		}
		return frameTable(df)
	}
	return paragraph(format(v)), nil
}

// htmlReport is one of the library's reports. Another type's HTML is not trusted to be escaped.
type htmlReport interface {
	fmt.Stringer
	HTML() string
}

func paragraph(text string) output {
	text = strings.TrimRight(text, "\n")
	return output{text: visible.Text(text), html: `<p class="` + page.NoMath + `">` + page.Escape(text) + "</p>"}
}
