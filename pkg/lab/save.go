package lab

import (
	"bytes"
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
//	.csv               a [Table], a gota dataframe, a [Curve] or a [Comparison], at full precision
//	.png, .svg, .pdf   a figure, a Curve or a Comparison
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

func encode(value any, format string) ([]byte, error) {
	if format == "csv" {
		switch v := value.(type) {
		case dataframe.DataFrame:
			return encodeCSV(TableOf(v, nil))
		case Table:
			return encodeCSV(v)
		case Curve:
			return encodeCSV(Points(v))
		case Comparison:
			return encodeCSV(v.Table())
		}
		return nil, fmt.Errorf("a CSV file takes a table, a dataframe or curves, not a %T", value)
	}
	switch v := value.(type) {
	case *figure.Figure:
		var picture bytes.Buffer
		err := v.Encode(&picture, format)
		return picture.Bytes(), err
	case Curve:
		return encode(Plot(v), format)
	case Comparison:
		return encode(v.Plot(), format)
	}
	return nil, fmt.Errorf("a %T is no figure: a table goes in a file whose name ends in .csv", value)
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
