package estimate

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/internal/linalg"
	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/td"
)

// maxLSPE limits the features of LSPE, at which a sample takes about a millisecond.
const maxLSPE = 1000

// LSPE is least-squares policy evaluation, LSPE(λ), with step 1 (Nedić and Bertsekas, 2003). After
// each sample it moves θ by the least-squares fit of all the TD(λ) updates so far:
//
//	θ += B⁻¹ Σ_k (A(X_k) θ + b(X_k)),  B = δI + Σ_k φ_k φ_kᵀ.
//
// It starts from 0, and δ is the first ‖φ‖² that is not 0. On policy it approaches [LSTD] faster
// than either approaches θ*; off policy it can diverge. Its intervals are LSTD's, widened by the
// distance between the two. With d features a sample costs O(d²).
type LSPE struct {
	lstd        *LSTD
	name        string
	regulariser float64
	a, inverse  [][]float64 // the rows of Σ A and of B⁻¹
	b, theta    []float64
	scratch     []float64
}

// NewLSPE returns LSPE(λ), for a λ and a discount from 0 to 1.
func NewLSPE(lambda, discount float64) (*LSPE, error) {
	lstd, err := NewLSTD(lambda, discount)
	if err != nil {
		return nil, err
	}
	return &LSPE{lstd: lstd, name: fmt.Sprintf("LSPE(%v)", lambda)}, nil
}

// Observe implements [Estimator].
func (l *LSPE) Observe(sample td.Sample) error {
	if l == nil || l.lstd == nil {
		return errNoEstimator
	}
	if d := len(sample.Features); d > maxLSPE {
		return fmt.Errorf("there are %d features, and LSPE takes %d: use LSTD or an iterative method", d, maxLSPE)
	}
	term, err := l.lstd.observe(sample)
	if err != nil {
		return err
	}
	if l.regulariser == 0 {
		l.regulariser = floats.Dot(sample.Features, sample.Features)
	}
	if l.regulariser == 0 {
		return nil // no feature has been met, so there is nothing to move
	}
	l.widen(len(sample.Features))
	term.U.AddTo(l.b, term.C)
	for k, u := range term.U.Value {
		term.V.AddTo(l.a[term.U.Position(k)], u)
	}
	l.addToGram(model.Compress(sample.Features))

	residual := l.scratch
	for i, row := range l.a {
		residual[i] = floats.Dot(row, l.theta) + l.b[i]
	}
	for i, row := range l.inverse {
		l.theta[i] += floats.Dot(row, residual)
	}
	return nil
}

// widen makes room for d features.
func (l *LSPE) widen(d int) {
	old := len(l.theta)
	if d == old {
		return
	}
	l.a, l.inverse, l.b, l.theta, l.scratch = grow(l.a, d), grow(l.inverse, d), grow(l.b, d), grow(l.theta, d), grow(l.scratch, d)
	for i := range d {
		l.a[i], l.inverse[i] = grow(l.a[i], d), grow(l.inverse[i], d)
		if i >= old {
			l.inverse[i][i] = 1 / l.regulariser
		}
	}
}

// addToGram adds φφᵀ to B, by the Sherman-Morrison formula for its inverse.
func (l *LSPE) addToGram(phi model.Vector) {
	solved := l.scratch
	for i, row := range l.inverse {
		solved[i] = phi.Dot(row)
	}
	denominator := 1 + phi.Dot(solved)
	for i, row := range l.inverse {
		if solved[i] != 0 {
			floats.AddScaled(row, -solved[i]/denominator, solved)
		}
	}
}

// Break implements [Estimator].
func (l *LSPE) Break() {
	if l != nil {
		l.lstd.Break()
	}
}

func (l *LSPE) turnTo(run int) {
	if l != nil {
		l.lstd.turnTo(run)
	}
}

// Estimate implements [Estimator]. The error is an [lsa.Absent] if [LSTD]'s is, or if the
// iterates have overflowed.
func (l *LSPE) Estimate() (*Estimate, error) {
	if l == nil || l.lstd == nil {
		return nil, errNoEstimator
	}
	return allFeatures(l, l.lstd.features)
}

func (l *LSPE) estimate(features []int, names []string) (*Estimate, error) {
	e, err := l.lstd.estimate(features, names)
	if err != nil {
		return nil, err
	}
	all, theta := grow(slices.Clip(l.theta), l.lstd.features), make([]float64, len(features))
	for i, feature := range features {
		theta[i] = all[feature]
	}
	if !finite(theta) {
		return nil, lsa.Absent(l.name + " diverged, as it can off policy: LSTD does not iterate")
	}
	if e.span != nil { // Only rounding has moved θ off it.
		theta = linalg.MulVec(e.span, linalg.MulVec(e.span.T(), theta))
	}
	e.moveTo(theta, l.name)
	return e, nil
}
