package main

import (
	"github.com/spf13/cobra"

	"github.com/lsalab/lsalab/pkg/analysis"
)

type adviseCommand struct {
	goal    analysis.Goal
	subject subjectFlags
	out     output
}

func newAdvise() *cobra.Command {
	var c adviseCommand
	cmd := &cobra.Command{
		Use:   "advise PROBLEM (--budget K | --target MSE)",
		Short: "Choose a constant step for a budget of samples or a target error",
		Long: `Advise finds, with the exact engine, the largest mean-square-stable step and the constant
step that serves your goal best. Beside them it shows what Theorem 7 would demand.`,
		Example: `  lsalab advise frozenlake-4x4 --budget 1e5
  lsalab advise table.csv --discount 0.9 --target 1e-3`,
		Args: oneArgument("PROBLEM"),
		RunE: action(c.run),
	}
	cmd.Flags().Var((*count)(&c.goal.Budget), "budget", "find the step with the least error after `K` updates")
	cmd.Flags().Var((*number)(&c.goal.Target), "target", "find the fewest updates that bring the error down to `MSE`")
	cmd.MarkFlagsOneRequired("budget", "target")
	cmd.MarkFlagsMutuallyExclusive("budget", "target")
	c.subject.register(cmd)
	c.out.register(cmd)
	return cmd
}

func (c *adviseCommand) run(cmd *cobra.Command, args []string) error {
	s, err := c.subject.load(cmd, args[0])
	if err != nil {
		return err
	}
	c.goal.Metric = s.metric
	advice, err := analysis.Advise(cmd.Context(), s.model, c.goal)
	if err != nil {
		return err
	}
	return c.out.print(cmd, titled{s.title, advice}, s.notes...)
}
