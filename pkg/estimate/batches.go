package estimate

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/internal/model"
)

const (
	// A stream is held in at most maxBatches batches, and at least half as many. Past
	// maxNumbers of storage, the most is fewBatches.
	maxBatches = 256
	fewBatches = 20
	maxNumbers = 16 << 20

	// entryCost is the storage of an entry of a map, in numbers.
	entryCost = 4
)

// batches cuts a stream of unknown length into consecutive batches of equal size,
// by merging neighbours whenever there are too many. The last may be incomplete.
type batches struct {
	list []*batch
	size int64
}

// next returns the batch that the next item belongs to, having counted the item.
func (s *batches) next() *batch {
	s.size = max(s.size, 1)
	if n := len(s.list); n == 0 || s.list[n-1].count == s.size {
		if n%2 == 0 && (n >= maxBatches || n >= fewBatches && s.storage() > maxNumbers) {
			s.halve()
		}
		s.list = append(s.list, new(batch))
	}
	last := s.list[len(s.list)-1]
	last.count++
	return last
}

func (s *batches) halve() {
	half := len(s.list) / 2
	for i := range half {
		s.list[i] = s.list[2*i]
		s.list[i].merge(s.list[2*i+1])
	}
	clear(s.list[half:])
	s.list, s.size = s.list[:half], 2*s.size
}

// count returns the number of items.
func (s *batches) count() int64 {
	if len(s.list) == 0 {
		return 0
	}
	return s.size*int64(len(s.list)-1) + s.list[len(s.list)-1].count
}

// mean returns that of the items' vectors, in the chosen entries.
func (s *batches) mean(entries []int) []float64 {
	mean, n := make([]float64, len(entries)), float64(s.count())
	for _, b := range s.list {
		for i, entry := range entries {
			if entry < len(b.vector) {
				mean[i] += b.vector[entry] / n
			}
		}
	}
	return mean
}

// keepLast drops the batches that hold none of the last n items.
func (s *batches) keepLast(n int64) {
	if n == 0 && len(s.list) == 1 { // as at every step without averaging, so reuse the storage
		*s.list[0] = batch{vector: s.list[0].vector[:0]}
		return
	}
	for len(s.list) > 0 && s.count()-s.list[0].count >= n {
		s.list = s.list[1:]
	}
}

func (s *batches) storage() int {
	numbers := 0
	for _, b := range s.list {
		numbers += len(b.vector) + entryCost*len(b.sparse)
		for _, column := range b.columns {
			numbers += cap(column)
		}
	}
	return numbers
}

// batch is a sum of vectors and, for LSTD, of matrices, both of which may grow. The
// matrix is the sum of a sparse part and of dense columns.
type batch struct {
	count   int64
	vector  []float64
	sparse  map[entry]float64
	columns [][]float64
}

type entry struct{ row, column int32 }

// addTerm adds the term's b to the vector, and its A to the matrix.
func (b *batch) addTerm(t model.Term, dim int) {
	b.vector = grow(b.vector, dim)
	t.U.AddTo(b.vector, t.C)
	nonzero, last := 0, 0
	for k, u := range t.U.Value {
		if u != 0 {
			nonzero, last = nonzero+1, k
		}
	}
	for k, v := range t.V.Value {
		switch j := t.V.Position(k); {
		case v == 0 || nonzero == 0:
		case nonzero == 1:
			b.addEntry(entry{int32(t.U.Position(last)), int32(j)}, t.U.Value[last]*v)
		default:
			t.U.AddTo(b.column(j, dim), v)
		}
	}
}

func (b *batch) addEntry(e entry, value float64) {
	if b.sparse == nil {
		b.sparse = map[entry]float64{}
	}
	b.sparse[e] += value
}

// column returns the first n entries of a dense column.
func (b *batch) column(j, n int) []float64 {
	b.columns = grow(b.columns, j+1)
	b.columns[j] = grow(b.columns[j], n)
	return b.columns[j][:n]
}

func (b *batch) addVector(x []float64) {
	b.vector = grow(b.vector, len(x))
	floats.Add(b.vector[:len(x)], x)
}

func (b *batch) merge(other *batch) {
	b.count += other.count
	b.addVector(other.vector)
	for e, value := range other.sparse {
		b.addEntry(e, value)
	}
	for j, column := range other.columns {
		floats.Add(b.column(j, len(column)), column)
	}
}

// entries yields the terms of the matrix. Those of a row come in a fixed order, so that
// sums over them round the same way each time.
func (b *batch) entries() iter.Seq2[entry, float64] {
	return func(yield func(entry, float64) bool) {
		for _, e := range slices.SortedFunc(maps.Keys(b.sparse), func(e, f entry) int { return cmp.Compare(e.column, f.column) }) {
			if !yield(e, b.sparse[e]) {
				return
			}
		}
		for j, column := range b.columns {
			for i, value := range column {
				if !yield(entry{int32(i), int32(j)}, value) {
					return
				}
			}
		}
	}
}

// grow pads x with zeros to at least n entries.
func grow[T any](x []T, n int) []T {
	if len(x) >= n {
		return x
	}
	return append(x, make([]T, n-len(x))...)
}
