//go:build !purego

package krylov

import "golang.org/x/sys/cpu"

func sweepWhole(sums *[lanes]float64, w []float64, scale float64, v, next []float64) {
	if cpu.X86.HasAVX && len(w) > 0 {
		sweepAVX(sums, w, scale, v, next)
	} else {
		sweepPortable(sums, w, scale, v, next)
	}
}

// sweepAVX is sweepPortable for a length that is a positive multiple of the lanes.
//
//go:noescape
func sweepAVX(sums *[lanes]float64, w []float64, scale float64, v, next []float64)
