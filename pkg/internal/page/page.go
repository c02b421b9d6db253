// Package page lays out a report, which is a list of questions and their answers, as
// plain text for a terminal or as HTML for a notebook.
package page

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/mitchellh/go-wordwrap"

	"github.com/lsalab/lsalab/pkg/internal/visible"
)

// NoBreak is a space at which an answer does not wrap.
const NoBreak = "\u00a0"

const (
	lineWidth = 100  // of plain text
	indent    = "  " // of an answer, and again of its further lines
)

// Page is a report. Its zero value is empty.
type Page struct{ sections []section }

type section struct {
	question string
	parts    []part
}

// part is a paragraph, or a grid whose first row is its header.
type part struct {
	paragraph string
	grid      [][]string
}

// Ask starts a section.
func (p *Page) Ask(question string) { p.sections = append(p.sections, section{question: question}) }

// Answer adds a paragraph, formatted as by [fmt.Sprintf].
func (p *Page) Answer(format string, args ...any) {
	p.add(part{paragraph: fmt.Sprintf(format, args...)})
}

// Grid adds rows of short cells, of which the first is the header.
func (p *Page) Grid(rows [][]string) {
	if len(rows) > 0 {
		p.add(part{grid: rows})
	}
}

func (p *Page) add(next part) {
	if len(p.sections) == 0 {
		p.Ask("")
	}
	last := &p.sections[len(p.sections)-1]
	last.parts = append(last.parts, next)
}

// String returns the page as plain text.
func (p *Page) String() string {
	var text strings.Builder
	for i, s := range p.sections {
		if i > 0 {
			text.WriteString("\n")
		}
		if s.question != "" {
			text.WriteString(s.question + "\n")
		}
		for _, part := range s.parts {
			if part.grid != nil {
				writeAligned(&text, part.grid)
			} else {
				writeWrapped(&text, part.paragraph)
			}
		}
	}
	return text.String()
}

func writeAligned(text *strings.Builder, rows [][]string) {
	const gap = 3
	table := tabwriter.NewWriter(text, 0, 0, gap, ' ', tabwriter.AlignRight)
	for _, row := range rows {
		for _, cell := range row {
			_, _ = fmt.Fprint(table, visible.Line(cell), "\t") // A strings.Builder cannot fail.
		}
		_, _ = fmt.Fprintln(table)
	}
	_ = table.Flush()
}

func writeWrapped(text *strings.Builder, words string) {
	wrapped := wordwrap.WrapString(visible.Text(words), uint(lineWidth-2*len(indent)))
	text.WriteString(indent + strings.NewReplacer("\n", "\n"+indent+indent, NoBreak, " ").Replace(wrapped) + "\n")
}
