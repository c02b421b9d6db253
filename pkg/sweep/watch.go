package sweep

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lsalab/lsalab/pkg/internal/progress"
)

// task is a sweep's name in reports of progress.
const task = "sweep"

// heartbeat is the time between two reports during one point. It is short enough that the
// sweep looks alive, and long enough that quick points add no reports.
const heartbeat = time.Second

// watchPoint reports on the point that follows done of total points, until stop is called. The
// point is to be measured under inner. Its own reports become a part of the sweep's, so that a
// listener sees one bar, which moves even if the point reports nothing.
func watchPoint(ctx context.Context, done, total int) (inner context.Context, stop func()) {
	var latest atomic.Pointer[innerReport]
	latest.Store(new(innerReport))
	inner = progress.With(ctx, func(task string, done, total int64) { latest.Store(&innerReport{task, done, total}) })

	began, ticker, stopped := time.Now(), time.NewTicker(heartbeat), make(chan struct{})
	var reporter sync.WaitGroup
	reporter.Go(func() {
		for {
			select {
			case <-stopped:
				return
			case now := <-ticker.C:
				status := fmt.Sprintf("%s, point %d of %d (%v%v)", task, done+1, total, now.Sub(began).Round(heartbeat), latest.Load())
				progress.Report(ctx, status, int64(done), int64(total))
			}
		}
	})
	return inner, func() {
		ticker.Stop()
		close(stopped)
		reporter.Wait()
	}
}

// innerReport is what a point last said of its own progress.
type innerReport struct {
	task        string
	done, total int64
}

// String returns the report as a clause that follows another, or nothing if there is none.
func (r innerReport) String() string {
	switch {
	case r.task == "":
		return ""
	case r.total > 0:
		return fmt.Sprintf(", %s %.0f%%", r.task, 100*float64(r.done)/float64(r.total))
	}
	return ", " + r.task
}
