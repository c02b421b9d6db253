//go:build !purego

package sparse

import "golang.org/x/sys/cpu"

func combine(dst, weights []float64, rows []int32, x []float64, stride int) {
	if cpu.X86.HasAVX {
		combineAVX(dst, weights, rows, x, stride)
	} else {
		combinePortable(dst, weights, rows, x, stride)
	}
}

func (m *Matrix) mulRows(dst, x Panel, first, end int) {
	if cpu.X86.HasAVX {
		mulRowsAVX(&dst, &x, m.ends[first:end], int(m.start(first)), m.index, m.value)
	} else {
		m.mulRowsPortable(dst, x, first, end)
	}
}

// The functions below give the bits of the portable ones. They check no bounds, and need
// at least one row. mulRowsAVX is combineAVX over many rows: a call for each row slows the
// exact engine's BenchmarkSteady on a ring by a quarter.

//go:noescape
func combineAVX(dst, weights []float64, rows []int32, x []float64, stride int)

//go:noescape
func mulRowsAVX(dst, x *Panel, ends []int32, start int, index []int32, value []float64)
