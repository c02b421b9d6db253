// Package visible keeps a user's text from steering whatever shows it. The characters
// that a terminal or a page would obey are written as escapes, such as \u001b.
//
// Names stay as they were given inside the library and in its JSON, and are escaped
// on their way to a terminal, a CSV file, a figure or a notebook. An escape has the
// same meaning in a Go or JSON string, and escaping twice changes nothing more.
package visible

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// layout holds the characters beside the controls that rearrange text: the line and
// paragraph separators, and the embeddings, overrides and isolates of Unicode's
// bidirectional algorithm. Joiners and directional marks are not among them, because
// Persian, Hebrew and emoji need those.
const layout = "\u2028\u2029\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"

// Text escapes control characters (C0, DEL and C1) other than line feeds and tabs,
// characters that rearrange text, and bytes that are not UTF-8.
func Text(text string) string {
	var shown strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&shown, `\x%02x`, text[0])
		case unicode.IsControl(r) && r != '\n' && r != '\t', strings.ContainsRune(layout, r):
			shown.WriteString(escape(r))
		default:
			shown.WriteRune(r)
		}
		text = text[size:]
	}
	return shown.String()
}

// Line is [Text] for a name or a message that must stay on its line and in its column.
func Line(text string) string { return spacing.Replace(Text(text)) }

var spacing = strings.NewReplacer("\n", `\n`, "\t", `\t`)

// RestoreLayout undoes [Text] for the characters that rearrange text. The escapes of
// control characters stay as they are.
func RestoreLayout(text string) string {
	if !strings.Contains(text, `\u`) {
		return text
	}
	for _, r := range layout {
		text = strings.ReplaceAll(text, escape(r), string(r))
	}
	return text
}

func escape(r rune) string { return fmt.Sprintf(`\u%04x`, r) }
