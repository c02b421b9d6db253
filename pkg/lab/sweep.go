package lab

import (
	"cmp"
	"context"
	"fmt"

	"github.com/go-gota/gota/dataframe"

	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/sweep"
	"github.com/lsalab/lsalab/pkg/td"
)

// Grid is what [Problem.Sweep] varies. Steps and At are required.
type Grid struct {
	Steps   []float64
	Lambdas []float64 // for each method that has a trace
	Methods []string  // built-in ones, in place of the problem's own; a rule of your own joins them
	At      []int64   // numbers of updates

	Runs     int    // of each simulation; 200 by default
	Seed     uint64 // of each simulation; 1 by default
	Episodes bool   // time is counted in episodes
	Means    bool   // add each curve's mean over At, in columns such as mean_exact

	// Dir is a folder that keeps each finished point, so that a sweep resumes after an
	// interruption and costs nothing in later cells.
	Dir string
}

// Sweep gives the bound, the certificate, the exact error and a simulation at each point of a grid.
// Its columns are problem, method, step, lambda, k, bound, exact, simulated, stderr, diverged and
// certificate, and the notes. To vary anything else, use [Tabulate].
func (p Problem) Sweep(grid Grid) Table {
	return Table{then(p.source, func(source *catalog.Problem) (dataframe.DataFrame, error) {
		full := sweep.Grid{
			Problems: []*catalog.Problem{source}, Steps: grid.Steps, Lambdas: grid.Lambdas, At: grid.At,
			Extrapolate: p.ratios, Means: grid.Means, Runs: cmp.Or(grid.Runs, defaultRuns), Episodes: grid.Episodes,
		}
		var err error
		full.Methods, err = p.methods(grid.Methods)
		if err != nil {
			return dataframe.DataFrame{}, err
		}
		if p.metric != nil {
			full.Metric = func(_ context.Context, source *catalog.Problem, method td.Method) (lsa.Metric, error) {
				return p.metric(source, method)
			}
		}
		return sweep.Compare(Context(), full, sweep.Options{Dir: grid.Dir, Seed: cmp.Or(grid.Seed, 1)})
	})}
}

// methods returns those to sweep. Each of the problem's settings goes to the methods that have that parameter.
func (p Problem) methods(names []string) ([]td.Method, error) {
	if len(names) == 0 {
		return []td.Method{p.method}, nil
	}
	var methods []td.Method
	for _, name := range names {
		methods = append(methods, builtIn(name))
	}
	if p.method.Rule != nil {
		methods = append(methods, td.Method{Rule: p.method.Rule})
	}
	for _, s := range p.settings {
		taken := false
		for i, method := range methods {
			if _, has := method.Parameters()[s.parameter]; has {
				methods[i], taken = method.With(s.parameter, s.value), true
			}
		}
		if !taken {
			return nil, fmt.Errorf("none of the methods %q has the parameter %q", names, s.parameter)
		}
	}
	return methods, nil
}
