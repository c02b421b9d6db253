package figure

import (
	"bytes"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"

	"github.com/lsalab/lsalab/pkg/markov"
)

func chainOf(states int, edges []markov.Edge) *markov.Chain {
	chain, err := markov.NewSparse(states, edges)
	if err != nil {
		panic(err)
	}
	return chain
}

// walk restarts in the middle when it steps off an end.
func walk(states int) *markov.Chain {
	var edges []markov.Edge
	for from := range states {
		for _, to := range []int{from - 1, from + 1} {
			if to < 0 || to == states {
				to = states / 2
			}
			edges = append(edges, markov.Edge{From: from, To: to, Probability: 0.5})
		}
	}
	return chainOf(states, edges)
}

func randomChain(states, successors int) *markov.Chain {
	rng := rand.New(rand.NewPCG(uint64(states), uint64(successors)))
	var edges []markov.Edge
	for i := range states * successors {
		edges = append(edges, markov.Edge{From: i / successors, To: rng.IntN(states), Probability: 1 / float64(successors)})
	}
	return chainOf(states, edges)
}

func TestEveryArrowJoinsItsStatesOnThePage(t *testing.T) {
	for states := 1; states <= mostNodes; states++ {
		for _, chain := range []*markov.Chain{walk(states), randomChain(states, 1), randomChain(states, 4)} {
			f := Diagram(chain, nil)
			if err := f.Encode(io.Discard, "svg"); err != nil {
				t.Fatal(err)
			}
			nodes, arrows, _, _ := f.diagram.arrange()
			for i, e := range f.diagram.edges {
				path := arrows[i].path
				tail, tip := length(path[0].Sub(nodes.centres[e.From])), length(path[len(path)-1].Sub(nodes.centres[e.To]))
				if math.Abs(float64(tail-nodes.radius)) > 2 || math.Abs(float64(tip-nodes.radius)) > 2 {
					t.Errorf("%d states: the arrow %v ends %v and %v from centres, and the radius is %v", states, e, tail, tip, nodes.radius)
				}
				for _, at := range path {
					if max(at.X, -at.X) > inner/2+border {
						t.Fatalf("%d states: the arrow %v leaves the page", states, e)
					}
				}
			}
		}
	}
}

func TestProbabilitiesAreWrittenWhereTheyCanBeRead(t *testing.T) {
	for chain, want := range map[*markov.Chain]int{walk(2): 3, walk(5): 10, walk(19): 0, randomChain(12, 6): 0} {
		nodes, arrows, _, _ := Diagram(chain, nil).diagram.arrange()
		tags := placeTags(arrows, nodes)
		if len(tags) != want {
			t.Errorf("%d states have %d probabilities written, want %d", chain.States(), len(tags), want)
		}
		for i, tag := range tags {
			if !slices.ContainsFunc(arrows[i].path, func(at vg.Point) bool { return distance(tag.box(), at) < noteSize/2 }) {
				t.Errorf("%d states: the probability of arrow %d is far from it", chain.States(), i)
			}
		}
	}
}

func TestLongNamesGoInAKey(t *testing.T) {
	if _, _, labels, key := Diagram(walk(2), []string{"sunny", "rainy"}).diagram.arrange(); labels[1] != "rainy" || key != "" {
		t.Errorf("got the labels %q and the key %q", labels, key)
	}
	_, _, labels, key := Diagram(walk(2), []string{"waiting for a repair", "\x1b"}).diagram.arrange()
	if labels[1] != "1" || key != `The states are 0: waiting for a repair; 1: \u001b.` {
		t.Errorf("got the labels %q and the key %q", labels, key)
	}
}

func TestALargeChainIsAMatrix(t *testing.T) {
	h := Diagram(walk(10_000), nil).heat
	const last = mostBlocks - 1
	if len(h.values) != mostBlocks*mostBlocks || h.values[0] != 0.5 || h.values[mostBlocks/2] != 0.5 || !math.IsNaN(h.values[last]) {
		t.Errorf("got %d blocks, with the first row %v", len(h.values), h.values[:mostBlocks])
	}
}

func TestADiagramIsAlwaysTheSame(t *testing.T) {
	if !bytes.Equal(encode(t, Diagram(randomChain(9, 3), nil), "svg"), encode(t, Diagram(randomChain(9, 3), nil), "svg")) {
		t.Error("two diagrams of one chain differ")
	}
}

func TestBadDiagrams(t *testing.T) {
	for want, f := range map[string]*Figure{
		"has no states":        Diagram(nil, nil),
		"the chain has no":     Diagram(new(markov.Chain), nil),
		"1 names for 2 states": Diagram(walk(2), []string{"a"}),
		"or a diagram":         Diagram(walk(2), nil).Line("a", nil, nil),
	} {
		if err := f.Encode(io.Discard, "png"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
