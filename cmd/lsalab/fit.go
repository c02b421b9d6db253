package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/estimate"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/td"
)

type fitCommand struct {
	discount, lambda, step, tail, radius float64
	algorithm, features, export          string
	extrapolate                          bool
	out                                  output
}

func newFit() *cobra.Command {
	c := fitCommand{tail: 0.5}
	cmd := &cobra.Command{
		Use:   "fit LOG.csv --discount α",
		Short: "Estimate values from a log of transitions, with confidence intervals",
		Long: `Fit reads a log once, in constant memory, and estimates θ with 95% confidence intervals
that allow for the dependence between rows.

The log has a row for each transition, in time order, with the columns state, reward and
next_state, and optionally terminal, truncated, episode and importance_weight.
Give "-" to read it from standard input.

Without --step, an iterative method takes a shrinking step and extrapolates its bias away.
A constant --step leaves a bias that no length of log removes. With up to 200 features the
intervals include that bias and are for θ*; with more they are for the mean of the iterates.`,
		Example: `  lsalab fit data/logs/machine.csv --discount 0.9
  lsalab fit data/logs/machine.csv --discount 0.9 --method td --features data/machine/features.csv
  gunzip -c log.csv.gz | lsalab fit - --discount 0.99 --export estimated`,
		Args: oneArgument("LOG.csv"),
		RunE: action(c.run),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.Var((*number)(&c.discount), "discount", "discount `ALPHA` from 0 to 1 (required)")
	flags.StringVar(&c.features, "features", "", "CSV `FILE` of features (default tabular)")
	flags.StringVar(&c.algorithm, "method", "lstd", "algorithm `NAME`: lstd, or the iterative td, gtd, gtd2, tdc or sgd")
	flags.Var((*number)(&c.lambda), "lambda", "trace parameter `LAMBDA` of lstd or td, from 0 to 1")
	flags.Var((*number)(&c.step), "step", "constant `STEP` size of an iterative method")
	flags.BoolVar(&c.extrapolate, "extrapolate", false, "run the steps ε and 2ε, and cancel their first-order bias")
	flags.Var((*number)(&c.tail), "tail", "last `FRACTION` of the iterates to average")
	flags.Var((*number)(&c.radius), "radius", "project each iterate on the ball of radius `R`")
	flags.StringVar(&c.export, "export", "", "write the estimated problem, for analyze, to table.csv and start.csv in `DIR`")
	require(cmd, "discount")
	c.out.register(cmd)
	return cmd
}

func (c *fitCommand) run(cmd *cobra.Command, args []string) error {
	estimator, method, err := c.estimator(cmd)
	if err != nil {
		return err
	}
	var (
		opts  estimate.FitOptions
		notes []string
	)
	if c.features != "" {
		opts.Features, err = readFeatures(c.features)
		if err != nil {
			return err
		}
		notes = opts.Features.Notes
	}
	if c.export != "" {
		if err := checkExport(c.export); err != nil {
			return err
		}
		opts.Table = new(estimate.Table)
	}

	input, name := cmd.InOrStdin(), "standard input"
	if args[0] != "-" {
		file, err := os.Open(args[0])
		if err != nil {
			return err
		}
		defer file.Close()
		input, name = file, args[0]
	}
	log, err := catalog.ReadLog(input, name)
	if err != nil {
		return err
	}
	result, err := estimate.Fit(cmd.Context(), log, estimator, opts)
	if err != nil {
		return err
	}
	result.Notes = append(notes, result.Notes...)
	if c.export != "" {
		if err := export(c.export, opts.Table); err != nil {
			return err
		}
	}
	return c.out.print(cmd, fitAnswer{result, method, c}, result.Notes...)
}

// estimator returns the chosen estimator, and its name in words.
func (c *fitCommand) estimator(cmd *cobra.Command) (estimate.Estimator, string, error) {
	method := td.Method{Algorithm: td.Algorithm(strings.ToLower(c.algorithm)), Lambda: c.lambda}
	if method.Algorithm == "lstd" {
		for _, flag := range []string{"step", "extrapolate", "tail", "radius"} {
			if cmd.Flags().Changed(flag) {
				return nil, "", fmt.Errorf("--%s needs an iterative method, such as --method td, and the method is lstd", flag)
			}
		}
		lstd, err := estimate.NewLSTD(c.lambda, c.discount)
		return lstd, fmt.Sprintf("LSTD(%v)", c.lambda), err
	}
	if (td.Method{Algorithm: method.Algorithm}).Check() != nil {
		return nil, "", fmt.Errorf("unknown method %q: the methods are lstd, td, gtd, gtd2, tdc and sgd", c.algorithm)
	}

	opts, step := estimate.Options{Average: lsa.Tail(c.tail), Radius: c.radius}, "a shrinking step, extrapolated"
	if cmd.Flags().Changed("step") {
		opts.Step, step = lsa.Constant(c.step), fmt.Sprint("step ", c.step)
		if c.extrapolate {
			opts.Extrapolate, step = []float64{1, 2}, step+", extrapolated"
		}
	}
	learner, err := estimate.NewLearner(method, c.discount, opts)
	return learner, fmt.Sprintf("%v with %s, averaged over the last %.4g%%", method, step, 100*c.tail), err
}

func readFeatures(path string) (*catalog.Features, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return catalog.ReadFeatures(file, path)
}
