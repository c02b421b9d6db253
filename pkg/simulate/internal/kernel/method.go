package kernel

import "github.com/lsalab/lsalab/pkg/internal/model"

// Method is the rule of a [model.Kernel]. The vector code measures every lane, the kernel turns
// those numbers into coefficients, and the vector code moves z, θ and w by them, in the pass
// that measures for the next step.
//
// In a lane, w starts right after θ. A pass over θ is padded to whole vectors and so reaches
// into w, where the features' padding adds 0.
type Method struct {
	kernel      *model.Kernel
	dim, padded int
	discount    float64
	features    []float64 // a padded row for each state, then a row of zeros
	edges       []edge
	end         uint32 // the offset of the row of zeros
	clears      bool   // some edge ends an episode, and there is a trace to clear
}

type edge struct {
	move
	weight float64
}

// passes are the loops over the lanes of a Method, which have taken the edges last and then take
// the edges row. Advance is move and then measure.
type passes struct {
	measure, advance, move func(r *Method, s *State, last, row []uint32)
}

// NewMethod returns the rule that applies outcome number which[e] on edge e.
func NewMethod(k *model.Kernel, which []int32) *Method {
	padded := pad(k.Dim)
	features, moves := layOutFeatures(k.Features, k.Transitions, which, padded)
	r := &Method{kernel: k, dim: k.Dim, padded: padded, discount: k.Discount, features: features, end: uint32(len(k.Features) * padded)}
	for e, outcome := range which {
		r.edges = append(r.edges, edge{moves[e], k.Transitions[outcome].Weight})
		r.clears = r.clears || k.HasTrace && moves[e].to == r.end
	}
	return r
}

// Cost implements [Rule].
func (r *Method) Cost() int { return 14 * r.padded }

// NewState implements [Rule].
func (r *Method) NewState(lanes int) *State { return newState(lanes, 2*r.padded) }

// Apply implements [Rule].
func (r *Method) Apply(s *State, path []uint32, steps []float64) {
	k, lanes, loops := r.kernel, s.lane[:s.lanes], active.method[0]
	if vectors := r.padded / group; vectors < len(active.method) {
		loops = active.method[vectors]
	}
	for i := 0; k.HasScalar && i < len(lanes); i++ {
		lanes[i].Scalar = s.Theta[i*s.Stride+r.dim]
	}
	pass, last := loops.measure, []uint32(nil)
	for t, step := range steps {
		row := path[t*len(lanes):][:len(lanes)]
		pass(r, s, last, row)
		if r.clears {
			r.clearTraces(s, row)
		}
		k.Move(lanes, step)
		pass, last = loops.advance, row
	}
	loops.move(r, s, last, nil)
	for i := 0; k.HasScalar && i < len(lanes); i++ {
		s.Theta[i*s.Stride+r.dim] = lanes[i].Scalar
	}
}

// clearTraces clears those of the lanes that start an episode, with what was measured of them.
func (r *Method) clearTraces(s *State, row []uint32) {
	for i, e := range row {
		if s.ended[i] {
			l := &s.lane[i]
			l.TraceW, l.Overlap, l.ScalarTrace = 0, 0, 0
			clear(s.work[i*s.Stride:][:r.padded])
		}
		s.ended[i] = r.edges[e].to == r.end
	}
}

// vectors returns those of a lane that has taken an edge.
func (r *Method) vectors(s *State, lane int, e edge) (theta, w, z, phi, next []float64) {
	at, n := lane*s.Stride, r.padded
	return s.Theta[at:][:n], s.Theta[at+r.dim:][:n], s.work[at:][:n], r.features[e.from:][:n], r.features[e.to:][:n]
}

func measure(r *Method, s *State, _, row []uint32) {
	for i, number := range row {
		e, l := r.edges[number], &s.lane[i]
		theta, w, z, phi, next := r.vectors(s, i, e)
		var change [group]float64
		addDifference(&change, r.discount, next, phi, theta)
		l.Change, l.PhiW, l.TraceW, l.Overlap = total(&change), dot(phi, w), dot(z, w), dot(z, phi)
		l.Reward, l.Rho = e.reward, e.weight
	}
}

func advance(r *Method, s *State, last, row []uint32) {
	moveLanes(r, s, last, nil)
	measure(r, s, nil, row)
}

func moveLanes(r *Method, s *State, last, _ []uint32) {
	for i, number := range last {
		theta, w, z, phi, next := r.vectors(s, i, r.edges[number])
		l := &s.lane[i]
		for j := range r.dim {
			z[j] = float64(l.Trace.Keep*z[j]) + float64(l.Trace.Phi*phi[j])
			theta[j] += along(l.Theta, z[j], phi[j], next[j])
			w[j] = w[j] - float64(l.Decay*w[j]) + along(l.W, z[j], phi[j], next[j])
		}
	}
}

func along(a model.Along, z, phi, next float64) float64 {
	return float64(a.Z*z) + float64(a.Phi*phi) + float64(a.Next*next)
}

// dot returns xᵀy summed as the vector code does.
func dot(x, y []float64) float64 {
	var sum [group]float64
	for i := range x {
		sum[i&(group-1)] += float64(x[i] * y[i])
	}
	return total(&sum)
}

// total adds up a vector as the vector code does.
func total(s *[group]float64) float64 {
	return ((s[0] + s[1]) + (s[2] + s[3])) + ((s[4] + s[5]) + (s[6] + s[7]))
}
