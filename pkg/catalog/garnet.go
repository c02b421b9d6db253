package catalog

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/lsalab/lsalab/pkg/internal/parameters"
	"github.com/lsalab/lsalab/pkg/td"
)

// GarnetOptions size a random decision process. A zero field takes its default.
type GarnetOptions struct {
	States    int      // 30
	Actions   int      // 2
	Branching int      // next states of each state and action; 3, or all if there are fewer
	Features  int      // random ones; 5, or States if that is less
	Discount  *float64 // 0.9
	Seed      uint64
}

// Garnet returns a random decision process under the uniform policy, started in its
// stationary law. Each state and action has a reward uniform on [0, 1), and splits
// its probability uniformly at random over a few random next states.
//
// Unlike in the usual construction, action 0 can always lead from state i to
// i + 1 (mod States), so that the chain is irreducible for every seed.
func Garnet(options GarnetOptions) (*td.Process, error) {
	d, err := garnet(options)
	if err != nil {
		return nil, err
	}
	d.source = "garnet"
	p, err := d.problem(Options{Discount: options.Discount})
	if err != nil {
		return nil, err
	}
	return p.Process, nil
}

func namedGarnet(p *parameters.List) (*draft, error) {
	o := GarnetOptions{States: p.Whole("states", 1, 30)}.withDefaults()
	o.Actions, o.Branching = p.Whole("actions", 1, o.Actions), p.Whole("branching", 1, o.Branching)
	o.Features, o.Seed = p.Whole("features", 1, o.Features), uint64(p.Whole("seed", 0, 0))
	return garnet(o)
}

func (o GarnetOptions) withDefaults() GarnetOptions {
	o.States, o.Actions = cmp.Or(o.States, 30), cmp.Or(o.Actions, 2)
	o.Branching, o.Features = cmp.Or(o.Branching, min(3, o.States)), cmp.Or(o.Features, min(5, o.States))
	return o
}

func garnet(o GarnetOptions) (*draft, error) {
	o = o.withDefaults()
	n := o.States
	switch {
	case min(n, o.Actions, o.Branching) < 1 || o.Branching > n:
		return nil, fmt.Errorf("states, actions and branching must be positive, with branching at most states, and are %d, %d and %d", n, o.Actions, o.Branching)
	case n > maxStates || float64(n)*float64(o.Actions)*float64(o.Branching) > maxRows:
		return nil, fmt.Errorf("%d states, %d actions and branching %d are past the limit of %d states or %d transitions", n, o.Actions, o.Branching, maxStates, maxRows)
	}
	features, err := td.RandomFeatures(n, o.Features, o.Seed)
	if err != nil {
		return nil, err
	}
	d := withStates(0.9, numbered(0, n), numbered(0, o.Actions)...)
	d.spec.Features = features
	rng := rand.New(rand.NewPCG(o.Seed, 0))
	for i := range n {
		for action := range o.Actions {
			next, reward := (i+1)%n, rng.Float64()
			if action > 0 {
				next = rng.IntN(n)
			}
			used := make(map[int]bool)
			for _, p := range partition(rng, o.Branching) {
				for used[next] {
					next = rng.IntN(n)
				}
				used[next] = true
				d.add(td.Transition{From: i, Action: action, To: next, Probability: p, Reward: reward})
			}
		}
	}
	return d, nil
}

// partition cuts the unit interval at uniform points, and returns the n lengths.
func partition(rng *rand.Rand, n int) []float64 {
	cuts := make([]float64, n)
	for k := range n - 1 {
		cuts[k] = rng.Float64()
	}
	cuts[n-1] = 1
	slices.Sort(cuts)
	for k := n - 1; k > 0; k-- {
		cuts[k] -= cuts[k-1]
	}
	return cuts
}
