package chain

import (
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

	"github.com/lsalab/lsalab/pkg/internal/sparse"
)

// ClosedClasses returns the closed classes, each sorted, in order of their least states.
// Callers must not change them.
func (c *Chain) ClosedClasses() [][]int {
	if c.classes == nil {
		return nil
	}
	return c.classes()
}

func (c *Chain) findClosedClasses() [][]int {
	var classes [][]int
	component := make([]int, c.States())
	// Tarjan's algorithm lists a component after all those that it leads to.
	for k, nodes := range topo.TarjanSCC(digraph{p: &c.p}) {
		class := make([]int, len(nodes))
		for i, node := range nodes {
			class[i] = int(node.ID())
			component[class[i]] = k + 1
		}
		leaves := func(i int) bool {
			next, _ := c.p.Row(i)
			return slices.ContainsFunc(next, func(j int32) bool { return component[j] != k+1 })
		}
		if !slices.ContainsFunc(class, leaves) {
			slices.Sort(class)
			classes = append(classes, class)
		}
	}
	slices.SortFunc(classes, slices.Compare)
	return classes
}

// Period returns the least common multiple of the closed classes' periods. That of a class
// is the greatest common divisor of depth(i) + 1 − depth(j) over its transitions (Jarvis and
// Shier, "Graph-Theoretic Analysis of Finite Markov Chains", 1999).
func (c *Chain) Period() int {
	period, depth := 1, c.depths()
	for _, class := range c.ClosedClasses() {
		own := 0
		for _, i := range class {
			for j := range c.Row(i) {
				own = gcd(own, depth[i]+1-depth[j])
			}
		}
		period *= own / gcd(period, own)
	}
	return period
}

// SmallestCyclicClass returns the fewest states that an irreducible chain of period r visits
// at exactly every r-th step. It returns none if the chain is not irreducible.
func (c *Chain) SmallestCyclicClass() []int {
	if len(c.ClosedClasses()[0]) < c.States() {
		return nil
	}
	classes := make([][]int, c.Period())
	for i, depth := range c.depths() {
		classes[depth%len(classes)] = append(classes[depth%len(classes)], i)
	}
	return slices.MinFunc(classes, func(a, b []int) int { return len(a) - len(b) })
}

// depths returns each state's depth, from 1, in a breadth-first search of its closed class.
func (c *Chain) depths() []int {
	depth := make([]int, c.States())
	for _, class := range c.ClosedClasses() {
		depth[class[0]] = 1
		for queue := []int{class[0]}; len(queue) > 0; queue = queue[1:] {
			for j := range c.Row(queue[0]) {
				if depth[j] == 0 {
					depth[j], queue = depth[queue[0]]+1, append(queue, j)
				}
			}
		}
	}
	return depth
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// digraph shows the transitions to topo.TarjanSCC, which calls only Nodes and
// From, without copying them into maps.
type digraph struct {
	graph.Directed
	p *sparse.Matrix
}

func (g digraph) Nodes() graph.Nodes {
	return iterator.NewImplicitNodes(0, g.p.Len(), func(i int) graph.Node { return simple.Node(i) })
}

func (g digraph) From(id int64) graph.Nodes {
	to, _ := g.p.Row(int(id))
	return iterator.NewImplicitNodes(0, len(to), func(k int) graph.Node { return simple.Node(to[k]) })
}
