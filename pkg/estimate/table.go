package estimate

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/internal/safefile"
	"github.com/lsalab/lsalab/pkg/internal/table"
	"github.com/lsalab/lsalab/pkg/td"
)

const (
	// maxRewards is the number of distinct rewards that a table keeps for a move.
	maxRewards = 8
	// maxMoves limits a table's distinct pairs of a state and a next state.
	maxMoves = 1_000_000
)

// Table counts transitions, and so estimates the problem that they came from. Its
// zero value is empty and ready for use.
//
// Probabilities are frequencies. The start law is that of the records that continue no earlier one, and
// a state that is never left ends the episode. Where a move pays more than 8 distinct
// rewards, two stand for them all, with the same mean and variance. That keeps θ* and
// every mean-square error, but not the largest reward or the higher moments.
type Table struct {
	index  map[string]int // by plain spelling, as are the moves
	states []origin
	moves  map[[2]string]*move
}

// origin is a state that has been left.
type origin struct {
	name           string
	visits, starts float64
	moves          []*move
}

// move is the rewards seen between a state and a next one, which is "" at an episode's end.
type move struct {
	next                string
	count, mean, spread float64   // spread is the sum of squared deviations
	rewards, counts     []float64 // the first distinct ones, up to one more than maxRewards
}

// Add counts a record, whose Weight must be 1.
func (t *Table) Add(record catalog.Record) error {
	if record.Terminal {
		record.Next = ""
	}
	here := table.Plain(record.State)
	key := [2]string{here, table.Plain(record.Next)}
	switch {
	case t == nil:
		return errors.New("the table is nil")
	case record.State == "" || record.Next == "" && !record.Terminal:
		return fmt.Errorf("a name is missing: the state is %q and the next state %q", record.State, record.Next)
	case !finite([]float64{record.Reward}):
		return fmt.Errorf("the reward is %v, not a finite number", record.Reward)
	case record.Weight != 1:
		return fmt.Errorf("the importance weight is %v, and a table can only be estimated from on-policy records, of weight 1", record.Weight)
	case len(t.moves) == maxMoves && t.moves[key] == nil:
		return fmt.Errorf("a table is limited to %d distinct pairs of a state and a next state", maxMoves)
	case t.index == nil:
		t.index, t.moves, record.First = map[string]int{}, map[[2]string]*move{}, true
		record.Resumes = false
	}
	if _, known := t.index[here]; !known {
		t.index[here] = len(t.states)
		t.states = append(t.states, origin{name: record.State})
	}
	from := &t.states[t.index[here]]
	if t.moves[key] == nil {
		t.moves[key] = &move{next: key[1]}
		from.moves = append(from.moves, t.moves[key])
	}
	t.moves[key].add(record.Reward)
	from.visits++
	if record.Starts() {
		from.starts++
	}
	return nil
}

func (m *move) add(reward float64) {
	m.count++
	deviation := reward - m.mean
	m.mean += deviation / m.count
	m.spread += deviation * (reward - m.mean)
	if i := slices.Index(m.rewards, reward); i >= 0 {
		m.counts[i]++
	} else if len(m.rewards) <= maxRewards {
		m.rewards, m.counts = append(m.rewards, reward), append(m.counts, 1)
	}
}

func (m *move) outcomes() (rewards, counts []float64) {
	if len(m.rewards) <= maxRewards {
		return m.rewards, m.counts
	}
	deviation := math.Sqrt(m.spread / m.count)
	return []float64{m.mean - deviation, m.mean + deviation}, []float64{m.count / 2, m.count / 2}
}

func (t *Table) spec() (td.Spec, error) {
	var spec td.Spec
	if t == nil || len(t.states) == 0 {
		return spec, errNoSamples
	}
	for i, from := range t.states {
		spec.States, spec.Start = append(spec.States, from.name), append(spec.Start, from.starts)
		for _, m := range from.moves {
			to, left := t.index[m.next]
			rewards, counts := m.outcomes()
			for k, reward := range rewards {
				spec.Transitions = append(spec.Transitions,
					td.Transition{From: i, To: to, Probability: counts[k] / from.visits, Reward: reward, Terminal: !left})
			}
		}
	}
	floats.Scale(1/floats.Sum(spec.Start), spec.Start)
	return spec, nil
}

// Process returns the estimated problem, with tabular features if features is nil.
func (t *Table) Process(discount float64, features *catalog.Features) (*td.Process, error) {
	spec, err := t.spec()
	if err != nil {
		return nil, err
	}
	spec.Discount = discount
	if features != nil {
		spec.Features = make([][]float64, len(spec.States))
		spec.FeatureNames = features.Names
		given := newStates(features)
		for i, state := range spec.States {
			spec.Features[i], err = given.givenRow(state)
			if err != nil {
				return nil, err
			}
		}
	}
	return td.New(spec)
}

// Write writes the estimated problem as the two CSV files that [catalog.Load] reads:
// a transition table and a start law.
func (t *Table) Write(transitions, start io.Writer) error {
	spec, err := t.spec()
	if err != nil {
		return err
	}
	if transitions == nil || start == nil {
		return errors.New("a writer is nil")
	}
	rows := table.NewWriter(transitions, "state", "next_state", "probability", "reward", "terminal")
	for _, row := range spec.Transitions {
		next := ""
		if !row.Terminal {
			next = spec.States[row.To]
		}
		rows.Row(table.Text(spec.States[row.From]), table.Text(next),
			table.Float(row.Probability), table.Float(row.Reward), table.Bool(row.Terminal))
	}
	law := table.NewWriter(start, "state", "probability")
	for i, state := range spec.States {
		law.Row(table.Text(state), table.Float(spec.Start[i]))
	}
	return cmp.Or(rows.Flush(), law.Flush())
}

// Save is [Table.Write] to two new files. It replaces no file, and if it fails it
// leaves neither.
func (t *Table) Save(transitionsPath, startPath string) error {
	var transitions, start bytes.Buffer
	if err := t.Write(&transitions, &start); err != nil {
		return err
	}
	return safefile.Create(
		safefile.File{Path: transitionsPath, Data: transitions.Bytes()},
		safefile.File{Path: startPath, Data: start.Bytes()})
}
