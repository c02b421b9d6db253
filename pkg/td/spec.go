package td

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/internal/prob"
)

// Transition is one row of a decision process's table. Rows that repeat a state,
// action and next state are separate outcomes, which is how a reward can be random.
type Transition struct {
	From, Action, To int     // numbered from 0; a reward process has only action 0
	Probability      float64 // given From and Action
	Reward           float64
	Terminal         bool // the episode ends, and To is not used
}

// Spec describes a policy-evaluation problem on N states, each with a transition
// of its own.
type Spec struct {
	Transitions []Transition
	Discount    float64 // α, from 0 to 1

	// Policy gives each state's law over the actions that generate the data. Nil, or
	// a nil row, is uniform over the actions that the state has.
	Policy [][]float64
	// TargetPolicy, in the same form, is the policy to evaluate, through importance
	// weights. Nil evaluates Policy itself.
	TargetPolicy [][]float64

	// Start is the law of Z_0, and of the state that follows a terminal transition.
	// Nil is the stationary law, which an episodic process cannot use.
	Start []float64
	// Independent, if set, is a law from which every Z_k is drawn afresh, so that
	// the samples are i.i.d. and form no trajectory.
	Independent []float64

	Features [][]float64 // N×d; nil for tabular features
	Theta0   []float64   // nil for zeros
	States   []string    // names for reports and errors; nil for 0, 1, …

	// FeatureNames label θ in reports, if there is one for each of Features' columns.
	FeatureNames []string
}

// RewardProcess returns the transitions of a chain that pays reward[i] on leaving
// state i. It checks the sizes, and [New] checks the values.
func RewardProcess(transition [][]float64, reward []float64) ([]Transition, error) {
	n := len(transition)
	if err := model.CheckMatrix("transition", transition, n, n); err != nil {
		return nil, err
	}
	if err := model.CheckVector("reward", reward, n); err != nil {
		return nil, err
	}
	var rows []Transition
	for i, row := range transition {
		for j, p := range row {
			if p != 0 || i == j && !slices.ContainsFunc(row, func(p float64) bool { return p != 0 }) {
				rows = append(rows, Transition{From: i, To: j, Probability: p, Reward: reward[i]})
			}
		}
	}
	return rows, nil
}

// clone returns a copy that shares no memory with s.
func (s Spec) clone() Spec {
	for _, matrix := range []*[][]float64{&s.Policy, &s.TargetPolicy, &s.Features} {
		*matrix = slices.Clone(*matrix)
		for i, row := range *matrix {
			(*matrix)[i] = slices.Clone(row)
		}
	}
	s.Start, s.Independent, s.Theta0 = slices.Clone(s.Start), slices.Clone(s.Independent), slices.Clone(s.Theta0)
	s.Transitions, s.States = slices.Clone(s.Transitions), slices.Clone(s.States)
	s.FeatureNames = slices.Clone(s.FeatureNames)
	return s
}

// name returns how messages refer to state i.
func (s Spec) name(i int) string {
	if i < len(s.States) {
		return strconv.Quote(s.States[i])
	}
	return strconv.Itoa(i)
}

func checkDiscount(discount float64) error {
	if discount >= 0 && discount <= 1 {
		return nil
	}
	return fmt.Errorf("the discount must be from 0 to 1, not %v", discount)
}

// actions lists, for each action of one state, the rows of Spec.Transitions.
type actions map[int][]int

// index checks the transitions, normalises their probabilities in place and groups
// them by state and action.
func (s Spec) index() ([]actions, error) {
	if len(s.Transitions) == 0 {
		return nil, errors.New("there are no transitions")
	}
	n := len(s.States)
	for r, t := range s.Transitions {
		if err := t.check(len(s.Transitions)); err != nil {
			return nil, fmt.Errorf("transition %d, from state %d to %d: %w", r, t.From, t.To, err)
		}
		n = max(n, t.From+1)
		if !t.Terminal {
			n = max(n, t.To+1)
		}
	}
	if s.States != nil && len(s.States) != n {
		return nil, fmt.Errorf("there are %d names for %d states", len(s.States), n)
	}
	states := make([]actions, n)
	for r, t := range s.Transitions {
		if states[t.From] == nil {
			states[t.From] = actions{}
		}
		states[t.From][t.Action] = append(states[t.From][t.Action], r)
	}
	for i, state := range states {
		if state == nil {
			return nil, fmt.Errorf("state %s has no transitions", s.name(i))
		}
		for _, action := range state.sorted() {
			if err := s.normalize(state[action]); err != nil {
				return nil, fmt.Errorf("state %s, action %d: %w", s.name(i), action, err)
			}
		}
	}
	return states, nil
}

func (a actions) sorted() []int { return slices.Sorted(maps.Keys(a)) }

func (t Transition) check(rows int) error {
	switch {
	case t.From < 0 || t.Action < 0 || t.To < 0 && !t.Terminal:
		return errors.New("states and actions are numbered from 0")
	case t.From >= rows || t.To >= rows && !t.Terminal:
		return fmt.Errorf("%d transitions cannot cover that many states", rows)
	case math.IsNaN(t.Reward) || math.IsInf(t.Reward, 0):
		return fmt.Errorf("the reward is %v, not a finite number", t.Reward)
	}
	return prob.Check(t.Probability)
}

func (s Spec) normalize(rows []int) error {
	p := make([]float64, len(rows))
	for k, r := range rows {
		p[k] = s.Transitions[r].Probability
	}
	if _, err := prob.Normalize(p); err != nil {
		return err
	}
	for k, r := range rows {
		s.Transitions[r].Probability = p[k]
	}
	return nil
}

// choices returns, for each transition, the probability that a policy takes its action.
func (s Spec) choices(name string, policy [][]float64, states []actions) ([]float64, error) {
	if policy != nil && len(policy) != len(states) {
		return nil, fmt.Errorf("the %s has %d rows, and needs %d", name, len(policy), len(states))
	}
	chosen := make([]float64, len(s.Transitions))
	for i, state := range states {
		if policy == nil || policy[i] == nil {
			for _, rows := range state {
				fill(chosen, rows, 1/float64(len(state)))
			}
			continue
		}
		place := fmt.Sprintf("the %s of state %s", name, s.name(i))
		law, err := model.CheckLaw(place, policy[i], len(policy[i]))
		if err != nil {
			return nil, err
		}
		for action, p := range law {
			if p > 0 && state[action] == nil {
				return nil, fmt.Errorf("%s takes action %d, which that state does not have", place, action)
			}
			fill(chosen, state[action], p)
		}
	}
	return chosen, nil
}

func fill(x []float64, at []int, value float64) {
	for _, i := range at {
		x[i] = value
	}
}
