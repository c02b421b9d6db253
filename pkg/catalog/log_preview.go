package catalog

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lsalab/lsalab/pkg/internal/prob"
	"github.com/lsalab/lsalab/pkg/internal/table"
)

// preview holds a log's first rows, and tells its conventions from them.
type preview struct {
	log   *Log
	steps []step
	bytes int

	action *table.Column // nil if there is none
	shares []*share
}

// share follows an ignored column for as long as all its numbers are from 0 to 1.
type share struct {
	*table.Column
	sums      map[[2]string]float64 // by state and action
	last      [2]string
	fractions bool // some number is neither 0 nor 1
	ones      int
}

// maxShares limits the ignored columns that are followed. A table has few beside its probabilities.
const maxShares = 10

func newPreview(l *Log) *preview {
	p := &preview{log: l}
	for _, c := range l.rows.Others() {
		if actionColumn.IsCalled(c.Name) {
			p.action = c
		} else if len(p.shares) < maxShares {
			p.shares = append(p.shares, &share{Column: c, sums: make(map[[2]string]float64)})
		}
	}
	return p
}

// add keeps a step, and tells whether the preview is full.
func (p *preview) add(s step, row *table.Row) bool {
	p.steps, p.bytes = append(p.steps, s), p.bytes+len(s.State)+len(s.Next)+len(s.episode)+len(s.actor)
	choice := [2]string{s.State, row.Cell(p.action)}
	p.shares = slices.DeleteFunc(p.shares, func(c *share) bool { return !c.add(choice, row.Quantity(c.Column)) })
	return p.isFull()
}

func (p *preview) isFull() bool { return len(p.steps) == previewRows || p.bytes > previewBytes }

func (c *share) add(choice [2]string, x float64) bool {
	c.sums[choice] += x
	c.last, c.fractions = choice, c.fractions || x != 0 && x != 1
	if x == 1 {
		c.ones++
	}
	return 0 <= x && x <= 1
}

// conventions returns an error if the rows are no log, or can be read in two ways.
func (p *preview) conventions() (conventions, error) {
	l := p.log
	c := conventions{hasTerminal: l.rows.Has(terminalColumn), terminal: parseStates(l.options.Terminal)}
	c.doneCoversCuts = l.rows.Has(doneColumn) && !slices.ContainsFunc(p.steps, func(s step) bool { return s.truncated && !s.done })
	c.pairsAreStates = !slices.ContainsFunc(p.steps, func(s step) bool { return withoutInfo(s.State) == s.State && withoutInfo(s.Next) == s.Next })
	c.cutsExcludeEnds = strings.Contains(strings.ToLower(l.rows.Title(truncatedColumn)), "timelimit") || !l.rows.Has(truncatedColumn)
	c.discountEnds = p.discountEnds()
	for _, s := range p.shares {
		if !s.fractions && 0 < s.ones && s.ones < len(p.steps) {
			c.flags = append(c.flags, s.Column)
		}
	}
	steps := p.readBy(c)
	if l.isOpen(actorColumn) && l.rows.Has(stateColumn) && l.rows.Has(nextColumn) {
		c.actors = rotation(steps)
	}
	c.interleaved = c.actors > 0 || takeTurns(steps)
	if err := p.checkNoTable(steps); err != nil {
		return c, err
	}
	return c, p.checkNoChainedPair()
}

// readBy returns the steps as some conventions read them, with their states spelt plainly.
func (p *preview) readBy(c conventions) []step {
	steps := slices.Clone(p.steps)
	for i := range steps {
		_ = c.read(&steps[i]) // the fault is reported when the step's turn comes
		steps[i].State, steps[i].Next = table.Plain(steps[i].State), table.Plain(steps[i].Next)
	}
	return steps
}

// discountEnds tells whether the discount column marks the ends of episodes, and notes the answer.
// It does if it is 0 on some rows and one usual discount on the others, as a price's would not be.
func (p *preview) discountEnds() bool {
	const leastDiscount = 0.5
	l := p.log
	if !l.rows.Has(discountColumn) {
		return false
	}
	var others []float64
	hasZero := slices.ContainsFunc(p.steps, func(s step) bool { return s.discount == 0 })
	for _, s := range p.steps {
		// Beside a zero, a cell that is no number is a fault of that cell, and not another kind of column.
		if s.discount != 0 && s.noReward == nil && (!hasZero || !math.IsNaN(s.discount)) {
			others = append(others, s.discount)
		}
	}
	_, given := l.headers.Given(discountColumn)
	usual := others != nil && slices.Min(others) == slices.Max(others) && others[0] >= leastDiscount && others[0] <= 1
	title := table.Quote(l.rows.Title(discountColumn))
	switch {
	case given || usual && !l.rows.Has(terminalColumn) && (hasZero || !l.rows.Has(doneColumn)):
		l.notef("an episode is taken to end where column %s is 0, and the discount elsewhere is the one that was given; "+
			"if it marks no ends, give --column discount=", title)
		return true
	case l.rows.Has(terminalColumn):
		l.notef("column %s is ignored", title)
	default:
		l.notef("column %s is ignored, since all rows take one discount; if its zeros are where episodes end, give --column discount=%s",
			title, l.rows.Title(discountColumn))
	}
	return false
}

// checkNoTable returns an error if a column sums to 1 for each state and action, as that of a
// transition table does, and the rows form no trajectory.
func (p *preview) checkNoTable(steps []step) error {
	if _, settled := p.log.headers.Given(probabilityColumn); settled || firstBreak(steps, 1, 1) == 0 {
		return nil
	}
	for _, c := range p.shares {
		if (c.fractions || probabilityColumn.IsCalled(c.Name)) && c.isLaw(p.isFull()) {
			return fmt.Errorf("column %s sums to 1 for each state, so this is a table of probabilities; %w; if it is a log, give --column probability=",
				table.Quote(c.Name), errProblem)
		}
	}
	return nil
}

// isLaw tells whether all sums are 1. The last may be incomplete if the preview cut it.
func (c *share) isLaw(cut bool) bool {
	for choice, sum := range c.sums {
		if math.Abs(sum-1) > prob.Tolerance && (!cut || choice != c.last) {
			return false
		}
	}
	return true
}

// checkNoChainedPair returns an error if a vector of two entries, such as s0 and s1, is rather a state and the next.
func (p *preview) checkNoChainedPair() error {
	l := p.log
	entries := l.Entries()
	if len(entries) != 2 || !l.isOpen(nextColumn) {
		return nil
	}
	chained, last := 0, math.NaN()
	for _, s := range p.steps {
		x, err := table.Coordinates(nil, s.State)
		if err != nil {
			return nil
		}
		if x[0] == last {
			chained++
		}
		last = x[1]
	}
	if 2*chained <= len(p.steps) {
		return nil
	}
	return fmt.Errorf("column %s mostly repeats %s of the row before; if they are a state and the next, give --column state=%s --column next_state=%s, "+
		"and if they are one vector, --column next_state=", table.Quote(entries[0]), table.Quote(entries[1]), entries[0], entries[1])
}
