package lab

import (
	"reflect"

	"github.com/lsalab/lsalab/pkg/display"
	"github.com/lsalab/lsalab/pkg/figure"
)

// The scales of an axis, as in Y("error", lab.Log).
const (
	Linear = figure.Linear
	Log    = figure.Log
)

// showable is a value of this package. It computes what package display is to show for it.
type showable interface{ shown() ([]any, error) }

// Show shows its arguments in order: any value of this package or a slice of them, a figure, and all
// that [display.Show] takes. Curves that follow each other share a figure.
func Show(values ...any) {
	var parts []any
	for _, v := range withCurvesJoined(flattened(values)) {
		switch v := v.(type) {
		case showable:
			parts = append(parts, Must(v.shown())...)
		case Row:
			parts = append(parts, shownRow(v))
		case []Row:
			parts = append(parts, Rows(v...).Value())
		case Numbers:
			parts = append(parts, []float64(v))
		default:
			parts = append(parts, v)
		}
	}
	defer failBriefly()
	display.Show(parts...)
}

// flattened replaces each slice of this package's values by its elements.
func flattened(values []any) (flat []any) {
	for _, v := range values {
		if !isSliceOfShowables(reflect.TypeOf(v)) {
			flat = append(flat, v)
			continue
		}
		for _, element := range reflect.ValueOf(v).Seq2() {
			flat = append(flat, flattened([]any{element.Interface()})...)
		}
	}
	return flat
}

func isSliceOfShowables(t reflect.Type) bool {
	return t != nil && t.Kind() == reflect.Slice && (t.Elem().Implements(reflect.TypeFor[showable]()) || isSliceOfShowables(t.Elem()))
}

// withCurvesJoined replaces curves that follow each other by their values, with names that tell them apart.
func withCurvesJoined(values []any) (joined []any) {
	var curves []Curve
	for i, v := range values {
		c, isCurve := v.(Curve)
		if isCurve {
			curves = append(curves, c)
		}
		if len(curves) > 0 && (!isCurve || i == len(values)-1) {
			joined, curves = append(joined, Must(toldApart(curves))), nil
		}
		if !isCurve {
			joined = append(joined, v)
		}
	}
	return joined
}

// shownRow returns a row on its own, in which each number stands with its reason or note.
func shownRow(row Row) Row {
	row = Must(withReadings(row))
	for i, v := range row {
		if r, ok := v.(reading); ok {
			row[i] = r.shown()
		}
	}
	return row
}

// Say shows a paragraph, formatted as by [fmt.Sprintf]. Unlike fmt.Printf, it keeps its place among figures.
func Say(format string, args ...any) { display.Textf(format, args...) }

// Check shows a claim with a tick if it holds, and fails the cell if not.
func Check(holds bool, format string, args ...any) {
	defer failBriefly()
	display.Check(holds, format, args...)
}
