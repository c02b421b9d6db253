package simulate

import (
	"math"
	"testing"
)

func TestNormNeitherOverflowsNorUnderflows(t *testing.T) {
	for _, scale := range []float64{0, 0x1p-1070, 1, 0x1p1020, math.Inf(1)} {
		if got := norm(3*scale, 0, -4*scale); got != 5*scale {
			t.Errorf("scale %v: got %v, want %v", scale, got, 5*scale)
		}
	}
}

// The powers of these roots are exact, until they overflow or underflow.
func TestHalfPowerOfASquareIsAPowerOfItsRoot(t *testing.T) {
	for _, root := range []float64{0, 0x1p-100, 0.75, 1, 3, 0x1p100} {
		want := 1.0
		for order := 1; order <= 21; order++ {
			want *= root
			if got := halfPower(root*root, order); got != want {
				t.Errorf("root %v, order %d: got %v, want %v", root, order, got, want)
			}
		}
	}
}
