package estimate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/internal/absent"
	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/td"
)

const (
	// maxBudget takes minutes to replay.
	maxBudget = 100_000_000
	// leastHorizon is how many updates a target is looked for in, if the log is shorter.
	leastHorizon = 100_000
	// timesPerDecade spaces the times at which a target is looked for about 10% apart.
	timesPerDecade = 24
	// maxCandidates limits the methods, each of which is replayed in full.
	maxCandidates = 100
)

// AdviseOptions say what [Advise] is asked.
type AdviseOptions struct {
	Features *catalog.Features // as in [FitOptions]
	Family   string
	Methods  []td.Method // to choose among; TD(0) by default
	Theta0   []float64   // a number for each feature, or one for all; 0 by default

	// Budget is the number of updates after which the error is to be least, by default the
	// log's length. If a Target is given instead, the error is to reach it in the fewest updates.
	Budget int64
	Target float64
	// Parameters measures the error as ‖θ − θ*‖². By default it is the mean of (φᵀθ − φᵀθ*)² over the log's states.
	Parameters bool
}

// StepAdvice is an estimate, from one log, of the constant step that serves a goal best.
type StepAdvice struct {
	StepTrial            // the best
	Absent    lsa.Absent // why no step serves the goal, if none does

	Trials      []StepTrial // of every step with the best method, from the largest down
	Transitions int64       // in the log
	Notes       []string

	opts AdviseOptions
}

// StepTrial is how a step did when the log was replayed.
type StepTrial struct {
	Method  td.Method
	Step    float64
	Samples int64 // the updates made
	// MSE estimates the mean-square error then. It is Distance, the mean over the replays of the
	// squared distance from LSTD's answer, plus the variance of that answer.
	MSE, Distance float64
	Replays       int

	served bool // it reached the target, or did not diverge within the budget
}

// Advise estimates the best constant step from a log alone. It fits LSTD, replays the log with
// each of a ladder of steps, and sees which comes nearest to LSTD's answer. The replays start at
// several places, and go on from the log's first row when they reach its last.
//
// For a known problem, analysis.Advise gives the exact answer.
func Advise(ctx context.Context, log *catalog.Log, discount float64, opts AdviseOptions) (*StepAdvice, error) {
	if len(opts.Methods) == 0 {
		opts.Methods = []td.Method{{}}
	}
	f, err := newFeed(log, opts.Features, opts.Family)
	if err := cmp.Or(err, opts.check()); err != nil {
		return nil, err
	}
	rec, references, err := readForReplay(ctx, f, discount, opts)
	if err != nil {
		return nil, err
	}
	var best *StepAdvice
	for _, method := range opts.Methods {
		r := replay{log: log, recording: rec, method: method, discount: discount, reference: references[method.Lambda], opts: opts}
		advice, err := r.advise(ctx)
		if err != nil {
			return nil, err
		}
		if best == nil || advice.compare(best.StepTrial) < 0 {
			best = advice
		}
	}
	return best, nil
}

func (o AdviseOptions) check() error {
	switch {
	case o.Budget < 0 || o.Budget > maxBudget:
		return fmt.Errorf("a log is replayed for up to %d updates, not %d", maxBudget, o.Budget)
	case !(o.Target >= 0) || math.IsInf(o.Target, 1):
		return fmt.Errorf("the target must be a positive number, not %v", o.Target)
	case o.Budget > 0 && o.Target > 0:
		return errors.New("give a budget or a target, not both")
	case len(o.Methods) > maxCandidates:
		return fmt.Errorf("a log is replayed for up to %d methods, not %d", maxCandidates, len(o.Methods))
	}
	for _, method := range o.Methods {
		rule, err := method.Definition()
		if err != nil {
			return err
		}
		if !rule.SolvesTD {
			return fmt.Errorf("%v need not settle where LSTD does, so a log has no answer to hold it to", method)
		}
	}
	return model.CheckVector("Theta0", o.Theta0, len(o.Theta0))
}

// readForReplay reads the log, and returns its first samples and LSTD's estimate for each λ.
func readForReplay(ctx context.Context, f *feed, discount float64, opts AdviseOptions) (*recording, map[float64]*Estimate, error) {
	fits := make(map[float64]*LSTD)
	for _, method := range opts.Methods {
		var err error
		fits[method.Lambda], err = NewLSTD(method.Lambda, discount)
		if err != nil {
			return nil, nil, err
		}
	}
	rec := new(recording)
	_, err := f.each(ctx, func(record catalog.Record, sample td.Sample) error {
		rec.add(record, sample)
		for _, lstd := range fits {
			if err := observe(lstd, record, sample, false); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	features, _, _ := f.encoder.support()
	theta0, err := opts.start(len(features))
	if err != nil {
		return nil, nil, err
	}
	references := make(map[float64]*Estimate)
	for lambda, lstd := range fits {
		lstd.start = make([]float64, lstd.features)
		for i, feature := range features {
			lstd.start[feature] = theta0[i]
		}
		references[lambda], err = f.estimate(lstd)
		if err != nil {
			return nil, nil, err
		}
	}
	return rec, references, nil
}

// start returns θ₀ for d features.
func (o AdviseOptions) start(d int) ([]float64, error) {
	if len(o.Theta0) == 0 {
		return make([]float64, d), nil
	}
	return model.SpreadTheta0(o.Theta0, d)
}

// compare puts a trial that serves the goal first, then one that needs fewer updates, then one with less error.
func (t StepTrial) compare(other StepTrial) int {
	switch {
	case t.served && !other.served:
		return -1
	case other.served && !t.served:
		return 1
	}
	return cmp.Or(cmp.Compare(t.Samples, other.Samples), cmp.Compare(t.MSE, other.MSE))
}

// times returns the numbers of updates at which the error is wanted.
func (o AdviseOptions) times(rows int64) []int64 {
	if o.Target == 0 {
		return []int64{cmp.Or(o.Budget, min(rows, maxBudget))}
	}
	horizon := min(max(rows, leastHorizon), maxBudget)
	return append([]int64{0}, lsa.LogTimes(1, horizon, int(timesPerDecade*math.Log10(float64(horizon))))...)
}

// advise replays one method, and picks its step.
func (r *replay) advise(ctx context.Context) (*StepAdvice, error) {
	rows := r.reference.Samples
	times := r.opts.times(rows)
	horizon := times[len(times)-1]
	steps := ladder(r.meanSize(), horizon)
	distances, replays, err := r.distances(ctx, steps, times)
	if err != nil {
		return nil, err
	}
	a := &StepAdvice{Transitions: rows, Notes: r.log.Notes(), opts: r.opts}
	variance := r.variance()
	for i, step := range steps {
		t := StepTrial{Method: r.method, Step: step, Replays: replays}
		for k := 0; k < len(times) && !t.served; k++ {
			t.Samples, t.Distance, t.MSE = times[k], distances[i][k], distances[i][k]+variance
			t.served = t.MSE <= cmp.Or(r.opts.Target, math.MaxFloat64)
		}
		a.Trials = append(a.Trials, t)
	}
	a.StepTrial = slices.MinFunc(a.Trials, StepTrial.compare)
	switch {
	case a.served:
	case r.opts.Target == 0:
		a.Absent = "the method diverges on this log at every step that was tried"
	case r.opts.Target <= variance:
		a.Absent = absent.Because("the log is too short to tell: LSTD's own mean-square error is about %.3g", variance)
	default:
		a.Absent = absent.Because("no step reaches it in %d updates, after which the least error is %.3g", horizon, a.MSE)
	}
	a.addNotes(len(r.samples))
	return a, nil
}

func (a *StepAdvice) addNotes(recorded int) {
	if int64(recorded) < a.Transitions {
		a.Notes = append(a.Notes, fmt.Sprintf("LSTD has had the whole log, and the replays only its first %d transitions, which fit in memory", recorded))
	}
	if a.Absent != "" || a.Samples == 0 {
		return
	}
	if a.Samples > int64(recorded) {
		a.Notes = append(a.Notes, "the replays go through the log more than once, so this is advice for doing that; as much fresh data would give another error")
	}
	if a.Step == a.Trials[len(a.Trials)-1].Step {
		a.Notes = append(a.Notes, "the smallest step is best, so in this many updates the method does no better than its start")
	}
}
