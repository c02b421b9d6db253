package analysis

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/lsalab/lsalab/pkg/bounds"
	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/moments"
)

// Goal is what a step is chosen for. Set either Budget or Target.
type Goal struct {
	Budget int64      // the least error after this many updates
	Target float64    // the fewest updates that reach this error
	Metric lsa.Metric // ‖θ − θ*‖² by default
}

// Choice is a constant step, a number of updates and the error after them.
type Choice struct {
	Step    float64 // NaN if absent, or if θ₀ already meets the target
	Samples int64
	MSE     float64    // NaN if absent
	Absent  lsa.Absent // why there is no such choice
}

// Advice is the choice of a constant step by the exact engine, beside what Theorem 7
// would demand. Its String is written for people, and its JSON is that of "lsalab advise".
type Advice struct {
	Goal            Goal
	MaxStableStep   Value // below which the recursion is mean-square stable
	MaxStep         Value // the largest step that Theorem 7 admits
	Exact, Theorem7 Choice
	Notes           []string // on what θ* and stability mean for this problem
}

func (g Goal) check() error {
	switch {
	case g.Budget != 0 && g.Target != 0:
		return errors.New("give a budget or a target, not both")
	case g.Budget < 0 || g.Budget > maxSamples:
		return fmt.Errorf("the budget must be a positive number of updates, up to %g, not %d", float64(maxSamples), g.Budget)
	case g.Budget == 0 && (math.IsNaN(g.Target) || g.Target <= 0 || math.IsInf(g.Target, 0)):
		return fmt.Errorf("the budget or the target must be a positive number, not %v", g.Target)
	}
	return nil
}

// Advise finds the constant step that serves a goal best.
//
// It scans the steps on a log scale, four to a decade, and refines each promising
// minimum to about five digits. A dip narrower than the scan could be missed.
func Advise(ctx context.Context, problem lsa.Model, goal Goal) (*Advice, error) {
	if err := goal.check(); err != nil {
		return nil, err
	}
	if problem == nil {
		return nil, errNoProblem
	}
	c, err := problem.Constants(ctx)
	if err != nil {
		return nil, err
	}
	var f findings
	a := &Advice{Goal: goal, MaxStep: f.value(bounds.MaxStep(c, bounds.Options{}))}
	a.Theorem7 = goal.settle(&f)(goal.byTheorem(c))
	a.Notes, err = fixedPointNotes(ctx, problem)
	if err != nil {
		return nil, err
	}
	sys, err := finite(problem)
	if err != nil {
		a.MaxStableStep, a.Exact = f.value(0, err), goal.settle(&f)(Choice{}, err)
		return a, f.err
	}
	a.MaxStableStep = f.value(moments.MaxStableStep(ctx, sys))
	if f.err == nil {
		a.Exact = goal.settle(&f)(goal.exactly(ctx, sys, c, a.MaxStableStep))
	}
	if f.err != nil {
		return nil, f.err
	}
	return a, nil
}

// settle returns a function that marks a choice as absent if it comes with an error.
func (g Goal) settle(f *findings) func(Choice, error) Choice {
	return func(c Choice, err error) Choice {
		if err != nil {
			return Choice{Step: math.NaN(), Samples: g.Budget, MSE: math.NaN(), Absent: f.reason(err)}
		}
		return c
	}
}

func (g Goal) byTheorem(c lsa.Constants) (choice Choice, err error) {
	choice = Choice{Samples: g.Budget, MSE: g.Target}
	switch {
	case !g.Metric.IsDefault():
		err = lsa.Absent("it bounds only ‖θ − θ*‖²")
	case g.Budget > 0:
		choice.Step, choice.MSE, err = bounds.BestStep(c, g.Budget, bounds.Options{})
	default:
		choice.Samples, choice.Step, err = bounds.Samples(c, g.Target, bounds.Options{})
	}
	return choice, err
}

func (g Goal) exactly(ctx context.Context, sys *lsa.System, c lsa.Constants, maxStable Value) (Choice, error) {
	metric, err := g.Metric.For(ctx, sys)
	if err != nil {
		return Choice{}, err
	}
	s := &search{sys: sys, metric: g.Metric, initial: metric.Eval(sys.Theta0()), floor: metric.Eval(metric.Target), unit: 1 / (c.Scale * c.AMax)}
	if m := model.Of(sys); m.Stepped() {
		s.unit, c.NotBounded = m.Rule.Unit, ""
	}
	switch {
	case g.Budget == 0 && s.initial <= g.Target:
		return Choice{Step: math.NaN(), MSE: s.initial}, nil
	case c.NotBounded != "": // there is no scale for the steps to try
		return Choice{}, c.NotBounded
	case g.Budget > 0:
		top := s.unit
		if maxStable.Absent == "" {
			top = maxStable.Value
		}
		return s.bestStep(ctx, g.Budget, top)
	case s.floor >= g.Target:
		return Choice{}, lsa.Absent(fmt.Sprintf("even the best θ has the error %s", short(s.floor)))
	case maxStable.Absent != "":
		return Choice{}, maxStable.Absent
	}
	return s.fewestSamples(ctx, g.Target, maxStable.Value)
}
