package kernel

import "github.com/lsalab/lsalab/pkg/internal/model"

// Tabular is the rule of on-policy TD(0) when each state's features are a unit
// vector, as in a table or in state aggregation. An update changes one entry of θ,
// which leaves nothing for vectors to do.
type Tabular struct {
	dim      int // entry dim of θ stays 0, and is the value after an episode's end
	discount float64
	moves    []move
}

// NewTabular is like [NewTD], but returns nil if the system is not of this kind.
func NewTabular(sys *model.System, which []int32) *Tabular {
	t := sys.TD
	for _, phi := range t.Features {
		if len(phi.Value) != 1 || phi.Value[0] != 1 {
			return nil
		}
	}
	if !plain(t) {
		return nil
	}
	entry := func(state int32) int { return t.Features[state].Position(0) }
	return &Tabular{dim: sys.Dim, discount: t.Discount, moves: moves(t.Transitions, which, sys.Dim, entry)}
}

// Cost implements [Rule].
func (r *Tabular) Cost() int { return 2 }

// NewState implements [Rule].
func (r *Tabular) NewState(lanes int) *State { return newState(lanes, pad(r.dim+1)) }

// Apply implements [Rule].
func (r *Tabular) Apply(s *State, path []uint32, steps []float64) { active.tabular(r, s, path, steps) }

// tabular takes the lanes in turn, so that one θ stays in the cache.
func tabular(r *Tabular, s *State, path []uint32, steps []float64) {
	moves, discount, lanes := r.moves, r.discount, s.lanes
	for lane := range lanes {
		theta, at := s.Theta[lane*s.Stride:][:s.Stride], lane
		for _, step := range steps {
			m := &moves[path[at]]
			value := theta[m.from]
			theta[m.from] = value + float64(step*(float64(discount*theta[m.to])-value+m.reward))
			at += lanes
		}
	}
}
