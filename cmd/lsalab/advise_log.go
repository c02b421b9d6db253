package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lsalab/lsalab/pkg/estimate"
)

// onlyForProblems are the flags of advise that a log has no use for.
var onlyForProblems = []string{"start", "policy", "target-policy", "weights", "root", "extrapolate", "tolerance", "work", "seed"}

// runOnLog estimates the best step by replaying a log.
func (c *adviseCommand) runOnLog(cmd *cobra.Command, path string) error {
	c.log.features, c.log.terminal, c.log.columns = c.problem.options.Features, c.problem.options.Terminal, c.problem.columns
	in, err := c.log.open(cmd, path)
	if err != nil {
		return err
	}
	defer in.close()
	methods, err := c.methods.all()
	if err := cmp.Or(err, c.checkForLog(cmd)); err != nil {
		return err
	}
	advice, err := estimate.Advise(cmd.Context(), in.log, c.problem.discount, estimate.AdviseOptions{
		Features: in.features, Family: in.family, Methods: methods, Theta0: c.problem.theta0,
		Budget: c.goal.Budget, Target: c.goal.Target, Parameters: strings.EqualFold(c.metric.name, "parameter"),
	})
	if err != nil {
		return err
	}
	advice.Notes = append(in.notes, advice.Notes...)
	return c.out.print(cmd, titled{"Replays of " + in.log.Name(), advice}, advice.Notes...)
}

func (c *adviseCommand) checkForLog(cmd *cobra.Command) error {
	given := cmd.Flags().Changed
	switch i := slices.IndexFunc(onlyForProblems, given); {
	case i >= 0:
		return fmt.Errorf("--%s needs a problem, and this file has no probabilities, so it is read as a log", onlyForProblems[i])
	case !given("discount"):
		return errors.New("a log needs a --discount, from 0 to 1")
	case given("budget") && c.goal.Budget == 0, given("target") && c.goal.Target == 0:
		return errors.New("the budget or the target must be positive")
	case !slices.Contains([]string{"", "value", "parameter"}, strings.ToLower(c.metric.name)):
		return fmt.Errorf("on a log the metric is value or parameter, not %q", c.metric.name)
	}
	return nil
}
