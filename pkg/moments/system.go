package moments

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/internal/linalg"
	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/moments/internal/jump"
	"github.com/lsalab/lsalab/pkg/moments/internal/steady"
)

// centred is a system seen through a metric: Θ is θ less the metric's target.
type centred struct {
	*jump.System
	metric   lsa.Metric // with its target
	singular bool       // θ* does not exist
}

// centre reads a system about a metric's target.
func centre(ctx context.Context, sys *lsa.System, metric lsa.Metric) (centred, error) {
	source, err := model.Open(sys)
	if err != nil {
		return centred{}, err
	}
	metric, err = metric.For(ctx, sys)
	if err != nil {
		return centred{}, err
	}
	fixedPoint, err := source.FixedPoint(ctx)
	if err != nil && lsa.Reason(err) == "" {
		return centred{}, err
	}
	origin := originOf(source, fixedPoint, metric)
	s, err := jump.New(ctx, source, origin)
	if err == nil && slices.Equal(origin, fixedPoint) {
		err = s.Recentre(ctx, origin)
	}
	return centred{s, metric, fixedPoint == nil}, err
}

// originOf returns the metric's target. Coordinates that it leaves out are centred at θ*, if that exists.
func originOf(source *model.System, fixedPoint []float64, metric lsa.Metric) []float64 {
	origin := make([]float64, source.Dim)
	copy(origin, fixedPoint)
	copy(origin, metric.Target)
	return origin
}

// weight returns the metric's matrix, padded with zeros to the size of θ.
func (c centred) weight() *mat.Dense {
	w := mat.NewDense(c.Dim, c.Dim, nil)
	w.Copy(weightOf(c.metric))
	return w
}

func weightOf(metric lsa.Metric) mat.Symmetric {
	if metric.Weight == nil {
		return linalg.Identity(len(metric.Target))
	}
	return metric.Weight
}

// uncentred returns the long-run solver of θ itself, for questions that b does not affect.
func uncentred(ctx context.Context, sys *lsa.System) (*steady.Solver, error) {
	source, err := model.Open(sys)
	if err != nil {
		return nil, err
	}
	s, err := jump.New(ctx, source, make([]float64, source.Dim))
	if err != nil {
		return nil, err
	}
	return steady.New(ctx, s)
}
