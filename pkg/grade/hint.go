package grade

import (
	"math"
	"slices"
)

// Hint tells a student what they probably did, without giving the answer.
type Hint string

// Hints for the classic mistakes.
const (
	Transposed Hint = "This solves ĀP + PĀᵀ = −I. Equation (5) has the transpose on the other side:\n" +
		"ĀᵀP + PĀ = −I. The two agree for a symmetric Ā, so try one that is not."
	Frobenius Hint = "This comes from the Frobenius norm, which is what gonum's mat.Norm(a, 2) returns.\n" +
		"The paper's norm is the induced one: the most that A can stretch a unit vector."
	CentringSign Hint = "The sign of Aθ* is wrong (Section 3 of the preprint has the same slip).\n" +
		"Put θ = Θ + θ* into Aθ + b and collect what does not multiply Θ. It must average to 0."
	StaleTrace Hint = "The trace was kept across the end of an episode. States of one episode deserve\n" +
		"no credit for the rewards of the next: clear it after a terminal step."
)

// Mistake is a wrong result that has a known cause.
type Mistake struct {
	result any
	hint   Hint
}

// If returns the mistake whose sign is this result.
func (h Hint) If(result any) Mistake { return Mistake{result, h} }

// diagnose explains why got is not want, or returns the empty hint.
func diagnose(got, want value, mistakes []Mistake) Hint {
	for _, m := range mistakes {
		if got.equals(valueOf(m.result)) {
			return m.hint
		}
	}
	switch {
	case got.shape() != want.shape():
		return "The sizes differ. Check the length of each slice that you return."
	case slices.ContainsFunc(got.numbers(), math.IsNaN):
		return "NaN comes from 0/0, ∞ − ∞, 0 × ∞, or the root or logarithm of a negative number."
	case want.numeric() && got.equals(want.negated()):
		return "Only the sign is wrong."
	case !want.whole && got.within(want, 1e-3):
		return "This is close, but 6 digits must agree. Did an iteration stop early, or is a small term missing?"
	}
	return ""
}
