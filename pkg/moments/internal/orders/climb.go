package orders

import (
	"context"
	"errors"

	"github.com/lsalab/lsalab/pkg/internal/absent"
	"github.com/lsalab/lsalab/pkg/internal/progress"
)

const (
	// Task names the work in progress reports.
	Task = "order of the expansion"
	// maxOrder ends a series that still creeps. Its polynomials would start to lose digits.
	maxOrder = 40

	// The solvers aim at finestShare of the tolerance. While the last order's change is far larger,
	// they aim at coarseShare of that, which is about the change two orders on, and at most at coarsest.
	finestShare, coarseShare, coarsest = 0.1, 2e-3, 1e-3
	// noiseShare is the share of their aim that the solvers' errors reach. They stop once two
	// approximations agree that well, and return the better one.
	noiseShare = 0.5

	errStalled = absent.Absent("higher orders do not improve it, as happens at large steps and near the edge of stability")
)

// Climb raises the order of some series.
type Climb struct {
	Tolerance float64
	Limit     float64 // on all the work, in nanoseconds
	// FirstLimit, if it is larger, holds up to MinOrder, without which there is no answer at all.
	FirstLimit float64
	Work       Work

	// Cost returns a number to which the work at an order is about proportional, or why the order
	// is out of reach.
	Cost func(order int) (float64, error)

	began float64 // the work before the present order
}

// Rung is what a [Climb] asks for at one order.
type Rung struct {
	Order     int
	Tolerance float64 // for the solvers
	Open      []int   // the series that need a term
}

// Noise returns the relative error that a term may have from its solvers.
func (r Rung) Noise() float64 { return noiseShare * r.Tolerance }

// Run calls compute for one order after another, as long as some series is open. Compute gives
// terms to [Climb.Add]. If it returns an [absent.Absent], that closes the series that it left out.
func (c *Climb) Run(ctx context.Context, all []*Series, compute func(context.Context, Rung) error) error {
	for order := 0; ; order++ {
		rung := c.plan(all, order)
		if len(rung.Open) == 0 {
			return ctx.Err()
		}
		progress.Report(ctx, Task, int64(order), 0)
		if err := c.attempt(ctx, all, rung, compute); err != nil {
			return err
		}
	}
}

// Only is Run for one order, in empty series.
func (c *Climb) Only(ctx context.Context, all []*Series, order int, compute func(context.Context, Rung) error) error {
	if _, err := c.Cost(order); err != nil || len(all) == 0 {
		return err
	}
	rung := Rung{Order: order, Tolerance: min(finestShare*c.Tolerance, coarsest)}
	for i, s := range all {
		s.Terms, rung.Open = make([]Term, order), append(rung.Open, i)
	}
	return c.attempt(ctx, all, rung, compute)
}

func (c *Climb) attempt(ctx context.Context, all []*Series, rung Rung, compute func(context.Context, Rung) error) error {
	c.began = c.Work.Spent
	err := c.Work.Within(progress.With(ctx, nil), c.limit(rung.Order), func(ctx context.Context) error { return compute(ctx, rung) })
	if err != nil && absent.Of(err) == "" {
		return err
	}
	for _, i := range rung.Open {
		if len(all[i].Terms) == rung.Order && all[i].Closed == "" {
			all[i].Closed = c.failure(rung.Order, err)
		}
	}
	return nil
}

// Add gives a series its term of the present order, unless it lacks an earlier one.
func (c *Climb) Add(s *Series, rung Rung, term Term) {
	if len(s.Terms) == rung.Order {
		term.Noise = rung.Noise()
		s.Terms, s.cost = append(s.Terms, term), c.Work.Spent-c.began
	}
}

// plan closes the series that should not go on to an order, and lists the others.
func (c *Climb) plan(all []*Series, order int) Rung {
	// An order below the least is of use only if that is reached too.
	needed, growth := max(order, MinOrder), 0.0
	_, unreachable := c.Cost(needed)
	last, _ := c.Cost(max(order-1, 0))
	for next := order; next <= needed; next++ {
		cost, _ := c.Cost(next)
		growth += cost / last
	}
	rung, change := Rung{Order: order}, 0.0
	for i, s := range all {
		switch {
		case s.Closed != "" || len(s.Terms) < order || s.converged(c.Tolerance):
		case unreachable != nil:
			s.Closed = c.failure(needed, unreachable)
		case order > maxOrder || s.stalled():
			s.Closed = errStalled
		case c.Work.Spent+growth*s.cost > c.limit(order):
			s.Closed = absent.Because("order %d would take the work to about %.2g s, past its limit of %.3g s",
				needed, (c.Work.Spent+growth*s.cost)/1e9, c.limit(order)/1e9)
		default:
			rung.Open, change = append(rung.Open, i), max(change, s.change(order-1))
		}
	}
	rung.Tolerance = min(max(finestShare*c.Tolerance, coarseShare*change), coarsest)
	return rung
}

func (c *Climb) limit(order int) float64 {
	if order <= MinOrder {
		return max(c.Limit, c.FirstLimit)
	}
	return c.Limit
}

func (c *Climb) failure(order int, err error) absent.Absent {
	if errors.Is(err, errWork) {
		return absent.Because("order %d passes the limit on work, of %.3g s", order, c.limit(order)/1e9)
	}
	return absent.Because("at order %d %v", order, err)
}
