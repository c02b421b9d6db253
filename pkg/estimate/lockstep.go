package estimate

import (
	"fmt"
	"slices"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/td"
)

// lockstep runs a method at several multiples of a step, on the same samples.
type lockstep struct {
	rule     td.Rule
	ratios   []float64
	streams  []*runStreams // for each ratio if a trace may depend on the step, and else one
	iterates [][]float64   // for each ratio: θ, and any auxiliary weights
	features int
}

func newLockstep(method td.Method, discount float64, theta0, ratios []float64) (*lockstep, error) {
	rule, err := method.Definition()
	if err != nil {
		return nil, err
	}
	l := &lockstep{rule: rule, ratios: ratios, features: len(theta0), streams: make([]*runStreams, 1)}
	if rule.CopyTheta0 {
		theta0 = slices.Repeat(theta0, 1+rule.Weights)
	}
	for range ratios {
		l.iterates = append(l.iterates, grow(slices.Clone(theta0), method.Dim(l.features)))
	}
	if method.Rule != nil || method.Lambda > 0 && rule.Name != string(td.TD) {
		l.streams = make([]*runStreams, len(ratios))
	}
	for m := range l.streams {
		l.streams[m], err = newRunStreams(method, discount)
		if err != nil {
			return nil, err
		}
	}
	return l, nil
}

// observe updates each iterate, at its multiple of a step that may depend on the update.
func (l *lockstep) observe(sample td.Sample, stepFor func(*model.Update) float64) (err error) {
	defer func() {
		p := recover()
		if p != nil {
			err = fmt.Errorf("the rule %s panicked: %v", l.rule.Name, p)
		}
	}()
	update, err := updateOf(l.streams[0].Stream, sample)
	if err != nil {
		return err
	}
	l.widen(len(sample.Features))
	step := stepFor(update)
	for m, iterate := range l.iterates {
		if m > 0 && m < len(l.streams) {
			update, _ = updateOf(l.streams[m].Stream, sample) // The first stream has accepted the sample.
		}
		update.Apply(iterate, l.ratios[m]*step)
	}
	return nil
}

// widen makes room for d features, in θ and in the auxiliary weights that follow it.
func (l *lockstep) widen(d int) {
	if d == l.features {
		return
	}
	for m := range l.iterates {
		for block := range 1 + l.rule.Weights {
			l.iterates[m] = slices.Insert(l.iterates[m], block*d+l.features, make([]float64, d-l.features)...)
		}
	}
	l.features = d
}

func (l *lockstep) clearTraces() {
	for _, stream := range l.streams {
		stream.Break()
	}
}

func (l *lockstep) turnTo(run int) {
	for _, stream := range l.streams {
		stream.turnTo(run)
	}
}
