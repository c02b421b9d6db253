package catalog

import (
	"container/list"
	"errors"
	"fmt"
	"maps"

	"github.com/lsalab/lsalab/pkg/internal/table"
)

// maxRuns limits the episodes under way, each of which has a trace. Simulators on a GPU run
// up to 8192. Past the limit, the one that has waited longest is taken to be over.
const maxRuns = 10_000

// runKey tells the episodes of a log apart.
type runKey struct{ actor, episode string }

func (s step) key() runKey { return runKey{s.actor, s.episode} }

// run is an episode under way.
type run struct {
	key     runKey
	number  int
	place   *list.Element // in the order of waiting
	length  int           // in transitions
	state   string        // where its last row led; "" if it has had none
	last    string        // where its last record led
	pending *step         // a row that waits for the next to say where it led
}

// trajectories sorts the steps of a log into episodes, and makes records of them.
type trajectories struct {
	conventions
	log               *Log
	hasState, hasNext bool

	open    map[runKey]*run
	waiting list.List // of the open runs, the longest idle first
	free    []int     // numbers of runs that are over
	numbers int       // that have been given out
	latest  *run      // of the last record
	made    []Record  // from the last step

	unreached stateList // the terminal states that no record has led to
	resets    resets
	doubts    doubts
}

func newTrajectories(l *Log, c conventions) *trajectories {
	actorsUnknown := c.interleaved && c.actors == 0 && !l.rows.Has(actorColumn)
	return &trajectories{
		conventions: c, log: l, hasState: l.rows.Has(stateColumn), hasNext: l.rows.Has(nextColumn),
		unreached: maps.Clone(c.terminal), open: make(map[runKey]*run), resets: newResets(l.options.Autoreset, actorsUnknown),
	}
}

// add returns the records that a step completes. They are valid until the next call.
func (t *trajectories) add(s step) ([]Record, error) {
	t.made = t.made[:0]
	if err := t.read(&s); err != nil {
		return nil, fmt.Errorf("%s: %w", t.log.Place(s.Record), err)
	}
	r, isNew := t.runOf(s)
	if t.hasState && t.skipsReset(s, isNew) {
		return t.made, nil
	}
	if err := t.check(r, s, isNew); err != nil {
		return nil, err
	}
	t.extend(r, s)
	switch {
	case s.noReward != nil && !t.hasNext: // it only held the episode's last state
		t.doubts.rewardless.add(s.Line)
		t.close(r)
	case s.ends():
		t.end(r, s)
	}
	return t.made, nil
}

// check returns an error if a step lacks a cell that it needs, or misspells where its run stands.
func (t *trajectories) check(r *run, s step, startsRun bool) error {
	switch {
	case s.noNext != nil && !s.Terminal:
		return s.noNext
	case t.hasNext && r.last != "" && !sameState(s.State, r.last) && lookAlike(s.State, r.last):
		return fmt.Errorf("%s: the state is %s, and the row before led to %s; states are names, so spell both the same",
			t.log.Place(s.Record), table.Quote(s.State), table.Quote(r.last))
	case s.noReward == nil, !t.hasState && r.state == "", !t.hasNext && !startsRun:
		return nil
	case !t.hasNext:
		return fmt.Errorf("%w; if a row has the reward for reaching its state, give --column next_state=%s", s.noReward, t.log.stem(stateColumn))
	}
	return s.noReward
}

// skipsReset tells whether a step is no transition, but holds the last state of the episode before.
func (t *trajectories) skipsReset(s step, startsRun bool) bool {
	end, followsEnd := t.resets.follow(s, startsRun)
	skips := followsEnd && (t.resets.isDeclared() || s.noReward != nil && !t.hasNext)
	if end.cut != nil {
		if skips {
			t.complete(end.cut, s)
		}
		t.close(end.cut)
	}
	return skips
}

// extend adds a step to its run.
func (t *trajectories) extend(r *run, s step) {
	switch {
	case t.hasState && t.hasNext:
		t.record(r, s)
	case t.hasNext:
		s.State, r.state = r.state, s.Next
		if s.State != "" {
			t.record(r, s)
		}
	default:
		t.complete(r, s)
		switch {
		case s.noReward != nil:
		case s.Terminal:
			t.record(r, s)
		default:
			r.pending = new(s)
		}
	}
}

// complete makes a record of a run's pending row, which led to the state of a later one. A later
// row without a reward only holds the episode's last state, and says how it ended.
func (t *trajectories) complete(r *run, later step) {
	if r.pending == nil {
		return
	}
	s := *r.pending
	r.pending, s.Next = nil, later.State
	s.Terminal = later.noReward != nil && later.Terminal || t.terminal.has(s.Next)
	t.record(r, s)
}

// keyOf leaves out the actor where it may be a mere attribute of one trajectory.
func (t *trajectories) keyOf(s step) runKey {
	if !t.interleaved && t.hasState && t.hasNext {
		return runKey{episode: s.episode}
	}
	return s.key()
}

// runOf returns a step's run, which it opens if there is none.
func (t *trajectories) runOf(s step) (r *run, isNew bool) {
	key := t.keyOf(s)
	r = t.open[key]
	if r != nil && !s.first {
		t.waiting.MoveToBack(r.place)
		return r, false
	}
	switch {
	case r != nil:
		t.close(r)
	case len(t.open) == maxRuns || len(t.open) == 1 && !t.interleaved:
		t.close(t.waiting.Front().Value.(*run))
	}
	r = &run{key: key, number: -1}
	r.place, t.open[key] = t.waiting.PushBack(r), r
	return r, true
}

// end takes a run out of the open ones after its last step. It is closed at once, unless a row is pending.
func (t *trajectories) end(r *run, s step) {
	t.doubts.seeEnd(s, r.length, t.resets.start)
	t.leave(r)
	if r.pending == nil {
		t.close(r)
		r = nil
	}
	for _, abandoned := range t.resets.end(s, r) {
		t.close(abandoned)
	}
}

func (t *trajectories) leave(r *run) {
	if t.open[r.key] == r {
		delete(t.open, r.key)
		t.waiting.Remove(r.place)
	}
}

// close gives up a run, with any row that is pending.
func (t *trajectories) close(r *run) {
	t.leave(r)
	if r.pending != nil {
		t.doubts.dropped.add(r.pending.Line)
	}
	if r.number >= 0 {
		t.free = append(t.free, r.number)
	}
}

// record makes the record of a step whose two states are known.
func (t *trajectories) record(r *run, s step) {
	if t.terminal.has(s.State) { // the episode is over, and the log goes on
		r.last = ""
		return
	}
	if r.number < 0 {
		r.number = t.takeNumber()
	}
	if s.Terminal && len(t.unreached) > 0 {
		delete(t.unreached, table.Plain(s.Next))
	}
	continues := r.last != "" && sameState(r.last, s.State)
	t.doubts.see(s.Record, r.last, continues)
	s.First, s.Resumes, s.Run = !continues || r != t.latest, continues && r != t.latest, r.number
	t.made, t.latest = append(t.made, s.Record), r
	r.last, r.length = s.Next, r.length+1
}

// takeNumber returns a number that no run has.
func (t *trajectories) takeNumber() int {
	if n := len(t.free); n > 0 {
		number := t.free[n-1]
		t.free = t.free[:n-1]
		return number
	}
	t.numbers++
	return t.numbers - 1
}

// finish closes all runs, and returns an error if the log as a whole is ambiguous.
func (t *trajectories) finish() error {
	for t.waiting.Len() > 0 {
		t.close(t.waiting.Front().Value.(*run))
	}
	for _, r := range t.resets.abandon() {
		t.close(r)
	}
	if t.doubts.records == 0 {
		return errors.New("the log has no transitions: no row has both its states")
	}
	return t.resets.check(t.log.rows)
}
