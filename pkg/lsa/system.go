package lsa

import (
	"context"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/markov"
)

// Spec describes the recursion (1) on a finite chain with N states,
//
//	θ_{k+1} = θ_k + ε (A(X_k) θ_k + b(X_k)).
//
// It need not be centred or scaled.
type Spec struct {
	Transition [][]float64   // N×N, with rows that sum to 1
	A          [][][]float64 // N×d×d
	B          [][]float64   // N×d
	Start      []float64     // the law of X_0; nil for the stationary one
	Theta0     []float64     // nil for zeros
}

type handle = model.Handle //nolint:unused // Package model reaches it through its methods.

// System is a recursion driven by a finite Markov chain, which is what the exact
// engine needs. Make one with [New], or from a TD method with package td.
//
// A System is immutable and safe for concurrent use. It is cheap to make: each
// derived quantity is computed on first use, and kept. A copy of a System is the same system.
//
// A type of your own that embeds a System is a [Model], but no System: it may have changed
// the updates, so it is simulated through its own methods. Its exact error is absent, with
// a reason that says so. For the exact error of the embedded System, pass that.
type System struct {
	handle //nolint:unused // As above.
}

// New checks a spec and returns its system.
func New(spec Spec) (*System, error) {
	chain, err := markov.New(spec.Transition)
	if err != nil {
		return nil, fmt.Errorf("transition: %w", err)
	}
	n := chain.States()
	if len(spec.A) != n {
		return nil, fmt.Errorf("A has %d matrices, and needs one for each of the %d states", len(spec.A), n) //nolint:staticcheck // A is a name.
	}
	d := len(spec.A[0])
	theta0, err := model.CheckTheta0(spec.Theta0, d)
	if err != nil {
		return nil, err
	}
	if err := model.CheckMatrix("b", spec.B, n, d); err != nil {
		return nil, err
	}
	m := &model.System{Dim: d, Theta0: theta0, States: n, Laws: make([]model.Law, n), Next: make([]int32, n)}
	a, b := make([][]float64, n), slices.Concat(spec.B...)
	for i := range n {
		if err := model.CheckMatrix(fmt.Sprintf("A[%d]", i), spec.A[i], d, d); err != nil {
			return nil, err
		}
		a[i], m.Next[i] = slices.Concat(spec.A[i]...), int32(i)
		for j, p := range chain.Row(i) {
			m.Laws[i].Add(j, p)
		}
	}
	m.Update = func(x int, u *model.Update) { u.SetDense(a[x], b[x*d:][:d]) }
	if spec.Start != nil {
		start, err := model.CheckLaw("initial law", spec.Start, n)
		if err != nil {
			return nil, err
		}
		m.Initial = model.NewLaw(start)
	}
	return model.Seal(new(System), m), nil
}

// Theta0 returns θ₀.
func (s *System) Theta0() []float64 {
	m, err := model.Open(s)
	if err != nil {
		return nil
	}
	return slices.Clone(m.Theta0)
}

// WithTheta0 returns the same recursion, started at theta0.
func (s *System) WithTheta0(theta0 []float64) (*System, error) {
	m, err := model.Open(s)
	if err != nil {
		return nil, err
	}
	theta0, err = model.CheckTheta0(theta0, m.Dim)
	if err != nil {
		return nil, err
	}
	return model.Seal(new(System), m.From(theta0)), nil
}

// Chain returns the chain that drives the system. For TD it is the chain of the
// states Z_k, with restarts.
func (s *System) Chain() *markov.Chain {
	m, err := model.Open(s)
	if err != nil {
		return nil
	}
	return (*markov.Chain)(m.Chain())
}

// Outcomes yields the update of each value that X_k can take: a state of a [Spec],
// in order, or a transition for TD.
func (s *System) Outcomes() iter.Seq[*Update] {
	return func(yield func(*Update) bool) {
		m, err := model.Open(s)
		if err != nil {
			return
		}
		for x := range m.Next {
			u := new(model.Update)
			m.Update(x, u)
			if !yield((*Update)(u)) {
				return
			}
		}
	}
}

// Updates implements [Source]. It yields nothing if the start is left to a
// stationary law that is not unique.
func (s *System) Updates(rng *rand.Rand) iter.Seq[*Update] {
	return func(yield func(*Update) bool) {
		m, err := model.Open(s)
		if err != nil {
			return
		}
		update := m.Updater()
		for x := range m.Walk(rng) {
			if !yield((*Update)(update(x))) {
				return
			}
		}
	}
}

// Mean implements [Model]. On a periodic chain the limits are averages over a period.
func (s *System) Mean(ctx context.Context) (*mat.Dense, []float64, error) {
	m, err := model.Open(s)
	if err != nil {
		return nil, nil, err
	}
	mean, err := m.Mean(ctx)
	if err != nil {
		return nil, nil, err
	}
	return mat.DenseCopyOf(mean.A), slices.Clone(mean.B), nil
}

// FixedPoint implements [Source]. Linearly dependent features make Ā singular, and θ* is then the
// solution that the updates reach from θ₀, which for the built-in methods is the nearest one.
func (s *System) FixedPoint(ctx context.Context) ([]float64, error) {
	m, err := model.Open(s)
	if err != nil {
		return nil, err
	}
	theta, err := m.FixedPoint(ctx)
	return slices.Clone(theta), err
}
