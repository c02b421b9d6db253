package estimate

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/internal/progress"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/simulate"
	"github.com/lsalab/lsalab/pkg/td"
)

// maxErrors limits the runs of a simulation times its distinct times.
const maxErrors = 100_000_000

// SimulateLSTD estimates the plan's metric for LSTD(λ) on a process, at each of the
// plan's times. The plan's step, average and radius play no part, so one plan serves
// LSTD and the iterative methods that it is compared with.
//
// A point is absent if at that time the samples of some run do not determine θ.
func SimulateLSTD(ctx context.Context, p *td.Process, lambda float64, plan lsa.Plan, opts simulate.Options) (lsa.Curve, error) {
	times, runs := slices.Compact(slices.Sorted(slices.Values(plan.At))), cmp.Or(opts.Runs, 1000)
	switch {
	case runs < 0 || opts.Workers < 0:
		return lsa.Curve{}, fmt.Errorf("runs and workers must not be negative, and are %d and %d", runs, opts.Workers)
	case runs > maxErrors/max(1, len(times)):
		return lsa.Curve{}, fmt.Errorf("%d runs at %d times are past the limit of %d errors", runs, len(times), maxErrors)
	case opts.Episodes:
		return lsa.Curve{}, errors.New("LSTD is simulated by samples, not by episodes")
	}
	src, err := p.Model(td.Method{Lambda: lambda})
	if err := cmp.Or(err, lsa.Plan{Step: lsa.Constant(1), At: times}.Check()); err != nil {
		return lsa.Curve{}, err
	}
	curve := lsa.Curve{Name: fmt.Sprintf("LSTD(%v)", lambda), Kind: lsa.Simulated, Quantity: plan.Metric.String(), Runs: runs}
	metric, err := plan.Metric.For(ctx, src)
	if reason := lsa.Reason(err); reason != "" {
		curve.Points = reason.At(plan.At...)
		return curve, nil
	} else if err != nil {
		return lsa.Curve{}, err
	}

	span, err := model.Of(src).Span(ctx)
	if err != nil && lsa.Reason(err) == "" {
		return lsa.Curve{}, err
	}
	errs, err := lstdErrors(ctx, src, span.Basis, metric, times, runs, opts)
	if err != nil {
		return lsa.Curve{}, err
	}
	for _, k := range plan.At {
		i, _ := slices.BinarySearch(times, k)
		curve.Points = append(curve.Points, summarize(k, errs[i*runs:][:runs]))
	}
	return curve, nil
}

// lstdErrors returns the errors of all runs at the first time, then at the second, and
// so on. An error is NaN where there is no estimate.
func lstdErrors(ctx context.Context, src lsa.Source, span *mat.Dense, metric lsa.Metric, times []int64, runs int, opts simulate.Options) ([]float64, error) {
	errs := slices.Repeat([]float64{math.NaN()}, len(times)*runs)
	var group errgroup.Group
	group.SetLimit(cmp.Or(opts.Workers, runtime.GOMAXPROCS(0)))
	for run := 0; run < runs && ctx.Err() == nil; run++ {
		progress.Report(ctx, "LSTD runs", int64(run), int64(runs))
		group.Go(func() error {
			var seed [32]byte
			binary.LittleEndian.PutUint64(seed[:], opts.Seed)
			binary.LittleEndian.PutUint64(seed[8:], uint64(run))
			return solveAt(ctx, src, span, rand.New(rand.NewChaCha8(seed)), times, func(i int, theta []float64) {
				errs[i*runs+run] = metric.Eval(theta)
			})
		})
	}
	return errs, cmp.Or(group.Wait(), ctx.Err())
}

// solveAt makes one run, and visits the solution at each of the increasing times that has one.
func solveAt(ctx context.Context, src lsa.Source, span *mat.Dense, rng *rand.Rand, times []int64, visit func(i int, theta []float64)) error {
	d := len(src.Theta0())
	a, b := mat.NewDense(d, d, nil), make([]float64, d)
	i, k := 0, int64(0)
	for update := range src.Updates(rng) {
		if i == len(times) || k%reportEvery == 0 && ctx.Err() != nil {
			break
		}
		if k == times[i] {
			if system, err := factorize(a, span); err == nil {
				if theta, err := system.solve(a, b, src.Theta0()); err == nil {
					visit(i, theta)
				}
			}
			i++
		}
		(*model.Update)(update).AddTo(a.RawMatrix().Data, b, 1)
		k++
	}
	return ctx.Err()
}

func summarize(k int64, errs []float64) lsa.Point {
	if failed := floats.Count(math.IsNaN, errs); failed > 0 {
		return lsa.Absent(fmt.Sprintf("the samples do not determine θ in %d of %d runs", failed, len(errs))).At(k)[0]
	}
	mean, deviation := stat.MeanStdDev(errs, nil)
	return lsa.Point{K: k, Value: mean, StdErr: stat.StdErr(deviation, float64(len(errs)))}
}
