package markov

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/lsalab/lsalab/pkg/internal/chain"
)

var (
	// ErrSeveralClasses reports a chain with more than one stationary law.
	ErrSeveralClasses error = chain.ErrSeveralClasses
	// ErrPeriodic reports a chain whose law cycles for ever.
	ErrPeriodic error = chain.ErrPeriodic
)

// Chain is a Markov chain on the states 0, 1, …, States()−1. It never changes, and
// is safe for concurrent use.
type Chain chain.Chain

func (c *Chain) inside() *chain.Chain { return (*chain.Chain)(c) }

// Edge is one transition of a chain.
type Edge struct {
	From, To    int
	Probability float64
}

// New returns the chain that moves from i to j with probability transition[i][j].
// A row whose sum is within 0.005 of 1 is taken as rounded, and renormalised.
func New(transition [][]float64) (*Chain, error) {
	var edges []chain.Edge
	for i, r := range transition {
		if len(r) != len(transition) {
			return nil, fmt.Errorf("transition row %d has %d entries, not %d", i, len(r), len(transition))
		}
		for j, p := range r {
			if p != 0 {
				edges = append(edges, chain.Edge{From: i, To: j, Probability: p})
			}
		}
	}
	c, err := chain.New(len(transition), edges)
	return (*Chain)(c), err
}

// NewSparse is like [New], but takes a list of transitions. Repeated edges add up.
func NewSparse(states int, edges []Edge) (*Chain, error) {
	if states > len(edges) {
		return nil, fmt.Errorf("%d states have only %d edges, and each needs one", states, len(edges))
	}
	own := make([]chain.Edge, len(edges))
	for k, e := range edges {
		if min(e.From, e.To) < 0 || max(e.From, e.To) >= states {
			return nil, fmt.Errorf("edge %d leads from %d to %d, but the states are 0 to %d", k, e.From, e.To, states-1)
		}
		own[k] = chain.Edge(e)
	}
	c, err := chain.New(states, own)
	return (*Chain)(c), err
}

// States returns the number of states.
func (c *Chain) States() int { return c.inside().States() }

// Row yields, in increasing order, each state that can follow state i, with its
// probability. It yields nothing if i is not a state.
func (c *Chain) Row(i int) iter.Seq2[int, float64] { return c.inside().Row(i) }

// Walk returns an endless random path that begins with start. A step takes
// constant time, however many successors a state has.
func (c *Chain) Walk(start int, rng *rand.Rand) (iter.Seq[int], error) {
	if start < 0 || start >= c.States() {
		return nil, fmt.Errorf("the start is %d, but the states are 0 to %d", start, c.States()-1)
	}
	if rng == nil {
		return nil, errors.New("the random generator is nil")
	}
	return c.inside().Walk(start, rng), nil
}

// ClosedClasses returns the sets of states that the chain never leaves and within
// which every state leads to every other, each sorted, in order of their least
// states. A state in none of them is transient.
func (c *Chain) ClosedClasses() [][]int {
	var classes [][]int
	for _, class := range c.inside().ClosedClasses() {
		classes = append(classes, slices.Clone(class))
	}
	return classes
}

// Period returns the greatest common divisor of the lengths of the cycles in the
// closed class: 1 if the chain is aperiodic. With several closed classes it is the
// least common multiple of their periods.
func (c *Chain) Period() int { return c.inside().Period() }

// Stationary returns the law π with
//
//	πP = π
//
// Each entry has about 13 correct digits or more, however small it is, and a
// transient state gets exactly 0. The chain may be periodic, but must have one
// closed class, or the error is [ErrSeveralClasses].
func (c *Chain) Stationary(ctx context.Context) ([]float64, error) { return c.inside().Stationary(ctx) }

// Distance returns the total-variation distance from the stationary law after k
// steps, from the worst start:
//
//	d(k) = maxᵢ ½ Σⱼ |Pᵏ(i, j) − π(j)|
//
// The chain must have one closed class and at most 5000 states.
func (c *Chain) Distance(ctx context.Context, k int64) (float64, error) {
	return c.inside().Distance(ctx, k)
}

// MixingTime returns the first k ≥ 0 at which [Chain.Distance] is at most delta,
// which must be positive. Textbooks take ¼. The error of a periodic chain is
// [ErrPeriodic].
//
// It is not the paper's τ, which watches only the means of A and b.
func (c *Chain) MixingTime(ctx context.Context, delta float64) (int64, error) {
	return c.inside().MixingTime(ctx, delta)
}
