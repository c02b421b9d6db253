//go:build !amd64 || purego

package krylov

func sweepWhole(sums *[lanes]float64, w []float64, scale float64, v, next []float64) {
	sweepPortable(sums, w, scale, v, next)
}
