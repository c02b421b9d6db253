package catalog

import (
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"github.com/lsalab/lsalab/pkg/internal/prob"
	"github.com/lsalab/lsalab/pkg/internal/table"
)

// Columns gives the headers of columns by their roles, such as "state" or "reward", where a file has
// other names than the usual ones. They apply to every table that is read, and each must be in one.
//
// A log's state may be a vector, whose headers are listed as in "position,velocity". An empty
// header says that no column has the role.
type Columns map[string]string

// headers checks the roles. The receiver may be nil.
func (c *Columns) headers(roles []*table.Column) (*table.Headers, error) {
	if c == nil {
		c = &Columns{}
	}
	return table.NewHeaders(*c, roles...)
}

// The columns of all tables, with the other headers under which they are known.
var (
	stateColumn = &table.Column{Name: "state", Text: true, Vector: true,
		Synonyms: []string{"current_state", "from_state", "state_from", "state_name", "state_id", "states", "observation", "obs", "from", "s", "s_t",
			"observations", "idstatefrom", "source", "obs_t", "o", "phi", "feature", "features"}}
	nextColumn = &table.Column{Name: "next_state", Text: true, Vector: true, After: stateColumn,
		Synonyms: []string{"new_state", "to_state", "state_to", "state_next", "next_states", "next_observation", "next_obs", "successor", "next", "to",
			"state'", "s'", "s_prime", "s_next", "next_s", "s_t+1", "next_observations", "idstateto", "destination", "obs_next", "new_obs", "obs_tp1", "obs2", "sp", "ns"},
		Hints: []string{"next", "new", "after", "prime", "dest", "'"}}
	actionColumn      = &table.Column{Name: "action", Text: true, Synonyms: []string{"actions", "act", "a", "a_t", "idaction", "acts"}}
	probabilityColumn = &table.Column{Name: "probability", Synonyms: []string{"transition_probability", "probabilities", "prob", "proba", "pr", "p", "pi"}}
	stateWeightColumn = &table.Column{Name: "weight", Synonyms: []string{"weights", "state_weight", "interest", "probability", "prob", "p", "w", "mu", "d"}}
	rewardColumn      = &table.Column{Name: "reward", Synonyms: []string{"rewards", "rew", "r", "r_t", "r_t+1", "rews"}}
	terminalColumn    = &table.Column{Name: "terminal", Synonyms: []string{"terminated", "is_terminal", "terminals", "terminations", "terminateds", "termination", "absorbing"},
		Hints: []string{"term", "done", "ended", "final", "absorb", "finish", "over"}}
	doneColumn = &table.Column{Name: "done", Synonyms: []string{"is_done", "dones", "is_last", "episode_terminals"}}

	problemRoles = []*table.Column{stateColumn, actionColumn, nextColumn, probabilityColumn, rewardColumn, terminalColumn, doneColumn, stateWeightColumn}
)

// columns is short for a layout's list.
type columns = []*table.Column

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
