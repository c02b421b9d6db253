package table

import (
	"slices"
	"strings"
)

// One label may be a header by chance, as the state a is beside the action's column a, and one
// may be misspelt. So of the first few, two must be.
const labelsLookedAt, labelsNeeded = 3, 2

// labelsOf returns the column that names the rows of a square matrix, or −1 if the i-th row is the
// header of none. It is the one called state, or else the first.
func labelsOf(rows []candidate, i int) int {
	header := rows[i]
	column := max(0, slices.IndexFunc(header.cells, func(title string) bool { return key(title) == "state" }))
	spelling := func(name string) string { return strings.ToLower(Plain(Canonical(name))) }
	unseen := make(map[string]bool)
	for j, title := range header.cells {
		if j != column {
			unseen[spelling(title)] = filled(title)
		}
	}
	below, seen := 0, 0
	for _, row := range rows[i+1 : min(i+1+labelsLookedAt, len(rows))] {
		if row.separator != header.separator {
			break
		}
		below++
		if column < len(row.cells) && unseen[spelling(row.cells[column])] {
			unseen[spelling(row.cells[column])], seen = false, seen+1
		}
	}
	if seen == 0 || seen < min(labelsNeeded, below) || slices.ContainsFunc(rows[:i], header.isNoWiderThan) {
		return -1
	}
	return column
}

// isNoWiderThan tells a row of data, which may look like a matrix's header, by the header above it.
func (c candidate) isNoWiderThan(above candidate) bool {
	width := func(c candidate) int {
		return len(slices.DeleteFunc(slices.Clone(c.cells), func(cell string) bool { return !filled(cell) }))
	}
	return c.separator == above.separator && width(c) <= width(above)
}
