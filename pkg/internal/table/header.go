package table

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// maxPreamble is the number of rows, such as a title, that may precede the header.
const maxPreamble = 100

// header says where the columns of a table stand.
type header struct {
	separator rune
	end       int64    // offset of the first byte below it
	titles    []string // as typed, without the empty ones at the end
	position  map[*Column]int
	entries   map[*Column][]*Column // of each vector
	others    []*Column
	labels    *Column // of a square matrix
	needed    int     // cells that a row needs to reach every column asked for
}

// candidate is a row that may be the header.
type candidate struct {
	separator rune
	line      int
	end       int64
	cells     []string
}

// candidates returns the first rows of head that are not blank, under each separator in turn.
func candidates(head []byte) []candidate {
	var all []candidate
	for _, separator := range ",;\t" {
		records := newCSV(bytes.NewReader(head), separator)
		records.LazyQuotes = true
		for range maxPreamble + 1 {
			cells, err := records.Read()
			if err != nil {
				break
			}
			if line, _ := records.FieldPos(0); slices.ContainsFunc(cells, filled) {
				all = append(all, candidate{separator, line, records.InputOffset(), slices.Clone(cells)})
			}
		}
	}
	return all
}

// findHeader returns the first row of head that fits a layout, for the first layout that one fits.
func findHeader(head []byte, headers *Headers, layouts []Layout) (header, error) {
	rows := candidates(head)
	if rows == nil {
		return header{}, errors.New("the file is empty")
	}
	var nearest candidate // the row that lacks the fewest columns
	var lacks []*Column
	for _, layout := range layouts {
		for i, row := range rows {
			labels := -1
			if layout.Square {
				labels = labelsOf(rows, i)
				if labels < 0 {
					continue
				}
			}
			m := newMatch(row.cells, headers, layout)
			if m.missing == nil {
				h := header{separator: row.separator, end: row.end}
				if err := h.place(m, headers, labels); err != nil {
					return h, fmt.Errorf("line %d: %w", row.line, err)
				}
				return h, nil
			}
			if lacks == nil || len(m.missing) < len(lacks) {
				nearest, lacks = row, m.missing
			}
		}
	}
	if bytes.IndexByte(head, 0) >= 0 {
		return header{}, errors.New("this is not a text file; save it as CSV UTF-8")
	}
	return header{}, fmt.Errorf("line %d: the header %w: it reads %s, and must name the columns, separated by commas, semicolons or tabs; %s",
		nearest.line, &Lack{lacks, headers}, Quote(strings.Join(nearest.cells, ",")), columnAdvice(lacks[0]))
}

// rowNumbers matches the keys that pandas gives to an index that became a column.
var rowNumbers = regexp.MustCompile(`^(unnamed\d+|index|level0)$`)

// place records where each column stands. The position of a matrix's labels is −1 in other tables.
func (h *header) place(m *match, headers *Headers, labels int) error {
	if h.end == maxRecord {
		return fmt.Errorf("the header is longer than the limit of %d bytes", maxRecord)
	}
	if m.err != nil {
		return m.err
	}
	for _, role := range m.given {
		headers.used[role] = true
	}
	h.titles = m.titles
	for !filled(h.titles[len(h.titles)-1]) && len(h.titles) > 1 {
		h.titles = h.titles[:len(h.titles)-1]
	}
	if labels >= 0 {
		h.labels = &Column{Name: "state", Text: true}
		m.take(h.labels, place{positions: []int{labels}})
	}
	h.position, h.entries = make(map[*Column]int), make(map[*Column][]*Column)
	for c, p := range m.places {
		h.position[c], h.needed = p.positions[0], max(h.needed, slices.Max(p.positions)+1)
		for _, i := range p.positions {
			if p.vector {
				entry := &Column{Name: h.titles[i]}
				h.position[entry], h.entries[c] = i, append(h.entries[c], entry)
			}
		}
	}
	for i, title := range h.titles {
		if m.taken[i] || !filled(title) || rowNumbers.MatchString(m.keys[i]) && (labels < 0 || i == 0) {
			continue
		}
		name, err := parseName(title)
		if err != nil {
			return fmt.Errorf("column %d: %w", i+1, err)
		}
		c := &Column{Name: name}
		h.position[c] = i
		h.others = append(h.others, c)
	}
	return nil
}

// decimalMark returns the mark of the first number in body that can be read in
// only one way. Without one, semicolons stand for decimal commas.
func (h *header) decimalMark(body []byte) byte {
	text := make([]bool, len(h.titles))
	for c, i := range h.position {
		if h.entries[c] == nil {
			text[i] = c.Text
		}
	}
	records := newCSV(bytes.NewReader(body), h.separator)
	for cells, err := records.Read(); err == nil; cells, err = records.Read() {
		for i, cell := range cells[:min(len(cells), len(text))] {
			if mark := evidentMark(strings.TrimSpace(cell)); mark != 0 && !text[i] {
				return mark
			}
		}
	}
	if h.separator == ';' {
		return ','
	}
	return '.'
}
