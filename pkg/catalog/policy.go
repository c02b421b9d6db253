package catalog

import (
	"fmt"
	"io"

	"github.com/lsalab/lsalab/pkg/internal/table"
)

// A policy without probabilities is deterministic.
var policyLayout = table.Layout{Required: columns{stateColumn, actionColumn}, Optional: columns{probabilityColumn}}

// policy is a policy file. Its laws are checked only for the states that are kept.
type policy struct {
	laws
	rows  [][]float64 // by state and action; nil for a state that the file lacks
	lines []int       // where each state first appears
}

// setPolicies sets the policy and the target policy, and returns which states
// the first can reach.
func (d *draft) setPolicies(o Options) (kept []bool, err error) {
	behaviour, err := d.loadPolicy(o, o.Policy, &d.spec.Policy)
	if err != nil {
		return nil, err
	}
	target, err := d.loadPolicy(o, o.TargetPolicy, &d.spec.TargetPolicy)
	if err != nil {
		return nil, err
	}
	kept = d.reachable()
	for _, p := range []*policy{behaviour, target} {
		if err := d.checkPolicy(p, kept); err != nil {
			return nil, err
		}
	}
	return kept, d.checkCoverage(kept)
}

// loadPolicy reads a policy file into rows. Without a file it does nothing.
func (d *draft) loadPolicy(o Options, file string, rows *[][]float64) (*policy, error) {
	if file == "" {
		return &policy{}, nil
	}
	p, err := readFile(o, file, d.readPolicy)
	if err == nil {
		*rows = p.rows
	}
	return p, err
}

func (d *draft) readPolicy(r io.Reader, file string) (*policy, error) {
	rows, err := table.NewReader(r, file, d.headers, policyLayout)
	if err != nil {
		return nil, err
	}
	n := len(d.spec.States)
	p := &policy{laws: laws{file: file}, rows: make([][]float64, n), lines: make([]int, n)}
	lines := make(map[choice]int)
	for row, err := range rows.Rows() {
		if err != nil {
			return nil, err
		}
		name := row.Name(stateColumn)
		state, err := d.lookUp(name)
		row.Check(stateColumn, err)
		if row.Err() == nil && state < 0 {
			continue
		}
		c, chance := choice{state, row.Name(actionColumn)}, 1.0
		if rows.Has(probabilityColumn) {
			chance = probability(row, probabilityColumn)
		}
		action, known := d.actionIndex[c]
		switch {
		case row.Err() != nil:
			return nil, row.Err()
		case !known && chance > 0:
			return nil, row.Errorf("state %s has no action %s%s", table.Quote(name), table.Quote(c.action), hint(c.action, d.actions[state]))
		case lines[c] > 0:
			return nil, row.Errorf("state %s, action %s is already on line %d", table.Quote(name), table.Quote(c.action), lines[c])
		case p.rows[state] == nil:
			p.rows[state], p.lines[state] = make([]float64, len(d.actions[state])), row.Line
		}
		if known {
			p.rows[state][action], lines[c] = chance, row.Line
		}
	}
	d.notes = append(d.notes, rows.Ignored()...)
	return p, nil
}

// checkPolicy normalises the laws of the kept states, and notes those that have none.
func (d *draft) checkPolicy(p *policy, kept []bool) error {
	var missing []string
	for i, law := range p.rows {
		if !kept[i] {
			continue
		}
		if law == nil {
			missing = append(missing, d.spec.States[i])
			continue
		}
		place := func() string { return fmt.Sprintf("line %d, state %s", p.lines[i], table.Quote(d.spec.States[i])) }
		if err := p.normalize(law, place); err != nil {
			return fmt.Errorf("%s: %w", p.file, err)
		}
	}
	p.report(d)
	if len(missing) > 0 {
		d.notef("%s: the policy is uniform in %s that it lacks: %s", p.file, count(len(missing), "state"), some(missing))
	}
	return nil
}

// takes tells whether a policy ever takes an action in a state.
func takes(policy [][]float64, state, action int) bool {
	return policy == nil || policy[state] == nil || policy[state][action] > 0
}

// checkCoverage returns an error if the target policy needs data that the policy never gives.
func (d *draft) checkCoverage(kept []bool) error {
	if d.spec.TargetPolicy == nil {
		return nil
	}
	for i, names := range d.actions {
		for a := range names {
			if kept[i] && takes(d.spec.TargetPolicy, i, a) && !takes(d.spec.Policy, i, a) {
				return fmt.Errorf("%s: in state %s the target policy takes action %s, which the policy never tries",
					d.source, table.Quote(d.spec.States[i]), table.Quote(names[a]))
			}
		}
	}
	return nil
}
