package catalog

import (
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"github.com/lsalab/lsalab/pkg/internal/prob"
	"github.com/lsalab/lsalab/pkg/internal/table"
)

// The columns of all CSV files, with the other headers under which they are known.
var (
	stateColumn = &table.Column{Name: "state", Text: true,
		Synonyms: []string{"current_state", "from_state", "state_from", "state_name", "state_id", "states", "observation", "obs", "from", "s", "s_t"}}
	nextColumn = &table.Column{Name: "next_state", Text: true,
		Synonyms: []string{"new_state", "to_state", "state_to", "state_next", "next_states", "next_observation", "next_obs", "successor", "next", "to", "state'", "s'", "s_prime", "s_next", "next_s", "s_t+1"}}
	actionColumn      = &table.Column{Name: "action", Text: true, Optional: true, Synonyms: []string{"actions", "act", "a", "a_t"}}
	probabilityColumn = &table.Column{Name: "probability", Synonyms: []string{"transition_probability", "probabilities", "prob", "proba", "pr", "p", "pi"}}
	stateWeightColumn = &table.Column{Name: "weight", Synonyms: []string{"weights", "state_weight", "interest", "probability", "prob", "p", "w", "mu", "d"}}
	rewardColumn      = &table.Column{Name: "reward", Synonyms: []string{"rewards", "rew", "r", "r_t", "r_t+1"}}
	terminalColumn    = &table.Column{Name: "terminal", Optional: true, Synonyms: []string{"terminated", "is_terminal", "terminals", "terminations"}}
	doneColumn        = &table.Column{Name: "done", Optional: true, Synonyms: []string{"is_done", "dones"}}
	truncatedColumn   = &table.Column{Name: "truncated", Optional: true, Synonyms: []string{"truncations", "timeout", "timeouts"}}
	episodeColumn     = &table.Column{Name: "episode", Text: true, Optional: true, Synonyms: []string{"episode_id", "episode_number", "ep", "trajectory"}}
	weightColumn      = &table.Column{Name: "importance_weight", Optional: true, Synonyms: []string{"importance_ratio", "importance", "rho", "weight"}}
)

// ending reads how a row ends and where it leads. Gymnasium's "done" covers time
// limits too, so it means terminal only where the row is not marked as truncated.
// A terminal row need not name its next state.
func ending(rows *table.Reader, row *table.Row) (next string, terminal, truncated bool) {
	done := row.Bool(doneColumn)
	truncated = row.Bool(truncatedColumn)
	terminal = done && !truncated
	if rows.Has(terminalColumn) {
		terminal, truncated = row.Bool(terminalColumn), truncated || done
	}
	if !terminal || row.Cell(nextColumn) != "" {
		next = row.Name(nextColumn)
	}
	return next, terminal, truncated
}

func probability(row *table.Row, c *table.Column) float64 {
	p := row.Number(c)
	row.Check(c, prob.Check(p))
	return p
}

// lookAlike tells whether two different names are probably meant to be one: they
// differ in case or width, or as 3 does from 3.0.
func lookAlike(a, b string) bool {
	return a != b && (strings.EqualFold(width.Fold.String(a), width.Fold.String(b)) || sameCount(a, b))
}

// sameCount tells whether two texts spell the same whole number.
func sameCount(a, b string) bool {
	x, errA := strconv.ParseFloat(width.Fold.String(a), 64)
	y, errB := strconv.ParseFloat(width.Fold.String(b), 64)
	return errA == nil && errB == nil && x == y && x == math.Trunc(x) && math.Abs(x) < 1<<53
}
