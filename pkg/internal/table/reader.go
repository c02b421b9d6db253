// Package table is the one place that reads CSV as people save it, and writes
// CSV that is safe to open in a spreadsheet.
package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
)

// maxRecord bounds one row, and everything down to the end of the header. It is
// all the memory that a reader needs, whatever the length of the file.
const maxRecord = 1 << 20

// Reader streams the rows below a table's header.
type Reader struct {
	header
	file string
	mark byte             // the file's decimal mark
	next func(*Row) error // reads the next row that is not blank

	widths map[*Column]int // of arrays: the entries in a cell

	// Of a CSV file.
	records *csv.Reader
	budget  *io.LimitedReader // what the current record may still take
	above   int               // lines before the first that records reads
}

// NewReader finds the header that fits one of the layouts, the earliest if it can, and with it the
// separator. The user's headers may be nil. The file's name is for messages only.
func NewReader(r io.Reader, file string, headers *Headers, layouts ...Layout) (*Reader, error) {
	if r == nil {
		return nil, fmt.Errorf("%s: the reader is nil", file)
	}
	r = Decode(r)
	head, err := io.ReadAll(io.LimitReader(r, maxRecord))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	h, err := findHeader(head, headers, layouts)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	body := head[h.end:]
	budget := &io.LimitedReader{R: io.MultiReader(bytes.NewReader(body), r)}
	reader := &Reader{
		header: h, file: file, mark: h.decimalMark(body),
		records: newCSV(budget, h.separator), budget: budget,
		above: bytes.Count(head[:h.end], []byte("\n")),
	}
	reader.next = reader.nextRecord
	return reader, nil
}

func newCSV(r io.Reader, separator rune) *csv.Reader {
	records := csv.NewReader(r)
	records.Comma = separator
	records.FieldsPerRecord = -1
	records.ReuseRecord = true
	records.TrimLeadingSpace = separator != '\t' // it would swallow empty cells
	return records
}

// Has tells whether the table has a column.
func (r *Reader) Has(c *Column) bool {
	_, ok := r.position[c]
	return ok
}

// Title returns a column's header, or the first of a vector's. It is "" if there is none.
func (r *Reader) Title(c *Column) string {
	if i, ok := r.position[c]; ok {
		return r.titles[i]
	}
	return ""
}

// Entries returns the names of a vector's entries, or nil if the column is no vector.
func (r *Reader) Entries(c *Column) []string {
	var names []string
	for _, entry := range r.entries[c] {
		names = append(names, entry.Name)
	}
	for i := range r.widths[c] {
		names = append(names, fmt.Sprintf("%s_%d", r.Title(c), i))
	}
	return names
}

// Labels returns the column that names the rows of a square matrix, or nil for another table.
func (r *Reader) Labels() *Column { return r.labels }

// Place names the row with this [Row.Line], for a message.
func (r *Reader) Place(line int) string {
	if r.records == nil {
		return fmt.Sprint("row ", line-1) // as NumPy counts
	}
	return fmt.Sprint("line ", line)
}

// Others returns the named columns that [NewReader] was not asked for, in the
// file's order. The row numbers that pandas and R add are not among them.
func (r *Reader) Others() []*Column { return r.others }

// Ignored returns a note for each of the other columns, for a caller that has
// no use for them: one may be a misspelling.
func (r *Reader) Ignored() []string {
	var notes []string
	for _, c := range r.others {
		notes = append(notes, fmt.Sprintf("%s: column %s is ignored", r.file, Quote(c.Name)))
	}
	return notes
}

// Rows yields each row that is not blank, in one pass. A row is valid until the
// next is read. An error ends the sequence, and a table without rows is one.
func (r *Reader) Rows() iter.Seq2[*Row, error] {
	return func(yield func(*Row, error) bool) {
		row := &Row{reader: r}
		for {
			err := r.next(row)
			if errors.Is(err, io.EOF) {
				if row.Line > 0 {
					return
				}
				err = fmt.Errorf("%s: there are no rows below the header", r.file)
			}
			if !yield(row, err) || err != nil {
				return
			}
		}
	}
}

func (r *Reader) nextRecord(row *Row) error {
	for {
		r.budget.N = maxRecord
		cells, err := r.records.Read()
		if syntax, ok := errors.AsType[*csv.ParseError](err); ok {
			return fmt.Errorf(`%s: line %d: a quotation mark is stray or never closed; write a name that has one as "5"" disk"`,
				r.file, r.above+syntax.StartLine)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", r.file, err)
		}
		line, _ := r.records.FieldPos(0)
		if r.budget.N == 0 {
			return fmt.Errorf("%s: line %d: the row is longer than the limit of %d bytes", r.file, r.above+line, maxRecord)
		}
		// A table that was pasted from Markdown ends in a fence.
		if slices.ContainsFunc(cells, filled) && (len(cells) > 1 || cells[0] != "```") {
			*row = Row{Line: r.above + line, reader: r, cells: cells}
			return row.checkShape()
		}
	}
}

func filled(cell string) bool { return strings.TrimSpace(cell) != "" }
