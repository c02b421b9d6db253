package table

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"
)

// numbered matches a header such as obs_0, obs0 or obs[0], and captures its stem and number.
var numbered = regexp.MustCompile(`^(.*?\D)[\s_.:/(\[-]*(\d{1,9})[)\]]?$`)

// match gives the cells of a row, taken for a header, to the columns of a layout.
type match struct {
	titles, keys []string
	series       map[string][]member // the numbered titles, by the key of their stem
	taken        []bool

	places  map[*Column]place
	given   []string  // the roles that were found under the user's headers
	missing []*Column // the required ones that were not found
	err     error     // the first fault of the row, should it be the header
}

// member is one of a series of numbered titles.
type member struct{ number, position int }

// place is where a column stands.
type place struct {
	positions []int
	vector    bool // the cells are the entries of a vector, even if there is only one
}

func newMatch(cells []string, headers *Headers, layout Layout) *match {
	m := &match{taken: make([]bool, len(cells)), places: make(map[*Column]place)}
	m.setTitles(cells)
	columns := slices.Concat(layout.Required, layout.Optional)
	for _, c := range columns {
		if header, _ := headers.Given(c); header != "" && m.take(c, m.findGiven(c, header)) {
			m.given = append(m.given, c.Name)
		}
	}
	for _, c := range columns {
		header, given := headers.Given(c)
		_, found := m.places[c]
		if !found && (!given || header != "") {
			found = m.take(c, m.find(c, c.keys())) || m.take(c, m.findNext(c))
		}
		if !found && slices.Contains(layout.Required, c) {
			m.missing = append(m.missing, c)
		}
	}
	return m
}

func (m *match) setTitles(cells []string) {
	m.series = make(map[string][]member)
	for i, cell := range cells {
		m.titles, m.keys = append(m.titles, Canonical(cell)), append(m.keys, key(cell))
		if parts := numbered.FindStringSubmatch(width.Fold.String(m.titles[i])); parts != nil {
			number, _ := strconv.Atoi(parts[2]) // at most nine digits
			m.series[letters(parts[1])] = append(m.series[letters(parts[1])], member{number, i})
		}
	}
	for stem, members := range m.series {
		slices.SortStableFunc(members, func(a, b member) int { return cmp.Compare(a.number, b.number) })
		for _, member := range members {
			if len(members) > 1 { // so the brackets of obs[0] hold no unit
				m.keys[member.position] = stem + strconv.Itoa(member.number)
			}
		}
	}
}

// take gives a place, unless it is empty, to a column.
func (m *match) take(c *Column, p place) bool {
	for _, i := range p.positions {
		m.taken[i], m.places[c] = true, p
	}
	return p.positions != nil
}

// findGiven returns the place of a user's header, which for a vector may be a list.
func (m *match) findGiven(c *Column, header string) place {
	list := strings.Split(header, ",")
	if len(list) == 1 || !c.Vector || slices.Contains(m.titles, header) {
		if i := m.findTitle(header); i >= 0 {
			return place{positions: []int{i}}
		}
		return m.findSeries(c, key(header))
	}
	p := place{vector: true}
	for _, entry := range list {
		p.positions = append(p.positions, m.findTitle(Canonical(entry)))
	}
	return p.ifWhole()
}

// ifWhole returns an empty place if one of the positions was not found.
func (p place) ifWhole() place {
	if slices.Contains(p.positions, -1) {
		return place{}
	}
	return p
}

// findTitle prefers the title as it was typed, since "x (m)" and "x (m/s)" have one key.
func (m *match) findTitle(title string) int {
	if i := m.findFree(m.titles, title); i >= 0 {
		return i
	}
	return m.findFree(m.keys, key(title))
}

// findFree returns the position of a text among those that are not taken, or −1.
func (m *match) findFree(texts []string, text string) int {
	first := -1
	for i := range texts {
		switch {
		case texts[i] != text || m.taken[i] || text == "":
		case first < 0:
			first = i
		default:
			m.fail("columns %d and %d are both called %s; rename one", first+1, i+1, Quote(m.titles[first]))
			return first
		}
	}
	return first
}

// find returns the place of the best of some keys. A single column goes before a series.
func (m *match) find(c *Column, keys []string) place {
	for _, key := range keys {
		if i := m.findFree(m.keys, key); i >= 0 {
			return place{positions: []int{i}}
		}
	}
	for _, key := range keys {
		if p := m.findSeries(c, key); p.positions != nil {
			return p
		}
	}
	return place{}
}

func (m *match) findSeries(c *Column, stem string) place {
	members := m.series[stem]
	if !c.Vector || slices.ContainsFunc(members, func(member member) bool { return m.taken[member.position] }) {
		return place{}
	}
	p := place{vector: true}
	for k, member := range members {
		if k > 0 && member.number != members[k-1].number+1 {
			m.fail("the columns %s and %s are not numbered in a row; list the entries of the vector, as in --column %s=x,y",
				Quote(m.titles[members[k-1].position]), Quote(m.titles[member.position]), c.Name)
		}
		p.positions = append(p.positions, member.position)
	}
	return p
}

// findNext returns the place of a column whose headers are made from those of the one that it comes after.
func (m *match) findNext(c *Column) place {
	earlier := m.places[c.After]
	for _, form := range []string{"next%s", "%snext", "new%s", "%s'"} {
		p := place{vector: earlier.vector}
		for _, i := range earlier.positions {
			j := m.findFree(m.keys, fmt.Sprintf(form, m.keys[i]))
			p.positions = append(p.positions, j)
			if j < 0 {
				break
			}
		}
		if p.ifWhole().positions != nil {
			return p
		}
	}
	return place{}
}

func (m *match) fail(format string, args ...any) {
	if m.err == nil {
		m.err = fmt.Errorf(format, args...)
	}
}
