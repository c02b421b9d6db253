package lab

import (
	"fmt"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/go-gota/gota/dataframe"

	"github.com/lsalab/lsalab/pkg/analysis"
	"github.com/lsalab/lsalab/pkg/bounds"
	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/display"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/td"
)

// Overview reports what needs no step: θ*, the paper's assumptions and the largest steps.
func (p Problem) Overview() Lazy[*analysis.Report] {
	return then(p.subject, func(s subject) (*analysis.Report, error) {
		return analysis.Overview(Context(), s.model, lsa.Effort{})
	})
}

// MaxStep returns the largest step that Theorem 7 admits.
func (p Problem) MaxStep() Number {
	return Number{then(p.constants(), func(c lsa.Constants) (reading, error) {
		step, err := bounds.MaxStep(c, bounds.Options{})
		return reading{value: step}, err
	})}
}

// MaxStableStep returns the step below which the mean-square error stays bounded.
func (p Problem) MaxStableStep() Number {
	return Number{then(p.Overview(), func(r *analysis.Report) (reading, error) {
		return readingOf(r.MaxStableStep, r.Accuracy)
	})}
}

func readingOf(v analysis.Value, accuracy lsa.Accuracy) (reading, error) {
	if v.Absent != "" {
		return reading{}, v.Absent
	}
	return reading{value: v.Value, note: approximate(accuracy)}, nil
}

// Values returns a row for each state of a reward process, with the columns "state", "share of
// updates", "true value" and "value at θ*". The last is what the method learns in the end.
func (p Problem) Values() Table {
	return Table{then(p.subject, func(s subject) (none dataframe.DataFrame, err error) {
		process, err := p.process().get()
		if err != nil {
			return none, err
		}
		shares, err := process.Stationary(Context())
		if err != nil {
			return none, err
		}
		truth, err := process.Value(Context())
		if err != nil {
			return none, err
		}
		theta, err := s.model.FixedPoint(Context())
		if err != nil {
			return none, err
		}
		features, learned := process.Features(), make([]float64, len(truth))
		for i := range learned {
			phi := features.RawRowView(i)
			learned[i] = floats.Dot(phi, theta[:len(phi)]) // Any auxiliary weights come last.
		}
		return display.Columns("state", process.States(), "share of updates", shares, "true value", truth, "value at θ*", learned), nil
	})}
}

// FixedPoint returns θ*, at which the mean update vanishes. Any auxiliary weights follow it.
func (p Problem) FixedPoint() Numbers { return Must(p.Model().FixedPoint(Context())) }

// MeanMatrix returns Ā, the long-run mean of A.
func (p Problem) MeanMatrix() *mat.Dense {
	a, _, err := p.Model().Mean(Context())
	return Must(a, err)
}

// Constants returns the numbers through which the paper's bounds see the problem.
func (p Problem) Constants() lsa.Constants { return p.constants().Value() }

func (p Problem) constants() Lazy[lsa.Constants] {
	return then(p.subject, func(s subject) (lsa.Constants, error) { return s.model.Constants(Context()) })
}

// Assumption returns the verdict on the paper's Assumption 1, 2 or 3.
func (p Problem) Assumption(number int) bounds.Verdict {
	verdicts := bounds.Assumptions(p.Constants())
	if number < 1 || number > len(verdicts) {
		return Must(bounds.Verdict{}, fmt.Errorf("the paper has Assumptions 1 to %d, and no Assumption %d", len(verdicts), number))
	}
	return verdicts[number-1]
}

// Model returns the problem as the full API takes it.
func (p Problem) Model() lsa.Model { return p.subject.Value().model }

// System returns the problem as a finite system, which a method with a trace is not.
func (p Problem) System() *lsa.System {
	if sys, ok := p.Model().(*lsa.System); ok {
		return sys
	}
	return Must(p.Process().System(p.method)) // Its error says why there is none.
}

// Process returns the reward process.
func (p Problem) Process() *td.Process { return p.process().Value() }

func (p Problem) process() Lazy[*td.Process] {
	return then(p.source, func(source *catalog.Problem) (*td.Process, error) {
		if source.Process == nil {
			return nil, errNoRewards
		}
		return source.Process, nil
	})
}

// Metric returns the measure of the error, whose Eval gives the error of any θ.
func (p Problem) Metric() lsa.Metric {
	s := p.subject.Value()
	return Must(s.metric.For(Context(), s.model))
}
