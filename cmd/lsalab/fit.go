package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lsalab/lsalab/pkg/estimate"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/td"
)

type fitCommand struct {
	discount, step, tail, radius float64
	method                       methodFlags
	theta0                       []float64
	log                          logFlags
	predict                      []string
	export                       string
	extrapolate, covariance      bool
	out                          output
}

func newFit() *cobra.Command {
	c := fitCommand{tail: 0.5}
	cmd := &cobra.Command{
		Use:   "fit LOG --discount α",
		Short: "Estimate values from a log of transitions, with confidence intervals",
		Long: `Fit reads a log, and estimates θ and the values of states with 95% confidence intervals
that allow for the dependence between rows.

LOG is a CSV file, a NumPy .npz archive, or "-" for standard input. It has a row for each
transition, in time order, with the columns state, reward and next_state, and optionally
terminal, truncated, episode and importance_weight. The headers of the usual toolkits are
known, and --column gives any other. Numbered columns (obs_0, obs_1, …) are a vector.

Without --step, an iterative method takes a shrinking step and extrapolates its bias away.
A constant --step leaves a bias that no length of log removes. With up to 200 features, or 1000
sparse ones, the intervals include that bias; with more they are for the mean of the iterates.`,
		Example: `  lsalab fit data/logs/machine.csv --discount 0.9
  lsalab fit data/logs/mountaincar.npz --discount 0.99 --features tiles:8,tiles=8 --predict=-0.5,0
  lsalab fit clicks.csv --discount 0.9 --column state=page --column reward=profit
  gunzip -c log.csv.gz | lsalab fit - --discount 0.99 --export estimated`,
		Args: oneArgument("LOG"),
		RunE: action(c.run),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.Var((*number)(&c.discount), "discount", "discount `ALPHA` from 0 to 1 (required)")
	flags.StringVar(&c.log.features, "features", "", "CSV `FILE` of features, or a family: tiles:8,tiles=8, rbf:5, fourier:5, polynomial:3, raw or tabular (default tabular, or raw for vectors)")
	flags.StringArrayVar(&c.predict, "predict", nil, "give the value of a state, or of those in a CSV file, as `STATE|FILE`; may be repeated")
	c.log.columns.register(cmd)
	c.log.registerAutoreset(cmd)
	flags.StringVar(&c.log.terminal, "terminal", "", terminalHelp)
	flags.StringVar(&c.method.text, "method", "lstd", "algorithm `NAME`: lstd, lspe, or the iterative "+methodNames())
	c.method.registerParameters(cmd)
	flags.Var((*numbers)(&c.theta0), "theta0", theta0Help+" (default 0)")
	flags.Var((*number)(&c.step), "step", "constant `STEP` size of an iterative method")
	flags.BoolVar(&c.extrapolate, "extrapolate", false, "run the steps ε and 2ε, and cancel their first-order bias")
	flags.Var((*number)(&c.tail), "tail", "last `FRACTION` of the iterates to average")
	flags.Var((*number)(&c.radius), "radius", "project each iterate on the ball of radius `R`")
	flags.StringVar(&c.export, "export", "", "write the estimated problem, for analyze, to table.csv and start.csv in `DIR`")
	flags.BoolVar(&c.covariance, "covariance", false, "add the covariance of θ to the JSON")
	require(cmd, "discount")
	c.out.register(cmd)
	return cmd
}

func (c *fitCommand) run(cmd *cobra.Command, args []string) error {
	in, err := c.log.open(cmd, args[0])
	if err != nil {
		return err
	}
	defer in.close()
	if err := c.setTheta0(in); err != nil {
		return err
	}
	estimator, method, err := c.estimator(cmd)
	if err != nil {
		return err
	}
	states, err := c.statesToPredict(cmd.Context())
	if err != nil {
		return err
	}
	opts := estimate.FitOptions{Features: in.features, Family: in.family}
	if c.export != "" {
		if err := checkExport(c.export); err != nil {
			return err
		}
		opts.Table = new(estimate.Table)
	}

	result, err := estimate.Fit(cmd.Context(), in.log, estimator, opts)
	if err != nil {
		return err
	}
	result.Notes = append(in.notes, result.Notes...)
	answer := fitAnswer{Estimate: result, method: method, tabular: in.isTabular(), flags: c}
	if err := answer.predict(cmd.Context(), states); err != nil {
		return err
	}
	if c.export != "" {
		if err := export(c.export, opts.Table); err != nil {
			return err
		}
	}
	return c.out.print(cmd, answer, result.Notes...)
}

// setTheta0 gives θ₀ an entry for each feature. Tabular ones, and a family's, are not known until the log is read.
func (c *fitCommand) setTheta0(in *logInput) error {
	names := in.featureNames()
	switch {
	case c.theta0 == nil:
	case names == nil:
		return errors.New("--theta0 needs --features FILE, or features in the log's columns, to say which entry is which")
	case len(c.theta0) == 1:
		c.theta0 = slices.Repeat(c.theta0, len(names))
	case len(c.theta0) != len(names):
		return fmt.Errorf("--theta0 has %d entries, and needs %d, or one for all", len(c.theta0), len(names))
	}
	return nil
}

// estimator returns the chosen estimator, and its name in words.
func (c *fitCommand) estimator(cmd *cobra.Command) (estimate.Estimator, string, error) {
	name, parameters, _ := strings.Cut(strings.ToLower(strings.TrimSpace(c.method.text)), ":")
	if name == "lstd" || name == "lspe" {
		return c.leastSquares(cmd, name, parameters)
	}
	if (td.Method{Algorithm: algorithmNamed(name)}).Check() != nil {
		return nil, "", fmt.Errorf("unknown method %q: the methods are lstd, lspe, %s", c.method.text, methodNames())
	}
	method, err := c.method.method(cmd)
	if err != nil {
		return nil, "", err
	}

	opts, step := estimate.Options{Average: lsa.Tail(c.tail), Radius: c.radius, Theta0: c.theta0}, "a shrinking step, extrapolated"
	if cmd.Flags().Changed("step") {
		opts.Step, step = lsa.Constant(c.step), fmt.Sprint("step ", c.step)
		if c.extrapolate {
			opts.Extrapolate, step = []float64{1, 2}, step+", extrapolated"
		}
	}
	learner, err := estimate.NewLearner(method, c.discount, opts)
	return learner, fmt.Sprintf("%v with %s, averaged over the last %.4g%%", method, step, 100*c.tail), err
}

// leastSquares is estimator for lstd and lspe, whose only parameter is TD's λ.
func (c *fitCommand) leastSquares(cmd *cobra.Command, name, parameters string) (estimate.Estimator, string, error) {
	for _, flag := range []string{"step", "extrapolate", "tail", "radius", "theta0", "auxiliary-ratio"} {
		if cmd.Flags().Changed(flag) {
			return nil, "", fmt.Errorf("--%s needs an iterative method, such as --method td, and the method is %s", flag, name)
		}
	}
	method, err := (&methodFlags{text: "td:" + parameters, lambda: c.method.lambda}).method(cmd)
	if err != nil {
		return nil, "", err
	}
	title := fmt.Sprintf("%s(%v)", strings.ToUpper(name), method.Lambda)
	if name == "lspe" {
		lspe, err := estimate.NewLSPE(method.Lambda, c.discount)
		return lspe, title, err
	}
	lstd, err := estimate.NewLSTD(method.Lambda, c.discount)
	return lstd, title, err
}
