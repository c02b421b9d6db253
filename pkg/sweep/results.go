package sweep

import (
	"bytes"
	"strconv"

	"github.com/lsalab/lsalab/pkg/internal/table"
)

// writeResults writes the records of a whole sweep to results.csv.
func (s *store) writeResults(records [][]string) error {
	if s.dir == "" {
		return nil
	}
	columns := s.settings.Columns
	header := make([]string, len(columns))
	for j, c := range columns {
		header[j] = c.Name
	}
	var csv bytes.Buffer
	out, cells := table.NewWriter(&csv, header...), make([]table.Cell, len(columns))
	for _, record := range records {
		for j, c := range columns {
			var err error
			cells[j], err = c.cell(record[j])
			if err != nil {
				return err
			}
		}
		out.Row(cells...)
	}
	if err := out.Flush(); err != nil {
		return err
	}
	return s.write(resultsFile, csv.Bytes())
}

func (c column) cell(value string) (table.Cell, error) {
	switch c.Type {
	case number:
		x, err := parseNumber(value)
		return table.Float(x), err
	case integer:
		n, err := strconv.ParseInt(value, 10, 64)
		return table.Int(n), err
	case boolean:
		b, err := strconv.ParseBool(value)
		return table.Bool(b), err
	default:
		return table.Text(value), nil
	}
}
