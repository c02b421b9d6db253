package lab

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/estimate"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/td"
)

type (
	// Options complete a transition table, with its discount, policy and features.
	Options = catalog.Options
	// Rule is a TD method of your own, written as its update.
	Rule = td.Rule
	// Step is what a Rule sees of one update.
	Step = td.Step
)

// Problem is a recursion, or a method on a reward process, with a measure of its error. The
// defaults are TD(0) and ‖θ − θ*‖². A method that changes something returns a new problem.
type Problem struct {
	source   Lazy[*catalog.Problem]
	method   td.Method // with the settings applied
	settings []setting
	metric   func(*catalog.Problem, td.Method) (lsa.Metric, error) // nil for the default
	ratios   []float64                                             // to extrapolate from
	subject  Lazy[subject]                                         // all of the above, put together
}

// setting is the value of a method's parameter. It outlives a later choice of method, so that the order of a chain of calls does not matter.
type setting struct {
	parameter string
	value     float64
}

// subject is a problem as the engines take it.
type subject struct {
	model  lsa.Model
	metric lsa.Metric
}

// Load returns a built-in problem, such as "frozenlake-4x4" or "garnet:states=50", or the one in a
// file. A relative path starts from the notebook's folder.
func Load(nameOrPath string, options ...Options) Problem {
	return newProblem(later(func() (*catalog.Problem, error) {
		o, err := atMostOne(options)
		if err != nil {
			return nil, err
		}
		source, err := catalog.Load(Context(), nameOrPath, o)
		if errors.Is(err, catalog.ErrLog) {
			err = fmt.Errorf("%w, and lab.LoadLog here", err)
		}
		return source, err
	}))
}

func atMostOne[T any](options []T) (one T, err error) {
	if len(options) > 1 {
		return one, fmt.Errorf("give all the options in one %T, not in %d", one, len(options))
	}
	if len(options) == 1 {
		one = options[0]
	}
	return one, nil
}

// Recursion returns the problem with these matrices and vectors, on a finite chain.
func Recursion(spec lsa.Spec) Problem {
	sys, err := lsa.New(spec) // At once, since the caller may go on to change the spec's slices.
	return newProblem(later(func() (*catalog.Problem, error) { return catalog.Recursion("your recursion", sys), err }))
}

// Process returns the reward process with this table of transitions.
func Process(spec td.Spec) Problem {
	process, err := td.New(spec) // At once, as in Recursion.
	return newProblem(later(func() (*catalog.Problem, error) {
		return &catalog.Problem{Name: "your process", Process: process}, err
	}))
}

func newProblem(source Lazy[*catalog.Problem]) Problem { return Problem{source: source}.assembled() }

// assembled returns the problem with a subject that fits its other fields.
func (p Problem) assembled() Problem {
	p.subject = then(p.source, func(source *catalog.Problem) (s subject, err error) {
		s.model, err = source.Model(p.method)
		if err == nil && p.metric != nil {
			s.metric, err = p.metric(source, p.method)
		}
		if err == nil && p.ratios != nil {
			s.model, s.metric, err = estimate.ExtrapolateModel(Context(), s.model, s.metric, p.ratios...)
		}
		return s, err
	})
	return p
}

// Method chooses a built-in method by its name, such as "tdc".
func (p Problem) Method(name string) Problem { return p.using(builtIn(name)) }

func builtIn(name string) td.Method { return td.Method{Algorithm: td.Algorithm(strings.ToLower(name))} }

// Rule chooses a method of your own.
func (p Problem) Rule(rule Rule) Problem { return p.using(td.Method{Rule: &rule}) }

// With sets a parameter of the method: "lambda", "eta" or one of a rule's own.
func (p Problem) With(parameter string, value float64) Problem {
	p.settings = append(slices.Clip(p.settings), setting{parameter, value})
	return p.using(p.method)
}

func (p Problem) using(method td.Method) Problem {
	for _, s := range p.settings {
		method = method.With(s.parameter, s.value)
	}
	p.method = method
	return p.assembled()
}

// Lambda sets the method's λ.
func (p Problem) Lambda(lambda float64) Problem { return p.With("lambda", lambda) }

// Measure chooses the error by its name: "parameter", "value", "mspbe", or the roots "rmsve"
// and "rmspbe". See [catalog.Problem.Metric].
func (p Problem) Measure(name string) Problem {
	p.metric = func(source *catalog.Problem, method td.Method) (lsa.Metric, error) {
		return source.Metric(Context(), name, method)
	}
	return p.assembled()
}

// MeasureBy chooses any quadratic form as the error.
func (p Problem) MeasureBy(metric lsa.Metric) Problem {
	p.metric = func(*catalog.Problem, td.Method) (lsa.Metric, error) { return metric, nil }
	return p.assembled()
}

// Extrapolate runs the method at several multiples of the step, such as 1 and 2, and combines the
// iterates so that their bias cancels (Richardson-Romberg extrapolation).
func (p Problem) Extrapolate(multiples ...float64) Problem {
	p.ratios = slices.Clone(multiples)
	return p.assembled()
}

// From starts θ at theta0: a number for each entry, or one for all.
func (p Problem) From(theta0 ...float64) Problem {
	theta0 = slices.Clone(theta0)
	p.source = then(p.source, func(source *catalog.Problem) (*catalog.Problem, error) {
		sys, err := source.System()
		if err != nil {
			return nil, err
		}
		if len(theta0) == 1 {
			theta0 = slices.Repeat(theta0, len(sys.Theta0()))
		}
		if source.Process != nil {
			return edited(source, func(spec *td.Spec) { spec.Theta0 = theta0 })
		}
		sys, err = sys.WithTheta0(theta0)
		return catalog.Recursion(source.Name, sys), err
	})
	return p.assembled()
}

// Edit returns a reward process after a change to its description.
func (p Problem) Edit(change func(*td.Spec)) Problem {
	p.source = then(p.source, func(source *catalog.Problem) (*catalog.Problem, error) { return edited(source, change) })
	return p.assembled()
}

var errNoRewards = errors.New("this needs a reward process, and the problem is a general recursion")

func edited(source *catalog.Problem, change func(*td.Spec)) (*catalog.Problem, error) {
	if source.Process == nil {
		return nil, errNoRewards
	}
	spec := source.Process.Spec()
	change(&spec)
	process, err := td.New(spec)
	return &catalog.Problem{Name: source.Name, Notes: source.Notes, Weights: source.Weights, Process: process}, err
}

// Err loads the problem, and returns the error with which any use of it would fail.
func (p Problem) Err() error { return p.subject.Err() }

// String names the problem and its method.
func (p Problem) String() string {
	source, err := p.source.get()
	switch {
	case err != nil:
		return fmt.Sprintf("no problem (%v)", err)
	case source.Process == nil:
		return source.Name
	}
	return fmt.Sprintf("%v on %s", p.method, source.Name)
}

func (p Problem) shown() ([]any, error) {
	if err := p.Err(); err != nil {
		return nil, err
	}
	parts, err := p.source.shown()
	if p.method != (td.Method{}) {
		parts = append(parts, fmt.Sprintf("The method is %v.", p.method))
	}
	return parts, err
}
