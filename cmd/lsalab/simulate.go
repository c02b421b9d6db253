package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lsalab/lsalab/pkg/analysis"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/simulate"
)

type simulateCommand struct {
	plan    planFlags
	runs    count
	options simulate.Options
	average string
	radius  float64
	alone   bool
	problem problemFlags
	method  methodFlags
	plot    plotFlag
	out     output
}

func newSimulate() *cobra.Command {
	var c simulateCommand
	cmd := &cobra.Command{
		Use:   "simulate PROBLEM --step ε --at k,k,… --runs R",
		Short: "Estimate the error by Monte Carlo, beside the bound and the exact value",
		Long: `Simulate runs the recursion many times and reports the mean error with its standard error.
The report and the plot show Theorem 7 and the exact error too; JSON holds the simulation alone.
The same seed gives the same numbers for any number of workers.`,
		Example: `  lsalab simulate appendix-e --step 1e-4 --at 10,100,1e3,1e4,1e5 --runs 1000 --plot errors.png
  lsalab simulate random-walk-5 --lambda 0.8 --step 0.05 --at 100,1000 --runs 1e4 --json`,
		Args: oneArgument("PROBLEM"),
		RunE: action(c.run),
	}
	c.plan.register(cmd)
	flags := cmd.Flags()
	flags.Var(&c.runs, "runs", "number `R` of independent runs (required)")
	flags.Uint64Var(&c.options.Seed, "seed", 1, "seed `S` of the random streams")
	flags.IntVar(&c.options.Workers, "workers", 0, "number `W` of cores to use (default all)")
	flags.StringVar(&c.average, "average", "", "measure an average `KIND` of iterates: polyak (all) or tail (the last half)")
	flags.Var((*number)(&c.radius), "radius", "project each iterate on the ball of radius `R`")
	flags.BoolVar(&c.alone, "alone", false, "leave out the bound and the exact error")
	require(cmd, "at", "runs")
	c.problem.register(cmd)
	c.method.register(cmd)
	c.plot.register(cmd)
	c.out.register(cmd)
	return cmd
}

func (c *simulateCommand) run(cmd *cobra.Command, args []string) error {
	c.options.Runs = int(c.runs)
	if c.runs < 1 {
		return fmt.Errorf("--runs must be at least 1, not %d", c.runs)
	}
	average, ok := map[string]lsa.Average{"": {}, "polyak": lsa.Polyak(0), "tail": lsa.Tail(0.5)}[strings.ToLower(c.average)]
	if !ok {
		return fmt.Errorf("unknown average %q: the averages are polyak and tail", c.average)
	}
	problem, err := c.problem.load(cmd, args[0])
	if err != nil {
		return err
	}
	model, metric, err := c.method.apply(cmd.Context(), problem)
	if err != nil {
		return err
	}
	plan := c.plan.plan(metric)
	plan.Average, plan.Radius = average, c.radius
	curves := make(simulation, 1)
	if c.alone || c.out.json && c.plot == "" {
		curves[0], err = analysis.Simulate(cmd.Context(), model, plan, c.options)
	} else {
		curves, err = analysis.Compare(cmd.Context(), model, plan, c.options)
	}
	if err != nil {
		return err
	}
	title := fmt.Sprintf("%s, step %v", c.method.title(problem), plan.Step)
	if c.plot != "" {
		if err := c.plot.save(title, curves...); err != nil {
			return err
		}
	}
	return c.out.print(cmd, titled{title, curves}, problem.Notes...)
}

// simulation is a simulated curve, after any that it is compared with.
type simulation []lsa.Curve

func (s simulation) String() string {
	last := s[len(s)-1]
	if last.Runs == 0 {
		return fmt.Sprintf("Nothing was simulated: %s.\nFor a reward process, --metric value needs no θ*.", last.Last().Absent)
	}
	return fmt.Sprintf("The %s after k updates\n%s\nRuns: %d, of which %d diverged. ± is one standard error.\n",
		last.Quantity, analysis.Table(s...), last.Runs, last.Diverged)
}

func (s simulation) MarshalJSON() ([]byte, error) {
	last := s[len(s)-1]
	j := struct {
		Version  int        `json:"version"`
		Runs     int        `json:"runs"`
		At       []int64    `json:"at"`
		MSE      []*float64 `json:"mse"`
		StdErr   []*float64 `json:"stderr"`
		Diverged int        `json:"diverged"`
		Notes    []string   `json:"notes"`
	}{Version: jsonVersion, Runs: last.Runs, Diverged: last.Diverged, Notes: append([]string{}, last.Notes...)}
	for _, p := range last.Points {
		if p.Absent != "" {
			p.StdErr = p.Value
			if !slices.Contains(j.Notes, string(p.Absent)) {
				j.Notes = append(j.Notes, string(p.Absent))
			}
		}
		j.At, j.MSE, j.StdErr = append(j.At, p.K), append(j.MSE, nullable(p.Value)), append(j.StdErr, nullable(p.StdErr))
	}
	return json.Marshal(j)
}
