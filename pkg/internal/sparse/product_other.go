//go:build !amd64 || purego

package sparse

func combine(dst, weights []float64, rows []int32, x []float64, stride int) {
	combinePortable(dst, weights, rows, x, stride)
}

func (m *Matrix) mulRows(dst, x Panel, first, end int) { m.mulRowsPortable(dst, x, first, end) }
