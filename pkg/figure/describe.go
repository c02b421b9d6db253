package figure

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lsalab/lsalab/pkg/internal/visible"
)

// String describes the figure in a line, for readers who cannot see it: its kind, its axes, its
// title and the names of what it shows.
func (f *Figure) String() string {
	subject, content := f.subject()
	if title := strings.TrimRight(f.title, ". "); title != "" {
		subject += ": " + title
	}
	if content != "" {
		if !strings.HasSuffix(subject, "?") {
			subject += "."
		}
		subject += " " + content + "."
	}
	return visible.Line(subject)
}

// subject returns what kind of figure this is, and a sentence on what is in it, if that says more.
func (f *Figure) subject() (subject, content string) {
	switch {
	case f.diagram != nil:
		return "State diagram of a Markov chain", sentence("Its states are", f.diagram.names)
	case f.heat != nil:
		subject = "Heat map of " + cmp.Or(f.z.label, "values")
		if axes := named([]string{f.x.label, f.y.label}); len(axes) > 0 {
			subject += " by " + list(axes)
		}
		return subject, fmt.Sprintf("It is a grid of %d by %d cells", len(f.heat.columns), len(f.heat.rows))
	case f.bars != nil:
		subject = "Bar chart of " + cmp.Or(f.x.label, "values")
		if shown := f.shown(f.x.label); len(shown) > 0 {
			return subject, sentence("It shows "+list(shown)+" for", f.bars)
		}
		return subject, sentence("It has a bar for", f.bars)
	}
	subject = "Plot"
	if f.y.label != "" {
		subject += " of " + f.y.label
	}
	if f.x.label != "" {
		subject += " against " + f.x.label
	}
	return subject, sentence("It shows", f.shown(f.y.label))
}

// shown returns the names of the series and reference lines, but for one that only repeats an axis.
func (f *Figure) shown(axisLabel string) []string {
	var names []string
	for _, s := range f.series {
		if s.label() != axisLabel && (s.drawn() || s.fn != nil || s.shape == boxes) {
			names = append(names, s.label())
		}
	}
	for _, r := range f.rules {
		names = append(names, r.name)
	}
	return named(names)
}

func named(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" })
}

// sentence returns the opening and then the names, or nothing if there are none.
func sentence(opening string, names []string) string {
	if len(named(names)) == 0 {
		return ""
	}
	return opening + " " + list(named(names))
}

// mostListed is the number of names that a listener will sit through.
const mostListed = 8

// list writes names as "a, b and c", with semicolons if the names have commas.
func list(names []string) string {
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	if len(names) > mostListed {
		names = append(slices.Clone(names[:mostListed-1]), fmt.Sprintf("%d more", len(names)-mostListed+1))
	}
	comma, and := ", ", " and "
	if strings.Contains(strings.Join(names, ""), ",") {
		comma, and = "; ", "; and "
	}
	return strings.Join(names[:len(names)-1], comma) + and + names[len(names)-1]
}
