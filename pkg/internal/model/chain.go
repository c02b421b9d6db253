package model

import (
	"context"
	"errors"
	"fmt"

	"github.com/lsalab/lsalab/pkg/internal/absent"
	"github.com/lsalab/lsalab/pkg/internal/chain"
)

// Chain returns the chain of the nodes.
func (s *System) Chain() *chain.Chain {
	if s.parent != nil {
		return s.parent.Chain()
	}
	c, _ := s.chain.Get(context.Background(), func(context.Context) (*chain.Chain, error) {
		return NewChain(s.Laws, func(outcome int32) int { return int(s.Next[outcome]) }), nil
	})
	return c
}

// NewChain returns the chain of nodes that have the given laws, where each outcome leads to a next node.
func NewChain(laws []Law, next func(outcome int32) int) *chain.Chain {
	var edges []chain.Edge
	for i, law := range laws {
		for k, x := range law.Outcome {
			edges = append(edges, chain.Edge{From: i, To: next(x), Probability: law.Probability[k]})
		}
	}
	c, err := chain.New(len(laws), edges)
	if err != nil {
		panic(fmt.Sprint("lsalab: a system was built with invalid laws: ", err))
	}
	return c
}

// Stationary returns the stationary law of the nodes, or a reason if there are several.
func (s *System) Stationary(ctx context.Context) ([]float64, error) {
	law, err := s.Chain().Stationary(ctx)
	if errors.Is(err, chain.ErrSeveralClasses) {
		return nil, absent.Because("the chain has %d closed classes, so its long-run behaviour depends on the start",
			len(s.Chain().ClosedClasses()))
	}
	return law, err
}

// Outcomes returns the probability of each outcome when the node has the given law.
func (s *System) Outcomes(nodes []float64) []float64 {
	p := make([]float64, len(s.Next))
	for i, law := range s.Laws {
		for k, x := range law.Outcome {
			p[x] += float64(nodes[i] * law.Probability[k])
		}
	}
	return p
}

// Start returns the law of X_0.
func (s *System) Start(ctx context.Context) (Law, error) {
	if len(s.Initial.Outcome) > 0 {
		return s.Initial, nil
	}
	nodes, err := s.Stationary(ctx)
	if err != nil {
		return Law{}, err
	}
	return NewLaw(s.Outcomes(nodes)), nil
}

// NewLaw returns the law that gives outcome x the probability p[x].
func NewLaw(p []float64) Law {
	var law Law
	for x, probability := range p {
		law.Add(x, probability)
	}
	return law
}
