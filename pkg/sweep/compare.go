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
	"github.com/lsalab/lsalab/pkg/internal/model"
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
// edited file is refused under its old name. It forgives the last digits, in which
// numbers computed on different processors differ.
func Compare(ctx context.Context, grid Grid, opts Options) (dataframe.DataFrame, error) {
	grid = grid.withDefaults()
	axes, err := grid.axes()
	if err != nil {
		return dataframe.DataFrame{}, err
	}
	c := &comparison{Grid: grid, axes: axes, seed: opts.Seed}
	settings, err := c.prepare(ctx)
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

	on := problems{changedSinceVersion1: func(s *store) ([]string, error) { return c.changedSinceVersion1(ctx, s) }}
	for _, sys := range c.systems {
		on.fingerprints = append(on.fingerprints, newFingerprint(sys))
	}
	return runOn(ctx, on, c.axes, c.measure, opts)
}

// problemAxis is the name of a comparison's first axis.
const problemAxis = "problem"

// comparison is a grid that is ready to be measured.
type comparison struct {
	Grid
	axes     []Axis
	seed     uint64
	systems  []*model.System // of each problem; for a process, TD(0), which determines every method
	variants map[key]variant
}

// task returns what to measure at a point. The model is nil if the point has no rows.
func (c *comparison) task(p *Point) (lsa.Model, lsa.Plan, simulate.Options) {
	v := c.variants[key{p.Name(problemAxis), td.Method{Algorithm: td.Algorithm(p.Name("method")), Lambda: p.Number("lambda")}}]
	plan := lsa.Plan{Step: lsa.Constant(p.Number("step")), At: c.At, Metric: v.metric, Average: c.Average}
	return v.model, plan, simulate.Options{Runs: c.Runs, Seed: p.Seed(), Workers: c.Workers}
}

func (c *comparison) measure(ctx context.Context, p *Point) ([]Row, error) {
	src, plan, opts := c.task(p)
	if src == nil {
		return nil, nil
	}
	return Measure(ctx, src, plan, opts)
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
	axes := []Axis{Names(problemAxis, problems...), Names("method", algorithms...), Numbers("step", g.Steps...), Numbers("lambda", g.Lambdas...)}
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

// prepare makes the systems and the variants, and returns the settings that the axes do not show.
func (c *comparison) prepare(ctx context.Context) (map[string]string, error) {
	c.variants = map[key]variant{}
	metrics := map[string]bool{}
	settings := map[string]string{"runs": strconv.Itoa(c.Runs), "at": fmt.Sprint(c.At)}
	for _, p := range c.Problems {
		sys, err := p.System()
		if err != nil {
			return nil, err
		}
		c.systems = append(c.systems, model.Of(sys))
		if p.Process != nil {
			settings["discount of "+p.Name] = formatNumber(p.Process.Spec().Discount)
		}
		for _, method := range c.methods() {
			var v variant
			v.model, err = p.Model(method)
			if err == nil && c.Metric != nil {
				v.metric, err = c.Metric(ctx, p, method)
			}
			if err != nil {
				return nil, fmt.Errorf("%s: %w", p.Name, err)
			}
			c.variants[key{p.Name, method}], metrics[v.metric.Name] = v, true
		}
	}
	if names := strings.Join(slices.Sorted(maps.Keys(metrics)), "; "); names != "" {
		settings["metric"] = names
	}
	if c.Average != (lsa.Average{}) {
		var first []int64
		for _, k := range c.At {
			first = append(first, c.Average.First(k))
		}
		settings["averaged from"] = fmt.Sprint(first)
	}
	return settings, nil
}
