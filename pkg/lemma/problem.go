package lemma

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/bounds"
	"github.com/lsalab/lsalab/pkg/internal/absent"
	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/internal/remark2"
	"github.com/lsalab/lsalab/pkg/lsa"
)

// Limits on the size of a problem, as the package's overview states them.
const (
	maxVisits = 1e5
	maxWork   = 1e9
)

// problem is a system as the proofs see it: centred, scaled and dense.
type problem struct {
	*model.System
	opts     Options
	c        lsa.Constants
	kappa    bounds.Kappa
	mean     *mat.Dense    // Ā
	lyapunov *mat.SymDense // P
	updates  []*mat.Dense  // [A b] of each outcome
	possible []int32       // the outcomes that some node can draw
}

func open(ctx context.Context, sys *lsa.System, opts Options) (*problem, error) {
	p := &problem{System: model.Of(sys), opts: opts}
	if p.System == nil {
		return nil, errors.New("the system is nil or empty")
	}
	if err := cmp.Or(opts.check(p.Dim), p.checkSize(1)); err != nil {
		return nil, err
	}
	var err error
	p.c, err = sys.Constants(ctx)
	if err != nil {
		return nil, err
	}
	if p.c.Still > 0 {
		return nil, lsa.Absent("the features are linearly dependent, so Ā is singular and the lemmas have no P: drop the redundant ones")
	}
	p.kappa, err = bounds.Kappas(p.c, bounds.Options{Sharp: opts.Sharp})
	if err != nil {
		return nil, err
	}
	target, err := sys.FixedPoint(ctx)
	if err != nil {
		return nil, err
	}
	mean, _, err := sys.Mean(ctx)
	if err != nil {
		return nil, err
	}
	p.mean = times(1/p.c.Scale, mean)
	p.centre(target)
	p.lyapunov, err = lsa.Lyapunov(p.mean)
	return p, err
}

func (p *problem) centre(target []float64) {
	p.updates = make([]*mat.Dense, len(p.Next))
	var u model.Update
	for _, law := range p.Laws {
		for _, x := range law.Outcome {
			if p.updates[x] != nil {
				continue
			}
			p.Update(int(x), &u)
			u.Centre(target)
			a, b := u.Matrices()
			var both mat.Dense
			both.Augment(a, mat.NewVecDense(p.Dim, b))
			p.updates[x], p.possible = times(1/p.c.Scale, &both), append(p.possible, x)
		}
	}
}

func (p *problem) checkSize(tau int64) error {
	transitions := 0
	for _, law := range p.Laws {
		transitions += len(law.Outcome)
	}
	if visits := float64(transitions) * float64(tau); visits > maxVisits || visits*math.Pow(float64(2*p.Dim+1), 3) > maxWork {
		return absent.Because("%d transitions in dimension %d, over %d steps, are past the size limit of the lemmas", transitions, p.Dim, tau)
	}
	return nil
}

// window returns the scaled steps ε_{k−τ}, …, ε_k, if they meet Lemma 3's hypothesis.
func (p *problem) window(schedule lsa.Schedule, k int64) ([]float64, error) {
	if err := checkTime(schedule, k); err != nil {
		return nil, err
	}
	tau, err := p.c.Tau(remark2.Delta(schedule.At(k), p.c.Scale))
	if err != nil {
		return nil, err
	}
	if err := p.checkSize(tau); err != nil {
		return nil, err
	}
	if k < tau {
		return nil, absent.Because("k = %d is below the mixing time, %d", k, tau)
	}
	steps := make([]float64, tau+1)
	for i := range steps {
		j := k - tau + int64(i)
		if err := schedule.Check(j); err != nil {
			return nil, err
		}
		steps[i] = remark2.Step(schedule.At(j), p.c.Scale)
		if i > 0 && steps[i] > steps[i-1]*(1+1e-13) {
			return nil, absent.Because("the steps must not grow, and they do at k = %d", j)
		}
	}
	if size := steps[0] * float64(tau); size > 0.25 {
		return nil, absent.Because("the step is too large: with τ = %d, ετ is %s, and must be at most 1/4", tau, remark2.Format(size))
	}
	return steps, nil
}

// late is a time past any mixing time, at which a constant step's window is taken.
const late = math.MaxInt64

func checkTime(schedule lsa.Schedule, k int64) error {
	if k < 0 {
		return fmt.Errorf("the time must not be negative, and is %d", k)
	}
	return schedule.Check(k)
}

// direction sets g to A(x)θ + b(x).
func (p *problem) direction(g []float64, x int32, theta []float64) {
	for i := range g {
		row := p.updates[x].RawRowView(i)
		g[i] = floats.Dot(row[:p.Dim], theta) + row[p.Dim]
	}
}
