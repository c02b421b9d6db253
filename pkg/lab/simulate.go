package lab

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-gota/gota/dataframe"

	"github.com/lsalab/lsalab/pkg/analysis"
	"github.com/lsalab/lsalab/pkg/display"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/simulate"
)

// A simulation makes this many runs, of at most this many updates, unless it is told how many to
// make. That has a standard error of about 10%, and takes seconds where 10¹² updates would take days.
const defaultRuns, longestDefaultRun = 200, 1e7

const errTooLate = lsa.Absent("a simulation stops at 10⁷ updates, unless Runs says how many to make")

// Simulate returns the mean error of many runs, with its standard error.
func (r Run) Simulate() Curve {
	return Curve{overTime(r, func(model lsa.Model, plan lsa.Plan) (lsa.Curve, error) {
		plan.At = slices.DeleteFunc(slices.Clone(plan.At), r.isTooLate)
		curve, err := analysis.Simulate(Context(), model, plan, r.simulationOptions())
		curve.Points = append(curve.Points, errTooLate.At(r.plan.At[len(plan.At):]...)...)
		return curve, err
	}), &r}
}

func (r Run) simulationOptions() simulate.Options {
	options := r.simulation
	options.Runs = cmp.Or(options.Runs, defaultRuns)
	return options
}

func (r Run) isTooLate(k int64) bool { return r.simulation.Runs == 0 && k > longestDefaultRun }

// isCutShort tells whether a simulation leaves out some of the run's times.
func (r Run) isCutShort() bool { return slices.ContainsFunc(r.plan.At, r.isTooLate) }

// Path returns the iterates of one simulated run, in the columns "k", "θ[0]", "θ[1]", ….
func (r Run) Path() Table {
	return Table{overTime(r, func(model lsa.Model, plan lsa.Plan) (dataframe.DataFrame, error) {
		path, err := simulate.Path(Context(), model, plan, r.simulation)
		rows := make([]Row, len(path))
		for i, theta := range path {
			rows[i] = Row{"k", plan.At[i]}
			for j, entry := range theta {
				rows[i] = append(rows[i], fmt.Sprintf("θ[%d]", j), entry)
			}
		}
		return display.Table(rows), err
	})}
}
