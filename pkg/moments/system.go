package moments

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/internal/linalg"
	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/moments/internal/jump"
)

// anyStep stands for the step in a question about all steps, or about a schedule of them.
const anyStep = 0

// open returns the recursion that a system is at a step, on the span of its features.
func open(ctx context.Context, sys lsa.Source, step float64) (model.Span, error) {
	source, err := model.Open(sys)
	if err == nil && step != anyStep {
		source, err = source.At(ctx, step)
	}
	if err != nil {
		return model.Span{}, err
	}
	return source.Span(ctx)
}

// stepOf returns the step at which to open a system for a schedule.
func stepOf(schedule lsa.Schedule) float64 {
	if schedule.IsConstant() {
		return schedule.At(0)
	}
	return anyStep
}

// centred is a system seen through a metric: Θ is θ less the metric's target. With dependent
// features, both are in the coordinates of their span.
type centred struct {
	*jump.System
	view
	singular bool // θ* does not exist
}

// centre reads a system about a metric's target. Coordinates that the target leaves out are
// centred at θ*, if that exists.
func centre(ctx context.Context, sys *lsa.System, step float64, metric lsa.Metric) (centred, error) {
	span, err := open(ctx, sys, step)
	if err != nil {
		return centred{}, err
	}
	metric, err = metric.For(ctx, sys)
	if err != nil {
		return centred{}, err
	}
	fixedPoint, err := span.FixedPoint(ctx)
	if err != nil && lsa.Reason(err) == "" {
		return centred{}, err
	}
	v := newView(span, metric, fixedPoint)
	origin := make([]float64, span.Dim)
	copy(origin, fixedPoint)
	copy(origin, v.metric.Target)
	s, err := jump.New(ctx, span.System, origin)
	if err == nil && slices.Equal(origin, fixedPoint) {
		err = s.Recentre(ctx, origin)
	}
	return centred{s, v, fixedPoint == nil}, err
}

// weight returns the metric's matrix, padded with zeros to the size of θ.
func (c centred) weight() *mat.Dense { return c.paddedWeight(c.Dim) }

func weightOf(metric lsa.Metric) mat.Symmetric {
	if metric.Weight == nil {
		return linalg.Identity(len(metric.Target))
	}
	return metric.Weight
}

// uncentred reads a system as it is, for questions that b does not affect.
func uncentred(ctx context.Context, sys *lsa.System, step float64) (*jump.System, error) {
	span, err := open(ctx, sys, step)
	if err != nil {
		return nil, err
	}
	return jump.New(ctx, span.System, make([]float64, span.Dim))
}
