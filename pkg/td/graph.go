package td

import (
	"errors"
	"fmt"

	"github.com/lsalab/lsalab/pkg/internal/model"
)

// maxOutcomes limits the transitions, where a terminal one counts once for each
// state in which the next episode can start.
const maxOutcomes = 20_000_000

// setGraph makes an outcome of each possible transition and the state that follows it.
func (p *Process) setGraph(n int) error {
	var start []float64
	if p.spec.Start != nil {
		var err error
		start, err = model.CheckLaw("start law", p.spec.Start, n)
		if err != nil {
			return err
		}
	}
	if p.spec.Independent != nil {
		return p.setIndependentGraph(n)
	}
	restart := model.NewLaw(start)
	if err := p.checkRestarts(len(restart.Outcome)); err != nil {
		return err
	}
	p.graph = p.newGraph(n)
	for r, t := range p.spec.Transitions {
		if !t.Terminal {
			p.addOutcome(r, t.From, t.To, 1)
			continue
		}
		for k, next := range restart.Outcome {
			p.addOutcome(r, t.From, int(next), restart.Probability[k])
		}
	}
	if start != nil {
		p.graph.Initial = model.NewLaw(p.graph.Outcomes(start))
	}
	return nil
}

func (p *Process) newGraph(nodes int) *model.System {
	return &model.System{States: len(p.features), Laws: make([]model.Law, nodes), OnFeatures: p.spec.Features != nil}
}

func (p *Process) checkRestarts(starts int) error {
	outcomes := 0
	for r, t := range p.spec.Transitions {
		switch {
		case p.behaviour[r] == 0:
		case !t.Terminal:
			outcomes++
		case starts == 0:
			return errors.New("an episodic process needs a start law")
		default:
			outcomes += starts
		}
	}
	if outcomes > maxOutcomes {
		return fmt.Errorf("there are %d transitions, counting a terminal one once for each of the %d start states, and the limit is %d",
			outcomes, starts, maxOutcomes)
	}
	return nil
}

func (p *Process) setIndependentGraph(n int) error {
	law, err := model.CheckLaw("independent law", p.spec.Independent, n)
	if err != nil {
		return err
	}
	p.graph = p.newGraph(1)
	for r, t := range p.spec.Transitions {
		p.addOutcome(r, 0, 0, law[t.From])
	}
	p.spec.Independent = law
	return nil
}

// addOutcome gives a node the outcome of row r that leads to next, with a share of
// the row's probability.
func (p *Process) addOutcome(r, node, next int, share float64) {
	probability := p.behaviour[r] * share
	if probability == 0 {
		return
	}
	g, t := p.graph, p.spec.Transitions[r]
	if t.Terminal {
		t.To = -1
		if g.Ends == nil {
			g.Ends = make([]bool, len(g.Next))
		}
	}
	if g.Ends != nil {
		g.Ends = append(g.Ends, t.Terminal)
	}
	g.Laws[node].Add(len(g.Next), probability)
	g.Next, p.row = append(g.Next, int32(next)), append(p.row, int32(r))
	p.outcomes = append(p.outcomes, model.Transition{
		From: int32(t.From), To: int32(t.To), Reward: t.Reward, Weight: p.target[r] / p.behaviour[r],
	})
}
