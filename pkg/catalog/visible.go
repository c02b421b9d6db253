package catalog

import "github.com/lsalab/lsalab/pkg/internal/visible"

// Visible returns a name, a note or an error's text as one line that is safe to print.
// The readers keep names as a file gives them, so they can hold characters that a
// terminal would obey. Those are written as escapes, such as \u001b and \n.
func Visible(text string) string { return visible.Line(text) }
