// Package kernel holds the inner loops of simulation, which advance several runs,
// called lanes, together.
//
// A [Walker] first draws a block of steps of a [Chain]. The result is a path: the
// edge taken by each lane, one row of lanes for each step. A [Rule] then applies
// the updates of those edges.
//
// Each loop has a portable version, which is its specification, and vector
// versions that gen writes. All give the same bits, because none fuses a product
// with a sum (in Go, a conversion around the product forbids it) and all add in
// the same order. The assembly has the offsets of the fields built in, so run
// `make kernels` after changing a type.
package kernel

import (
	"unsafe"

	"github.com/lsalab/lsalab/pkg/internal/model"
)

//go:generate go run -C gen .

const (
	// group is the number of floats in a vector.
	group = 8
	// MinLanes is the fewest runs that advance together. They come in multiples of it.
	MinLanes = 16
	// MaxLanes is the most.
	MaxLanes = 32
)

// Rule is the update on each edge of a chain. It is safe for concurrent use.
type Rule interface {
	// NewState returns lanes whose iterates are 0.
	NewState(lanes int) *State
	// Apply makes one update in each lane for each of the steps. The path has as
	// many rows, and comes from the chain that the rule was made for.
	Apply(s *State, path []uint32, steps []float64)
	// Cost is roughly the number of products in one update.
	Cost() int
}

// State is the iterates of the lanes, and what else a Rule keeps between calls.
type State struct {
	Theta  []float64 // θ of each lane in turn, padded with zeros
	Stride int       // the padded length

	lanes int
	work  []float64         // laid out as Theta: TD's traces, or a dense update's Aθ + b
	carry [MaxLanes]float64 // the factor on each trace at the next update

	lane  [MaxLanes]model.Lane // of a Method
	ended [MaxLanes]bool       // its last edge ended an episode

	ball ball
}

func newState(lanes, stride int) *State {
	return &State{Theta: aligned[float64](lanes * stride), Stride: stride, lanes: lanes, work: aligned[float64](lanes * stride)}
}

// Reset starts fresh runs from theta.
func (s *State) Reset(theta []float64) {
	clear(s.Theta)
	clear(s.work)
	clear(s.carry[:])
	clear(s.lane[:])
	clear(s.ended[:])
	for lane := range s.lanes {
		copy(s.Theta[lane*s.Stride:], theta)
	}
}

// loops is one processor's version of the inner loops. The vector ones check no
// bounds, and need at least one step.
type loops struct {
	name       string
	random     func(w *Walker, words []uint64)
	walk       func(c *Chain, last, path []uint32, words []uint64)
	tabular    apply[Tabular]
	dense      apply[Dense]
	small      []apply[Dense] // for a θ of 1, 2, … entries
	td, traced []apply[TD]    // for any θ, and then for one of 1, 2, … vectors

	method []passes // for any features, and then for those of one vector

	accumulate func(sum, x []float64)  // the vector ones need whole pairs of vectors
	project    func(s *State, b *ball) // and these, whole vectors
}

type apply[R any] func(rule *R, s *State, path []uint32, steps []float64)

var portable = loops{
	name: "portable", random: random, walk: walk, tabular: tabular, dense: dense,
	td: []apply[TD]{td}, traced: []apply[TD]{td},
	method: []passes{{measure, advance, moveLanes}}, accumulate: accumulate, project: project,
}

// active is the fastest version that this processor runs.
var active = supported()[0]

// pad returns n rounded up to a multiple of group.
func pad(n int) int { return (n + group - 1) / group * group }

// aligned returns n zeros that start on a cache line and share none with other data.
func aligned[T float64 | uint64](n int) []T {
	x := make([]T, n+2*group)
	skip := -uintptr(unsafe.Pointer(&x[0])) / 8 % group
	return x[skip:][:n]
}
