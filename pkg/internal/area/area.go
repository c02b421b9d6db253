// Package area says how much each time counts in the mean of a curve, so that the mean and its
// standard error follow one rule.
package area

// Weights returns a weight for each of some increasing times. They sum to 1, and each is in
// proportion to the gap before its time. Time 0 has no gap, and takes that of the next.
func Weights(times []int64) []float64 {
	weights, total, before := make([]float64, len(times)), 0.0, int64(0)
	for i, k := range times {
		weights[i] = float64(k - before)
		if k == 0 {
			weights[i] = float64(max(1, times[min(1, len(times)-1)]))
		}
		total, before = total+weights[i], k
	}
	for i := range weights {
		weights[i] /= total
	}
	return weights
}
