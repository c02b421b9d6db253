package catalog

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lsalab/lsalab/pkg/internal/table"
)

// The columns that only a log has.
var (
	truncatedColumn = &table.Column{Name: "truncated",
		Synonyms: []string{"truncations", "timeout", "timeouts", "truncateds", "truncation", "is_truncated", "trunc",
			"TimeLimit.truncated", "info.TimeLimit.truncated", "infos.TimeLimit.truncated"},
		Hints: []string{"trunc", "timeout", "timelimit", "cut"}}
	infoColumn     = &table.Column{Name: "info", Text: true, Synonyms: []string{"infos"}}
	discountColumn = &table.Column{Name: "discount", Synonyms: []string{"discounts", "gamma", "mask", "masks", "not_done", "nonterminal"}}
	firstColumn    = &table.Column{Name: "episode_start", Synonyms: []string{"episode_starts", "is_first"}}
	episodeColumn  = &table.Column{Name: "episode", Text: true,
		Synonyms: []string{"episode_id", "episode_number", "ep", "trajectory", "episodes", "episode_index", "episode_idx", "eps_id", "trajectory_id", "traj_id", "traj_ids"},
		Hints:    []string{"episode", "traj", "session", "seed", "run"}}
	actorColumn = &table.Column{Name: "actor", Text: true,
		Synonyms: []string{"actor_id", "env_id", "env_index", "env_idx", "env", "worker_id", "worker"}, Hints: []string{"actor", "worker", "env"}}
	weightColumn = &table.Column{Name: "importance_weight", Synonyms: []string{"importance_ratio", "importance", "rho", "weight", "importance_weights"},
		Hints: []string{"ratio", "weight"}}
	behaviourColumn = &table.Column{Name: "behaviour_probability",
		Synonyms: []string{"behavior_probability", "behaviour_prob", "behavior_prob", "behaviour_probs", "behavior_probs", "behaviour_policy_prob", "behavior_policy_prob",
			"logging_prob", "propensity", "propensity_score", "pscore", "action_prob", "pi_b", "b_prob", "mu"},
		Hints: []string{"behav", "propens"}}
	targetColumn = &table.Column{Name: "target_probability",
		Synonyms: []string{"target_prob", "target_probs", "target_policy_prob", "evaluation_prob", "eval_prob", "target_propensity", "pi_e", "pi_prob", "pi"},
		Hints:    []string{"target"}}

	optionalInLog = columns{terminalColumn, doneColumn, truncatedColumn, infoColumn, discountColumn, firstColumn,
		episodeColumn, actorColumn, weightColumn, behaviourColumn, targetColumn}
	// The probability is no column of a log. As a role, it lets a user say that a log is no table.
	logRoles = slices.Concat(columns{stateColumn, rewardColumn, nextColumn}, optionalInLog, columns{probabilityColumn})
)

// logLayouts returns the forms of a log. Without one of its two states, a row takes that from
// its neighbour. A matrix is recognised only so that it does not pass for such a log.
func logLayouts(headers *table.Headers) []table.Layout {
	one := stateColumn
	if header, _ := headers.Given(nextColumn); header != "" {
		one = nextColumn
	}
	return []table.Layout{
		{Required: columns{stateColumn, rewardColumn, nextColumn}, Optional: optionalInLog},
		{Square: true},
		{Required: columns{one, rewardColumn}, Optional: optionalInLog},
	}
}

var errProblem = errors.New("analyze, simulate and advise take such a problem, and fit takes a log with a row for each step")

// checkColumns returns an error if the header leaves a doubt about the states.
func (l *Log) checkColumns() error {
	rows := l.rows
	if rows.Labels() != nil {
		return fmt.Errorf("this is a matrix of probabilities; %w", errProblem)
	}
	if err := l.headers.Unused(); err != nil {
		return err
	}
	here, next := len(rows.Entries(stateColumn)), len(rows.Entries(nextColumn))
	if rows.Has(stateColumn) && rows.Has(nextColumn) && max(1, here) != max(1, next) {
		return fmt.Errorf("the state, from %s on, has %s, and the next state, from %s on, has %d",
			table.Quote(rows.Title(stateColumn)), count(max(1, here), "number"), table.Quote(rows.Title(nextColumn)), max(1, next))
	}
	for _, c := range rows.Others() {
		if l.mayBe(nextColumn, c) {
			return fmt.Errorf("there is no next_state, and column %s may be it; say so with --column next_state=HEADER, "+
				"or give --column next_state= if each row leads to the state of the next", table.Quote(c.Name))
		}
	}
	return nil
}

// isOpen tells whether a role has no column, and the user has not said that it has none.
func (l *Log) isOpen(role *table.Column) bool {
	_, given := l.headers.Given(role)
	return !given && !l.rows.Has(role)
}

// mayBe tells whether an ignored column's header suggests an open role.
func (l *Log) mayBe(role, ignored *table.Column) bool {
	return l.isOpen(role) && role.Resembles(ignored.Name)
}

// hasEnds tells whether any column marks the ends of episodes.
func (l *Log) hasEnds() bool {
	return l.rows.Has(terminalColumn) || l.rows.Has(doneColumn) || l.options.Terminal != "" || l.runs != nil && l.runs.discountEnds
}

// weighsByProbabilities tells whether the importance weight is the ratio of two columns.
func (l *Log) weighsByProbabilities() bool {
	return !l.rows.Has(weightColumn) && l.rows.Has(behaviourColumn) && l.rows.Has(targetColumn)
}

// columnNotes says how the columns are read.
func (l *Log) columnNotes() []string {
	rows, notes := l.rows, slices.Clone(*l.notes)
	title := func(c *table.Column) string { return table.Quote(rows.Title(c)) }
	for _, c := range rows.Others() {
		notes = append(notes, fmt.Sprintf("column %s is ignored%s", table.Quote(c.Name), l.doubtAbout(c)))
	}
	switch {
	case rows.Has(weightColumn):
		notes = append(notes, "the column of weights is taken for importance weights")
	case l.weighsByProbabilities():
		notes = append(notes, fmt.Sprintf("the values are the target policy's: each row has the importance weight %s over %s", title(targetColumn), title(behaviourColumn)))
	case rows.Has(behaviourColumn):
		notes = append(notes, fmt.Sprintf("column %s is ignored, so the values are those of the policy that acted; for another's, give --column %s=HEADER",
			title(behaviourColumn), targetColumn.Name))
	case rows.Has(targetColumn):
		notes = append(notes, fmt.Sprintf("column %s is ignored, so the values are those of the policy that acted; for the target's, give --column %s=HEADER",
			title(targetColumn), behaviourColumn.Name))
	}
	if (rows.Has(episodeColumn) || rows.Has(firstColumn)) && !l.hasEnds() {
		notes = append(notes, "there is no terminal column, so each episode is taken to be cut short, not ended")
	}
	switch {
	case !rows.Has(nextColumn):
		notes = append(notes, fmt.Sprintf("there is no next_state, so a row's reward is paid on leaving its state for that of the next row; "+
			"if a row has the state that was reached, give --column next_state=%s", l.stem(stateColumn)))
	case !rows.Has(stateColumn):
		notes = append(notes, "there is no state, so a row leaves the one that the row before reached, and an episode's first row only says where it starts")
	}
	return notes
}

// stem returns what --column would call a column.
func (l *Log) stem(c *table.Column) string {
	if l.rows.Entries(c) != nil {
		return "HEADERS"
	}
	return l.rows.Title(c)
}

// doubtAbout returns the end of a note on an ignored column that looks as if it mattered, or "".
func (l *Log) doubtAbout(c *table.Column) string {
	const advice = ", though %s; if it is, give --column %s=%s"
	for _, role := range (columns{truncatedColumn, terminalColumn, behaviourColumn, targetColumn, weightColumn, episodeColumn, actorColumn}) {
		if l.mayBe(role, c) && (role != terminalColumn || !l.hasEnds()) {
			return fmt.Sprintf(advice, "by its name it may be one that matters", role.Name, c.Name)
		}
	}
	if l.runs != nil && slices.Contains(l.runs.flags, c) && !l.hasEnds() {
		return fmt.Sprintf(advice, "it holds truth values and may be where episodes end", terminalColumn.Name, c.Name)
	}
	return ""
}
