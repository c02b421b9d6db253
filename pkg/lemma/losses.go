package lemma

import (
	"cmp"
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/bounds"
	"github.com/lsalab/lsalab/pkg/internal/absent"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/moments"
)

// maxUnknowns limits the dense solve of [Losses].
const maxUnknowns = 2500

// Loss is one step of the proof of Theorem 7, in steady state.
type Loss struct {
	Name   string
	Bound  float64 // on the mean-square error, once this step is taken
	Factor float64 // Bound over the one before
}

// Losses follows the proof of Theorem 7 in steady state, where the drift of ΘᵀPΘ
// is 0. With g = A(X)Θ + b(X), the mean-square error m then obeys
//
//	m = 2 E ΘᵀP(g − ĀΘ) + ε E gᵀPg.
//
// The five results are m itself; the right side once Lemma 4 has bounded its
// second term; once Lemma 5 has bounded its first; Lemma 6's κ̃₂ετ/0.9; and the
// second term of (12), which is γ/γ_min times larger. Of the options it uses Sharp.
//
// It needs a step that Theorem 7 admits, noise at θ*, and states × (d + 1)² ≤ 2500.
func Losses(ctx context.Context, sys *lsa.System, step float64, opts Options) ([]Loss, error) {
	w, err := openWindow(ctx, sys, lsa.Constant(step), late, opts)
	if err != nil {
		return nil, err
	}
	theorem, err := bounds.Steady(w.c, step, bounds.Options{Sharp: opts.Sharp})
	if err != nil {
		return nil, err
	}
	eps, gamma := w.steps[0], w.c.GammaMax
	energy, err := w.steadyEnergy(eps)
	if err != nil {
		return nil, err
	}
	limit, err := moments.Steady(ctx, sys, step, lsa.Metric{})
	if err != nil {
		return nil, err
	}
	m := limit.MSE
	if m <= 0 {
		return nil, lsa.Absent("there is no noise at θ*, so the error tends to 0 and no ratio to it exists")
	}
	lemma4 := 2 * eps * gamma * (m + square(w.c.BMax))
	losses := []Loss{
		{Name: "exact", Bound: m, Factor: 1},
		{Name: "Lemma 4", Bound: m - eps*energy + lemma4},
		{Name: "Lemma 5", Bound: 2*eps*w.tau()*(w.kappa.One*m+w.kappa.Two) + lemma4},
		{Name: "Lemma 6", Bound: w.kappa.TwoTilde * eps * w.tau() / 0.9},
		{Name: "change of norm", Bound: theorem},
	}
	for i := 1; i < len(losses); i++ {
		losses[i].Factor = losses[i].Bound / losses[i-1].Bound
	}
	return losses, nil
}

// steadyEnergy returns the limit of E gᵀPg. With z = (Θ/b, 1), it solves for the mean
// of z ⊗ z on each node, which one step must leave as it is.
//
// Θ is measured in units of b = max‖b(x)‖ so that the condition number reflects the
// step alone. Large noise would otherwise make gonum warn of equations that are easy.
func (p *problem) steadyEnergy(eps float64) (float64, error) {
	n := p.Dim + 1
	size := n * n
	if len(p.Laws)*size > maxUnknowns {
		return 0, absent.Because("%d states in dimension %d are past the size limit of this breakdown", len(p.Laws), p.Dim)
	}
	total, unit := len(p.Laws)*size, cmp.Or(p.c.BMax, 1)
	balance, energy := mat.NewDense(total, total, nil), mat.NewVecDense(total, nil)
	for node, law := range p.Laws {
		for i, x := range law.Outcome {
			update := mat.DenseCopyOf(p.updates[x])
			noise := update.ColView(p.Dim).(*mat.VecDense)
			noise.ScaleVec(1/unit, noise)

			step, pair := mat.NewDense(n, n, nil), new(mat.Dense)
			step.Copy(times(eps, update))
			shift(step, 1)
			pair.Kronecker(step, step)
			to := int(p.Next[x])
			block := balance.Slice(to*size, (to+1)*size, node*size, (node+1)*size).(*mat.Dense)
			block.Add(block, times(law.Probability[i], pair))

			weight := product(update.T(), p.lyapunov, update)
			part := energy.SliceVec(node*size, (node+1)*size).(*mat.VecDense)
			part.AddScaledVec(part, law.Probability[i], mat.NewVecDense(size, weight.RawMatrix().Data))
		}
	}
	shift(balance, -1)
	// The last equation follows from the others. In its place, the probabilities sum to 1.
	right := mat.NewVecDense(total, nil)
	right.SetVec(total-1, 1)
	for node := range p.Laws {
		balance.Set(total-1, (node+1)*size-1, 1)
	}
	var second mat.VecDense
	if err := second.SolveVec(balance, right); err != nil {
		return 0, lsa.Absent("the step is too small for this breakdown to be accurate")
	}
	return square(unit) * mat.Dot(energy, &second), nil
}
