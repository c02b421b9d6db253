package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lsalab/lsalab/pkg/lsa"
)

// maxEvery limits the times that --every adds.
const maxEvery = 100_000

const episodesHelp = "count time in episodes, not in updates; only the simulation can"

// timeFlags give the times at which the error is measured, and of which iterates.
type timeFlags struct {
	at      counts
	every   count
	average string
}

func (f *timeFlags) register(cmd *cobra.Command) {
	cmd.Flags().Var(&f.at, "at", "numbers of updates after which to measure the error, such as 10,1000,1e6")
	cmd.Flags().Var(&f.every, "every", "also measure after every `N` updates, up to the last of --at")
	cmd.Flags().StringVar(&f.average, "average", "", "measure an average `KIND` of iterates: polyak (all) or tail (the last half)")
}

// plan returns a plan that still lacks its step and metric.
func (f *timeFlags) plan() (lsa.Plan, error) {
	average, ok := map[string]lsa.Average{"": {}, "polyak": lsa.Polyak(0), "tail": lsa.Tail(0.5)}[strings.ToLower(f.average)]
	if !ok {
		return lsa.Plan{}, fmt.Errorf("unknown average %q: the averages are polyak and tail", f.average)
	}
	plan, every := lsa.Plan{At: slices.Clone(f.at), Average: average}, int64(f.every)
	if every == 0 {
		return plan, nil
	}
	last := slices.Max(append([]int64{0}, f.at...))
	if every < 0 || every > last || last/every > maxEvery {
		return plan, fmt.Errorf("--every %d must make from 1 to %d times up to the last of --at, which is %d", every, maxEvery, last)
	}
	for i := range last / every {
		plan.At = append(plan.At, (i+1)*every)
	}
	slices.Sort(plan.At)
	plan.At = slices.Compact(plan.At)
	return plan, nil
}

// planFlags give one constant step, and the times.
type planFlags struct {
	step   float64
	times  timeFlags
	effort lsa.Effort
}

// register takes what the help says of the step.
func (f *planFlags) register(cmd *cobra.Command, aboutStep string) {
	cmd.Flags().Var((*number)(&f.step), "step", "constant `STEP` size ("+aboutStep+")")
	f.times.register(cmd)
	registerEffort(cmd, &f.effort, "1e-6", "20 at a step")
}

func (f *planFlags) plan(metric lsa.Metric) (lsa.Plan, error) {
	plan, err := f.times.plan()
	plan.Step, plan.Metric, plan.Effort = lsa.Constant(f.step), metric, f.effort
	return plan, err
}

// timeUnit names what a time counts.
func timeUnit(episodes bool) string {
	if episodes {
		return "episodes"
	}
	return "updates"
}
