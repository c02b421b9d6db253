package simulate

import "math"

// These stand in for math.Hypot, floats.Norm and math.Pow, whose last digit depends on the
// processor. They use only operations that IEEE 754 rounds in one way, and a float64()
// around a product forbids the compiler to fuse it with the sum that follows.

// norm returns ‖x‖. It divides by the largest entry first, so that no square overflows.
func norm(x ...float64) float64 {
	largest := 0.0
	for _, v := range x {
		largest = max(largest, math.Abs(v))
	}
	if largest == 0 || math.IsInf(largest, 1) {
		return largest
	}
	sum := 0.0
	for _, v := range x {
		ratio := v / largest
		sum += float64(ratio * ratio)
	}
	return float64(largest * math.Sqrt(sum))
}

// halfPower returns x^(order/2) for x ≥ 0 and order ≥ 0, by repeated squaring.
func halfPower(x float64, order int) float64 {
	power := 1.0
	if order%2 == 1 {
		power = math.Sqrt(x)
	}
	for n := order / 2; n > 0; n /= 2 {
		if n%2 == 1 {
			power *= x
		}
		x *= x
	}
	return power
}
