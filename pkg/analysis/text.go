package analysis

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/bounds"
	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/internal/page"
	"github.com/lsalab/lsalab/pkg/internal/remark2"
	"github.com/lsalab/lsalab/pkg/lsa"
)

// String returns the report in plain words.
func (r *Report) String() string { return r.page().String() }

// HTML returns the same words as a table that wraps.
func (r *Report) HTML() string { return r.page().HTML() }

func (r *Report) page() *page.Page {
	p := new(page.Page)
	r.describeProblem(p)
	r.describeTheorem(p)
	if r.stepless {
		p.Ask("How large may the step really be?")
		describeEdge(p, r.MaxStableStep, r.Accuracy)
	} else {
		r.describeCertificate(p)
		r.describeError(p)
	}
	if r.asymptotics != nil {
		r.asymptotics.describe(p)
	}
	if len(r.Plan.At) > 0 {
		p.Ask("After k updates")
		p.Grid(columns([]lsa.Curve{r.Bound, r.Certificate, r.Exact}))
		if r.SteadyBound.Absent == "" {
			addRemarks(p, r.Bound)
		}
		if r.Basis != "" {
			addRemarks(p, r.Exact)
		}
	}
	return p
}

func addNotes(p *page.Page, notes []string) {
	for _, note := range notes {
		p.Answer("Note: %s.", note)
	}
}

func addRemarks(p *page.Page, c lsa.Curve) {
	for _, remark := range remarks(c) {
		p.Answer("%s", remark)
	}
}

func (r *Report) describeProblem(p *page.Page) {
	p.Ask("The problem")
	facts := fmt.Sprintf("Dimension: %d.", r.dim)
	if r.states > 0 {
		facts = fmt.Sprintf("States: %d. %s", r.states, facts)
	}
	if !r.stepless {
		facts += fmt.Sprintf(" Step: %v.", r.Plan.Step)
	}
	p.Answer("%s", facts)
	if r.FixedPoint == nil {
		p.Answer("No fixed point: %s.", r.noFixedPoint)
		if r.noFixedPoint == model.ErrSingular {
			p.Answer("In TD the usual causes are states that are left for good, a discount of 1 without episode ends, " +
				"and average-reward TD on features that span a constant. The value error needs no θ*.")
		}
	} else {
		p.Answer("θ* = %s", namedVector(r.FixedPoint, r.Names))
	}
	addNotes(p, r.aboutFixedPoint)
}

func (r *Report) describeTheorem(p *page.Page) {
	p.Ask("Does Theorem 7 apply?")
	switch {
	case r.stepless && r.MaxStep.Absent == "":
		p.Answer("Yes, at small steps.")
	case r.stepless:
		p.Answer("At no step that is known: %s.", r.MaxStep.Absent)
	case r.SteadyBound.Absent == "":
		p.Answer("Yes. It bounds the error from k = %.0f on, and by %v in the limit.", r.Tau.Value, r.SteadyBound)
	case r.undecided:
		p.Answer("That cannot be told: %s.", r.SteadyBound.Absent)
	default:
		p.Answer("No: %s.", r.SteadyBound.Absent)
	}
	if r.noMean {
		return
	}
	c := r.Constants
	for _, verdict := range bounds.Assumptions(c) {
		p.Answer("%v.", verdict)
	}
	switch tau := whole(int64(r.Tau.Value)); {
	case r.Tau.Absent != "":
	case c.UpperBounds:
		p.Answer("At this step the mixing time is τ ≤ %s, a certified upper bound.", tau)
	default:
		p.Answer("At this step the mixing time is τ = %s.", tau)
	}

	p.Ask("What step would it admit?")
	if r.MaxStep.Absent != "" {
		verdict := "None"
		if assumptionsHold(c) || r.undecided {
			verdict = "None is known"
		}
		p.Answer("%s: %s.", verdict, r.MaxStep.Absent)
		return
	}
	p.Answer("At most %s.", roundedDown(r.MaxStep.Value))
	if ratio := r.Plan.Step.At(0) / r.MaxStep.Value; ratio > 1 {
		p.Answer("This step is %s times that.", remark2.Format(ratio))
	} else if r.SteadyBound.Absent != "" && r.Plan.Metric.IsDefault() && !r.stepless {
		p.Answer("A smaller step can be refused all the same, because τ jumps up as the step falls.")
	}
}

// roundedDown returns a step to four digits that is not above it, so that it can be typed back in.
func roundedDown(step float64) string {
	unit := math.Pow10(int(math.Floor(math.Log10(step))) - 3)
	return short(math.Floor(step/unit) * unit)
}

func (r *Report) describeCertificate(p *page.Page) {
	p.Ask("Does our certificate apply? (It is a proved bound, but not the paper's.)")
	if r.SteadyCertificate.Absent != "" {
		p.Answer("No: %s.", r.SteadyCertificate.Absent)
		return
	}
	p.Answer("Yes. It bounds the error at every k, and by %v in the limit.", r.SteadyCertificate)
}

func (r *Report) describeError(p *page.Page) {
	p.Ask("What is the error really?")
	bias := ""
	if r.Bias != nil {
		bias = ", with a bias of norm " + short(floats.Norm(r.Bias, 2))
	}
	switch {
	case r.SteadyMSE.Absent == "" && r.Plan.Metric.Root:
		p.Answer("The recursion is mean-square stable. The %v settles at %v, as the root of the exact mean%s.", r.Plan.Metric, r.SteadyMSE, bias)
	case r.SteadyMSE.Absent == "":
		p.Answer("The recursion is mean-square stable. Its %v settles at %v%s.", r.Plan.Metric, r.SteadyMSE, bias)
		if r.SteadyBound.Absent == "" && r.SteadyMSE.Value > 0 {
			p.Answer("Theorem 7's limit is %s times that.", remark2.Format(r.SteadyBound.Value/r.SteadyMSE.Value))
		}
	case r.stable != nil:
		p.Answer("There is no steady state to report: %s.", r.SteadyMSE.Absent)
	default:
		p.Answer("The exact engine cannot say: %s. A simulation can estimate it.", r.SteadyMSE.Absent)
	}
	if r.steadyAccuracy.Order > 0 {
		p.Answer("That is from an expansion %v.", r.steadyAccuracy)
	}
	for _, note := range r.Notes {
		p.Answer("Warning: %s.", note)
	}
}
