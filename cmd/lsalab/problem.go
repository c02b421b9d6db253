package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/estimate"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/td"
)

const (
	theta0Help   = "start θ₀: a number for each feature, or one for all"
	terminalHelp = "`STATES`, separated by commas: an episode ends on arriving at one"
)

// problemFlags complete a transition table, or vary a built-in problem.
type problemFlags struct {
	options  catalog.Options
	discount float64
	theta0   []float64
	columns  columnsFlag
}

func (f *problemFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.Var((*number)(&f.discount), "discount", "discount `ALPHA` from 0 to 1; a CSV table needs it")
	flags.StringVar(&f.options.Features, "features", "", "CSV `FILE` of features, or a family such as fourier:5 or tiles:2,tiles=4 (default tabular)")
	flags.StringVar(&f.options.Start, "start", "", "start state, or a CSV file of the start law, as `STATE|FILE` (default the first state)")
	flags.StringVar(&f.options.Policy, "policy", "", "CSV `FILE` of the policy that acts (default uniform)")
	flags.StringVar(&f.options.TargetPolicy, "target-policy", "", "CSV `FILE` of another policy to evaluate, through importance weights")
	flags.Var((*numbers)(&f.theta0), "theta0", theta0Help+" (default the problem's)")
	flags.StringVar(&f.options.Terminal, "terminal", "", terminalHelp)
	f.columns.register(cmd)
}

func (f *problemFlags) load(cmd *cobra.Command, name string) (*catalog.Problem, error) {
	if cmd.Flags().Changed("discount") {
		f.options.Discount = &f.discount
	}
	if f.theta0 != nil {
		f.options.Theta0 = &f.theta0
	}
	f.options.Columns = (*catalog.Columns)(&f.columns)
	return catalog.Load(cmd.Context(), name, f.options)
}

// subjectFlags choose one method on one problem, and how its error is measured.
type subjectFlags struct {
	problem problemFlags
	method  methodFlags
	metric  metricFlags
}

// subject is what those flags choose.
type subject struct {
	model  lsa.Model
	metric lsa.Metric
	title  string // for a report or figure
	notes  []string
}

func (f *subjectFlags) register(cmd *cobra.Command) {
	f.problem.register(cmd)
	f.method.register(cmd)
	f.metric.register(cmd, &f.problem)
}

func (f *subjectFlags) load(cmd *cobra.Command, name string) (subject, error) {
	problem, err := f.problem.load(cmd, name)
	if err != nil {
		return subject{}, err
	}
	method, err := f.method.method(cmd)
	if err != nil {
		return subject{}, err
	}
	return newSubject(cmd.Context(), problem, method, &f.metric)
}

func newSubject(ctx context.Context, problem *catalog.Problem, method td.Method, metric *metricFlags) (s subject, err error) {
	s = subject{title: problem.Name, notes: problem.Notes}
	if problem.Process != nil {
		s.title = fmt.Sprintf("%v on %s", method, problem.Name)
	}
	s.model, err = problem.Model(method)
	if err == nil {
		s.metric, err = metric.metric(ctx, problem, method)
	}
	if err == nil && metric.extrapolate {
		s.title += ", extrapolated"
		s.model, s.metric, err = estimate.ExtrapolateModel(ctx, s.model, s.metric, metric.ratios()...)
	}
	return s, err
}
