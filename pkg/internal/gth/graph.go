package gth

import (
	"math/bits"

	"github.com/lsalab/lsalab/pkg/internal/sparse"
)

// graph holds each state's neighbours, other than itself, while states are eliminated.
type graph struct {
	// A set of states is the words of a bit set that are not 0, in order. It is as short as
	// a list on a ring of a million states, and as quick as a bit set on a dense chain.
	sets   [][]word
	degree []int
	edges  int
	merged []word // scratch
}

// word holds state 64 × index + b for each of its bits b.
type word struct {
	index int
	bits  uint64
}

func wordOf(state int32) word { return word{int(state / 64), 1 << (state % 64)} }

// newGraph returns the graph of a matrix whose rows list their columns in increasing order.
func newGraph(m *sparse.Matrix) *graph {
	g := &graph{sets: make([][]word, m.Len()), degree: make([]int, m.Len())}
	for i := range m.Len() {
		columns, _ := m.Row(i)
		var set []word
		for _, j := range columns {
			w := wordOf(j)
			if len(set) == 0 || set[len(set)-1].index != w.index {
				set = append(set, w)
			}
			set[len(set)-1].bits |= w.bits
		}
		g.assign(int32(i), set, int32(i))
	}
	return g
}

func (g *graph) neighbours(i int32) []int32 {
	list := make([]int32, 0, g.degree[i])
	for _, w := range g.sets[i] {
		for ; w.bits != 0; w.bits &= w.bits - 1 {
			list = append(list, int32(64*w.index+bits.TrailingZeros64(w.bits)))
		}
	}
	return list
}

// connectedParts returns the sets of states that transitions join, whatever their direction.
func connectedParts(exits, arrivals *graph) (parts [][]int32) {
	met := make([]bool, len(exits.sets))
	for first := range met {
		if met[first] {
			continue
		}
		met[first] = true
		part := []int32{int32(first)}
		for at := 0; at < len(part); at++ {
			for _, j := range append(exits.neighbours(part[at]), arrivals.neighbours(part[at])...) {
				if !met[j] {
					part, met[j] = append(part, j), true
				}
			}
		}
		parts = append(parts, part)
	}
	return parts
}

// bypass removes state k, and gives its neighbours to the states that had k as one.
func (g *graph) bypass(k int32, states []int32) {
	for _, i := range states {
		g.merged = appendUnion(g.merged[:0], g.sets[i], g.sets[k])
		g.assign(i, g.merged, k)
	}
	g.sets[k] = nil
	g.edges -= g.degree[k]
}

// assign makes a set, less i itself and one other state, the neighbours of i.
func (g *graph) assign(i int32, set []word, other int32) {
	kept, degree := g.sets[i][:0], 0
	self, gone := wordOf(i), wordOf(other)
	for _, w := range set {
		if w.index == self.index {
			w.bits &^= self.bits
		}
		if w.index == gone.index {
			w.bits &^= gone.bits
		}
		if w.bits != 0 {
			kept = append(kept, w)
			degree += bits.OnesCount64(w.bits)
		}
	}
	g.edges += degree - g.degree[i]
	g.sets[i], g.degree[i] = kept, degree
}

func appendUnion(dst, a, b []word) []word {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0].index < b[0].index:
			dst, a = append(dst, a[0]), a[1:]
		case a[0].index > b[0].index:
			dst, b = append(dst, b[0]), b[1:]
		default:
			dst, a, b = append(dst, word{a[0].index, a[0].bits | b[0].bits}), a[1:], b[1:]
		}
	}
	return append(append(dst, a...), b...)
}
