package sparse

import (
	"gonum.org/v1/gonum/mat"
)

// Panel is a dense matrix stored row by row, perhaps inside a wider one. Unlike a
// mat.Dense it is a plain value, so a view of some rows or columns allocates nothing.
type Panel struct {
	Data          []float64
	Stride, Width int
}

// Rows returns data as a panel of the given width.
func Rows(data []float64, width int) Panel { return Panel{data, width, width} }

// View returns a matrix as a panel that shares its storage.
func View(m *mat.Dense) Panel {
	raw := m.RawMatrix()
	return Panel{raw.Data, raw.Stride, raw.Cols}
}

// Row returns row i.
func (p Panel) Row(i int) []float64 { return p.Data[i*p.Stride:][:p.Width] }

// From returns the rows of p from first on, sharing its storage.
func (p Panel) From(first int) Panel { return Panel{p.Data[first*p.Stride:], p.Stride, p.Width} }

// Columns returns width columns of p from first on, sharing its storage.
func (p Panel) Columns(first, width int) Panel { return Panel{p.Data[first:], p.Stride, width} }

// Copy copies the leading rows of src, as far as both panels are wide.
func (p Panel) Copy(src Panel, rows int) {
	for i := range rows {
		copy(p.Row(i), src.Row(i))
	}
}

// IsZero tells whether every entry of x is 0.
func IsZero(x []float64) bool {
	for _, v := range x {
		if v != 0 {
			return false
		}
	}
	return true
}

// Buffer is storage that is used for one panel after another. Its zero value is ready.
type Buffer []float64

// Panel returns a panel of the given size, with any content.
func (b *Buffer) Panel(rows, width int) Panel {
	if len(*b) < rows*width {
		*b = make([]float64, rows*width)
	}
	return Rows((*b)[:rows*width], width)
}
