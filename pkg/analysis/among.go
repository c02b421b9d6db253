package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/lsalab/lsalab/pkg/internal/progress"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/td"
)

// z95 is the half-width of a 95% interval, in standard errors.
const z95 = 1.96

// Candidate is a method on a problem.
type Candidate struct {
	Method  td.Method  // which names it
	Problem lsa.Model  // as [td.Process.Model] gives it
	Metric  lsa.Metric // the goal's by default
}

// AdviseAmong returns the [Advise] of the candidate that serves a goal best: with the least error
// for a budget, or the fewest updates for a target. The others are its RunnersUp.
func AdviseAmong(ctx context.Context, candidates []Candidate, goal Goal) (*Advice, error) {
	if len(candidates) == 0 {
		return nil, errors.New("there are no candidates to choose among")
	}
	var all []*Advice
	for i, c := range candidates {
		own, inner := goal, ctx
		if !c.Metric.IsDefault() {
			own.Metric = c.Metric
		}
		if len(candidates) > 1 {
			progress.Report(ctx, "trying methods", int64(i), int64(len(candidates)))
			inner = progress.With(ctx, nil)
		}
		advice, err := Advise(inner, c.Problem, own)
		if err != nil {
			return nil, err
		}
		advice.Method, all = &c.Method, append(all, advice)
	}
	slices.SortStableFunc(all, func(a, b *Advice) int { return byMerit(a.Exact, b.Exact) })
	best := all[0]
	best.RunnersUp = all[1:]
	best.Notes = append(best.Notes, comparisonNotes(all)...)
	return best, nil
}

// byMerit puts absent choices last. For a budget, all have the same number of samples.
func byMerit(a, b Choice) int {
	if (a.Absent == "") != (b.Absent == "") {
		return cmp.Compare(a.Absent, b.Absent)
	}
	return cmp.Or(cmp.Compare(a.Samples, b.Samples), cmp.Compare(a.MSE, b.MSE))
}

// comparisonNotes says what could make a ranking mislead.
func comparisonNotes(ranked []*Advice) (notes []string) {
	if len(ranked) < 2 {
		return nil
	}
	first, second := ranked[0], ranked[1]
	if first.Goal.Metric.Target == nil {
		notes = append(notes, "each method is measured against its own θ*, with any auxiliary weights; the value error would hold them all to one standard")
	}
	// Near a target, the updates needed are about as uncertain as the error.
	lead := second.Exact.MSE/first.Exact.MSE - 1
	if first.Goal.Budget == 0 {
		lead = float64(second.Exact.Samples)/float64(first.Exact.Samples) - 1
	}
	if second.Exact.Absent == "" && lead < math.Hypot(first.Exact.uncertainty(), second.Exact.uncertainty()) {
		notes = append(notes, fmt.Sprintf("the lead over %v is within the uncertainty of the two errors", second.Method))
	}
	return notes
}

// uncertainty returns how far the true error may be from the choice's, relative to it.
func (c Choice) uncertainty() float64 { return c.Accuracy.RelativeError + z95*c.StdErr/c.MSE }
