package catalog

import (
	"cmp"
	"fmt"
	"math"

	"github.com/lsalab/lsalab/pkg/internal/prob"
	"github.com/lsalab/lsalab/pkg/internal/table"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/td"
)

// draft is a problem as a file or the catalogue gives it, before the options apply.
type draft struct {
	source            string // the file or the name, for messages
	name, description string
	notes             []string
	builtIn           bool
	headers           *table.Headers // the user's, for every table

	general *lsa.Spec // if nil, the rest describes a reward process

	spec          td.Spec
	weights       []float64 // of the kept states
	needsDiscount bool
	keepsStates   bool              // unreachable states stay, as they do in JSON
	index         map[string]int    // of spec.States
	plainIndex    map[string]int    // the same, by their plain spellings
	ends          map[string]string // names that terminal rows lead to, by their plain spellings
	actions       [][]string        // of each state, by number; a reward process has one, ""
	actionIndex   map[choice]int
}

// choice is an action, by name, in a state.
type choice struct {
	state  int
	action string
}

// newDraft returns a reward process that has no states yet.
func newDraft(discount float64) *draft {
	return &draft{
		spec:  td.Spec{Discount: discount},
		index: make(map[string]int), plainIndex: make(map[string]int), ends: make(map[string]string), actionIndex: make(map[choice]int),
	}
}

// state returns the number of a state, which it adds if it is new.
func (d *draft) state(name string) int {
	i, ok := d.index[name]
	if !ok {
		i = len(d.spec.States)
		d.index[name], d.spec.States, d.actions = i, append(d.spec.States, name), append(d.actions, nil)
		d.plainIndex[table.Plain(name)] = i
	}
	return i
}

// find returns the number of a state, which another column or file may print in another way.
func (d *draft) find(name string) (int, bool) {
	if i, ok := d.index[name]; ok {
		return i, true
	}
	i, ok := d.plainIndex[table.Plain(name)]
	return i, ok
}

func (d *draft) isEnd(name string) bool { return d.ends[table.Plain(name)] != "" }

// action returns the number of one of a state's actions, which it adds if it is new.
func (d *draft) action(state int, name string) int {
	a, ok := d.actionIndex[choice{state, name}]
	if !ok {
		a = len(d.actions[state])
		d.actionIndex[choice{state, name}], d.actions[state] = a, append(d.actions[state], name)
	}
	return a
}

// lookUp returns the number of a state that another file names, or −1 for one at
// which episodes only end.
func (d *draft) lookUp(name string) (int, error) {
	if i, ok := d.find(name); ok {
		return i, nil
	}
	if d.isEnd(name) {
		return -1, nil
	}
	return 0, fmt.Errorf("%s has no state %s%s", d.source, table.Quote(name), hint(name, d.spec.States))
}

func (d *draft) notef(format string, args ...any) {
	d.notes = append(d.notes, fmt.Sprintf(format, args...))
}

// problem applies the options and builds the problem.
func (d *draft) problem(options Options) (*Problem, error) {
	p := &Problem{Name: cmp.Or(d.name, d.source), Description: d.description}
	if err := d.apply(options); err != nil {
		return nil, err
	}
	if err := d.headers.Unused(); err != nil {
		return nil, fmt.Errorf("%s: %w", d.source, err)
	}
	var err error
	if d.general != nil {
		p.general, err = lsa.New(*d.general)
	} else {
		p.Process, err = td.New(d.spec)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", d.source, err)
	}
	p.Notes, p.Weights = d.notes, d.weights
	return p, nil
}

// laws checks the probability laws of one file, and sums up their rounding in one note.
type laws struct {
	file    string
	rounded int
	first   string
}

// normalize scales p to sum to 1. The place is asked for only if there is something to tell.
func (l *laws) normalize(p []float64, place func() string) error {
	sum, err := prob.Normalize(p)
	if err != nil {
		return fmt.Errorf("%s: %w", place(), err)
	}
	if math.Abs(sum-1) > prob.Noticeable {
		l.rounded++
		if l.rounded == 1 {
			l.first = fmt.Sprintf("%s: probabilities sum to %.10g", place(), sum)
		}
	}
	return nil
}

// report adds the note, if one is due.
func (l *laws) report(d *draft) {
	switch {
	case l.rounded == 1:
		d.notef("%s: %s; they are taken as rounded, and renormalised", l.file, l.first)
	case l.rounded > 1:
		d.notef("%s: %s; they and %s are taken as rounded, and renormalised", l.file, l.first, count(l.rounded-1, "more such law"))
	}
}
