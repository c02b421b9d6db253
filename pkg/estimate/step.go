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

// habits is what a method does on samples without features, which the default step allows for.
type habits struct {
	decay float64 // how fast it moves its last weight, at step 1
	carry float64 // how many times further than TD one sample moves θ in the end, as with momentum
}

func habitsOf(method td.Method, discount float64) (h habits) {
	// The step is small enough that a decay does not count, and the samples outlast a momentum of 0.99.
	const step, samples = 1e-6, 1000
	defer func() { _ = recover() }() // A rule need not work on such samples, and then has no habits.
	stream, err := method.Stream(discount)
	if err != nil {
		return h
	}
	y, sample := make([]float64, method.Dim(1)), td.Sample{Features: []float64{1}, Reward: 1, Terminal: true}
	var update *model.Update
	for range samples {
		update, _ = updateOf(stream, sample) // These samples are valid.
		update.Apply(y, step)
		sample = td.Sample{Features: []float64{0}, Terminal: true}
	}
	if finite(y) {
		h.carry = y[0] / step
	}
	clear(y)
	y[len(y)-1] = 1
	h.decay = gain(update, y)
	return h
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
