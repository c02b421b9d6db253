package estimate_test

import (
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/estimate"
	"github.com/lsalab/lsalab/pkg/internal/testproblem"
)

// The reference solves each least-squares problem afresh.
func TestLSPEFollowsItsRecursion(t *testing.T) {
	const d, lambda, gamma, samples = 3, 0.6, 0.9, 40
	p := testproblem.Process(t, testproblem.Rewards(testproblem.Rand(4), 8, d, 3, true))
	a, gram := mat.NewDense(d, d, nil), mat.NewDense(d, d, nil)
	b, z, theta := mat.NewVecDense(d, nil), mat.NewVecDense(d, nil), mat.NewVecDense(d, nil)
	for _, s := range walk(p, 1, samples) {
		phi := mat.NewVecDense(d, s.Features)
		for i := 0; gram.At(d-1, d-1) == 0 && i < d; i++ {
			gram.Set(i, i, mat.Dot(phi, phi))
		}
		var difference, residual, move mat.VecDense
		difference.AddScaledVec(phi, -gamma, mat.NewVecDense(d, s.Next))
		z.AddScaledVec(phi, gamma*lambda, z)
		a.RankOne(a, -1, z, &difference)
		b.AddScaledVec(b, s.Reward, z)
		gram.RankOne(gram, 1, phi, phi)
		residual.MulVec(a, theta)
		residual.AddVec(&residual, b)
		if err := move.SolveVec(gram, &residual); err != nil {
			t.Fatal(err)
		}
		theta.AddVec(theta, &move)
		if s.Terminal {
			z.Zero()
		}
	}
	wantClose(t, "θ", feed(must(estimate.NewLSPE(lambda, gamma)), p, 1, samples).Theta, theta.RawVector().Data, 1e-10)
}

// On a log, whose states appear one by one, it ends within a tenth of a standard error of LSTD.
func TestLSPEApproachesLSTD(t *testing.T) {
	rows := record(testproblem.Process(t, testproblem.Rewards(testproblem.Rand(5), 7, 0, 4, true)), 1, 100_000)
	lstd := must(estimate.Fit(t.Context(), logOf(rows), must(estimate.NewLSTD(0, 0.9)), estimate.FitOptions{}))
	lspe := must(estimate.Fit(t.Context(), logOf(rows), must(estimate.NewLSPE(0, 0.9)), estimate.FitOptions{}))
	if distance := floats.Distance(lstd.Theta, lspe.Theta, 2); !(distance > 0 && distance < 0.1*floats.Norm(lstd.StdErr, 2)) {
		t.Errorf("LSPE gives %v, and LSTD %v ± %v", lspe.Theta, lstd.Theta, lstd.StdErr)
	}
}
