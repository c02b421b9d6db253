package table

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"
)

var errEmpty = errors.New("the cell is empty")

// Row is one row of a table. Its getters return a zero value for a bad cell and
// keep the first fault for [Row.Err], so that a row is checked once.
type Row struct {
	Line   int // in the file, from 1
	reader *Reader
	cells  []string
	err    error
}

// Err returns the first fault met in the row.
func (r *Row) Err() error { return r.err }

// Errorf returns an error that names the file and the row's line.
func (r *Row) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %s: %w", r.reader.file, r.reader.Place(r.Line), fmt.Errorf(format, args...))
}

// Check keeps err, unless it is nil, as a fault of the cell in column c.
func (r *Row) Check(c *Column, err error) {
	if err == nil || r.err != nil {
		return
	}
	if errors.Is(err, errEmpty) {
		err = fmt.Errorf("%w in the row %s; fill it in, or delete the row if it holds units, totals or a remark", err, r.quoted())
	}
	r.err = fmt.Errorf("%s: %s, column %s: %w", r.reader.file, r.reader.Place(r.Line), Quote(cmp.Or(r.reader.Title(c), c.Name)), err)
}

// quoted returns the beginning of the row, for a message.
func (r *Row) quoted() string {
	return Quote(strings.Join(r.cells[:min(len(r.cells), longestQuote+2)], string(r.reader.separator)))
}

// Cell returns a cell without surrounding space: "" if it or its column is missing.
func (r *Row) Cell(c *Column) string {
	if i, ok := r.reader.position[c]; ok && i < len(r.cells) {
		return strings.TrimSpace(r.cells[i])
	}
	return ""
}

// Name returns a cell's text, which must not be empty. It is never read as a
// number or a missing value: 007 and NA are names. A vector's name is its tuple.
func (r *Row) Name(c *Column) string {
	if entries := r.reader.entries[c]; entries != nil {
		return r.tuple(entries)
	}
	name, err := parseName(r.Cell(c))
	r.Check(c, err)
	return strings.Clone(name) // or whoever keeps the name would keep the whole row
}

func (r *Row) tuple(entries []*Column) string {
	x := make([]float64, len(entries))
	for i, c := range entries {
		x[i] = r.Quantity(c)
		if math.IsNaN(x[i]) {
			x[i] = r.Number(c) // for its fault
		}
	}
	return Tuple(x)
}

// Quantity returns the number in a cell, 1 or 0 for a truth value, or else NaN. It keeps no fault.
func (r *Row) Quantity(c *Column) float64 {
	x, err := r.number(c)
	if err == nil {
		return x
	}
	if truth, ok := parseTruth(r.Cell(c)); ok && r.Cell(c) != "" {
		return truth
	}
	return math.NaN()
}

// Number returns the finite number in a cell.
func (r *Row) Number(c *Column) float64 {
	x, err := r.number(c)
	r.Check(c, err)
	return x
}

// number also reads a number as NumPy or PyTorch prints it, such as np.float64(0.5) or [0.5].
func (r *Row) number(c *Column) (float64, error) {
	cell := r.Cell(c)
	x, err := ParseNumber(cell, r.reader.mark)
	if err != nil && Plain(cell) != cell && cell[0] != '(' { // those brackets are an accountant's
		if x, err := ParseNumber(Plain(cell), '.'); err == nil {
			return x, nil
		}
	}
	return x, err
}

// Bool returns the truth value in a cell, which is false if it is empty.
func (r *Row) Bool(c *Column) bool {
	x, ok := parseTruth(r.Cell(c))
	if ok {
		return x == 1
	}
	x, err := r.number(c)
	if err != nil || x != 0 && x != 1 {
		r.Check(c, fmt.Errorf("%s is neither true nor false; write 1 or 0", Quote(r.Cell(c))))
	}
	return x == 1
}

// parseTruth returns 1 or 0 for a truth value. A spreadsheet saves those in its own language.
func parseTruth(cell string) (float64, bool) {
	switch strings.ToLower(cell) {
	case "1", "true", "t", "yes", "y", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "np.true_":
		return 1, true
	case "0", "false", "f", "no", "n", "", "falsch", "faux", "falso", "onwaar", "np.false_":
		return 0, true
	}
	return 0, false
}

// checkShape returns an error if the row's cells do not line up with the header.
func (r *Row) checkShape() error {
	h := &r.reader.header
	if len(r.cells) < h.needed {
		return r.Errorf("the row %s has %d of the header's %d cells", r.quoted(), len(r.cells), len(h.titles))
	}
	// The first column may go without a header: it then numbers the rows.
	for i := 1; i < len(r.cells); i++ {
		if (i >= len(h.titles) || !filled(h.titles[i])) && filled(r.cells[i]) {
			return r.Errorf("cell %d, %s, has no header; name its column, or put quotes around a value that contains %q",
				i+1, Quote(r.cells[i]), h.separator)
		}
	}
	return nil
}
