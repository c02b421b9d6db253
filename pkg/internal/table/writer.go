package table

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/lsalab/lsalab/pkg/internal/visible"
)

// Cell is a value ready to be written. Its zero value is an empty cell.
type Cell struct{ text string }

// Text returns a cell for a name. One that a spreadsheet would run as a formula
// or turn into a number gets a leading apostrophe, and a character that would steer
// a terminal is escaped. [Row.Name] undoes both, for any name that it accepts.
func Text(name string) Cell {
	name = visible.Text(name)
	if needsApostrophe(name) {
		return Cell{"'" + name}
	}
	return Cell{name}
}

// Float returns a cell that reads back as exactly x. NaN, an absent value, is empty.
func Float(x float64) Cell {
	if math.IsNaN(x) {
		return Cell{}
	}
	return Cell{strings.TrimPrefix(strconv.FormatFloat(x, 'g', -1, 64), "+")}
}

// Int returns a cell for a count.
func Int(n int64) Cell { return Cell{strconv.FormatInt(n, 10)} }

// Bool returns a cell with true or false.
func Bool(b bool) Cell { return Cell{strconv.FormatBool(b)} }

// Writer writes a comma-separated table. It keeps the first error for [Writer.Flush].
type Writer struct {
	records *csv.Writer
	record  []string
	err     error
}

// NewWriter returns a writer that has written the header.
func NewWriter(w io.Writer, header ...string) *Writer {
	writer := &Writer{records: csv.NewWriter(w), record: make([]string, len(header))}
	cells := make([]Cell, len(header))
	for i, name := range header {
		cells[i] = Text(name)
	}
	writer.Row(cells...)
	return writer
}

// Row writes a row, which has a cell for each column of the header.
func (w *Writer) Row(cells ...Cell) {
	if w.err == nil && len(cells) != len(w.record) {
		w.err = fmt.Errorf("a row has %d cells, and the header %d", len(cells), len(w.record))
	}
	if w.err != nil {
		return
	}
	for i, c := range cells {
		w.record[i] = c.text
	}
	w.err = w.records.Write(w.record)
}

// Flush writes what is buffered, and returns the first error of any write.
func (w *Writer) Flush() error {
	if w.err != nil {
		return w.err
	}
	w.records.Flush()
	return w.records.Error()
}
