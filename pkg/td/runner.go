package td

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/internal/probe"
)

// algorithm is a method that has been checked, at one discount.
type algorithm struct {
	*definition
	constants Step    // the fields that are the same at every update
	fast      *kernel // nil if the rule has none
}

func (m Method) at(discount float64) (algorithm, error) {
	if err := cmp.Or(m.Check(), checkDiscount(discount)); err != nil {
		return algorithm{}, err
	}
	d, err := m.definition()
	a := algorithm{definition: d, constants: Step{Discount: discount, Lambda: m.Lambda, Eta: cmp.Or(m.AuxiliaryRatio, 1), parameters: m.Parameters()}}
	if d.kernel != nil {
		a.fast = new(d.kernel(&a.constants))
	}
	return a, err
}

// isTD tells whether the kernel says that the method is TD(λ).
func (a algorithm) isTD() bool { return a.fast != nil && a.fast.move == nil }

// newKernel returns the method's kernel, without a table of features.
func (a algorithm) newKernel() *model.Kernel {
	return &model.Kernel{Discount: a.fast.discount, Move: a.fast.move, HasWeights: a.Weights > 0, HasScalar: a.Scalars > 0, HasTrace: a.Traces > 0}
}

// kernelGivesTerms tells whether [model.Kernel.Update] can stand in for the rule.
func (a algorithm) kernelGivesTerms() bool {
	return a.fast != nil && !a.isTD() && a.Scalars == 0 && a.builtInTraits() == probe.Traits{}
}

// decay returns the factor by which the trace of TD(λ) shrinks at each step.
func (a algorithm) decay() float64 { return a.fast.discount * a.constants.Lambda }

// setTD sets u to the update of TD(0), on a sample with d features.
func (a algorithm) setTD(u *model.Update, d int, x sample) {
	term := &u.SetTerms(d, 1)[0]
	term.U.SetSum(d, model.Part{Scale: min(x.rho, a.fast.maxWeight), Vector: x.here})
	term.V.SetSum(d, model.Part{Scale: a.fast.discount, Vector: x.next}, model.Part{Scale: -1, Vector: x.here})
	term.C = x.reward
}

// traceLen returns how many numbers the traces hold: the vectors, and then the scalars.
func (d *definition) traceLen(features int) int { return d.Traces*features + d.ScalarTraces }

// sample is a [Sample] whose features may be sparse.
type sample struct {
	here, next  model.Vector
	reward, rho float64
	terminal    bool
}

// runner calls a rule on flat iterates and traces. One goroutine uses it at a time.
type runner struct {
	algorithm
	step      Step
	phi, next Vector
	vectors   []Vector // W, then Z
}

func (a algorithm) newRunner(features int) *runner {
	return &runner{algorithm: a, phi: make(Vector, features), next: make(Vector, features), vectors: make([]Vector, a.Weights+a.Traces)}
}

// apply makes one update. The rule gets copies of the features, so it cannot spoil them.
func (r *runner) apply(x sample, y, trace []float64, size float64) {
	s, d := &r.step, len(r.phi)
	clear(r.phi)
	clear(r.next)
	x.here.AddTo(r.phi, 1)
	x.next.AddTo(r.next, 1)
	*s = r.constants
	s.Phi, s.Next, s.Reward, s.Rho, s.Terminal, s.Size = r.phi, r.next, x.reward, x.rho, x.terminal, size
	s.Theta, s.W, s.Z = y[:d:d], r.vectors[:r.Weights:r.Weights], r.vectors[r.Weights:]
	s.Scalars, s.ScalarTraces = lend(s.W, y[d:], d), lend(s.Z, trace, d)

	r.Update(s)

	takeBack(y[:d], s.Theta)
	takeBackAll(y[d:], s.W, s.Scalars, d)
	takeBackAll(trace, s.Z, s.ScalarTraces, d)
	if x.terminal {
		clear(trace)
	}
}

// lend points the vectors at consecutive pieces of flat, and returns the rest of it.
func lend(vectors []Vector, flat []float64, d int) []float64 {
	for i := range vectors {
		vectors[i], flat = flat[:d:d], flat[d:]
	}
	return slices.Clip(flat)
}

// takeBackAll is takeBack for all that lend lent.
func takeBackAll(flat []float64, vectors []Vector, scalars []float64, d int) {
	for _, v := range vectors {
		takeBack(flat[:d], v)
		flat = flat[d:]
	}
	takeBack(flat, scalars)
}

// takeBack copies v to its place, in case the rule has assigned a new slice.
func takeBack(place, v []float64) {
	switch {
	case len(v) != len(place):
		panic(fmt.Sprintf("it replaced a vector of %d numbers by one of %d", len(place), len(v)))
	case len(v) > 0 && &v[0] != &place[0]:
		copy(place, v)
	}
}

// run turns the samples of one run into updates, and keeps the traces between them.
//
// A trace may depend on the step, which only the update's Apply is told. So Apply starts from
// the traces that the sample found, and the last call decides what the next sample finds.
type run struct {
	*runner
	sample        sample
	found, left   []float64 // the traces before and after the sample
	begun, called bool      // there is a sample, and the rule has run on it
	update        model.Update
}

func (a algorithm) newRun(features int) *run {
	r := new(run)
	r.resize(a, features)
	return r
}

// resize gives the run more features, whose traces are 0.
func (r *run) resize(a algorithm, features int) {
	traces := make([]float64, a.traceLen(features))
	if r.runner != nil {
		r.finish()
		old := len(r.phi)
		for i := range a.Traces {
			copy(traces[i*features:], r.found[i*old:][:old])
		}
		copy(traces[a.Traces*features:], r.found[a.Traces*old:])
	}
	r.runner, r.found, r.left = a.newRunner(features), traces, make([]float64, len(traces))
	r.update.SetFunc(a.iterateLen(features), r.call)
}

// advance returns the update of the next sample, which must stay unchanged until finish.
func (r *run) advance(x sample) *model.Update {
	r.finish()
	r.sample, r.begun = x, true
	return &r.update
}

func (r *run) call(y []float64, size float64) {
	copy(r.left, r.found)
	r.apply(r.sample, y, r.left, size)
	r.called = true
}

// finish takes the traces past the last sample, even if its update was never applied.
func (r *run) finish() {
	if !r.begun {
		return
	}
	if !r.called {
		r.call(make([]float64, r.update.Dim()), 0)
	}
	r.found, r.left, r.begun, r.called = r.left, r.found, false, false
}
