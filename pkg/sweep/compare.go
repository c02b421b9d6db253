package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gota/gota/dataframe"

	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/simulate"
	"github.com/lsalab/lsalab/pkg/td"
)

// Grid describes a sweep of the bound, the exact error and a simulation.
type Grid struct {
	Problems   []*catalog.Problem // with distinct names
	Algorithms []td.Algorithm     // nil for TD
	Steps      []float64          // constant ones
	Lambdas    []float64          // nil for 0; algorithms other than TD have rows for 0 alone
	At         []int64

	// Metric, if set, chooses what is measured in place of ‖θ − θ*‖². A folder records
	// only the metric's name.
	Metric  func(context.Context, *catalog.Problem, td.Method) (lsa.Metric, error)
	Average lsa.Average // the last iterate by default

	Runs, Workers int // as in [simulate.Options]
}

// Compare runs [Measure] at each point of a grid, as [Run] does. The columns are
// problem, method, step and lambda, and then those of [Row].
//
// A folder's settings include a fingerprint of each problem's content, so that an
// edited file is refused under its old name.
func Compare(ctx context.Context, grid Grid, opts Options) (dataframe.DataFrame, error) {
	grid = grid.withDefaults()
	axes, err := grid.axes()
	if err != nil {
		return dataframe.DataFrame{}, err
	}
	variants, settings, err := grid.prepare(ctx)
	if err != nil {
		return dataframe.DataFrame{}, err
	}
	for name, value := range opts.Settings {
		if _, taken := settings[name]; taken {
			return dataframe.DataFrame{}, fmt.Errorf("the setting %q is the sweep's own: choose another name", name)
		}
		settings[name] = value
	}
	opts.Settings = settings

	return Run(ctx, axes, func(ctx context.Context, p *Point) ([]Row, error) {
		v, ok := variants[key{p.Name("problem"), td.Method{Algorithm: td.Algorithm(p.Name("method")), Lambda: p.Number("lambda")}}]
		if !ok {
			return nil, nil
		}
		plan := lsa.Plan{Step: lsa.Constant(p.Number("step")), At: grid.At, Metric: v.metric, Average: grid.Average}
		return Measure(ctx, v.model, plan, simulate.Options{Runs: grid.Runs, Seed: p.Seed(), Workers: grid.Workers})
	}, opts)
}

func (g Grid) withDefaults() Grid {
	algorithms := make([]td.Algorithm, max(1, len(g.Algorithms)))
	copy(algorithms, g.Algorithms)
	for i, a := range algorithms {
		algorithms[i] = cmp.Or(a, td.TD)
	}
	if len(g.Lambdas) == 0 {
		g.Lambdas = []float64{0}
	}
	g.Algorithms, g.Runs = algorithms, cmp.Or(g.Runs, 1000)
	return g
}

// axes checks the grid, so that a mistake in it never claims a folder.
func (g Grid) axes() ([]Axis, error) {
	switch {
	case slices.Contains(g.Problems, nil):
		return nil, errors.New("a problem is nil")
	case len(g.At) == 0:
		return nil, errors.New("the grid has no times at which to measure the error")
	case g.Runs < 0 || g.Workers < 0:
		return nil, fmt.Errorf("runs and workers must not be negative, and are %d and %d", g.Runs, g.Workers)
	}
	for _, step := range g.Steps {
		if err := (lsa.Plan{Step: lsa.Constant(step), At: g.At, Average: g.Average}).Check(); err != nil {
			return nil, err
		}
	}
	var problems, algorithms []string
	for _, p := range g.Problems {
		problems = append(problems, p.Name)
	}
	for _, a := range g.Algorithms {
		algorithms = append(algorithms, string(a))
	}
	axes := []Axis{Names("problem", problems...), Names("method", algorithms...), Numbers("step", g.Steps...), Numbers("lambda", g.Lambdas...)}
	_, err := countPoints(axes)
	return axes, err
}

// methods lists the grid's combinations of an algorithm and a λ.
func (g Grid) methods() []td.Method {
	var methods []td.Method
	for _, a := range g.Algorithms {
		for _, lambda := range g.Lambdas {
			m := td.Method{Algorithm: a, Lambda: lambda}
			// A λ that fits no algorithm, or an algorithm that fits no λ, stays in to be refused.
			if m.Algorithm == td.TD || lambda == 0 || !slices.Contains(g.Lambdas, 0) || !slices.Contains(g.Algorithms, td.TD) {
				methods = append(methods, m)
			}
		}
	}
	return methods
}

type key struct {
	problem string
	method  td.Method
}

// variant is a method on a problem. All steps share it, and with it θ* and the constants.
type variant struct {
	model  lsa.Model
	metric lsa.Metric
}

// prepare returns the grid's variants, and the settings that its axes do not show.
func (g Grid) prepare(ctx context.Context) (map[key]variant, map[string]string, error) {
	variants, metrics := map[key]variant{}, map[string]bool{}
	settings := map[string]string{"runs": strconv.Itoa(g.Runs), "at": fmt.Sprint(g.At)}
	for _, p := range g.Problems {
		sys, err := p.System()
		if err != nil {
			return nil, nil, err
		}
		settings["fingerprint of "+p.Name] = fingerprint(sys)
		if p.Process != nil {
			settings["discount of "+p.Name] = formatNumber(p.Process.Spec().Discount)
		}
		for _, method := range g.methods() {
			var v variant
			v.model, err = p.Model(method)
			if err == nil && g.Metric != nil {
				v.metric, err = g.Metric(ctx, p, method)
			}
			if err != nil {
				return nil, nil, fmt.Errorf("%s: %w", p.Name, err)
			}
			variants[key{p.Name, method}], metrics[v.metric.Name] = v, true
		}
	}
	if names := strings.Join(slices.Sorted(maps.Keys(metrics)), "; "); names != "" {
		settings["metric"] = names
	}
	if g.Average != (lsa.Average{}) {
		var first []int64
		for _, k := range g.At {
			first = append(first, g.Average.First(k))
		}
		settings["averaged from"] = fmt.Sprint(first)
	}
	return variants, settings, nil
}
