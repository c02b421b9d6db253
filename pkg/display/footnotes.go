package display

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lsalab/lsalab/pkg/internal/page"
	"github.com/lsalab/lsalab/pkg/internal/visible"
)

// mostOpenNotes is how many footnotes show at once. A longer list is folded, or it would dwarf its table.
const mostOpenNotes = 4

// footnotes are the distinct notes of a table's rows, numbered from 1.
type footnotes []string

// withFootnotes moves a table's notes below it, and leaves one column of their numbers. Notes
// are the text columns named note or SUBJECT_note, in which " | " parts one note from the next.
func withFootnotes(t table) (table, footnotes) {
	var kept, noted []int
	for j, name := range t.header {
		if _, isNote := noteSubject(name); isNote && t.columns > 1 && t.alignment(j) == "left" {
			noted = append(noted, j)
		} else {
			kept = append(kept, j)
		}
	}
	var notes footnotes
	marks := map[int]string{}
	for _, i := range ends(t.rows, mostRows) {
		if i >= 0 {
			marks[i] = notes.add(t.notesOf(i, noted))
		}
	}
	short := table{rows: t.rows, columns: len(kept), at: func(i, j int) any {
		if j == len(kept) {
			return marks[i]
		}
		return t.at(i, kept[j])
	}}
	for _, j := range kept {
		short.header = append(short.header, t.header[j])
	}
	if len(notes) > 0 {
		short.header, short.columns = append(short.header, "notes"), len(kept)+1
	}
	return short, notes
}

// noteSubject tells whether a column holds notes, and returns what to write before each.
func noteSubject(column string) (prefix string, isNote bool) {
	if subject, ok := strings.CutSuffix(column, "_note"); ok {
		return subject + ": ", true
	}
	return "", strings.EqualFold(column, "note")
}

func (t table) notesOf(row int, columns []int) (notes []string) {
	for _, j := range columns {
		prefix, _ := noteSubject(t.header[j])
		for note := range strings.SplitSeq(format(t.at(row, j)), " | ") {
			if note != "" {
				notes = append(notes, prefix+note)
			}
		}
	}
	return notes
}

// add lists the notes that are new, and returns the numbers of them all.
func (f *footnotes) add(notes []string) string {
	var numbers []string
	for _, note := range notes {
		if !slices.Contains(*f, note) {
			*f = append(*f, note)
		}
		numbers = append(numbers, strconv.Itoa(1+slices.Index(*f, note)))
	}
	return strings.Join(numbers, ","+page.NoBreak)
}

func (f footnotes) output() output {
	if len(f) == 0 {
		return output{}
	}
	var lines []string
	list := `<ol class="` + page.NoMath + `">`
	for i, note := range f {
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, visible.Line(note)))
		list += "<li>" + page.Escape(note) + "</li>"
	}
	list += "</ol>"
	if len(f) > mostOpenNotes {
		list = fmt.Sprintf("<details><summary>%d notes</summary>%s</details>", len(f), list)
	}
	return output{text: strings.Join(lines, "\n"), html: list}
}
