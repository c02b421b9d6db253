package catalog

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/lsalab/lsalab/pkg/internal/table"
)

// stateList holds the names that a user has listed, by their plain spellings.
type stateList map[string]string

// listed matches an entry of a list, in which a comma within brackets or quotes separates nothing.
var listed = regexp.MustCompile(`(?:"[^"]*"|[(\[](?:[(\[][^)\]]*[)\]]|[^)\]])*[)\]]|[^,])+`)

// parseStates reads a list such as goal,hole or (0, 3),(3, 3).
func parseStates(text string) stateList {
	list := stateList{}
	for _, entry := range listed.FindAllString(text, -1) {
		name := table.Canonical(entry)
		if n := len(name); n > 1 && name[0] == '"' && name[n-1] == '"' {
			name = name[1 : n-1]
		}
		if name != "" {
			list[table.Plain(name)] = name
		}
	}
	return list
}

func (l stateList) has(name string) bool { return len(l) > 0 && l[table.Plain(name)] != "" }

// setTerminal ends the episode on each transition that arrives at a terminal state. Such a state is
// then out of reach, and is dropped.
func (d *draft) setTerminal(o Options) error {
	terminal := parseStates(o.Terminal)
	if len(terminal) == 0 {
		return nil
	}
	for _, name := range slices.Sorted(maps.Values(terminal)) {
		if _, err := d.lookUp(name); err != nil {
			return fmt.Errorf("--terminal: %w", err)
		}
	}
	if d.spec.Start == nil {
		d.startAt(0)
		d.notef("%s: episodes start in state %s; --start chooses another", d.source, table.Quote(d.spec.States[0]))
	}
	ends := make([]bool, len(d.spec.States))
	for i, name := range d.spec.States {
		ends[i] = terminal.has(name)
		if ends[i] && d.spec.Start[i] > 0 {
			return fmt.Errorf("%s: episodes start in %s, which is terminal; give another --start", d.source, table.Quote(name))
		}
	}
	for r := range d.spec.Transitions {
		t := &d.spec.Transitions[r]
		t.Terminal = t.Terminal || ends[t.To]
	}
	d.keepsStates = false
	return nil
}
