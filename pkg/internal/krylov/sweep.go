package krylov

// lanes is the number of partial sums in a sweep: four vector registers, so that no addition
// waits for the one before.
const lanes = 16

// sweep adds scale × v to w, and returns the product of the new w with next. It is a step
// of Gram-Schmidt in one pass over memory, and gives the same bits on every processor.
// With two passes instead, BenchmarkMaxStableStep takes about 1.3 times as long.
func sweep(w []float64, scale float64, v, next []float64) float64 {
	var sums [lanes]float64
	whole := len(w) &^ (lanes - 1)
	v, next = v[:len(w)], next[:len(w)]
	sweepWhole(&sums, w[:whole], scale, v, next)
	sweepPortable(&sums, w[whole:], scale, v[whole:], next[whole:])
	total := 0.0
	for _, sum := range sums {
		total += sum
	}
	return total
}

// sweepPortable is sweep with its partial sums. The conversions forbid fused multiply-adds.
func sweepPortable(sums *[lanes]float64, w []float64, scale float64, v, next []float64) {
	v, next = v[:len(w)], next[:len(w)]
	for i := range w {
		w[i] += float64(scale * v[i])
		sums[i%lanes] += float64(w[i] * next[i])
	}
}
