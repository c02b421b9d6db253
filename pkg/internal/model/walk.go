package model

import (
	"context"
	"iter"
	"math/rand/v2"

	"github.com/lsalab/lsalab/pkg/internal/alias"
)

type sampler struct {
	outcome []int32
	table   alias.Table
}

type samplers struct {
	start sampler
	nodes []sampler
}

func newSampler(law Law) sampler { return sampler{law.Outcome, alias.New(law.Probability)} }

// Walk yields X_0, X_1, … without end, or nothing if X_0 has no law.
func (s *System) Walk(rng *rand.Rand) iter.Seq[int] {
	return func(yield func(int) bool) {
		all, err := s.samplers.Get(context.Background(), s.newSamplers)
		if err != nil {
			return
		}
		for from := &all.start; ; {
			x := from.outcome[from.table.Draw(rng)]
			if !yield(int(x)) {
				return
			}
			from = &all.nodes[s.Next[x]]
		}
	}
}

func (s *System) newSamplers(ctx context.Context) (*samplers, error) {
	start, err := s.Start(ctx)
	if err != nil {
		return nil, err
	}
	all := &samplers{start: newSampler(start)}
	for _, law := range s.Laws {
		all.nodes = append(all.nodes, newSampler(law))
	}
	return all, nil
}

// Updater returns a function that gives the updates of one run from its outcomes,
// taken in order, with the trace if there is one. Each call reuses the same Update.
func (s *System) Updater() func(outcome int) *Update {
	if s.Rule != nil {
		return s.Rule.NewRun()
	}
	var (
		u     Update
		trace Trace
	)
	return func(x int) *Update {
		s.Update(x, &u)
		if s.Traced() {
			t := s.TD.Transitions[x]
			trace.Extend(&u, s.TD.Decay*t.Weight)
			if t.To < 0 {
				trace.Clear()
			}
		}
		return &u
	}
}

// Trace is an eligibility trace. Its zero value is 0.
type Trace struct{ z []float64 }

// Extend turns an update of TD(0) into that of TD(λ): the trace becomes
// decay × z + U, and takes the place of U. The trace grows with the update's dimension.
func (t *Trace) Extend(u *Update, decay float64) {
	t.z = append(t.z, make([]float64, u.dim-len(t.z))...)
	for i := range t.z {
		t.z[i] *= decay
	}
	direction := &u.terms[0].U
	direction.AddTo(t.z, 1)
	direction.Index, direction.Value = nil, append(direction.Value[:0], t.z...)
}

// Clear forgets the past, as at the end of an episode.
func (t *Trace) Clear() { t.z = t.z[:0] }
