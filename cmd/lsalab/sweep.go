package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/sweep"
	"github.com/lsalab/lsalab/pkg/td"
)

type sweepCommand struct {
	grid          sweep.Grid
	options       sweep.Options
	times         timeFlags
	runs          count
	methods       methodListFlags
	summary       string
	metric        metricFlags
	problem       problemFlags
	plot, heatMap string
	out           output
}

func newSweep() *cobra.Command {
	var c sweepCommand
	cmd := &cobra.Command{
		Use:   "sweep PROBLEM... --step ε,ε,… --at k,k,… --runs R --out DIR",
		Short: "Tabulate the bound, the exact error and a simulation over a grid",
		Long: `Sweep measures the error at each combination of problem, method, step and λ, and writes
DIR/results.csv. Each point is saved when it is finished, so a sweep that was stopped
resumes where it was. A folder that holds a sweep with other settings is refused.

Shards may run at once, on several machines. A last call without --shard computes whatever
is missing and merges them. The report and the figures show the largest k, or with
--summary mean the mean of each curve up to there.`,
		Example: `  lsalab sweep random-walk-5 --step 0.01,0.03,0.1 --lambda 0,0.5 --at 100,1e4 --runs 1000 --out walk --plot walk.png
  lsalab sweep boyan garnet --method td,tdc --step 0.01,0.1 --at 1e4 --runs 100 --out methods --shard 0/4
  lsalab sweep off-policy-walk --method td,tdc,tdrc:beta=0.5,1 --step 2^-7..-1 --at 3000 --every 100 \
    --metric rmspbe --summary mean --runs 200 --out field --plot field.png`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("give at least one PROBLEM")
			}
			return nil
		},
		PreRunE: func(*cobra.Command, []string) error { return cmp.Or(c.checkFigure(c.plot), c.checkFigure(c.heatMap)) },
		RunE:    action(c.run),
	}
	flags := cmd.Flags()
	flags.Var((*numbers)(&c.grid.Steps), "step", "constant step sizes, or powers such as 2^-7..-1 (required)")
	c.methods.register(cmd)
	c.times.register(cmd)
	flags.BoolVar(&c.grid.Episodes, "episodes", false, episodesHelp)
	flags.StringVar(&c.summary, "summary", "last", "`KIND` of number to show of each curve: its last value, or its mean (the area under it)")
	flags.Var(&c.runs, "runs", "number `R` of simulated runs at each point (required)")
	flags.StringVar(&c.options.Dir, "out", "", "folder `DIR` that keeps the results (required)")
	flags.Var((*shard)(&c.options), "shard", "compute only part I of N, counted from 0")
	flags.Uint64Var(&c.options.Seed, "seed", 1, "seed `S` of the random streams, which all points share")
	flags.IntVar(&c.grid.Workers, "workers", 0, "number `W` of cores to use (default all)")
	c.metric.register(cmd, &c.problem)
	registerEffort(cmd, &c.grid.Effort, "1e-6", "2, at each point")
	require(cmd, "step", "at", "runs", "out")
	c.problem.register(cmd)
	flags.StringVar(&c.plot, "plot", "", "plot the error against the step in a png, svg or pdf `FILE`")
	flags.StringVar(&c.heatMap, "heat-map", "", "map the simulated error of all combinations in a png, svg or pdf `FILE`")
	c.out.register(cmd)
	return cmd
}

// checkFigure is the check of plotFlag, except that a figure may go in the sweep's
// folder before that is made.
func (c *sweepCommand) checkFigure(path string) error {
	name := path
	if filepath.Dir(path) == filepath.Clean(c.options.Dir) {
		name = filepath.Base(path)
	}
	if err := new(plotFlag).Set(name); err != nil && path != "" {
		return fmt.Errorf("cannot save a figure as %q: %w", path, err)
	}
	return nil
}

func (c *sweepCommand) run(cmd *cobra.Command, args []string) error {
	switch {
	case c.runs < 1:
		return fmt.Errorf("--runs must be at least 1, not %d", c.runs)
	case c.options.Dir == "":
		return errors.New("--out must name a folder")
	}
	methods, err := c.methods.withRatios()
	if err := cmp.Or(err, c.setTimes()); err != nil {
		return err
	}
	c.grid.Methods, c.grid.Lambdas = methods, c.methods.lambdas
	var notes []string
	c.options.Settings = map[string]string{}
	for _, name := range args {
		problem, err := c.problem.load(cmd, name)
		if err != nil {
			return err
		}
		// A lone file goes by its base name, so that a sweep resumes from any working folder.
		if _, err := os.Stat(problem.Name); err == nil && len(args) == 1 {
			problem.Name = filepath.Base(problem.Name)
		}
		if problem.Weights != nil {
			c.options.Settings["weights of "+problem.Name] = fmt.Sprintf("%.10g", problem.Weights)
		}
		c.grid.Problems, notes = append(c.grid.Problems, problem), append(notes, problem.Notes...)
	}
	var measured lsa.Metric
	c.grid.Runs, c.grid.Extrapolate = int(c.runs), c.metric.ratios()
	c.grid.Metric = func(ctx context.Context, problem *catalog.Problem, method td.Method) (metric lsa.Metric, err error) {
		measured, err = c.metric.metric(ctx, problem, method)
		return measured, err
	}

	ctx := lsa.WithNotices(cmd.Context(), func(text string) { notes = append(notes, text) })
	df, err := sweep.Compare(ctx, c.grid, c.options)
	if err != nil {
		return err
	}
	if c.options.Shards > 0 {
		return c.out.print(cmd, sweepAnswer{Version: jsonVersion, Rows: df.Nrow(), Notes: []string{}, text: fmt.Sprintf(
			"Shard %v is done. When all are, run the command without --shard to merge them.", (*shard)(&c.options))}, notes...)
	}
	final := newSweepView(df, c.grid, measured)
	if err := final.save(c.plot, c.heatMap); err != nil {
		return err
	}
	results := filepath.Join(c.options.Dir, "results.csv")
	warnings, _ := final.warnings()
	return c.out.print(cmd, sweepAnswer{jsonVersion, df.Nrow(), &results, append([]string{}, warnings...), fmt.Sprintf(
		"%v\nAll %d rows, with the reason for each missing value, are in %s.", final, df.Nrow(), catalog.Visible(results))}, notes...)
}

// meanPoints is how many times a mean is taken over, if only the last is given.
const meanPoints = 100

func (c *sweepCommand) setTimes() error {
	means, ok := map[string]bool{"last": false, "mean": true, "area": true, "auc": true}[strings.ToLower(c.summary)]
	if !ok {
		return fmt.Errorf("unknown summary %q: the summaries are last and mean", c.summary)
	}
	if t := &c.times; means && len(t.at) == 1 && t.every == 0 && t.at[0] > 0 {
		t.every = count((t.at[0]-1)/meanPoints + 1)
	}
	plan, err := c.times.plan()
	c.grid.At, c.grid.Average, c.grid.Means = plan.At, plan.Average, means
	return err
}

type sweepAnswer struct {
	Version int      `json:"version"`
	Rows    int      `json:"rows"`
	Results *string  `json:"results"` // null for a shard
	Notes   []string `json:"notes"`   // on the exact and simulated values at the largest k
	text    string
}

func (a sweepAnswer) String() string { return a.text }

// shard is a flag that holds I/N.
type shard sweep.Options

func (s *shard) Type() string { return "I/N" }

func (s *shard) String() string {
	if s.Shards == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Shard, s.Shards)
}

func (s *shard) Set(text string) error {
	before, after, _ := strings.Cut(text, "/")
	i, errI := strconv.Atoi(before)
	n, errN := strconv.Atoi(after)
	if errI != nil || errN != nil || i < 0 || i >= n {
		return errors.New("a shard is I/N with I from 0 to N − 1, such as 0/4")
	}
	s.Shard, s.Shards = i, n
	return nil
}
