package kernel

import (
	"math"
	"slices"
)

// This file holds what averaging and projection do after every step.

// AddTo adds the first lanes' iterates to a sum that is laid out as they are.
func (s *State) AddTo(sum []float64) {
	whole := len(sum) / (2 * group) * (2 * group)
	if whole > 0 {
		active.accumulate(sum[:whole], s.Theta)
	}
	accumulate(sum[whole:], s.Theta[whole:])
}

func accumulate(sum, x []float64) {
	for i := range sum {
		sum[i] += x[i]
	}
}

// ball is what a projection needs, and what it reports.
type ball struct {
	radius, square float64
	one, infinity  float64 // the vector code has no constants of its own
	overflows      uint32  // not 0 if some lane's ‖θ‖² did
}

// Project moves each iterate to the nearest point of a ball. Where a square leaves the range
// of float64, it hands the iterate to carefully instead.
func (s *State) Project(radius float64, carefully func(theta []float64)) {
	const leastRadius, largestRadius = 1e-150, 1e150
	s.ball = ball{radius: radius, square: radius * radius, one: 1, infinity: math.Inf(1)}
	extreme := radius < leastRadius || radius > largestRadius
	switch {
	case extreme:
	case s.Stride%group == 0:
		active.project(s, &s.ball)
	default:
		project(s, &s.ball)
	}
	if !extreme && s.ball.overflows == 0 {
		return
	}
	for theta := range slices.Chunk(s.Theta, s.Stride) {
		if extreme || math.IsInf(dot(theta, theta), 1) {
			carefully(theta)
		}
	}
}

func project(s *State, b *ball) {
	for theta := range slices.Chunk(s.Theta, s.Stride) {
		switch square := dot(theta, theta); {
		case math.IsInf(square, 1):
			b.overflows = 1
		case square > b.square:
			factor := b.radius / math.Sqrt(square)
			for i := range theta {
				theta[i] *= factor
			}
		}
	}
}
