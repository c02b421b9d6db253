package main

//nolint:revive // avo's instructions are meant to be dot-imported.
import (
	"iter"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// quad is how many lanes a loop body takes, so that their latencies overlap.
const quad = 4

// rule emits a function that applies a rule r, of the given type, to a state s.
func rule(name, typ string, body func(r, s gotypes.Component)) {
	function(name, "r *"+typ+", s *State, path []uint32, steps []float64", func() {
		body(Dereference(Param("r")), Dereference(Param("s")))
	})
}

// row is one step of a path, from some lane on.
type row struct{ path, step reg.Register }

// edges yields the first n lanes and their edges, with a load for each pair.
func (r row) edges(n int) iter.Seq2[int, reg.Register] {
	return func(yield func(int, reg.Register) bool) {
		for lane := 0; lane < n; lane += 2 {
			a, b := halves(Mem{Base: r.path, Disp: 4 * lane})
			if !yield(lane, a) || !yield(lane+1, b) {
				return
			}
		}
	}
}

// byLanes takes n lanes at a time through all the steps. The body gets the first of
// them, the address of its θ, and a function that emits code for each step.
func byLanes(s gotypes.Component, n int, body func(first, theta reg.Register, eachStep func(func(row)))) {
	first, theta := zero(), base(s.Field("Theta"))
	size, rowSize := spill(times(8*n, integer(s.Field("Stride")))), spill(times(4, integer(s.Field("lanes"))))
	stop := spill(pointer(at(base(Param("steps")), integer(Param("steps").Len()), 8)))
	until(first, n, spill(integer(s.Field("lanes"))), func() {
		body(first, theta, func(step func(row)) {
			r := row{pointer(at(base(Param("path")), first, 4)), base(Param("steps"))}
			until(r.step, 8, stop, func() {
				step(r)
				ADDQ(rowSize, r.path)
			})
		})
		ADDQ(size, theta)
	})
}

// toWork returns the distance from each lane's θ to its part of the state's work.
func toWork(s gotypes.Component) reg.Register {
	distance := base(s.Field("work"))
	SUBQ(address(s.Field("Theta").Base()), distance)
	return distance
}
