package orders

import (
	"context"
	"errors"

	"github.com/lsalab/lsalab/pkg/internal/absent"
)

const errWork = absent.Absent("the work passes its limit")

// Work adds up estimated nanoseconds on one core. They come from sizes, and never from a clock,
// so the same question always gets the same answer.
type Work struct {
	Spent float64

	limit float64
	stop  context.CancelCauseFunc
}

// Within runs do with a context that ends once the work passes a limit. The error is then an
// [absent.Absent]. So solvers that know nothing of the limit stop at it.
func (w *Work) Within(ctx context.Context, limit float64, do func(context.Context) error) error {
	inner, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	w.limit, w.stop = limit, stop
	err := do(inner)
	if errors.Is(err, context.Canceled) && errors.Is(context.Cause(inner), errWork) {
		return errWork
	}
	return err
}

// Spend adds to the work.
func (w *Work) Spend(cost float64) {
	w.Spent += cost
	if w.stop != nil && w.Spent > w.limit {
		w.stop(errWork)
	}
}
