package catalog

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/lsalab/lsalab/pkg/internal/table"
)

// tally counts rows of one kind, and keeps the line of the first.
type tally struct{ count, first int }

func (t *tally) add(line int) { t.count, t.first = t.count+1, min(line, cmp.Or(t.first, line)) }

func (t tally) where(rows *table.Reader) string {
	return fmt.Sprintf("%s, first on %s", count(t.count, "row"), rows.Place(t.first))
}

// lengths sums up how long the episodes of one kind are.
type lengths struct{ count, longest, atLongest int }

func (l *lengths) add(length int) {
	l.count++
	if length > l.longest {
		l.longest, l.atLongest = length, 0
	}
	if length == l.longest {
		l.atLongest++
	}
}

// areFixed tells whether several episodes all have one length, as under a time limit.
func (l lengths) areFixed() bool { return l.count > 1 && l.atLongest == l.count }

// vary tells whether most of several episodes are shorter than the longest.
func (l lengths) vary() bool { return 2*l.atLongest < l.count }

// doubts gathers what a user should be told about a log's rows.
type doubts struct {
	records    int
	gaps       tally // rows that start elsewhere than the last one led, for no stated reason
	dropped    tally // rows for which no next state is known
	rewardless tally // rows that are taken to hold only an episode's last state

	missing     tally
	missingName string

	terminal, truncated lengths
	cutAtStart          int // truncated rows that lead to the log's first state
}

// see takes a record, and the state that the last one of its run led to.
func (d *doubts) see(r Record, last string, continues bool) {
	d.records++
	if last != "" && !continues {
		d.gaps.add(r.Line)
	}
	name := r.State
	if !r.Terminal && !looksMissing(name) {
		name = r.Next
	}
	if looksMissing(name) {
		d.missing.add(r.Line)
		d.missingName = cmp.Or(d.missingName, name)
	}
}

func (d *doubts) seeEnd(s step, length int, start string) {
	switch {
	case s.Terminal && s.truncated: // which says nothing about either flag
	case s.Terminal:
		d.terminal.add(length)
	default:
		d.truncated.add(length)
		if sameState(s.Next, start) {
			d.cutAtStart++
		}
	}
}

// flagsLookSwapped tells whether the truncated episodes end when they will, and the terminal ones at a time limit.
func (d *doubts) flagsLookSwapped() bool {
	return d.gaps.count == 0 && d.truncated.vary() && (d.terminal.count == 0 || d.terminal.atLongest == d.terminal.count && d.terminal.longest >= d.truncated.longest)
}

// notes returns the doubts about the rows so far. The receiver may be nil.
func (t *trajectories) notes() []string {
	if t == nil {
		return nil
	}
	d, rows := &t.doubts, t.log.rows
	notes := t.resets.notes(rows)
	notef := func(format string, args ...any) { notes = append(notes, fmt.Sprintf(format, args...)) }
	if t.interleaved {
		notef("episodes take turns, as those of parallel actors do, and each keeps its own trace")
	}
	if d.gaps.count > 0 {
		notef("on %s, the state is not the one that the row before led to; the trajectory is taken to be cut there, not ended", d.gaps.where(rows))
	}
	if d.dropped.count > 0 {
		notef("the last row of an episode that is cut short has no next state, and is left out (%s)", d.dropped.where(rows))
	}
	if d.rewardless.count > 0 {
		notef("a row without a reward is taken to hold only the last state of its episode (%s)", d.rewardless.where(rows))
	}
	if len(t.unreached) > 0 {
		notef("no row leads to %s, of those that --terminal names; names must match exactly", some(slices.Sorted(maps.Values(t.unreached))))
	}
	if d.missing.count > 0 {
		notef("%s looks like a missing value (%s), and is read as the name of a state; mark the row terminal if an episode ends there, and else delete it",
			table.Quote(d.missingName), d.missing.where(rows))
	}
	// Fewer may all do so by chance.
	const severalCuts = 5
	if d.cutAtStart == d.truncated.count && d.cutAtStart >= severalCuts && t.hasState && t.hasNext {
		notef("every truncated row leads to the log's first state; if that is the next episode's start, as some vector environments " +
			"record it, the values are wrong: log the final observation instead, or give --column next_state= to leave those rows out")
	}
	switch {
	case d.flagsLookSwapped() && rows.Has(truncatedColumn) && rows.Has(terminalColumn):
		notef("the flags look swapped: the truncated episodes vary in length, and no terminal one is shorter than the longest of them; "+
			"if so, give --column terminal=%s --column truncated=%s", rows.Title(truncatedColumn), rows.Title(terminalColumn))
	case d.terminal.areFixed() && rows.Has(doneColumn) && !rows.Has(terminalColumn) && d.truncated.count == 0:
		notef("every episode is done after %s, and is taken to end there; if that is a time limit, give --column truncated=%s",
			count(d.terminal.longest, "step"), rows.Title(doneColumn))
	}
	return notes
}
