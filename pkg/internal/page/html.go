package page

import (
	"fmt"
	"html"
	"regexp"
	"strings"

	"github.com/lsalab/lsalab/pkg/internal/visible"
)

// NoMath holds the classes that keep MathJax from reading $ in a user's text.
const NoMath = "tex2jax_ignore mathjax_ignore"

// hyphenated matches what a browser would break at a hyphen: a number with a minus sign,
// or a text that is one short name, such as random-walk-5.
var hyphenated = regexp.MustCompile(`^\w{1,12}(-\w{1,12}){1,3}$|-?\d[\d.]*e-\d+|\B-\d[\d.]*(e\+\d+)?`)

// Escape returns any text as HTML that wraps between words, and never inside a number.
func Escape(text string) string {
	escaped := strings.ReplaceAll(html.EscapeString(visible.Text(text)), "\n", "<br>")
	return hyphenated.ReplaceAllString(escaped, `<span style="white-space:nowrap">$0</span>`)
}

// HTML returns the page as a table with a row for each question. It sets no colours, so
// that it suits a light theme and a dark one.
func (p *Page) HTML() string {
	const prose = "text-align:left;vertical-align:top"
	var b strings.Builder
	fmt.Fprintf(&b, "<table class=%q><tbody>\n", NoMath)
	for _, s := range p.sections {
		fmt.Fprintf(&b, `<tr><th style="%s;width:25%%">%s</th><td style="%s">`, prose, Escape(s.question), prose)
		for _, part := range s.parts {
			if part.grid != nil {
				writeGrid(&b, part.grid)
			} else {
				fmt.Fprintf(&b, `<p style="margin:0 0 0.3em">%s</p>`, Escape(part.paragraph))
			}
		}
		b.WriteString("</td></tr>\n")
	}
	b.WriteString("</tbody></table>")
	return b.String()
}

func writeGrid(b *strings.Builder, rows [][]string) {
	b.WriteString(`<table style="margin-left:0">`)
	tag := "th"
	for _, row := range rows {
		b.WriteString("<tr>")
		for _, cell := range row {
			fmt.Fprintf(b, `<%s style="text-align:right">%s</%[1]s>`, tag, Escape(cell))
		}
		b.WriteString("</tr>")
		tag = "td"
	}
	b.WriteString("</table>")
}
