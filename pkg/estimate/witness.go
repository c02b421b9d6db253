package estimate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// forgotten is the share of a change in its start that an averaged entry may still show and get an
	// interval. That takes about five relaxation times, and batch means need a few more to see its noise.
	forgotten = 0.002
	// biasOverGap turns the gap between the estimates at a step and at half of it into a bias. That is
	// exact for one of first order, which is what extrapolation leaves while the chain mixes slowly.
	biasOverGap = 2
)

// witnesses are further runs on a learner's samples. They show what its own iterates cannot: that
// those still remember their start, or carry a bias.
type witnesses struct {
	// The twin is the learner's slowest run from another start. Each feature's first sample moves it by
	// that sample's φ, which keeps it within the features' span.
	twin, slowest int
	met           []bool  // of each feature
	memory        batches // of the twin less that run

	// With the default step, each run has one at half its step.
	halves []int
	gap    batches // of the learner's θ, less the same combination of those

	scratch []float64
}

// newWitnesses returns the witnesses of runs at some multiples of the step, and the multiples of all runs.
func newWitnesses(ratios []float64, defaultStep bool) (w *witnesses, all []float64) {
	w, all = &witnesses{slowest: floats.MinIdx(ratios)}, slices.Clone(ratios)
	if defaultStep {
		for _, ratio := range ratios {
			if !slices.Contains(all, ratio/2) {
				all = append(all, ratio/2)
			}
			w.halves = append(w.halves, slices.Index(all, ratio/2))
		}
	}
	w.twin = len(all)
	return w, append(all, ratios[w.slowest])
}

// see takes a learner that has just had a sample with these features. It averages as the learner does.
func (w *witnesses) see(l *Learner, phi []float64, averaged int64) {
	d, iterates := len(phi), l.runs.iterates
	w.met, w.scratch = grow(w.met, d), grow(w.scratch, d)
	if meetsNew(w.met, phi) {
		size := floats.Norm(phi, math.Inf(1))
		floats.AddScaled(iterates[w.twin][:d], 1/size, phi)
		for i, value := range phi {
			w.met[i] = w.met[i] || value != 0
		}
	}
	w.memory.keepLast(averaged)
	w.memory.next().addVector(floats.SubTo(w.scratch, iterates[w.twin][:d], iterates[w.slowest][:d]))
	if w.halves == nil {
		return
	}
	copy(w.scratch, l.theta)
	for m, half := range w.halves {
		floats.AddScaled(w.scratch, -l.weights[m], iterates[half][:d])
	}
	w.gap.keepLast(averaged)
	w.gap.next().addVector(w.scratch)
}

func meetsNew(met []bool, phi []float64) bool {
	for i, value := range phi {
		if value != 0 && !met[i] {
			return true
		}
	}
	return false
}

// testify widens an estimate's intervals by its bias, and withholds those that have not settled.
func (w *witnesses) testify(e *Estimate, features []int) {
	if w.halves != nil {
		bias := w.gap.mean(features)
		floats.Scale(biasOverGap, bias)
		e.widen(bias)
	}
	var unsettled []string
	for i, memory := range w.memory.mean(features) {
		if !w.met[features[i]] || !(math.Abs(memory) <= forgotten) {
			e.withhold(i)
			unsettled = append(unsettled, e.Names[i])
		}
	}
	if unsettled != nil {
		e.notef("there is no interval on %s: the run has not settled there, since one from another start still differs from it; "+
			"LSTD needs no time to settle", some(unsettled))
	}
}
