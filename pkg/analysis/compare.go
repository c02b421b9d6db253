package analysis

import (
	"context"
	"errors"
	"slices"

	"github.com/lsalab/lsalab/pkg/bounds"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/moments"
	"github.com/lsalab/lsalab/pkg/simulate"
)

var errNoProblem = errors.New("the problem is nil")

const (
	errEpisodes       = lsa.Absent("time is counted in episodes, and only a simulation can do that")
	errSteadySchedule = lsa.Absent("the steady state is computed for a constant step")
	errSteadyIterate  = lsa.Absent("the steady state is computed for the last iterate, without projection")
)

// Compare returns three curves of the error: the paper's bound, the exact value and
// a simulation, in that order. The bound is Theorem 7, or the corrected Theorem 11 if
// the step varies. For a method with traces the exact value is an expansion, within the plan's Effort.
//
// A source of the user's own has no exact curve. It is bounded if it has the Constants
// method of [lsa.Model]. With time in episodes there is only the simulation.
func Compare(ctx context.Context, src lsa.Source, plan lsa.Plan, opts simulate.Options) ([]lsa.Curve, error) {
	simulated, err := Simulate(ctx, src, plan, opts)
	if err != nil {
		return nil, err
	}
	if opts.Episodes {
		return []lsa.Curve{absentCurve(lsa.Bound, plan, errEpisodes), absentCurve(lsa.Exact, plan, errEpisodes), simulated}, nil
	}
	bound, err := Bound(ctx, src, plan)
	if err != nil {
		return nil, err
	}
	exact, err := Exact(ctx, src, plan)
	if err != nil {
		return nil, err
	}
	if !plan.Metric.Root { // The mean of a root can be far below the root of the mean.
		simulated.Notes = append(simulated.Notes, missWarning(exact, simulated)...)
	}
	return []lsa.Curve{bound, exact, simulated}, nil
}

// CompareAll returns four curves: the paper's bound, our [Certify], the exact value and a simulation, in
// that order. It is [Compare] with the certificate, which holds at far larger steps.
func CompareAll(ctx context.Context, src lsa.Source, plan lsa.Plan, opts simulate.Options) ([]lsa.Curve, error) {
	curves, err := Compare(ctx, src, plan, opts)
	if err != nil {
		return nil, err
	}
	certified := uncertified(plan, errEpisodes)
	if !opts.Episodes {
		certified, err = Certify(ctx, src, plan)
	}
	if err != nil {
		return nil, err
	}
	return slices.Insert(curves, 1, certified), nil
}

// Simulate is [simulate.MSE], with a note on the curve if the fourth moment is known
// to diverge. The standard errors then estimate something that grows without bound. Other
// notes say what θ* is, with dependent features or a rule that is not linear.
func Simulate(ctx context.Context, src lsa.Source, plan lsa.Plan, opts simulate.Options) (lsa.Curve, error) {
	curve, err := simulate.MSE(ctx, src, plan, opts)
	if err != nil || curve.Runs == 0 {
		return curve, err
	}
	warning, err := tailWarning(ctx, src, plan)
	curve.Notes = append(curve.Notes, warning...)
	curve.Notes = append(curve.Notes, fewRunsWarning(curve)...)
	if err != nil || plan.Metric.Target != nil {
		return curve, err
	}
	notes, err := fixedPointNotes(ctx, src)
	curve.Notes = append(curve.Notes, notes...)
	return curve, err
}

// Bound returns the paper's bound, as [Compare] has it.
func Bound(ctx context.Context, src lsa.Source, plan lsa.Plan) (lsa.Curve, error) {
	known, ok := src.(interface {
		Constants(context.Context) (lsa.Constants, error)
	})
	if !ok {
		return absentCurve(lsa.Bound, plan, "the source gives no constants"), nil
	}
	c, err := known.Constants(ctx)
	if err != nil {
		return lsa.Curve{}, err
	}
	return boundCurve(c, plan)
}

func boundCurve(c lsa.Constants, plan lsa.Plan) (lsa.Curve, error) {
	if plan.Step.IsConstant() {
		return bounds.Theorem7(c, plan, bounds.Options{})
	}
	return bounds.Theorem11(c, plan, bounds.Options{})
}

// Exact returns the error without sampling, as [Compare] has it: from [moments.MSE] for a finite
// system, and from a [moments.Expansion] for a method with traces.
func Exact(ctx context.Context, src lsa.Source, plan lsa.Plan) (lsa.Curve, error) {
	e, _, err := engineOf(src)
	if err != nil {
		return absentCurve(lsa.Exact, plan, lsa.Reason(err)), nil
	}
	return e.MSE(ctx, plan)
}

// Steady returns the limit of [Exact] as k grows. The error is an [lsa.Absent] if there is none,
// or unless the plan has a constant step and takes the last iterate, without projection.
func Steady(ctx context.Context, src lsa.Source, plan lsa.Plan) (moments.Limit, error) {
	if err := plan.Check(); err != nil {
		return moments.Limit{}, err
	}
	e, _, err := engineOf(src)
	switch {
	case err != nil:
		return moments.Limit{}, err
	case !plan.Step.IsConstant():
		return moments.Limit{}, errSteadySchedule
	case plan.Radius > 0 || plan.Average != lsa.Average{}:
		return moments.Limit{}, errSteadyIterate
	}
	return e.Steady(ctx, plan.Step.At(0), plan.Metric, plan.Effort)
}

func absentCurve(kind lsa.Kind, plan lsa.Plan, reason lsa.Absent) lsa.Curve {
	return lsa.Curve{Name: string(kind), Kind: kind, Quantity: plan.Metric.String(), Points: reason.At(plan.At...)}
}
