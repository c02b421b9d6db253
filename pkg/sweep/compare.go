package sweep

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gota/gota/dataframe"
	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/estimate"
	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/simulate"
	"github.com/lsalab/lsalab/pkg/td"
)

// Compare runs [Measure] at each point of a grid, as [Run] does. The columns are
// problem, method, step and lambda, and then those of [Row]. A method is named by its
// [td.Method.Text], without λ.
//
// A folder's settings include a fingerprint of each problem's content and of each rule of your
// own, so that an edited one is refused under its old name. It forgives the last digits, in which
// numbers computed on different processors differ.
func Compare(ctx context.Context, grid Grid, opts Options) (dataframe.DataFrame, error) {
	c, err := newComparison(ctx, grid.withDefaults(), opts.Seed)
	if err != nil {
		return dataframe.DataFrame{}, err
	}
	settings := c.settings()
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
	if c.Means {
		return runOn(ctx, on, c.axes, measuring(c, measureWithMeans), opts)
	}
	return runOn(ctx, on, c.axes, measuring(c, Measure), opts)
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

type key struct {
	problem, method string
	lambda          float64
}

// variant is a method on a problem. All steps share it, and with it θ* and the constants.
type variant struct {
	model   lsa.Model
	metric  lsa.Metric
	ownRule bool
}

func newComparison(ctx context.Context, grid Grid, seed uint64) (*comparison, error) {
	methods, err := grid.methods()
	if err != nil {
		return nil, err
	}
	c := &comparison{Grid: grid, seed: seed, variants: map[key]variant{}}
	c.axes, err = grid.axes(methods)
	if err != nil {
		return nil, err
	}
	for _, p := range c.Problems {
		sys, err := p.System()
		if err != nil {
			return nil, err
		}
		c.systems = append(c.systems, model.Of(sys))
		for _, method := range methods {
			k := key{p.Name, label(method), method.Lambda}
			if _, twice := c.variants[k]; twice {
				return nil, fmt.Errorf("the axis \"method\" has the value %s twice", method.Text())
			}
			c.variants[k], err = c.newVariant(ctx, p, method)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", p.Name, err)
			}
		}
	}
	return c, nil
}

func (c *comparison) newVariant(ctx context.Context, p *catalog.Problem, method td.Method) (v variant, err error) {
	v.ownRule = method.Rule != nil
	v.model, err = p.Model(method)
	if err == nil && c.Metric != nil {
		v.metric, err = c.Metric(ctx, p, method)
	}
	if err == nil && c.Extrapolate != nil {
		v.model, v.metric, err = estimate.ExtrapolateModel(ctx, v.model, v.metric, c.Extrapolate...)
	}
	if err == nil && c.Episodes { // A problem without episodes must not claim a folder.
		_, err = simulate.MSE(ctx, v.model, lsa.Plan{Step: lsa.Constant(1), Metric: v.metric}, simulate.Options{Episodes: true})
	}
	return v, err
}

// task returns what to measure at a point. The model is nil if the point has no rows.
func (c *comparison) task(p *Point) (lsa.Model, lsa.Plan, simulate.Options) {
	v := c.variants[key{p.Name(problemAxis), p.Name("method"), p.Number("lambda")}]
	plan := lsa.Plan{Step: lsa.Constant(p.Number("step")), At: c.At, Metric: v.metric, Average: c.Average, Effort: c.effort()}
	return v.model, plan, simulate.Options{Runs: c.Runs, Seed: p.Seed(), Workers: c.Workers, Episodes: c.Episodes}
}

// pointWork is the default work of a point's expansion, in seconds. A grid has many points.
const pointWork = 2

func (c *comparison) effort() lsa.Effort {
	return lsa.Effort{Tolerance: c.Effort.Tolerance, Work: cmp.Or(c.Effort.Work, pointWork)}.WithDefaults()
}

// measuring returns the function that gives the rows of a point.
func measuring[R any](c *comparison, measure func(context.Context, lsa.Source, lsa.Plan, simulate.Options) ([]R, error)) func(context.Context, *Point) ([]R, error) {
	return func(ctx context.Context, p *Point) ([]R, error) {
		src, plan, opts := c.task(p)
		if src == nil {
			return nil, nil
		}
		return measure(ctx, src, plan, opts)
	}
}

// settings returns those that the axes do not show.
func (c *comparison) settings() map[string]string {
	settings := map[string]string{"runs": strconv.Itoa(c.Runs), "at": fmt.Sprint(c.At)}
	for _, p := range c.Problems {
		if p.Process != nil {
			settings["discount of "+p.Name] = formatNumber(p.Process.Spec().Discount)
		}
	}
	metrics := map[string]bool{}
	for k, v := range c.variants {
		name := v.metric.Name
		if v.metric.Root {
			name = v.metric.String()
		}
		metrics[name] = true
		if v.ownRule {
			settings[fmt.Sprintf("the fingerprint of the rule %s at λ = %v on %s", k.method, k.lambda, k.problem)] = ruleFingerprint(v.model, slices.Min(c.Steps))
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
	if c.Extrapolate != nil {
		settings["extrapolated from"] = fmt.Sprint(c.Extrapolate)
	}
	if effort := c.effort(); effort != new(comparison).effort() {
		settings["the expansion's effort"] = fmt.Sprintf("tolerance %v, work %v", effort.Tolerance, effort.Work)
	}
	if c.Episodes {
		settings["the unit of time"] = "an episode"
	}
	return settings
}

// ruleFingerprint returns, to 7 digits, how far a short seeded run moves from an uneven start.
// Folders store it, so its recipe must not change.
func ruleFingerprint(src lsa.Source, step float64) (fingerprint string) {
	const updates = 100
	defer func() { _ = recover() }() // The simulation will report the rule's panic.
	rng, theta, k := rand.New(rand.NewPCG(1, 1)), src.Theta0(), 0
	for i := range theta {
		theta[i] = rng.Float64()
	}
	start := slices.Clone(theta)
	for u := range src.Updates(rng) {
		u.Apply(theta, step)
		k++
		if k == updates {
			break
		}
	}
	return fmt.Sprintf("%.7g", floats.Distance(theta, start, 1))
}
