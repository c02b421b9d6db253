package gth

import (
	"math/bits"
	"slices"
	"sort"

	"github.com/lsalab/lsalab/pkg/internal/sparse"
)

// graph holds each state's neighbours, other than itself, while states are eliminated.
type graph struct {
	// A set of states is the words of a bit set that are not 0, in order. It is as short as
	// a list on a ring of a million states, and as quick as a bit set on a dense chain.
	sets   [][]word
	degree []int
	edges  int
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
	var words []word
	for i := range m.Len() {
		columns, _ := m.Row(i)
		words = words[:0]
		for _, j := range columns {
			words = append(words, wordOf(j))
		}
		g.add(int32(i), words)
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

// bypass removes state k, and gives its neighbours to the states that had k as one, unless
// that is known to fill nothing in.
func (g *graph) bypass(k int32, states []int32, fills bool) {
	for _, i := range states {
		g.remove(i, k)
		if fills {
			g.add(i, g.sets[k])
		}
	}
	g.sets[k] = nil
	g.edges -= g.degree[k]
}

// add gives state i more neighbours, as words in order.
func (g *graph) add(i int32, words []word) {
	set, at, added := g.sets[i], 0, 0
	for _, w := range words {
		for at < len(set) && set[at].index < w.index {
			at++
		}
		if at == len(set) || set[at].index != w.index {
			set = slices.Insert(set, at, word{index: w.index})
		}
		added += bits.OnesCount64(w.bits &^ set[at].bits)
		set[at].bits |= w.bits
	}
	g.sets[i], g.degree[i], g.edges = set, g.degree[i]+added, g.edges+added
	g.remove(i, i)
}

// remove takes j from the neighbours of i, if it is one.
func (g *graph) remove(i, j int32) {
	set, w := g.sets[i], wordOf(j)
	at := sort.Search(len(set), func(at int) bool { return set[at].index >= w.index })
	if at == len(set) || set[at].index != w.index || set[at].bits&w.bits == 0 {
		return
	}
	set[at].bits &^= w.bits
	g.degree[i], g.edges = g.degree[i]-1, g.edges-1
	if set[at].bits == 0 {
		g.sets[i] = slices.Delete(set, at, at+1)
	}
}
