package analysis

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/lsalab/lsalab/pkg/internal/page"
	"github.com/lsalab/lsalab/pkg/lsa"
)

// String returns the guarantees in plain words.
func (g *Guarantees) String() string { return g.page().String() }

// HTML returns the same words as a table that wraps.
func (g *Guarantees) HTML() string { return g.page().HTML() }

func (g *Guarantees) page() *page.Page {
	p := new(page.Page)
	g.describeConstants(p)
	var curves []lsa.Curve
	for _, s := range g.statements() {
		p.Ask(fmt.Sprintf("%s on %s (%s)", s.name, s.quantity(), s.provenance()))
		g.describeStatement(p, s)
		if s.reason == "" {
			s.bound.Name = s.name
			if s.order > 2 {
				s.bound.Name += fmt.Sprintf(" (order %d)", s.order)
			}
			curves = append(curves, s.bound)
		}
	}
	if len(g.question.At) > 0 && len(curves) > 0 {
		heading := "After k updates, from ‖θ₀ − θ*‖ = " + short(g.known.InitialError)
		if g.question.Step == nil {
			heading += ", each theorem at its own step"
		}
		p.Ask(heading)
		describeCurves(p, curves)
	}
	return p
}

var superscript = strings.NewReplacer("0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹")

func (t theorem) quantity() string {
	return "E‖θ − θ*‖" + superscript.Replace(strconv.Itoa(t.order))
}

// provenance says whose statement a theorem is.
func (t theorem) provenance() string {
	switch {
	case t.corrected && t.sharp:
		return "corrected by us, with our sharper κ"
	case t.corrected:
		return "corrected by us"
	case t.sharp:
		return "with our sharper κ"
	}
	return "as printed"
}

func (g *Guarantees) describeConstants(p *page.Page) {
	c := g.constants
	p.Ask("The constants")
	if c.Scale > 1 {
		p.Answer("Remark 2 divides A and b by %s, and multiplies the step by it. These constants are the scaled ones. "+
			"Steps and errors are in your units.", short(c.Scale))
	}
	list := fmt.Sprintf("A_max = %s, b_max = %s, γ_min = %s, γ_max = %s", short(c.AMax), short(c.BMax), short(c.GammaMin), short(c.GammaMax))
	if c.Contraction > 0 {
		list += ", μ = " + short(c.Contraction)
	}
	p.Answer("%s.", list)
	addNotes(p, g.assumed())
}

// assumed returns what was supplied in place of something that the user did not give.
func (g *Guarantees) assumed() []string {
	var notes []string
	k := g.known
	if k.Contraction != nil {
		notes = append(notes, "the eigenvalues of P are bounded by γ_min ≥ 1/(2·A_max) and γ_max ≤ 1/(2μ)")
	}
	if k.GammaMax != nil && k.GammaMin == nil {
		notes = append(notes, "γ_min is taken as 1/(2·A_max), the least that it can be")
	}
	if k.MixingRate != nil && *k.MixingRate > 0 && k.MixingConstant == nil && k.TVConstant == nil {
		notes = append(notes, fmt.Sprintf("the mixing rate has no constant, so the chain is assumed to be within %vᵏ of its stationary law in total variation", *k.MixingRate))
	}
	if k.Tau != nil && *k.Tau > 1 { // independent noise does have τ = 1 at every step
		notes = append(notes, fmt.Sprintf("τ = %d is assumed at every step, although a Markov chain's τ usually grows as the step falls", *k.Tau))
	}
	return notes
}

// gaps says why a theorem that applies has no value at some times, and where Theorem 11 starts.
func (g *Guarantees) gaps() []string {
	var all []string
	for _, s := range g.statements() {
		if s.reason == "" {
			all = append(all, remarks(s.bound)...)
		}
	}
	return all
}

func (g *Guarantees) describeStatement(p *page.Page, s statement) {
	if s.maxStep.Absent == "" {
		p.Answer("The largest admissible step is %s.", roundedDown(s.maxStep.Value))
	}
	if s.goal != nil && s.reason == "" {
		g.describeGoal(p, s)
	}
	switch q := g.question; {
	case s.reason != "":
		p.Answer("No bound: %s.", s.reason)
		if s.step.Value < s.maxStep.Value {
			p.Answer("A smaller step can be refused all the same, because τ jumps up as the step falls.")
		}
	case q.Decay != nil:
		p.Answer("It applies to the steps %v, from the time k₀ given below.", q.schedule(*q.Step))
	default:
		p.Answer("At %s it holds from k = τ = %s on, and tends to %v.", g.nameStep(s), whole(int64(s.tau.Value)), s.steady)
	}
}

// nameStep says at which step a statement was evaluated.
func (g *Guarantees) nameStep(s statement) string {
	switch {
	case g.question.Step != nil:
		return fmt.Sprint("step ", *g.question.Step)
	case s.goal != nil && s.goal.reason != "":
		return "the largest step"
	}
	return "that step"
}

func (g *Guarantees) describeGoal(p *page.Page, s statement) {
	switch q, answer := g.question, s.goal; {
	case answer.reason != "" && q.Budget != nil:
		p.Answer("No step is best: %s.", answer.reason)
	case answer.reason != "":
		p.Answer("The target is out of reach: %s.", answer.reason)
	case q.Budget != nil:
		p.Answer("After %s updates the least bound is %s, with step %s.", whole(answer.samples), short(answer.mse), s.typable(answer.mse*(1+lastDigit)))
	default:
		p.Answer("The target %v is guaranteed after %s updates of step %s.", *q.Target, whole(answer.samples), s.typable(*q.Target))
	}
}

// typable returns the goal's step to the fewest digits, from four on, that keep its bound within a level.
// The best step often lies on a jump of τ, where rounding would lose the guarantee.
func (s statement) typable(level float64) string {
	const fewestDigits, allDigits = 4, 17
	for digits := fewestDigits; digits < allDigits; digits++ {
		unit := math.Pow10(int(math.Floor(math.Log10(s.goal.step))) - digits + 1)
		for _, round := range []func(float64) float64{math.Round, math.Floor, math.Ceil} {
			text := strconv.FormatFloat(round(s.goal.step/unit)*unit, 'g', digits, 64)
			if step, err := strconv.ParseFloat(text, 64); err == nil && s.at(step, s.goal.samples) <= level {
				return text
			}
		}
	}
	return fmt.Sprint(s.goal.step)
}
