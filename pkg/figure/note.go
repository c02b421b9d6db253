package figure

import (
	"slices"
	"strings"
)

// note is a line below the legend, with the names of any series that it is about.
type note struct {
	text  string
	about []string
}

func (n note) String() string {
	if len(n.about) == 0 {
		return n.text
	}
	return strings.Join(n.about, ", ") + ": " + n.text
}

// note adds a line below the legend, once. Series with the same note share its line.
func (f *Figure) note(text string, about ...string) {
	i := slices.IndexFunc(f.notes, func(n note) bool { return n.text == text })
	if i < 0 {
		i, f.notes = len(f.notes), append(f.notes, note{text: text})
	}
	f.notes[i].about = slices.Compact(append(f.notes[i].about, about...))
}
