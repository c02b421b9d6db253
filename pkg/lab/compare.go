package lab

import (
	"context"
	"errors"

	"github.com/lsalab/lsalab/pkg/analysis"
	"github.com/lsalab/lsalab/pkg/figure"
	"github.com/lsalab/lsalab/pkg/lsa"
)

var errNoTimes = errors.New("a curve needs times: add Until, Between or At, as in Step(0.1).Until(1e5)")

const errEpisodes = lsa.Absent("time is counted in episodes, and only a simulation can do that")

// Comparison is a run's error in the four ways to know it.
type Comparison struct {
	Bound, Certificate, Exact, Simulated Curve

	run Run
}

// Compare returns the paper's bound, our certificate, the exact error and a simulation.
func (r Run) Compare() Comparison {
	if r.isCutShort() {
		return Comparison{r.Bound(), r.Certificate(), r.Exact(), r.Simulate(), r}
	}
	// Together, since a simulation that falls far below the exact error then gets a warning.
	all := overTime(r, func(model lsa.Model, plan lsa.Plan) ([]lsa.Curve, error) {
		return analysis.CompareAll(Context(), model, plan, r.simulationOptions())
	})
	nth := func(i int) Curve {
		return Curve{then(all, func(curves []lsa.Curve) (lsa.Curve, error) { return curves[i], nil }), &r}
	}
	return Comparison{nth(0), nth(1), nth(2), nth(3), r}
}

// Plot returns the figure that [Show] shows, to retitle or add to.
func (c Comparison) Plot() *figure.Figure { return Must(c.plot()) }

func (c Comparison) plot() (*figure.Figure, error) {
	curves, err := toldApart(c.curves())
	return figure.Curves(curves...).Title(c.run.String()), err
}

// Table returns the four curves as columns.
func (c Comparison) Table() Table { return Points(c.curves()...) }

func (c Comparison) curves() []Curve { return []Curve{c.Bound, c.Certificate, c.Exact, c.Simulated} }

func (c Comparison) shown() ([]any, error) {
	f, err := c.plot()
	return []any{f}, err
}

// Bound returns Theorem 7, or the corrected Theorem 11 if the step varies.
func (r Run) Bound() Curve { return r.unsampled(lsa.Bound, analysis.Bound) }

// Certificate returns our own bound, which holds at nearly every stable step.
func (r Run) Certificate() Curve { return r.unsampled(lsa.Certificate, analysis.Certify) }

// Exact returns the error without sampling. With a trace it is an expansion, which states its accuracy.
func (r Run) Exact() Curve { return r.unsampled(lsa.Exact, analysis.Exact) }

func (r Run) unsampled(kind lsa.Kind, engine func(context.Context, lsa.Source, lsa.Plan) (lsa.Curve, error)) Curve {
	return Curve{overTime(r, func(model lsa.Model, plan lsa.Plan) (lsa.Curve, error) {
		if r.simulation.Episodes {
			return lsa.Curve{Name: string(kind), Kind: kind, Quantity: plan.Metric.String(), Points: errEpisodes.At(plan.At...)}, nil
		}
		return engine(Context(), model, plan)
	}), &r}
}

// overTime is ofRun for a result that needs the run's times.
func overTime[T any](r Run, compute func(lsa.Model, lsa.Plan) (T, error)) Lazy[T] {
	return ofRun(r, func(model lsa.Model, plan lsa.Plan) (none T, err error) {
		if len(plan.At) == 0 {
			return none, errNoTimes
		}
		return compute(model, plan)
	})
}
