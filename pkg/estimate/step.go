package estimate

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/td"
)

// step returns the step for a sample, which is the default one of [Options] unless the user gave another.
func (l *Learner) step(sample td.Sample, update *model.Update) float64 {
	step := l.schedule.At(l.samples)
	if l.damping == 0 {
		return step
	}
	size := floats.Dot(sample.Features, sample.Features)
	if sample.Weight != nil {
		size *= max(1, *sample.Weight)
	}
	if l.rule.Traces+l.rule.ScalarTraces > 0 && !l.rule.SolvesTD {
		size = max(size, l.damping*gain(update, grow(slices.Clone(sample.Features), update.Dim())))
	}
	l.scale = max(l.scale, size)
	return step * l.damping / cmp.Or(l.scale, 1)
}

// idleRate returns how fast a method moves its weights on a sample without features, as a decay does.
func idleRate(method td.Method, discount float64) (rate float64) {
	defer func() { _ = recover() }() // A rule need not work on such a sample, and then has no rate.
	stream, err := method.Stream(discount)
	if err != nil {
		return 0
	}
	update, err := updateOf(stream, td.Sample{Features: []float64{0}, Next: []float64{0}})
	if err != nil {
		return 0
	}
	y := make([]float64, update.Dim())
	y[len(y)-1] = 1
	return gain(update, y)
}

// gain returns ‖Ay‖/‖y‖ for an update, or 0 if that is not a number.
func gain(update *model.Update, y []float64) float64 {
	moved, base := slices.Clone(y), make([]float64, len(y))
	update.Apply(moved, 1)
	update.Apply(base, 1)
	floats.Sub(moved, y)
	if ratio := floats.Distance(moved, base, 2) / floats.Norm(y, 2); finite([]float64{ratio}) {
		return ratio
	}
	return 0
}
