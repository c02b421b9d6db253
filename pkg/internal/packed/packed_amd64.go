//go:build !purego

package packed

import (
	"golang.org/x/sys/cpu"

	"github.com/lsalab/lsalab/pkg/internal/sparse"
)

// unpackFours unpacks as many rows as it can, and returns their number.
func unpackFours(full sparse.Panel, v []float64, dim int) int {
	if !cpu.X86.HasAVX || dim < 4 {
		return 0
	}
	unpackAVX(full.Data, full.Stride, v, dim&^3)
	return dim &^ 3
}

// setSumFours packs as many rows as it can, and returns their number.
func setSumFours(v []float64, m sparse.Panel, dim int, scale float64) int {
	if !cpu.X86.HasAVX || dim < 4 {
		return 0
	}
	packSumAVX(m.Data, m.Stride, v, dim&^3, scale)
	return dim &^ 3
}

// The functions below give the bits of the portable loops. They check no bounds, and need
// at least four rows. Without them, the exact engine's BenchmarkSteady on a ring is an eighth slower.

//go:noescape
func unpackAVX(full []float64, stride int, packed []float64, rows int)

//go:noescape
func packSumAVX(full []float64, stride int, packed []float64, rows int, scale float64)
