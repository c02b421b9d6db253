package simulate

import (
	"fmt"
	"math"

	"github.com/lsalab/lsalab/pkg/lsa"
)

// tally is the mean and the spread of the runs' errors at one time, by Welford's
// method. It squares nothing, so it overflows no sooner than the errors do.
type tally struct {
	finite, infinite int
	mean             float64
	spread           float64 // the standard deviation of the finite errors
}

func (t *tally) add(x float64) {
	if math.IsInf(x, 1) {
		t.infinite++
		return
	}
	t.finite++
	n, gap := float64(t.finite), x-t.mean
	t.mean += gap / n
	t.spread = norm(t.spread, gap/math.Sqrt(n)) * math.Sqrt((n-1)/n)
}

// point returns the estimate. One run leaves its standard error unknown: 0/0.
func (t *tally) point(k int64) lsa.Point {
	if t.infinite > 0 {
		return lsa.Absent(diverged(t.infinite, t.finite+t.infinite)).At(k)[0]
	}
	return lsa.Point{K: k, Value: t.mean, StdErr: t.spread / math.Sqrt(float64(t.finite-1))}
}

func diverged(count, runs int) string {
	return fmt.Sprintf("%d of %d runs diverged past the range of float64", count, runs)
}
