package display

import (
	"bytes"
	"fmt"
	"html"
	"reflect"
	"strings"

	"github.com/go-gota/gota/dataframe"
	"github.com/lsalab/lsalab/pkg/figure"
	"github.com/lsalab/lsalab/pkg/internal/visible"
	"github.com/lsalab/lsalab/pkg/lsa"
	"gonum.org/v1/gonum/mat"
)

// Show shows its arguments in order:
//
//	lsa.Curve, []lsa.Curve         a figure, shared by curves that follow each other
//	*figure.Figure                 a picture
//	dataframe, []Row, []struct     a table
//	Row, struct                    a table of names and values
//	mat.Matrix, [][]float64        a table of numbers
//	anything with a String method  its text, with the layout kept
//
// A last argument that is an error belongs to the values before it, so that
// Show(f()) works for any f that returns a value and an error. An [lsa.Absent]
// is then shown in their place, and any other error fails the cell.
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
	var failure error
	if len(values) > 0 {
		failure, _ = values[len(values)-1].(error)
	}
	if reason := lsa.Reason(failure); reason != "" {
		return []output{paragraph("No value: " + string(reason))}, nil
	}
	if failure != nil && failure.Error() != "" { // The empty Absent means present.
		return nil, failure
	}
	var outputs []output
	for _, v := range joinCurves(values) {
		o, err := renderOne(v)
		if err != nil {
			return nil, err
		}
		outputs = append(outputs, o)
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
	if r := reflect.ValueOf(v); r.Kind() == reflect.Pointer && r.IsNil() {
		return output{}, fmt.Errorf("display: cannot show a nil %T", v)
	}
	switch v := v.(type) {
	case *figure.Figure:
		var png bytes.Buffer
		if err := v.Encode(&png, "png"); err != nil {
			return output{}, err
		}
		return output{text: v.String(), png: png.Bytes()}, nil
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

// noMath holds the classes that keep MathJax from reading $ in a user's text.
const noMath = "tex2jax_ignore mathjax_ignore"

func paragraph(text string) output {
	text = visible.Text(strings.TrimRight(text, "\n"))
	return output{text: text, html: `<p class="` + noMath + `">` + strings.ReplaceAll(html.EscapeString(text), "\n", "<br>") + "</p>"}
}
