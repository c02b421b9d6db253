package td

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/lsa"
)

// Sample is what a method sees of one transition.
type Sample struct {
	Features []float64 // φ of the state that was left
	Next     []float64 // φ of the state that was reached; not used if Terminal
	Reward   float64
	Terminal bool     // the episode ended: the target is the reward alone
	Weight   *float64 // ρ, the target policy's probability over the behaviour's; nil for 1
}

// check returns an error unless the sample's numbers are finite and its sizes agree.
func (s Sample) check() error {
	d := len(s.Features)
	switch {
	case d == 0:
		return errors.New("the sample has no features")
	case math.IsNaN(s.Reward) || math.IsInf(s.Reward, 0):
		return fmt.Errorf("the reward is %v, not a finite number", s.Reward)
	case s.Weight != nil && (math.IsNaN(*s.Weight) || math.IsInf(*s.Weight, 0) || *s.Weight < 0):
		return fmt.Errorf("the importance weight is %v, not a nonnegative number", *s.Weight)
	case s.Terminal:
		return model.CheckVector("Features", s.Features, d)
	}
	return cmp.Or(model.CheckVector("Features", s.Features, d), model.CheckVector("Next", s.Next, d))
}

// Stream turns the samples of one run into a method's updates. It holds the traces.
type Stream struct {
	algorithm algorithm
	features  int
	sample    sample

	// TD(λ), and a method whose kernel gives its terms, make updates that are sparse and of low rank.
	update model.Update
	trace  model.Trace   // of TD(λ)
	kernel *model.Kernel // of such a method

	run *run // of any other rule; nil before the first sample
}

// Stream returns the method as a map from samples to updates.
func (m Method) Stream(discount float64) (*Stream, error) {
	a, err := m.at(discount)
	if err != nil {
		return nil, err
	}
	s := &Stream{algorithm: a}
	if a.kernelGivesTerms() {
		s.kernel = a.newKernel()
	}
	return s, nil
}

// Update returns the update for the next sample, which is valid until the next call.
// The number of features may grow, as when new states are met, but not shrink. A
// refused sample leaves the stream as it was.
//
// Where a trace depends on the step, as that of [TrueOnline] does, it follows the step at
// which the update was last applied.
func (s *Stream) Update(sample Sample) (*lsa.Update, error) {
	if err := sample.check(); err != nil {
		return nil, err
	}
	rho, d := 1.0, len(sample.Features)
	if sample.Weight != nil {
		rho = *sample.Weight
	}
	switch {
	case d < s.features:
		return nil, fmt.Errorf("the sample has %d features, and earlier ones had %d", d, s.features)
	case s.algorithm.OnPolicy && offPolicy(rho):
		return nil, fmt.Errorf("the importance weight is %v, and %s is for on-policy data", rho, s.algorithm.title)
	case s.algorithm.isTD(), s.kernel != nil:
	case s.run == nil:
		s.run = s.algorithm.newRun(d)
	case d > s.features:
		s.run.resize(s.algorithm, d)
	default:
		s.run.finish()
	}
	if sample.Terminal {
		sample.Next = nil
	}
	s.features, s.sample.reward, s.sample.rho, s.sample.terminal = d, sample.Reward, rho, sample.Terminal
	s.sample.here.SetCompressed(sample.Features)
	s.sample.next.SetCompressed(sample.Next)
	if s.run != nil {
		return (*lsa.Update)(s.run.advance(s.sample)), nil
	}
	if s.kernel != nil {
		s.kernel.Update(&s.update, d, s.sample.here, s.sample.next, sample.Reward, rho)
		return (*lsa.Update)(&s.update), nil
	}
	s.algorithm.setTD(&s.update, d, s.sample)
	if decay := s.algorithm.decay(); decay > 0 {
		s.trace.Extend(&s.update, decay*rho)
	}
	if sample.Terminal {
		s.Break()
	}
	return (*lsa.Update)(&s.update), nil
}

// Break clears the traces. Call it where the next sample does not continue the last
// one although that was not terminal, as when an episode is cut short.
func (s *Stream) Break() {
	s.trace.Clear()
	if s.run != nil {
		s.run.finish()
		clear(s.run.found)
	}
}
