// Package parallel spreads a loop over the cores. The sparse products, the solves in a
// chain and the exact engine's kernel use it.
//
// The parts of a loop must not depend on each other. The bits of its result then do not
// depend on the number of cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

const (
	// MaxParts is the most parts that a loop is cut into, so that a caller can keep scratch
	// space for each.
	MaxParts = 32
	// MinCost is the cost, in nanoseconds, below which a loop does not repay waking a core.
	MinCost = 4e4
	// partsPerWorker lets a worker that starts late, or meets dearer parts, take fewer of them.
	partsPerWorker = 4
)

// For calls do on consecutive parts of the range from 0 to n, and returns when all are
// done. The cost is that of the whole loop. The caller takes parts too, so it never
// waits for a core that is busy with other work.
func For(n int, cost float64, do func(part, first, end int)) {
	workers := 1
	if cost >= MinCost {
		workers = int(min(float64(runtime.GOMAXPROCS(0)), 2*cost/MinCost, float64(n), MaxParts))
	}
	if workers <= 1 {
		do(0, 0, n)
		return
	}
	parts := min(partsPerWorker*workers, n, MaxParts)
	var taken atomic.Int64
	var left sync.WaitGroup
	left.Add(parts)
	work := func() {
		for part := int(taken.Add(1)) - 1; part < parts; part = int(taken.Add(1)) - 1 {
			do(part, part*n/parts, (part+1)*n/parts)
			left.Done()
		}
	}
	for range workers - 1 {
		go work()
	}
	work()
	left.Wait()
}
