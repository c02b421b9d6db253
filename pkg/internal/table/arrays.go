package table

import (
	"fmt"
	"io"
	"strings"
)

// Array is a column of a table that is not text.
type Array struct {
	Name    string
	Entries int // in a row of vectors, and else 0
	// Open returns the text of each cell, which for a vector is its [Tuple]. It is called only
	// for the arrays that a layout takes.
	Open func() (cell func(row int) string, err error)
}

// FromArrays is [NewReader] for a table whose columns are arrays. It asks for the number of rows
// once it has opened those that it needs.
func FromArrays(arrays []Array, rows func() int, file string, headers *Headers, layouts ...Layout) (*Reader, error) {
	var names []string
	for _, a := range arrays {
		names = append(names, a.Name)
	}
	m, err := matchArrays(names, headers, layouts)
	r := &Reader{header: header{separator: ','}, file: file, mark: '.', widths: make(map[*Column]int)}
	if err == nil {
		err = r.place(m, headers, -1)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	cell := make([]func(int) string, len(arrays))
	for i, a := range arrays {
		if m.taken[i] {
			cell[i], err = a.Open()
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
	}
	for c, i := range r.position {
		r.widths[c] = arrays[i].Entries
	}
	cells, count := make([]string, len(arrays)), rows()
	r.next = func(row *Row) error {
		if row.Line == count {
			return io.EOF
		}
		for i := range cells {
			if cell[i] != nil {
				cells[i] = cell[i](row.Line)
			}
		}
		*row = Row{Line: row.Line + 1, reader: r, cells: cells}
		return nil
	}
	return r, nil
}

func matchArrays(names []string, headers *Headers, layouts []Layout) (*match, error) {
	var lacks []*Column
	for _, layout := range layouts {
		m := newMatch(names, headers, layout)
		switch {
		case layout.Square:
		case m.missing == nil:
			return m, nil
		case lacks == nil || len(m.missing) < len(lacks):
			lacks = m.missing
		}
	}
	return nil, fmt.Errorf("the archive %w: its arrays are %s; %s",
		&Lack{lacks, headers}, Quote(strings.Join(names, ", ")), columnAdvice(lacks[0]))
}

// Find returns which of some arrays is a column.
func Find(c *Column, names []string, headers *Headers) (int, error) {
	m, err := matchArrays(names, headers, []Layout{{Required: []*Column{c}}})
	if err != nil {
		return 0, err
	}
	return m.places[c].positions[0], nil
}
