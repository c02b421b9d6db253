// Package chain is the inside of a finite Markov chain with transition matrix P: its closed
// classes and period, from the graph, and its stationary law
//
//	πP = π,
//
// from package gth. Package markov shows it to users, and documents its methods. Systems and
// the exact engine hold it directly.
package chain

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/lsalab/lsalab/pkg/internal/alias"
	"github.com/lsalab/lsalab/pkg/internal/lazy"
	"github.com/lsalab/lsalab/pkg/internal/mixing"
	"github.com/lsalab/lsalab/pkg/internal/prob"
	"github.com/lsalab/lsalab/pkg/internal/sparse"
)

var errNoStates = errors.New("a chain needs at least one state")

// Chain never changes, and is safe for concurrent use. Its zero value has no states.
type Chain struct {
	p          sparse.Matrix // transitions of positive probability, by increasing target
	classes    func() [][]int
	tables     func() []alias.Table
	stationary lazy.Value[[]float64]
	distances  lazy.Value[*mixing.Profile]
}

// Edge is one transition of a chain.
type Edge struct {
	From, To    int
	Probability float64
}

// New returns the chain with the given edges, which must join valid states, and which it
// sorts. Repeated edges add up, and a row whose sum is nearly 1 is renormalised.
func New(states int, edges []Edge) (*Chain, error) {
	if states < 1 {
		return nil, errNoStates
	}
	slices.SortStableFunc(edges, func(a, b Edge) int { return cmp.Or(a.From-b.From, a.To-b.To) })
	c := new(Chain)
	for i := range states {
		for len(edges) > 0 && edges[0].From == i {
			j, sum := edges[0].To, 0.0
			for ; len(edges) > 0 && edges[0].From == i && edges[0].To == j; edges = edges[1:] {
				if err := prob.Check(edges[0].Probability); err != nil {
					return nil, fmt.Errorf("transition row %d, entry %d: %w", i, j, err)
				}
				sum += edges[0].Probability
			}
			if sum > 0 {
				c.p.Add(j, sum)
			}
		}
		c.p.EndRow()
	}
	for i := range states {
		_, row := c.p.Row(i)
		if _, err := prob.Normalize(row); err != nil {
			return nil, fmt.Errorf("transition row %d: %w", i, err)
		}
	}
	c.classes, c.tables = sync.OnceValue(c.findClosedClasses), sync.OnceValue(c.aliasTables)
	return c, nil
}

// States returns the number of states.
func (c *Chain) States() int { return c.p.Len() }

// Matrix returns P, which callers must not change.
func (c *Chain) Matrix() *sparse.Matrix { return &c.p }

// Row yields the states that can follow state i, with their probabilities.
func (c *Chain) Row(i int) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		if i < 0 || i >= c.States() {
			return
		}
		next, p := c.p.Row(i)
		for k, j := range next {
			if !yield(int(j), p[k]) {
				return
			}
		}
	}
}

// Walk returns an endless random path from a valid state.
func (c *Chain) Walk(start int, rng *rand.Rand) iter.Seq[int] {
	tables := c.tables()
	return func(yield func(int) bool) {
		for i := start; yield(i); {
			next, _ := c.p.Row(i)
			i = int(next[tables[i].Draw(rng)])
		}
	}
}

func (c *Chain) aliasTables() []alias.Table {
	tables := make([]alias.Table, c.States())
	for i := range tables {
		_, row := c.p.Row(i)
		tables[i] = alias.New(row)
	}
	return tables
}
