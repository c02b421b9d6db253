// Package remark2 carries a step from the user's units to those of the paper's Remark 2,
// in which A and b are divided by a scale s and the step is εs. Unlike ε and s, their
// product and the numbers made from it can overflow.
package remark2

import (
	"cmp"
	"fmt"
	"math"
)

// Step returns εs, which may be +Inf. A scale of 0 stands for 1.
func Step(step, scale float64) float64 { return step * cmp.Or(scale, 1) }

// Delta returns the δ at which to take a step's mixing time: εs, or the largest
// float64 if that overflows. Since τ never grows with δ, it is a mixing time of εs too.
func Delta(step, scale float64) float64 { return min(Step(step, scale), math.MaxFloat64) }

// Format returns a positive multiple of a step to four digits, for a message.
func Format(x float64) string {
	if math.IsInf(x, 1) {
		return "more than 1e+308"
	}
	return fmt.Sprintf("%.4g", x)
}
