package lsa

import (
	"cmp"
	"fmt"
)

// Effort limits the expansion that gives the error of a method with traces. It raises its order
// until the estimated error is below the tolerance, or the next order would pass the work.
type Effort struct {
	Tolerance float64 // relative; 1e-6 by default, and at least 1e-7

	// Work is for each answer, in seconds on one ordinary core. By default it is 20, and up to 60
	// where less would give no answer at all. It is estimated from sizes and never read from a
	// clock, so the answer is the same on any machine.
	Work float64
}

// The defaults of an [Effort], and the tolerance below which rounding would pass for convergence.
const defaultTolerance, defaultWork, minTolerance = 1e-6, 20, 1e-7

// Check returns an error if a field is out of its range.
func (e Effort) Check() error {
	switch {
	case e.Tolerance != 0 && !(e.Tolerance >= minTolerance && e.Tolerance < 1):
		return fmt.Errorf("the tolerance must be at least %g and below 1, not %v", minTolerance, e.Tolerance)
	case e.Work != 0 && !positive(e.Work):
		return fmt.Errorf("the limit on work must be a positive number of seconds, not %v", e.Work)
	}
	return nil
}

// WithDefaults returns the effort with its zero fields filled in.
func (e Effort) WithDefaults() Effort {
	return Effort{Tolerance: cmp.Or(e.Tolerance, defaultTolerance), Work: cmp.Or(e.Work, defaultWork)}
}

// Accuracy says how far an expansion went. It is zero for values that come from none.
type Accuracy struct {
	Order         int     // at least 2, since an error is estimated from three orders or more
	RelativeError float64 // estimated; for a vector, relative to its norm
}

// And returns the accuracy that covers the values of both.
func (a Accuracy) And(b Accuracy) Accuracy {
	return Accuracy{Order: max(a.Order, b.Order), RelativeError: max(a.RelativeError, b.RelativeError)}
}

// String returns the order and the error in words.
func (a Accuracy) String() string {
	return fmt.Sprintf("up to order %d, with an estimated relative error of %.2g", a.Order, a.RelativeError)
}
