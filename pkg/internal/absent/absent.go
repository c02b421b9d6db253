// Package absent holds the one type that says why a value does not exist. Users know it
// as lsa.Absent. It is defined here so that the packages below lsa can return it too.
package absent

import (
	"errors"
	"fmt"
	"math"
)

// Absent is the reason why a value does not exist or cannot be vouched for.
type Absent string

// Because returns a reason, formatted as by fmt.Sprintf.
func Because(format string, args ...any) Absent { return Absent(fmt.Sprintf(format, args...)) }

// Of returns the reason in err, or the empty one if err is nil or a real failure.
func Of(err error) Absent {
	reason, _ := errors.AsType[Absent](err)
	return reason
}

// Error returns the reason.
func (a Absent) Error() string { return string(a) }

// Point is the value of a curve after K updates, which users know as lsa.Point.
type Point struct {
	K      int64
	Value  float64 // NaN if absent
	StdErr float64 // of a simulated value; NaN if it is unknown, 0 for other kinds
	Absent Absent  // why there is no value; empty if there is one

	RelativeError float64 `json:",omitzero"` // estimated, of a value from an expansion; 0 for others
}

// At returns points that are absent, for this reason, at the given times.
func (a Absent) At(times ...int64) []Point {
	points := make([]Point, len(times))
	for i, k := range times {
		points[i] = Point{K: k, Value: math.NaN(), Absent: a}
	}
	return points
}
