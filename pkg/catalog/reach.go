package catalog

import (
	"maps"
	"slices"

	"github.com/lsalab/lsalab/pkg/td"
)

// happens tells whether a transition can occur once its state is reached.
func (d *draft) happens(t td.Transition) bool {
	return t.Probability > 0 && takes(d.spec.Policy, t.From, t.Action)
}

// reachable tells, for each state, whether the policy can reach it from the start
// within one episode.
func (d *draft) reachable() []bool {
	n := len(d.spec.States)
	if d.keepsStates || d.spec.Start == nil {
		return slices.Repeat([]bool{true}, n)
	}
	successors := make([][]int, n)
	for _, t := range d.spec.Transitions {
		if d.happens(t) && !t.Terminal {
			successors[t.From] = append(successors[t.From], t.To)
		}
	}
	var queue []int
	for i, p := range d.spec.Start {
		if p > 0 {
			queue = append(queue, i)
		}
	}
	reached := make([]bool, n)
	for ; len(queue) > 0; queue = queue[1:] {
		if i := queue[0]; !reached[i] {
			reached[i], queue = true, append(queue, successors[i]...)
		}
	}
	return reached
}

func (d *draft) noteDropped(kept []bool) {
	var dropped []string
	for i, name := range d.spec.States {
		if !kept[i] {
			dropped = append(dropped, name)
		}
	}
	for _, name := range slices.Sorted(maps.Values(d.ends)) {
		if _, hasRows := d.find(name); !hasRows {
			dropped = append(dropped, name)
		}
	}
	if len(dropped) > 0 {
		d.notef("%s: dropped %s that cannot be reached from the start, or only by terminal rows: %s",
			d.source, count(len(dropped), "state"), some(dropped))
	}
}

// keep restricts the spec to the kept states, and to the transitions that can occur.
func (d *draft) keep(kept []bool) {
	number, n := make([]int, len(kept)), 0
	for i, ok := range kept {
		number[i] = n
		if ok {
			n++
		}
	}
	s := &d.spec
	s.Transitions = slices.DeleteFunc(s.Transitions, func(t td.Transition) bool { return !kept[t.From] || !d.happens(t) })
	for r := range s.Transitions {
		t := &s.Transitions[r]
		t.From = number[t.From]
		if !t.Terminal {
			t.To = number[t.To]
		}
	}
	if n == len(kept) {
		return
	}
	s.States, s.Start = only(s.States, kept), only(s.Start, kept)
	s.Policy, s.TargetPolicy, s.Features = only(s.Policy, kept), only(s.TargetPolicy, kept), only(s.Features, kept)
}

// only returns the entries that belong to kept states.
func only[T any](entries []T, kept []bool) []T {
	var result []T
	for i, entry := range entries {
		if kept[i] {
			result = append(result, entry)
		}
	}
	return result
}
