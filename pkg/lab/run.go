package lab

import (
	"fmt"
	"slices"

	"github.com/lsalab/lsalab/pkg/analysis"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/simulate"
)

// Run is a problem at a step size, with the times at which its error is measured. A method that
// changes something returns a new run.
type Run struct {
	problem    Problem
	plan       lsa.Plan // without its metric, which is the problem's
	simulation simulate.Options
}

// curvePoints is how many times [Run.Until] takes: enough for a smooth line, and few enough to tell dots apart.
const curvePoints = 40

// Step returns the run at a constant step.
func (p Problem) Step(step float64) Run { return p.Schedule(lsa.Constant(step)) }

// Diminishing returns the run with the steps ε_k = first/(1 + k/delay)^power.
func (p Problem) Diminishing(first, delay, power float64) Run {
	return p.Schedule(lsa.Diminishing(first, delay, power))
}

// Schedule returns the run with any steps.
func (p Problem) Schedule(steps lsa.Schedule) Run {
	return Run{problem: p, plan: lsa.Plan{Step: steps}, simulation: simulate.Options{Seed: 1}}
}

// Until measures the error from the first update to the last, at times that suit a log scale.
func (r Run) Until(last int64) Run { return r.Between(1, last) }

// Between is Until from a later time.
func (r Run) Between(first, last int64) Run {
	if first < 1 || last < first {
		r.problem = r.problem.failing(fmt.Errorf("the times must start at 1 or later and increase, and these go from %d to %d", first, last))
	}
	return r.At(lsa.LogTimes(first, last, curvePoints)...)
}

// At measures the error after each of these numbers of updates.
func (r Run) At(times ...int64) Run {
	r.plan.At = slices.Sorted(slices.Values(times))
	return r
}

// Average measures the mean of the last iterates: 0.5 for the later half, and 1 for all (Polyak-Ruppert).
func (r Run) Average(fraction float64) Run {
	r.plan.Average = lsa.Tail(fraction)
	return r
}

// Project keeps each iterate in the ball ‖θ‖ ≤ radius.
func (r Run) Project(radius float64) Run {
	r.plan.Radius = radius
	return r
}

// Tolerance sets the relative error at which the expansion for a method with a trace stops. The
// default of 10⁻⁶ can take seconds a curve, and 10⁻³ is plenty for a figure.
func (r Run) Tolerance(relative float64) Run {
	r.plan.Effort.Tolerance = relative
	return r
}

// Runs sets how many runs a simulation makes. By default it makes 200, of at most 10⁷ updates.
func (r Run) Runs(runs int) Run {
	r.simulation.Runs = runs
	return r
}

// Seed sets the simulation's seed, which is 1 by default.
func (r Run) Seed(seed uint64) Run {
	r.simulation.Seed = seed
	return r
}

// InEpisodes counts time in episodes. Only a simulation can do that.
func (r Run) InEpisodes() Run {
	r.simulation.Episodes = true
	return r
}

// Plan returns the run as the full API takes it.
func (r Run) Plan() lsa.Plan {
	r.plan.Metric = r.problem.subject.Value().metric
	return r.plan
}

// Report checks the paper's assumptions, and gives the bounds and the exact error: in the limit,
// and at the run's times if it has any.
func (r Run) Report() Lazy[*analysis.Report] {
	return ofRun(r, func(model lsa.Model, plan lsa.Plan) (*analysis.Report, error) {
		if r.simulation.Episodes {
			return nil, errEpisodes
		}
		return analysis.Analyze(Context(), model, plan)
	})
}

// String names the problem, its method and the step.
func (r Run) String() string { return fmt.Sprintf("%v, %s", r.problem, r.steps()) }

func (r Run) steps() string {
	if r.plan.Step.IsConstant() {
		return fmt.Sprintf("step %.4g", r.plan.Step.At(0))
	}
	return fmt.Sprintf("steps %v", r.plan.Step)
}

func (r Run) shown() ([]any, error) { return r.Report().shown() }

// ofRun returns the lazy result of a function of the full API.
func ofRun[T any](r Run, compute func(lsa.Model, lsa.Plan) (T, error)) Lazy[T] {
	return then(r.problem.subject, func(s subject) (T, error) {
		plan := r.plan
		plan.Metric = s.metric
		return compute(s.model, plan)
	})
}

// failing returns a problem that carries a mistake.
func (p Problem) failing(err error) Problem {
	p.subject = later(func() (subject, error) { return subject{}, err })
	return p
}
