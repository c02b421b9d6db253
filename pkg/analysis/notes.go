package analysis

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/internal/visible"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/moments"
)

const heavyTails = "the fourth moment diverges at this step, so a simulated mean-square error " +
	"tends to be too low, and its standard error and confidence interval are unreliable"

// A simulation has missed the exact error if it is below missedShare of it, and missedErrors
// standard errors away. With fewer than trustedRuns that happens by chance.
const missedShare, missedErrors, trustedRuns = 0.5, 5, 100

// fixedPointNotes says what θ* means, where it is not simply −Ā⁻¹b̄.
func fixedPointNotes(ctx context.Context, src lsa.Source) ([]string, error) {
	m := model.Of(src)
	if m == nil {
		return nil, nil
	}
	var notes []string
	if rule := m.Rule; rule != nil && rule.Borrowed != "" {
		notes = append(notes, fmt.Sprintf("%s, so it has no θ* of its own, and the θ* of TD(λ) stands in", rule.Borrowed))
	}
	if m.Absorbing != nil {
		notes = append(notes, absorbingNote(m.Absorbing))
	}
	dependent, err := m.Dependent(ctx)
	if dependent {
		notes = append(notes, "the features are linearly dependent, so θ* is the fixed point that the updates reach from θ₀, "+
			"and stability and bounds are about the features' span")
	}
	return notes, failure(err)
}

func absorbingNote(states []string) string {
	const shown = 8
	list := visible.Line(strings.Join(states[:min(shown, len(states))], ","))
	if len(states) > shown {
		list += ",…"
	}
	return fmt.Sprintf("a run that reaches %s stays there for good, so the other states get no more updates; "+
		"if an episode ends there, say so with --terminal %[1]s (Options.Terminal in Go)", list)
}

// namesOf returns the labels of the first n entries of a problem's iterate.
func namesOf(src lsa.Source, n int) []string {
	if m := model.Of(src); m != nil && len(m.Names) >= n {
		return slices.Clone(m.Names[:n])
	}
	return model.Numbered(n)
}

// tailWarning returns one note if the fourth moment diverges, and none if it is
// finite or that cannot be told.
func tailWarning(ctx context.Context, src lsa.Source, plan lsa.Plan) ([]string, error) {
	sys, err := finite(src)
	if err != nil || !plan.Step.IsConstant() || plan.Radius > 0 {
		return nil, failure(err)
	}
	// The variance of a root is a second moment.
	order, warning := 4, heavyTails
	if plan.Metric.Root {
		order, warning = 2, "the second moment diverges at this step, so the standard error of a simulated root is unreliable"
	}
	ok, err := moments.MomentFinite(ctx, sys, plan.Step.At(0), order)
	if ok || err != nil {
		return nil, failure(err)
	}
	return []string{warning}, nil
}

// fewRunsWarning returns one note if a curve's last standard error is over half its value, and
// nothing says why. One run then carries most of the mean, which needs no exact engine to see.
func fewRunsWarning(simulated lsa.Curve) []string {
	if last := simulated.Last(); simulated.Runs < trustedRuns || warned(simulated) || !(last.StdErr > last.Value/2) {
		return nil
	}
	return []string{"a few runs carry the mean, as with heavy tails, so it tends to be too low and its standard error is unreliable"}
}

func warned(c lsa.Curve) bool {
	return slices.ContainsFunc(c.Notes, func(note string) bool { return strings.HasSuffix(note, "unreliable") })
}

// missWarning returns one note if a simulation is far below the exact error, and nothing says why.
// That catches heavy tails on problems too large for the fourth moment.
func missWarning(exact, simulated lsa.Curve) []string {
	if simulated.Runs < trustedRuns || warned(simulated) {
		return nil
	}
	for i, p := range simulated.Points {
		want := exact.Points[i].Value
		if p.Value < missedShare*want && want-p.Value > missedErrors*p.StdErr {
			return []string{"this is far below the exact error, so rare runs that it has not met carry the mean, and its standard error is unreliable"}
		}
	}
	return nil
}
