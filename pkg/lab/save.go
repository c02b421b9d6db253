package lab

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/lsalab/lsalab/pkg/figure"
	"github.com/lsalab/lsalab/pkg/internal/safefile"
	"github.com/lsalab/lsalab/pkg/internal/table"
)

// Save writes a value to a file and says so, or fails the cell and leaves any older file as it was.
//
//	.csv               a [Table], a gota dataframe, curves or an [Estimate], at full precision
//	.png, .svg, .pdf   a figure or curves
//	.txt               a report or advice
//
// Curves are a [Curve], a slice of them or a [Comparison].
func Save(path string, value any) {
	content, err := encode(value, strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")))
	if err == nil {
		err = safefile.Write(path, content)
	}
	if err != nil {
		err = fmt.Errorf("%s was not saved: %w", path, err)
	}
	Say("Saved %s.", Must(path, err))
}

var errNoSuchFile = errors.New("a table or an estimate goes in .csv, a figure in .png, .svg or .pdf, curves in any of those, and a report in .txt")

func encode(value any, format string) ([]byte, error) {
	switch v := value.(type) {
	case dataframe.DataFrame:
		return encode(TableOf(v, nil), format)
	case Estimate:
		return encode(v.Table(), format)
	case Curve:
		return encode([]Curve{v}, format)
	case []Curve:
		if format == "csv" {
			return encodeCSV(Points(v...))
		}
		return encode(Plot(v...), format)
	case Comparison:
		if format == "csv" {
			return encodeCSV(v.Table())
		}
		return encode(v.Plot(), format)
	case Table:
		if format == "csv" {
			return encodeCSV(v)
		}
	case *figure.Figure:
		var picture bytes.Buffer
		err := v.Encode(&picture, format)
		return picture.Bytes(), err
	case interface{ isLazy() }: // Those that are left are reports.
		if format == "txt" {
			return []byte(fmt.Sprint(v)), nil
		}
	}
	return nil, errNoSuchFile
}

func encodeCSV(t Table) ([]byte, error) {
	df, err := t.get()
	if err != nil {
		return nil, err
	}
	var csv bytes.Buffer
	out, cells := table.NewWriter(&csv, df.Names()...), make([]table.Cell, df.Ncol())
	for i := range df.Nrow() {
		for j := range cells {
			cells[j] = cellOf(df.Elem(i, j))
		}
		out.Row(cells...)
	}
	err = out.Flush()
	return csv.Bytes(), err
}

func cellOf(e series.Element) table.Cell {
	if e.Type() == series.String {
		return table.Text(e.String())
	}
	switch v := e.Val().(type) {
	case float64:
		return table.Float(v)
	case int:
		return table.Int(int64(v))
	case bool:
		return table.Bool(v)
	}
	return table.Cell{}
}
