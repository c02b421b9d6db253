package catalog

import (
	"math"
	"slices"
	"strconv"

	"github.com/lsalab/lsalab/pkg/td"
)

// withStates returns a process with these states, each with these actions.
func withStates(discount float64, states []string, actions ...string) *draft {
	d := newDraft(discount)
	if len(actions) == 0 {
		actions = []string{""}
	}
	for _, name := range states {
		for _, action := range actions {
			d.action(d.state(name), action)
		}
	}
	return d
}

// numbered returns n names that count up from first.
func numbered(first, n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = strconv.Itoa(first + i)
	}
	return names
}

func (d *draft) add(t ...td.Transition) { d.spec.Transitions = append(d.spec.Transitions, t...) }

// randomWalk jumps uniformly up to reach states to either side. Leaving on the
// left pays left, leaving on the right pays 1, and both end the episode.
func randomWalk(states []string, reach int, left float64) *draft {
	d, n, p := withStates(1, states), len(states), 1/float64(2*reach)
	for i := range n {
		if over := reach - i; over > 0 {
			d.add(td.Transition{From: i, Probability: float64(over) * p, Reward: left, Terminal: true})
		}
		for j := max(0, i-reach); j <= min(n-1, i+reach); j++ {
			if j != i {
				d.add(td.Transition{From: i, To: j, Probability: p})
			}
		}
		if over := i + reach - (n - 1); over > 0 {
			d.add(td.Transition{From: i, Probability: float64(over) * p, Reward: 1, Terminal: true})
		}
	}
	d.startAt((n - 1) / 2)
	return d
}

func randomWalk5() *draft { return randomWalk([]string{"A", "B", "C", "D", "E"}, 1, 0) }

func randomWalk19() *draft { return randomWalk(numbered(1, 19), 1, -1) }

func randomWalk1000() *draft {
	d := randomWalk(numbered(1, 1000), 100, -1)
	d.spec.Features, _ = td.AggregationFeatures(1000, 10) // the sizes are valid
	return d
}

// offPolicyWalk moves left or right evenly, and pays −1 and 1 at its ends.
func offPolicyWalk() *draft {
	const states, left, right = 5, 0, 1
	d := withStates(1, []string{"A", "B", "C", "D", "E"}, "left", "right")
	for i := range states {
		for action, move := range [...]int{left: -1, right: 1} {
			t := td.Transition{From: i, Action: action, To: i + move, Probability: 1}
			if t.To < 0 || t.To == states {
				t.To, t.Reward, t.Terminal = 0, float64(move), true
			}
			d.add(t)
		}
		d.spec.TargetPolicy = append(d.spec.TargetPolicy, []float64{left: 0.4, right: 0.6})
	}
	d.startAt(states / 2)
	return d
}

// boyan counts down from 12 by one or two. State 0 takes a last step, worth nothing.
func boyan() *draft {
	states := numbered(0, 13)
	slices.Reverse(states)
	d := withStates(1, states)
	for i := range 11 {
		d.add(td.Transition{From: i, To: i + 1, Probability: 0.5, Reward: -3},
			td.Transition{From: i, To: i + 2, Probability: 0.5, Reward: -3})
	}
	d.add(td.Transition{From: 11, To: 12, Probability: 1, Reward: -2},
		td.Transition{From: 12, Probability: 1, Terminal: true})
	for i := range states {
		hats := make([]float64, 4) // they peak at states 12, 8, 4 and 0
		for j := range hats {
			hats[j] = max(0, 1-math.Abs(float64(i-4*j))/4)
		}
		d.spec.Features = append(d.spec.Features, hats)
	}
	d.startAt(0)
	return d
}

// baird has six upper states and a lower one. The dashed action leads to any upper
// state, and the solid one, which the target policy always takes, to the lower.
func baird() *draft {
	const upper, lower, dashed, solid = 6, 6, 0, 1
	d := withStates(0.99, numbered(1, upper+1), "dashed", "solid")
	s := &d.spec
	for i := range upper + 1 {
		for j := range upper {
			d.add(td.Transition{From: i, Action: dashed, To: j, Probability: 1.0 / upper})
		}
		d.add(td.Transition{From: i, Action: solid, To: lower, Probability: 1})
		features := make([]float64, 8)
		features[i], features[7] = 2, 1
		if i == lower {
			features[i], features[7] = 1, 2
		}
		s.Features, s.Start = append(s.Features, features), append(s.Start, 1.0/7)
		s.Policy, s.TargetPolicy = append(s.Policy, []float64{6.0 / 7, 1.0 / 7}), append(s.TargetPolicy, []float64{0, 1})
	}
	s.Theta0 = []float64{1, 1, 1, 1, 1, 1, 10, 1}
	return d
}

// tsitsiklisVanRoy has states valued θ and 2θ. The first leads to the second, which
// is left with probability 0.1, and yet both are updated equally often.
func tsitsiklisVanRoy() *draft {
	d := withStates(0.99, numbered(1, 2))
	d.add(td.Transition{From: 0, To: 1, Probability: 1},
		td.Transition{From: 1, To: 1, Probability: 0.9},
		td.Transition{From: 1, Probability: 0.1, Terminal: true})
	d.spec.Features, d.spec.Theta0 = [][]float64{{1}, {2}}, []float64{1}
	d.spec.Independent = []float64{0.5, 0.5}
	return d
}
