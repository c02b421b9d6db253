package simulate

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/lsa"
)

// single is a batch of one run, which applies the source's own updates. It serves
// users' sources, time in episodes, and systems that no kernel fits.
type single struct {
	*ensemble
	theta   []float64
	updates int64
	// The run is a coroutine. Each call of resume uses up steps, or finds that the
	// source has ended or has failed with err.
	resume func() (struct{}, bool)
	finish func()
	steps  []float64
	sum    []float64 // nil, or where the iterates are added up
	err    error
}

func (s *single) block() int { return 256 }

func (s *single) stop() { s.finish() }

func (s *single) start(run, _ int) ([]float64, int) {
	s.theta, s.updates, s.steps, s.err = append(s.theta[:0], s.theta0...), 0, nil, nil
	s.resume, s.finish = iter.Pull(func(pause func(struct{}) bool) {
		for u, tick := range s.draw(rand.New(s.stream(run))) {
			s.err = s.apply(u)
			if s.err != nil {
				return
			}
			if tick {
				s.steps = s.steps[1:]
				floats.Add(s.sum, s.theta[:len(s.sum)])
			}
			// The second reason to pause lets a long episode be cancelled.
			due := len(s.steps) == 0 || s.updates%int64(s.block()) == 0
			if due && !pause(struct{}{}) {
				return
			}
		}
		s.err = fmt.Errorf("the source ended after %d updates, and the plan needs %d", s.updates, s.length())
	})
	return s.theta, len(s.theta)
}

// draw yields the updates of a run, and whether each one ends a unit of time.
func (s *single) draw(rng *rand.Rand) iter.Seq2[*lsa.Update, bool] {
	return func(yield func(*lsa.Update, bool) bool) {
		if !s.opts.Episodes {
			s.src.Updates(rng)(func(u *lsa.Update) bool { return yield(u, true) })
			return
		}
		update := s.sys.Updater()
		s.sys.Walk(rng)(func(x int) bool { return yield((*lsa.Update)(update(x)), s.sys.Ends[x]) })
	}
}

func (s *single) apply(u *lsa.Update) error {
	switch {
	case u == nil:
		return fmt.Errorf("the source's update at k = %d is nil", s.updates)
	case u.Dim() != len(s.theta):
		return fmt.Errorf("the source's update at k = %d has dimension %d, and θ₀ has %d entries", s.updates, u.Dim(), len(s.theta))
	}
	u.Apply(s.theta, s.steps[0])
	if s.plan.Radius > 0 {
		project(s.theta, s.plan.Radius)
	}
	s.updates++
	return nil
}

func (s *single) advance(ctx context.Context, steps, sum []float64) error {
	for s.steps, s.sum = steps, sum; len(s.steps) > 0; {
		if err := ctx.Err(); err != nil {
			return err
		}
		_, ok := s.resume()
		if !ok {
			return s.err
		}
	}
	return nil
}

// checkEpisodes returns an error unless every episode of sys comes to an end.
func checkEpisodes(sys *model.System) error {
	if sys == nil || sys.Ends == nil {
		return errors.New("time can be counted in episodes only for a process with terminal transitions")
	}
	for _, class := range sys.Chain().ClosedClasses() {
		ends := false
		for _, node := range class {
			for _, x := range sys.Laws[node].Outcome {
				ends = ends || sys.Ends[x]
			}
		}
		if !ends {
			return fmt.Errorf("time cannot be counted in episodes, because one that reaches state %d never ends", class[0])
		}
	}
	return nil
}
