package lsa

import (
	"github.com/lsalab/lsalab/pkg/internal/absent"
)

// Absent is the reason why a value does not exist or cannot be vouched for: a
// hypothesis fails, the recursion is unstable, a problem is past a size limit.
// It is a finding about the problem, not a mistake of the caller.
//
// A function that returns one value returns the Absent as its error. A [Curve]
// keeps it in each [Point] that has no value. The empty Absent means present.
//
// It is a string with two methods:
//
//	Error() string              // the reason
//	At(times ...int64) []Point  // points that are absent for this reason
type Absent = absent.Absent

// Reason returns the [Absent] in err, or the empty one if err is nil or a real
// failure, such as bad input or a cancelled context.
func Reason(err error) Absent { return absent.Of(err) }
