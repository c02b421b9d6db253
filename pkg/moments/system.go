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

// centred is a system seen through a metric: Θ is θ less the metric's target.
type centred struct {
	*jump.System
	metric   lsa.Metric // with its target
	singular bool       // θ* does not exist
}

// centre reads a system about a metric's target. Coordinates that the target leaves out are
// centred at θ*, if that exists.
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
	origin := make([]float64, source.Dim)
	copy(origin, fixedPoint)
	copy(origin, metric.Target)
	s, err := jump.New(ctx, source, origin)
	if err == nil && slices.Equal(origin, fixedPoint) {
		err = s.Recentre(ctx, origin)
	}
	return centred{s, metric, fixedPoint == nil}, err
}

// weight returns the metric's matrix, padded with zeros to the size of θ.
func (c centred) weight() *mat.Dense {
	w := mat.NewDense(c.Dim, c.Dim, nil)
	if c.metric.Weight == nil {
		w.Copy(linalg.Identity(len(c.metric.Target)))
	} else {
		w.Copy(c.metric.Weight)
	}
	return w
}

// uncentred reads a system as it is, for questions that b does not affect.
func uncentred(ctx context.Context, sys *lsa.System) (*jump.System, error) {
	source, err := model.Open(sys)
	if err != nil {
		return nil, err
	}
	return jump.New(ctx, source, make([]float64, source.Dim))
}
