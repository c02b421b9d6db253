package probe

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/internal/model"
)

// Traced returns a linear rule on one sample, as a function of the traces that it finds. It has
// dim weights and so many numbers in its traces. A step of 0 stands for any, as in [NewLinearizer].
func Traced(rule Rule, dim, traces int, step float64) model.TracedUpdate {
	l := &Linearizer{step: cmp.Or(step, huge), idle: make([]model.Vector, dim)}
	var u model.TracedUpdate
	u.Fresh = make([]float64, traces)
	rule(make([]float64, dim), u.Fresh, l.step)

	// The matrix (A b) without traces, and below it the coefficient of each trace.
	constant := l.dense(func(y []float64, step float64) { rule(y, make([]float64, traces), step) })
	stacked := columns{dim: dim, values: make([][]float64, dim), magnitudes: make([][]float64, dim)}
	for j := range dim {
		stacked.index = append(stacked.index, j)
	}
	stacked.stack(constant)
	for j := range dim {
		stacked.magnitudes[j][j] += 1 / l.step // what the identity's rounding is relative to
	}
	for t := range traces {
		left := make([]float64, traces)
		coefficient := l.dense(func(y []float64, step float64) {
			clear(left)
			left[t] = huge
			rule(y, left, step)
		})
		for j, column := range coefficient {
			slope(column, constant[j])
		}
		stacked.stack(coefficient)
		u.Carry = append(u.Carry, model.Compress(slope(left, u.Fresh)))
	}
	u.Terms = stacked.factorize()
	return u
}

// dense returns the columns of A, and then b.
func (l *Linearizer) dense(f Map) [][]float64 {
	base := l.atZero(f)
	var all [][]float64
	for j := range base {
		all = append(all, l.column(f, base, j))
	}
	floats.Scale(1/l.step, base)
	return append(all, base)
}

// slope turns the values of an affine function at huge into its slopes, given its values at 0.
func slope(atHuge, atZero []float64) []float64 {
	for i, value := range atHuge {
		atHuge[i] = (value - atZero[i]) / huge
		if math.Abs(value-atZero[i]) <= rounding*math.Abs(value) {
			atHuge[i] = 0
		}
	}
	return atHuge
}

// stack puts the columns of another (A b) below the matrix.
func (m *columns) stack(more [][]float64) {
	for j := range m.values {
		m.values[j] = append(m.values[j], more[j]...)
		for _, value := range more[j] {
			m.magnitudes[j] = append(m.magnitudes[j], math.Abs(value))
		}
	}
	m.b = append(m.b, more[len(m.values)]...)
}
