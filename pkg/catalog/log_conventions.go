package catalog

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/lsalab/lsalab/pkg/internal/table"
)

// conventions are how the tool that wrote a log uses its columns.
type conventions struct {
	hasTerminal bool // there is a terminal column, so done only adds the time limits
	// doneCoversCuts holds for Gym's done, which is also set at a time limit. It fails for one that
	// means terminated, which shows on the first row that is truncated and not done.
	doneCoversCuts  bool
	cutsExcludeEnds bool // the mark of a time limit is Gym's own, which a terminal row never has
	discountEnds    bool // the discount is 0 on terminal rows
	pairsAreStates  bool // every state looks like the pair that reset() returns, so none is one
	interleaved     bool // parallel actors take turns
	actors          int  // if they do so in strict rotation and the log does not name them, how many there are
	terminal        stateList
	flags           []*table.Column // ignored columns that hold truth values

	rows      int  // read so far
	cutByDone bool // a row that is done has been read as cut short
}

// resetPair matches the observation and the info dictionary that Gymnasium's reset() returns.
var resetPair = regexp.MustCompile(`(?s)^\((.+?), \{(?:['"].*)?\}\)$`)

// read settles a step's actor and states, and whether it is terminal or truncated.
func (c *conventions) read(s *step) error {
	if !c.pairsAreStates {
		s.State, s.Next = withoutInfo(s.State), withoutInfo(s.Next)
	}
	if c.actors > 0 {
		s.actor = strconv.Itoa(c.rows % c.actors)
	}
	c.rows++
	switch {
	case c.discountEnds && math.IsNaN(s.discount) && s.noReward == nil:
		return errors.New("the discount is no number; give 0 if the episode ends there, and else that of the other rows")
	case c.discountEnds:
		s.Terminal = s.Terminal || s.discount == 0
	case c.cutsExcludeEnds && s.truncated:
		s.Terminal = false
	case c.hasTerminal:
	case c.doneCoversCuts && s.truncated && !s.done && c.cutByDone:
		return errors.New("the row is truncated and not done, so done may mean terminated, but earlier rows with both were read as cut short; " +
			"if it does, give --column terminal=done")
	case c.doneCoversCuts && s.truncated:
		c.doneCoversCuts, c.cutByDone = s.done, s.done
	default:
		s.Terminal = s.done
	}
	s.Terminal, s.truncated = s.Terminal || c.terminal.has(s.Next), s.truncated || s.done && !s.Terminal
	return nil
}

// withoutInfo returns the state in a pair from reset(), and any other name as it is.
func withoutInfo(name string) string {
	if !strings.HasSuffix(name, "})") {
		return name
	}
	if pair := resetPair.FindStringSubmatch(table.Narrow(name)); pair != nil {
		return strings.Trim(pair[1], "'")
	}
	return name
}

func (s step) ends() bool { return s.Terminal || s.truncated }

// sameState tells whether two names are one state's, however Python printed it.
func sameState(a, b string) bool { return a == b || table.Plain(a) == table.Plain(b) }
