package lab

import (
	"slices"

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

// Show shows its arguments in order: any value of this package, a figure, and all that
// [display.Show] takes. Curves that follow each other share a figure.
func Show(values ...any) {
	var parts []any
	for _, v := range values {
		switch v := v.(type) {
		case showable:
			parts = append(parts, Must(v.shown())...)
		case Row:
			parts = append(parts, withNumbersShown(v))
		case Numbers:
			parts = append(parts, []float64(v))
		default:
			parts = append(parts, v)
		}
	}
	defer failBriefly()
	display.Show(parts...)
}

func withNumbersShown(row Row) Row {
	row = slices.Clone(row)
	for i, v := range row {
		if n, ok := v.(Number); ok {
			row[i] = Must(n.shown())[0]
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
