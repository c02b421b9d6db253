package probe

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/internal/linalg"
	"github.com/lsalab/lsalab/pkg/internal/model"
)

// Linearizer writes a linear rule as y ← y + ε(Ay + b). It is safe for concurrent use.
//
// A is the sum of two parts. The idle part, such as a decay or momentum, is what the rule does
// on a sample without features, and is found once. What a sample adds to that has a low rank,
// and usually reads only the entries of y where the sample has a feature.
type Linearizer struct {
	step    float64
	idle    []model.Vector // the columns of the idle part
	generic []float64      // an iterate with no special structure

	// Idle is the idle part, with a term for each column that is not 0. Callers must not change it.
	Idle []model.Term
}

// Map is a rule on one sample, with its traces fixed.
type Map func(y []float64, step float64)

// NewLinearizer returns the linearizer at a step. A step of 0 stands for any, and is for a
// rule whose terms are all proportional to it.
func NewLinearizer(dim int, step float64, idle Map) *Linearizer {
	l := &Linearizer{step: cmp.Or(step, huge), idle: make([]model.Vector, dim), generic: random(rand.New(rand.NewPCG(2, 2)), dim)}
	base := l.atZero(idle)
	for j := range dim {
		column := l.column(idle, base, j)
		if !linalg.Finite(column...) { // as when the rule divides by ‖φ‖
			clear(column)
		}
		l.idle[j] = model.Compress(column)
		if len(l.idle[j].Value) > 0 {
			l.Idle = append(l.Idle, model.Term{U: l.idle[j], V: model.Unit(j)})
		}
	}
	return l
}

// Terms returns what a sample adds to the idle part. The entries of y that it is likely to
// read are a hint, which is checked.
func (l *Linearizer) Terms(f Map, likely []int) []model.Term {
	base, read := l.atZero(f), likely
	if !l.readsOnly(f, base, likely) {
		read = make([]int, len(l.idle))
		for j := range read {
			read[j] = j
		}
	}
	m := columns{dim: len(base), index: read, b: slices.Clone(base)}
	floats.Scale(1/l.step, m.b)
	for _, j := range read {
		column := l.column(f, base, j)
		magnitude := linalg.Abs(slices.Clone(column))
		magnitude[j] += 1 / l.step // what the identity's rounding is relative to
		l.idle[j].AddTo(column, -1)
		m.values, m.magnitudes = append(m.values, column), append(m.magnitudes, magnitude)
	}
	return m.factorize()
}

// atZero returns εb.
func (l *Linearizer) atZero(f Map) []float64 {
	y := make([]float64, len(l.idle))
	f(y, l.step)
	return y
}

// times returns Ax, given εb.
func (l *Linearizer) times(f Map, base, x []float64) []float64 {
	y := floats.ScaleTo(make([]float64, len(x)), huge, x)
	f(y, l.step)
	for i := range y {
		y[i] = (y[i] - float64(huge*x[i]) - base[i]) / huge / l.step
	}
	return y
}

// column returns a column of A.
func (l *Linearizer) column(f Map, base []float64, j int) []float64 {
	unit := make([]float64, len(base))
	unit[j] = 1
	return l.times(f, base, unit)
}

// readsOnly tells whether A is the idle part outside the given columns.
func (l *Linearizer) readsOnly(f Map, base []float64, columns []int) bool {
	if len(columns) == len(base) {
		return true
	}
	x, want := slices.Clone(l.generic), make([]float64, len(base))
	for _, j := range columns {
		x[j] = 0
	}
	for j, column := range l.idle {
		column.AddTo(want, x[j])
	}
	for i, got := range l.times(f, base, x) {
		if !(math.Abs(got-want[i]) <= rounding*(math.Abs(want[i])+1/l.step)) {
			return false
		}
	}
	return true
}
