package catalog

import (
	"fmt"

	"github.com/lsalab/lsalab/pkg/internal/table"
	"github.com/lsalab/lsalab/pkg/td"
)

// tableReader builds a draft from the rows of a transition table.
type tableReader struct {
	*draft
	rows     *table.Reader
	terminal stateList

	// A next state can get its number only when all rows are read. Until then a
	// transition's To counts the names in the order in which rows lead to them.
	targets     []mention
	targetIndex map[string]int

	groups [][]group // by state and action
}

// mention is a name and the line on which it first appears.
type mention struct {
	name string
	line int
}

// group holds the probabilities of one state and action, and the line of the first.
type group struct {
	line int
	law  []float64
}

var tableLayout = table.Layout{
	Required: columns{stateColumn, nextColumn, probabilityColumn, rewardColumn},
	Optional: columns{actionColumn, terminalColumn, doneColumn},
}

// readTable reads a transition table. A terminal state needs no rows of its own.
func (d *draft) readTable(rows *table.Reader, terminal stateList) error {
	t := tableReader{draft: d, rows: rows, terminal: terminal, targetIndex: make(map[string]int)}
	t.notes = rows.Ignored()
	read := 0
	for row, err := range rows.Rows() {
		if err != nil {
			return err
		}
		if err := t.add(row); err != nil {
			return err
		}
		read++
		if read > maxRows || len(t.index) > maxStates || len(t.targets) > maxStates {
			return row.Errorf("the table is past the limit of %d states or %d rows", maxStates, maxRows)
		}
	}
	if err := t.numberTargets(); err != nil {
		return err
	}
	return t.checkLaws()
}

func (t *tableReader) add(row *table.Row) error {
	state, action := row.Name(stateColumn), ""
	if t.rows.Has(actionColumn) {
		action = row.Name(actionColumn)
	}
	next, terminal := t.ending(row)
	p, reward := probability(row, probabilityColumn), row.Number(rewardColumn)
	if row.Err() != nil {
		return row.Err()
	}

	i := t.state(state)
	a := t.action(i, action)
	if i == len(t.groups) {
		t.groups = append(t.groups, nil)
	}
	if a == len(t.groups[i]) {
		t.groups[i] = append(t.groups[i], group{line: row.Line})
	}
	if p == 0 {
		return nil
	}
	t.groups[i][a].law = append(t.groups[i][a].law, p)

	transition := td.Transition{From: i, Action: a, Probability: p, Reward: reward, Terminal: terminal}
	switch {
	case !terminal:
		transition.To = t.target(next, row.Line)
	case next != "":
		t.ends[table.Plain(next)] = next
	}
	t.spec.Transitions = append(t.spec.Transitions, transition)
	return nil
}

// ending reads where a row leads, and whether the episode ends there. Then it need not say where.
func (t *tableReader) ending(row *table.Row) (next string, terminal bool) {
	terminal = row.Bool(doneColumn)
	if t.rows.Has(terminalColumn) {
		terminal = row.Bool(terminalColumn)
	}
	if !terminal || row.Cell(nextColumn) != "" {
		next = row.Name(nextColumn)
	}
	return next, terminal || t.terminal.has(next)
}

func (t *tableReader) target(name string, line int) int {
	k, ok := t.targetIndex[name]
	if !ok {
		k = len(t.targets)
		t.targetIndex[name], t.targets = k, append(t.targets, mention{name, line})
	}
	return k
}

// numberTargets gives each transition the number of the state that it leads to.
func (t *tableReader) numberTargets() error {
	number := make([]int, len(t.targets))
	for k, target := range t.targets {
		var ok bool
		number[k], ok = t.find(target.name)
		if !ok {
			return fmt.Errorf("%s: line %d: the next state %s has no rows of its own, and this row is not marked terminal%s; "+
				"if episodes end there, name it in --terminal", t.source, target.line, table.Quote(target.name), hint(target.name, t.spec.States))
		}
	}
	for r := range t.spec.Transitions {
		if transition := &t.spec.Transitions[r]; !transition.Terminal {
			transition.To = number[transition.To]
		}
	}
	return nil
}

// checkLaws checks that the probabilities of each state and action sum to 1. It
// leaves their scaling to package td.
func (t *tableReader) checkLaws() error {
	l := laws{file: t.source}
	for i, groups := range t.groups {
		for a, g := range groups {
			err := l.normalize(g.law, func() string {
				place := fmt.Sprintf("line %d, state %s", g.line, table.Quote(t.spec.States[i]))
				if action := t.actions[i][a]; action != "" {
					place += ", action " + table.Quote(action)
				}
				return place
			})
			if err != nil {
				return fmt.Errorf("%s: %w", t.source, err)
			}
		}
	}
	l.report(t.draft)
	return nil
}
