package model

import (
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
)

// Vector is dense if Index is nil, and otherwise zero outside Index, whose
// entries increase. A sparse zero vector has an empty Index that is not nil.
type Vector struct {
	Index []int32
	Value []float64
}

// Unit returns the i-th unit vector.
func Unit(i int) Vector { return Vector{Index: []int32{int32(i)}, Value: []float64{1}} }

// Set makes v a copy of x, in its own storage.
func (v *Vector) Set(x Vector) {
	v.clear()
	v.Index, v.Value = append(v.Index, x.Index...), append(v.Value, x.Value...)
	if x.Index == nil {
		v.Index = nil
	}
}

// Compress returns a copy of x, which is sparse if that saves work.
func Compress(x []float64) (v Vector) {
	v.SetCompressed(x)
	return v
}

// SetCompressed is Compress into v's own storage.
func (v *Vector) SetCompressed(x []float64) {
	v.clear()
	for i, value := range x {
		if value == 0 {
			continue
		}
		if len(v.Index) >= max(1, len(x)/4) {
			v.Index, v.Value = nil, append(v.Value[:0], x...)
			return
		}
		v.Index, v.Value = append(v.Index, int32(i)), append(v.Value, value)
	}
}

// clear makes v the sparse zero vector.
func (v *Vector) clear() {
	if v.Index == nil {
		v.Index = []int32{}
	}
	v.Index, v.Value = v.Index[:0], v.Value[:0]
}

// Position returns the coordinate of Value[k].
func (v Vector) Position(k int) int {
	if v.Index == nil {
		return k
	}
	return int(v.Index[k])
}

// Dot returns vᵀx. Like AddTo it rounds each product, so that no processor
// fuses it with the sum.
func (v Vector) Dot(x []float64) float64 {
	sum := 0.0
	for k, value := range v.Value {
		sum += float64(value * x[v.Position(k)])
	}
	return sum
}

// AddTo adds scale × v to x.
func (v Vector) AddTo(x []float64, scale float64) {
	if v.Index == nil {
		x = x[:len(v.Value)]
		for k, value := range v.Value {
			x[k] += float64(scale * value)
		}
		return
	}
	for k, value := range v.Value {
		x[v.Index[k]] += float64(scale * value)
	}
}

// Norm returns ‖v‖.
func (v Vector) Norm() float64 { return floats.Norm(v.Value, 2) }

// Part is Scale × Vector, moved Offset coordinates along.
type Part struct {
	Scale  float64
	Vector Vector
	Offset int
}

// SetSum makes v the sum of the parts, in a space of dim coordinates. It reuses
// v's storage, which the parts must not share. The sum is sparse if all parts are.
func (v *Vector) SetSum(dim int, parts ...Part) {
	for _, p := range parts {
		if p.Vector.Index == nil && len(p.Vector.Value) > 0 {
			v.Index, v.Value = nil, append(v.Value[:0], make([]float64, dim)...)
			for _, p := range parts {
				p.Vector.AddTo(v.Value[p.Offset:], p.Scale)
			}
			return
		}
	}
	v.clear()
	for _, p := range parts {
		for k, i := range p.Vector.Index {
			v.add(i+int32(p.Offset), float64(p.Scale*p.Vector.Value[k]))
		}
	}
}

// add adds value to coordinate i of a sparse vector. It searches from the end,
// where new entries usually belong.
func (v *Vector) add(i int32, value float64) {
	k := len(v.Index)
	for k > 0 && v.Index[k-1] > i {
		k--
	}
	if k > 0 && v.Index[k-1] == i {
		v.Value[k-1] += value
		return
	}
	v.Index, v.Value = slices.Insert(v.Index, k, i), slices.Insert(v.Value, k, value)
}

// Numbered returns the names of n entries that have no others: 0, 1, and so on.
func Numbered(n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = strconv.Itoa(i)
	}
	return names
}
