package analysis

import (
	"context"
	"fmt"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/moments"
)

// Basis says how an answer was found.
type Basis string

// The bases, from the best to the last resort.
const (
	ByExact      Basis = "exact"      // the moments of a finite system
	ByExpansion  Basis = "expansion"  // a [moments.Expansion], which has an estimated error
	BySimulation Basis = "simulation" // the mean of many runs, which has a standard error
)

// engine gives a problem's error without sampling. It is a [moments.Expansion] or an exactEngine.
type engine interface {
	MSE(ctx context.Context, plan lsa.Plan) (lsa.Curve, error)
	Steady(ctx context.Context, step float64, metric lsa.Metric, effort lsa.Effort) (moments.Limit, error)
	Stable(ctx context.Context, step float64, effort lsa.Effort) (bool, error)
	MaxStableStep(ctx context.Context, effort lsa.Effort) (float64, lsa.Accuracy, error)
}

// engineOf returns the engine of a source, or the reason why it has none.
func engineOf(src lsa.Source) (engine, Basis, error) {
	if m := model.Of(src); m != nil && m.Traces != nil {
		expansion, err := moments.NewExpansion(src)
		return expansion, ByExpansion, err
	}
	sys, err := finite(src)
	if err != nil {
		return nil, "", err
	}
	return exactEngine{sys}, ByExact, nil
}

// finite returns the source as a system, or the reason why it is none.
func finite(src lsa.Source) (*lsa.System, error) {
	if sys, ok := src.(*lsa.System); ok {
		return sys, nil
	}
	if m := model.Of(src); m != nil {
		return nil, m.WhyInfinite()
	}
	if model.Embeds(src) {
		return nil, lsa.Absent(fmt.Sprintf("%T embeds a system and may have changed its updates: for exact moments, pass the embedded *lsa.System itself", src))
	}
	return nil, lsa.Absent("exact moments need a finite system, and this source is the user's own")
}

// exactEngine is the engine of a finite system, which needs no effort.
type exactEngine struct{ sys *lsa.System }

func (e exactEngine) MSE(ctx context.Context, plan lsa.Plan) (lsa.Curve, error) {
	return moments.MSE(ctx, e.sys, plan)
}

func (e exactEngine) Steady(ctx context.Context, step float64, metric lsa.Metric, _ lsa.Effort) (moments.Limit, error) {
	return moments.Steady(ctx, e.sys, step, metric)
}

func (e exactEngine) Stable(ctx context.Context, step float64, _ lsa.Effort) (bool, error) {
	return moments.Stable(ctx, e.sys, step)
}

func (e exactEngine) MaxStableStep(ctx context.Context, _ lsa.Effort) (float64, lsa.Accuracy, error) {
	step, err := moments.MaxStableStep(ctx, e.sys)
	return step, lsa.Accuracy{}, err
}
