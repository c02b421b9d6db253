package simulate

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/simulate/internal/kernel"
)

// The limits that the package's overview states.
const (
	maxRuns    = 1e9
	maxTimes   = 1e6
	maxUpdates = 1e14
	maxTable   = 1e8
	maxWindows = 2e6
)

const (
	defaultRuns = 1000
	// maxHeld is how many numbers all workers' readings and averages should come to.
	// Fewer runs go at once where they would be more.
	maxHeld = 1 << 25
)

// ensemble is a request that has been checked.
type ensemble struct {
	src     lsa.Source
	sys     *model.System // nil for a user's own source
	theta0  []float64
	plan    lsa.Plan
	opts    Options
	runs    int
	times   []int64 // the plan's, increasing and distinct
	starts  []int64 // of the windows of averaging
	windows int     // the most of those that are open at once
}

func newEnsemble(src lsa.Source, plan lsa.Plan, opts Options) (_ *ensemble, err error) {
	defer catch(&err)
	if v := reflect.ValueOf(src); src == nil || v.Kind() == reflect.Pointer && v.IsNil() {
		return nil, errors.New("the source is nil")
	}
	e := &ensemble{src: src, sys: model.Of(src), theta0: src.Theta0(), plan: plan, opts: opts, runs: cmp.Or(opts.Runs, defaultRuns)}
	switch {
	case len(e.theta0) == 0:
		return nil, errors.New("the source has an empty θ₀")
	case e.runs < 0 || e.runs > maxRuns:
		return nil, fmt.Errorf("the number of runs must be from 1 to %g, not %d", maxRuns, e.runs)
	case opts.Workers < 0:
		return nil, fmt.Errorf("the number of workers must not be negative, and is %d", opts.Workers)
	case len(plan.At) > maxTimes:
		return nil, fmt.Errorf("the plan has %d times, past the limit of %g", len(plan.At), maxTimes)
	}
	if err := cmp.Or(plan.Check(), model.CheckVector("θ₀", e.theta0, len(e.theta0))); err != nil {
		return nil, err
	}
	e.times = slices.Compact(slices.Sorted(slices.Values(plan.At)))
	if float64(e.runs)*float64(e.length()) > maxUpdates {
		return nil, fmt.Errorf("%d runs to k = %d are past the limit of %g simulated updates", e.runs, e.length(), maxUpdates)
	}
	e.starts, e.windows = windowStarts(plan.Average, e.times)
	if e.windows*len(e.theta0) > maxWindows {
		return nil, fmt.Errorf("the tail average has %d overlapping windows of %d entries, past the limit of %g numbers: ask for fewer times",
			e.windows, len(e.theta0), maxWindows)
	}
	if opts.Episodes {
		return e, checkEpisodes(e.sys)
	}
	return e, nil
}

// length returns the last time.
func (e *ensemble) length() int64 {
	if len(e.times) == 0 {
		return 0
	}
	return e.times[len(e.times)-1]
}

// index returns the place of k among the times.
func (e *ensemble) index(k int64) int {
	i, _ := slices.BinarySearch(e.times, k)
	return i
}

// stream returns the random stream of a run.
func (e *ensemble) stream(run int) *rand.ChaCha8 {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], e.opts.Seed)
	binary.LittleEndian.PutUint64(key[8:], uint64(run))
	return rand.NewChaCha8(key)
}

// errors is like run, and reads the plan's metric to the power order/2.
func (e *ensemble) errors(ctx context.Context, order int, use func(run int, errors []float64)) (err error) {
	defer catch(&err)
	metric, err := e.plan.Metric.For(ctx, e.src)
	if err != nil {
		return err
	}
	return e.run(ctx, errorGauge(metric, order), use)
}

// run makes the runs, and gives use the readings of each, in order of run and time.
func (e *ensemble) run(ctx context.Context, g gauge, use func(run int, readings []float64)) error {
	if len(e.times) == 0 {
		return ctx.Err()
	}
	program, err := e.compile(ctx)
	if err != nil {
		return err
	}
	// A run does not depend on its batch, so batches can be cut to suit the machine.
	each := len(e.times) * g.width
	room := max(1, maxHeld/(each+e.windows*len(e.theta0)))
	workers := min(cmp.Or(e.opts.Workers, runtime.GOMAXPROCS(0)), runtime.GOMAXPROCS(0))
	size, newBatch := 1, func() batch { return &single{ensemble: e} }
	if program != nil {
		size = min(kernel.MaxLanes, ceil(min(e.runs, room), workers*kernel.MinLanes)*kernel.MinLanes)
		newBatch = func() batch { return program.newBatch(e, size) }
	}
	batches := ceil(e.runs, size)
	m := &meter{total: int64(e.runs) * e.length()}
	err = inOrder(ctx, batches, max(1, min(workers, batches, room/size)), func() task[[]float64] {
		w := newWorker(e, newBatch(), g, m)
		return func(ctx context.Context, i int) ([]float64, error) {
			return w.run(ctx, i*size, min(size, e.runs-i*size))
		}
	}, func(i int, readings []float64) {
		for lane := range len(readings) / each {
			use(i*size+lane, readings[lane*each:][:each])
		}
	})
	if err == nil {
		m.add(ctx, m.total-m.done)
	}
	return err
}

// catch turns a panic in a user's source or schedule into an error.
func catch(err *error) {
	p := recover()
	if p != nil {
		*err = fmt.Errorf("the source, its rule or the schedule panicked: %v", p)
	}
}

// ceil returns n/size, rounded up.
func ceil(n, size int) int { return (n + size - 1) / size }
