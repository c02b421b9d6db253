package table

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// Column describes a column that a table may have. Its name is its role. Headers match
// whatever their case, spacing and punctuation, and a unit in brackets after them.
type Column struct {
	Name     string
	Synonyms []string // other headers, best first
	Hints    []string // parts of a header which suggest that it may be this column
	Text     bool     // it holds names, which say nothing about the decimal mark

	// Vector lets several columns stand for this one: numbered ones, or those that the user lists.
	Vector bool
	// After is the column of which this one holds the next value. If that is x, this may be next_x.
	After *Column
}

// Layout is one form that a table may have. Where two columns could take the same
// header, the earlier one does.
type Layout struct {
	Required, Optional []*Column
	// Square asks for a matrix: each row starts with a name that is also a header.
	Square bool
}

// Headers are the headers that a user has given for some roles. They go before the usual
// ones, in every table that has them. An empty header says that no column has the role.
type Headers struct {
	byRole map[string]string
	used   map[string]bool
}

// NewHeaders returns the given headers, or an error if a role is not among the known ones.
// A role may be typed as any header that it is known by.
func NewHeaders(given map[string]string, known ...*Column) (*Headers, error) {
	h := &Headers{byRole: make(map[string]string), used: make(map[string]bool)}
	var roles []string
	for _, c := range known {
		roles = append(roles, c.Name)
	}
	for _, typed := range slices.Sorted(maps.Keys(given)) {
		i := slices.IndexFunc(roles, func(role string) bool { return key(role) == key(typed) })
		if i < 0 {
			i = slices.IndexFunc(known, func(c *Column) bool { return c.IsCalled(typed) })
		}
		if i < 0 {
			return nil, fmt.Errorf("--column: %s is no role; the roles here are %s", Quote(typed), strings.Join(roles, ", "))
		}
		if _, twice := h.byRole[roles[i]]; twice {
			return nil, fmt.Errorf("--column: the role %s is given twice", roles[i])
		}
		h.byRole[roles[i]] = Canonical(given[typed])
	}
	return h, nil
}

// Given returns the header for a column's role, if the user has said anything about it.
func (h *Headers) Given(c *Column) (header string, ok bool) {
	if h != nil {
		header, ok = h.byRole[c.Name]
	}
	return header, ok
}

// Unused returns an error if a header was in none of the tables read so far.
func (h *Headers) Unused() error {
	if h == nil {
		return nil
	}
	for _, role := range slices.Sorted(maps.Keys(h.byRole)) {
		if header := h.byRole[role]; header != "" && !h.used[role] {
			return fmt.Errorf("there is no column %s, which --column gives for %s", Quote(header), role)
		}
	}
	return nil
}

// Lack is the error of a table without some required columns.
type Lack struct {
	columns []*Column
	headers *Headers
}

// Of tells whether a column is among those that the table lacks.
func (l *Lack) Of(c *Column) bool { return slices.Contains(l.columns, c) }

func (l *Lack) Error() string {
	var names []string
	for _, c := range l.columns {
		given, _ := l.headers.Given(c)
		names = append(names, Quote(cmp.Or(given, c.Name)))
	}
	return "lacks " + strings.Join(names, " and ")
}

// columnAdvice says how to give a column another header.
func columnAdvice(c *Column) string {
	advice := fmt.Sprintf("give another name with --column %s=HEADER", c.Name)
	if c.Vector {
		advice += fmt.Sprintf(", or a vector's with --column %s=x,y", c.Name)
	}
	return advice
}

// keys returns those of the column's usual headers, best first.
func (c *Column) keys() []string {
	keys := []string{key(c.Name)}
	for _, name := range c.Synonyms {
		keys = append(keys, key(name))
	}
	return keys
}

// IsCalled tells whether a header is one of the column's usual ones.
func (c *Column) IsCalled(title string) bool { return slices.Contains(c.keys(), key(title)) }

// Resembles tells whether a header has one of the column's hints in it.
func (c *Column) Resembles(title string) bool {
	reduced := key(title)
	return slices.ContainsFunc(c.Hints, func(hint string) bool { return strings.Contains(reduced, hint) })
}

var unit = regexp.MustCompile(`(\S)\s*[(\[].*[)\]]\s*$`)

// key reduces a header to its lower-case letters, digits and primes, without a unit.
func key(title string) string { return letters(unit.ReplaceAllString(width.Fold.String(title), "$1")) }

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		case strings.ContainsRune("'’′", r):
			return '\''
		}
		return -1
	}, text)
}
