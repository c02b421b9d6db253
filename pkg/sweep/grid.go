package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/td"
)

// Grid describes a sweep of the bound, the exact error and a simulation.
type Grid struct {
	Problems []*catalog.Problem // with distinct names

	// Algorithms and Methods are swept as one list, which is TD if both are empty. A method may have
	// parameters, or a rule of your own.
	Algorithms []td.Algorithm
	Methods    []td.Method

	Steps   []float64 // constant ones
	Lambdas []float64 // for each method that has a trace and no λ of its own; nil for 0
	At      []int64

	// Metric, if set, chooses what is measured in place of ‖θ − θ*‖². A folder records
	// only the metric's name.
	Metric      func(context.Context, *catalog.Problem, td.Method) (lsa.Metric, error)
	Average     lsa.Average // the last iterate by default
	Extrapolate []float64   // multiples of the step to combine, as in [estimate.Extrapolate]; nil for none

	// Effort is that of the expansion at each point that has a trace. Here its Work is 2 by default.
	Effort lsa.Effort

	// Means adds each curve's [lsa.Curve.Mean], the area under it, to all its rows: the columns
	// mean_bound, mean_exact, mean_simulated and mean_stderr.
	Means bool

	Runs, Workers int  // as in [simulate.Options]
	Episodes      bool // likewise
}

// withDefaults returns the grid with all its methods in Methods.
func (g Grid) withDefaults() Grid {
	var methods []td.Method
	for _, a := range g.Algorithms {
		methods = append(methods, td.Method{Algorithm: a})
	}
	methods = append(methods, g.Methods...)
	if len(methods) == 0 {
		methods = []td.Method{{}}
	}
	for i, m := range methods {
		if m.Rule == nil {
			methods[i].Algorithm = cmp.Or(m.Algorithm, td.TD)
		}
	}
	g.Algorithms, g.Methods, g.Runs = nil, methods, cmp.Or(g.Runs, 1000)
	return g
}

func (g Grid) check() error {
	switch {
	case slices.Contains(g.Problems, nil):
		return errors.New("a problem is nil")
	case len(g.At) == 0:
		return errors.New("the grid has no times at which to measure the error")
	case g.Runs < 0 || g.Workers < 0:
		return fmt.Errorf("runs and workers must not be negative, and are %d and %d", g.Runs, g.Workers)
	}
	for _, step := range g.Steps {
		if err := (lsa.Plan{Step: lsa.Constant(step), At: g.At, Average: g.Average, Effort: g.Effort}).Check(); err != nil {
			return err
		}
	}
	return nil
}

// methods lists the grid's methods, each with every λ that it gets. If none takes the grid's
// λ, the first gets them all the same, to be refused with its own reason.
func (g Grid) methods() ([]td.Method, error) {
	takesLambda := func(m td.Method) bool {
		_, has := m.Parameters()["lambda"]
		return has && m.Lambda == 0
	}
	var methods []td.Method
	for i, m := range g.Methods {
		lambdas := []float64{m.Lambda}
		if len(g.Lambdas) > 0 && (takesLambda(m) || i == 0 && !slices.ContainsFunc(g.Methods, takesLambda) && m.Lambda == 0) {
			lambdas = g.Lambdas
		}
		for _, lambda := range lambdas {
			m.Lambda = lambda
			if err := m.Check(); err != nil {
				return nil, err
			}
			methods = append(methods, m)
		}
	}
	return methods, nil
}

// label returns a method's value on the axis "method". Its λ has an axis of its own.
func label(m td.Method) string { return m.With("lambda", 0).Text() }

// axes checks the grid, so that a mistake in it never claims a folder.
func (g Grid) axes(methods []td.Method) ([]Axis, error) {
	if err := g.check(); err != nil {
		return nil, err
	}
	var problems, labels []string
	for _, p := range g.Problems {
		problems = append(problems, p.Name)
	}
	lambdas := slices.Clone(g.Lambdas)
	for _, m := range methods {
		if !slices.Contains(labels, label(m)) {
			labels = append(labels, label(m))
		}
		if !slices.Contains(lambdas, m.Lambda) {
			lambdas = append(lambdas, m.Lambda)
		}
	}
	axes := []Axis{Names(problemAxis, problems...), Names("method", labels...), Numbers("step", g.Steps...), Numbers("lambda", lambdas...)}
	_, err := countPoints(axes)
	return axes, err
}
