package kernel

import "github.com/lsalab/lsalab/pkg/internal/model"

// TD is the rule of TD(λ) on a table of features, off-policy too:
//
//	z ← carry z + φ(from),    θ ← θ + ε weight (reward + (discount φ(to) − φ(from))ᵀθ) z.
//
// The carry is that of the edge before, so z is the usual trace over its last weight.
type TD struct {
	dim, stride int
	discount    float64
	features    []float64 // a padded row for each state, then a row of zeros
	moves       []move    // for each edge
	traces      []trace   // for each edge; nil if all weights are 1 and all carries 0
}

// move is a transition, with its states as offsets in an array.
type move struct {
	from, to uint32
	reward   float64
}

type trace struct{ weight, carry float64 }

// NewTD returns the rule that applies outcome number which[e] of a system on edge e.
func NewTD(sys *model.System, which []int32) *TD {
	t, stride := sys.TD, pad(sys.Dim)
	r := &TD{dim: sys.Dim, stride: stride, discount: t.Discount}
	r.features, r.moves = layOutFeatures(t.Features, t.Transitions, which, stride)
	if !plain(t) {
		for _, outcome := range which {
			r.traces = append(r.traces, trace{t.Transitions[outcome].Weight, t.Carry(int(outcome))})
		}
	}
	return r
}

// layOutFeatures returns a row for each state and then a row of zeros, and the move on each edge.
func layOutFeatures(features []model.Vector, transitions []model.Transition, which []int32, stride int) ([]float64, []move) {
	rows := aligned[float64]((len(features) + 1) * stride)
	for state, phi := range features {
		phi.AddTo(rows[state*stride:], 1)
	}
	return rows, moves(transitions, which, len(features)*stride, func(state int32) int { return int(state) * stride })
}

// moves returns the move on each edge, given the offsets of an episode's end and of each state.
func moves(transitions []model.Transition, which []int32, end int, offset func(state int32) int) []move {
	all := make([]move, len(which))
	for edge, outcome := range which {
		tr := transitions[outcome]
		all[edge] = move{uint32(offset(tr.From)), uint32(end), tr.Reward}
		if tr.To >= 0 {
			all[edge].to = uint32(offset(tr.To))
		}
	}
	return all
}

// plain tells whether t is on-policy TD(0).
func plain(t *model.TD) bool {
	for _, tr := range t.Transitions {
		if tr.Weight != 1 {
			return false
		}
	}
	return t.Decay == 0
}

// Cost implements [Rule].
func (r *TD) Cost() int { return 4 * r.stride }

// NewState implements [Rule].
func (r *TD) NewState(lanes int) *State { return newState(lanes, r.stride) }

// Apply implements [Rule].
func (r *TD) Apply(s *State, path []uint32, steps []float64) {
	sized := active.td
	if r.traces != nil {
		sized = active.traced
	}
	if vectors := r.stride / group; vectors < len(sized) {
		sized = sized[vectors:]
	}
	sized[0](r, s, path, steps)
}

func td(r *TD, s *State, path []uint32, steps []float64) {
	for t, step := range steps {
		for lane, edge := range path[t*s.lanes:][:s.lanes] {
			m, weight := r.moves[edge], 1.0
			theta, z := s.Theta[lane*r.stride:][:r.dim], r.features[m.from:]
			sum := [group]float64{m.reward}
			addDifference(&sum, r.discount, r.features[m.to:], z, theta)
			if r.traces != nil {
				phi := z
				z = s.work[lane*r.stride:][:r.dim]
				addScaled(z, phi, s.carry[lane], z)
				weight, s.carry[lane] = r.traces[edge].weight, r.traces[edge].carry
			}
			half := func(i int) float64 { return float64((sum[i] + sum[i+4]) * weight) }
			addScaled(theta, theta, step*((half(0)+half(2))+(half(1)+half(3))), z)
		}
	}
}

// addDifference adds the terms of (discount to − from)ᵀθ to sum, each in its place in a vector.
func addDifference(sum *[group]float64, discount float64, to, from, theta []float64) {
	to, from = to[:len(theta)], from[:len(theta)]
	i := 0
	for ; i+4 <= len(theta); i += 4 {
		s, p, q, x := (*[4]float64)(sum[i&4:]), to[i:i+4:i+4], from[i:i+4:i+4], theta[i:i+4:i+4]
		s[0] += float64((float64(discount*p[0]) - q[0]) * x[0])
		s[1] += float64((float64(discount*p[1]) - q[1]) * x[1])
		s[2] += float64((float64(discount*p[2]) - q[2]) * x[2])
		s[3] += float64((float64(discount*p[3]) - q[3]) * x[3])
	}
	for ; i < len(theta); i++ {
		sum[i&(group-1)] += float64((float64(discount*to[i]) - from[i]) * theta[i])
	}
}

// addScaled sets dst to y + scale × x.
func addScaled(dst, y []float64, scale float64, x []float64) {
	y, x = y[:len(dst)], x[:len(dst)]
	for i := range dst {
		dst[i] = y[i] + float64(scale*x[i])
	}
}
