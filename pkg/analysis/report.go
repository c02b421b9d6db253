package analysis

import (
	"cmp"
	"context"
	"errors"

	"github.com/lsalab/lsalab/pkg/bounds"
	"github.com/lsalab/lsalab/pkg/internal/coupled"
	"github.com/lsalab/lsalab/pkg/internal/jump"
	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/internal/remark2"
	"github.com/lsalab/lsalab/pkg/lsa"
)

// Report is what the paper, the certificate and the exact engine say about a problem at one step. Its
// String is written for people, and its JSON is that of "lsalab analyze".
type Report struct {
	Plan       lsa.Plan
	FixedPoint []float64 // θ*; nil if there is none
	Names      []string  // of its entries: states or features, or else 0, 1, …
	Constants  lsa.Constants
	Tau        Value // the mixing time at this step

	MaxStep     Value     // the largest step that Theorem 7 admits
	SteadyBound Value     // the second term of (12); absent if Theorem 7 does not apply
	Bound       lsa.Curve // Theorem 7 at the plan's times

	SteadyCertificate Value     // the limit of our certificate; absent if there is no certificate
	Certificate       lsa.Curve // the certificate at the plan's times

	SteadyMSE Value     // the limit of the exact error; absent if there is none
	Bias      []float64 // the limit of E θ_k − θ*; nil if SteadyMSE is absent, or if a note says why
	Exact     lsa.Curve // the exact error at the plan's times

	Basis    Basis        // of those three; empty if the problem has no exact error
	Accuracy lsa.Accuracy // of all their values, if the basis is an expansion

	MaxStableStep Value // only in an [Overview]

	Notes []string // warnings about the numbers

	problem         lsa.Model
	aboutFixedPoint []string
	asymptotics     *asymptotics // nil unless they were asked for
	noMean          bool         // the rule has no A and b for the assumptions to be about
	states, dim     int          // states is 0 for a user's own model
	noFixedPoint    lsa.Absent
	undecided       bool // whether Theorem 7 applies turns on a τ or an eigenvalue that cannot be resolved
	stepless        bool // it is an overview
	steadyAccuracy  lsa.Accuracy
	stable          *bool // in mean square; nil if that is not known
}

// Analyze checks the paper's assumptions, evaluates Theorem 7 and the certificate, and computes the exact
// error, which for a method with traces is an expansion. The plan's step must be constant, and it
// may have no times. A failed assumption is a finding and no error.
func Analyze(ctx context.Context, problem lsa.Model, plan lsa.Plan) (*Report, error) {
	if err := plan.Check(); err != nil {
		return nil, err
	}
	if !plan.Step.IsConstant() {
		return nil, errors.New("a report is about one constant step: for a schedule, use Compare")
	}
	r, err := newReport(ctx, problem, plan)
	if err != nil {
		return nil, err
	}
	if err := r.addBound(); err != nil {
		return nil, err
	}
	if err := r.addExactAndCertificate(ctx); err != nil {
		return nil, err
	}
	return r, nil
}

// overviewWork is the default seconds for an overview's edge of stability. Its expansion seldom
// reaches the tolerance, and so takes all the work that it is given.
const overviewWork = 5

// Overview reports what needs no step: θ*, the paper's assumptions, the largest step that
// Theorem 7 admits and the largest that is stable. The effort is that of an expansion, and its
// Work is 5 by default.
func Overview(ctx context.Context, problem lsa.Model, effort lsa.Effort) (*Report, error) {
	if err := effort.Check(); err != nil {
		return nil, err
	}
	r, err := newReport(ctx, problem, lsa.Plan{Effort: effort})
	if err != nil {
		return nil, err
	}
	var f findings
	noStep := absent("no step was given")
	r.stepless, r.Tau, r.SteadyBound, r.SteadyCertificate, r.SteadyMSE = true, noStep, noStep, noStep, noStep
	r.MaxStep = f.value(bounds.MaxStep(r.Constants, bounds.Options{}))
	e, basis, noEngine := engineOf(problem)
	r.Basis = basis
	r.MaxStableStep, r.Accuracy, err = edgeOf(ctx, e, noEngine, lsa.Effort{Tolerance: effort.Tolerance, Work: cmp.Or(effort.Work, overviewWork)})
	if err := cmp.Or(f.err, err); err != nil {
		return nil, err
	}
	return r, nil
}

// newReport returns a report with what holds at every step.
func newReport(ctx context.Context, problem lsa.Model, plan lsa.Plan) (*Report, error) {
	if problem == nil {
		return nil, errNoProblem
	}
	r := &Report{Plan: plan, problem: problem, dim: len(problem.Theta0()), MaxStableStep: absent("a report at one step does not look for it")}
	if m := model.Of(problem); m != nil {
		r.states, r.noMean = m.States, m.WhyNoMean() != ""
	}
	var err error
	r.FixedPoint, err = problem.FixedPoint(ctx)
	r.noFixedPoint = lsa.Reason(err)
	if failure(err) != nil {
		return nil, err
	}
	r.Names = namesOf(problem, cmp.Or(len(r.FixedPoint), r.dim))
	r.aboutFixedPoint, err = fixedPointNotes(ctx, problem)
	if err != nil {
		return nil, err
	}
	r.Constants, err = problem.Constants(ctx)
	return r, err
}

func (r *Report) addBound() (err error) {
	r.Bound, err = boundCurve(r.Constants, r.Plan)
	if err != nil {
		return err
	}
	var f findings
	c, step := r.Constants, r.Plan.Step.At(0)
	reason := cmp.Or(c.NotMixing, c.NotBounded)
	r.Tau = absent(cmp.Or(reason, "the constants have no mixing time"))
	if reason == "" && c.Tau != nil {
		tau, err := c.Tau(remark2.Delta(step, c.Scale))
		r.Tau = f.value(float64(tau), err)
	}
	r.MaxStep = f.value(bounds.MaxStep(c, bounds.Options{}))
	r.SteadyBound = f.value(bounds.Steady(c, step, bounds.Options{}))
	switch {
	case r.SteadyBound.Absent == "":
		// The theorem covers the step, but perhaps not the rest of the plan.
		if reason := r.objection(&f, int64(r.Tau.Value)); reason != "" {
			r.SteadyBound = absent(reason)
		}
	case r.SteadyBound.Absent == model.ErrNearAxis:
		r.undecided = true
	case r.Tau.Absent != "" && assumptionsHold(c):
		// τ is not known. What the theorem refuses at τ = 1, it refuses at any τ.
		reason := r.objection(&f, 1)
		r.undecided = reason == ""
		if !r.undecided {
			r.SteadyBound = absent("whatever τ is, " + reason)
		}
	}
	return f.err
}

// objection returns why Theorem 7 would not cover the plan if the mixing time were tau.
func (r *Report) objection(f *findings, tau int64) lsa.Absent {
	c, plan := r.Constants, r.Plan
	c.Tau, plan.At = func(float64) (int64, error) { return tau, nil }, []int64{tau}
	curve, err := boundCurve(c, plan)
	if err != nil {
		return f.reason(err)
	}
	return curve.Last().Absent
}

// assumptionsHold tells whether Assumptions 1 to 3 do. What Theorem 7 then lacks is not
// known, which is not to say that it does not exist.
func assumptionsHold(c lsa.Constants) bool { return c.Obstacle() == "" }

func (r *Report) addExact(ctx context.Context) (err error) {
	e, basis, noEngine := engineOf(r.problem)
	r.Basis, r.Exact = basis, absentCurve(lsa.Exact, r.Plan, lsa.Reason(noEngine))
	if noEngine != nil {
		r.SteadyMSE = absent(lsa.Reason(noEngine))
		return failure(noEngine)
	}
	r.Exact, err = e.MSE(ctx, r.Plan)
	r.Accuracy = r.Exact.Accuracy
	if err != nil || r.Plan.Radius > 0 || (r.Plan.Average != lsa.Average{}) {
		r.SteadyMSE = absent(errSteadyIterate)
		return err
	}
	var f findings
	step := r.Plan.Step.At(0)
	limit, err := e.Steady(ctx, step, r.Plan.Metric, r.Plan.Effort)
	r.SteadyMSE = f.value(limit.MSE, err)
	if err == nil {
		r.Bias, r.stable, r.Accuracy, r.steadyAccuracy = limit.Bias, new(true), r.Accuracy.And(limit.Accuracy), limit.Accuracy
		r.Notes, err = tailWarning(ctx, r.problem, r.Plan)
		r.Notes = append(r.Notes, limit.Notes...)
		return err
	}
	switch r.SteadyMSE.Absent {
	case jump.Unstable(step):
		r.stable = new(false)
	case coupled.ErrUnsolved: // The verdict is what failed.
	default:
		stable, err := e.Stable(ctx, step, r.Plan.Effort)
		if err == nil {
			r.stable = &stable
		}
		return cmp.Or(f.err, failure(err))
	}
	return nil
}
