package catalog

import (
	"fmt"
	"hash/maphash"

	"github.com/lsalab/lsalab/pkg/internal/table"
)

// maxMoves limits the moves that are remembered, to tell a reset from an ordinary row.
const maxMoves = 100_000

// resets follows the rows that come after an episode's end. In Gymnasium 1.x's vector
// environments each of those is the reset: it leaves the episode's last state, and pays 0.
type resets struct {
	declared *bool
	byState  bool // episodes take turns and name no actor, so only its state ties a row to an end
	awaited  map[string][]ending
	waiting  int // the ends in awaited

	ends      int
	followers tally
	unlike    tally // followers that cannot be resets
	start     string
	offStart  bool // some follower leaves another state than the log's first

	seed     maphash.Seed
	ordinary map[uint64]bool // the moves that pay 0 and follow no end
	suspects []uint64        // those that follow one
}

// ending is an episode's end that no row has followed yet.
type ending struct {
	state string // "" if the row does not say
	cut   *run   // if its last row still waits for a next state
}

func newResets(declared *bool, byState bool) resets {
	return resets{declared: declared, byState: byState, awaited: make(map[string][]ending), seed: maphash.MakeSeed(), ordinary: make(map[uint64]bool)}
}

func (r *resets) isDeclared() bool { return r.declared != nil && *r.declared }

func (r *resets) key(actor, state string) string {
	if r.byState {
		return table.Plain(state)
	}
	return actor
}

// end records an episode's end. It returns the runs that have waited in vain, if there are too many.
func (r *resets) end(s step, cut *run) (abandoned []*run) {
	if r.waiting == maxRuns {
		abandoned = r.abandon()
	}
	key := r.key(s.actor, s.Next)
	r.awaited[key] = append(r.awaited[key], ending{s.Next, cut})
	r.ends, r.waiting = r.ends+1, r.waiting+1
	return abandoned
}

// abandon forgets the ends that no row has followed, and returns their runs.
func (r *resets) abandon() (runs []*run) {
	for _, ends := range r.awaited {
		for _, end := range ends {
			if end.cut != nil {
				runs = append(runs, end.cut)
			}
		}
	}
	clear(r.awaited)
	r.waiting = 0
	return runs
}

// follow takes each step, and returns the end that it follows, if there is one.
func (r *resets) follow(s step, startsRun bool) (end ending, follows bool) {
	if r.start == "" {
		r.start = s.State
	}
	move := maphash.Comparable(r.seed, [2]string{s.State, s.Next})
	key := ""
	if startsRun {
		key = r.key(s.actor, s.State)
	}
	ends := r.awaited[key]
	if !startsRun || len(ends) == 0 {
		if s.Reward == 0 && len(r.ordinary) < maxMoves {
			r.ordinary[move] = true
		}
		return ending{}, false
	}
	end, r.awaited[key] = ends[0], ends[1:]
	if len(ends) == 1 {
		delete(r.awaited, key)
	}
	r.waiting--
	if s.noReward != nil && !r.isDeclared() { // such a row says for itself that it is no transition
		return end, true
	}
	r.followers.add(s.Line)
	r.offStart = r.offStart || !sameState(s.State, r.start)
	if s.Reward != 0 || s.ends() || !looksMissing(end.state) && !sameState(s.State, end.state) {
		r.unlike.add(s.Line)
	} else if len(r.suspects) < maxMoves {
		r.suspects = append(r.suspects, move)
	}
	return end, true
}

// arePossible tells whether every row after an end may be a reset, and the user has not said if
// they are. They are not if they all leave the log's first state: that is where episodes start.
func (r *resets) arePossible() bool {
	return r.declared == nil && 2*r.followers.count >= r.ends && r.unlike.count == 0 && r.offStart
}

// check returns an error if the rows after the ends may be resets, and mostly make moves that no other row does.
func (r *resets) check(rows *table.Reader) error {
	novel := 0
	for _, move := range r.suspects {
		if !r.ordinary[move] {
			novel++
		}
	}
	if !r.arePossible() || 2*novel < len(r.suspects) {
		return nil
	}
	return fmt.Errorf("%s; give --autoreset to leave those rows out, or --autoreset=false if they are transitions", r.describe(rows))
}

func (r *resets) describe(rows *table.Reader) string {
	return fmt.Sprintf("after each episode's end (%s), the next row pays 0 and may be the environment's reset, "+
		"as Gymnasium 1.x's vector environments record it", r.followers.where(rows))
}

func (r *resets) notes(rows *table.Reader) []string {
	switch {
	case r.arePossible():
		return []string{r.describe(rows) + "; other rows make the same moves, so they are taken for transitions, unless you give --autoreset"}
	case r.isDeclared() && r.unlike.count > 0:
		return []string{fmt.Sprintf("--autoreset leaves out rows that do not look like resets (%s): they pay a reward, end an episode, or do not leave its last state",
			r.unlike.where(rows))}
	}
	return nil
}
