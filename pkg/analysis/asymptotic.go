package analysis

import (
	"context"
	"encoding/json"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/internal/page"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/moments"
)

// asymptotics is the leading terms of a report's steady state, or the reason for none.
type asymptotics struct {
	moments.Asymptotics
	reason lsa.Absent
}

// AddAsymptotics adds [moments.Asymptotic] of the report's problem to its text and JSON.
func (r *Report) AddAsymptotics(ctx context.Context) error {
	a := new(asymptotics)
	sys, err := finite(r.problem)
	if err == nil {
		a.Asymptotics, err = moments.Asymptotic(ctx, sys)
	}
	if failure(err) == nil {
		a.reason, r.asymptotics = lsa.Reason(err), a
	}
	return failure(err)
}

func (a *asymptotics) describe(p *page.Page) {
	p.Ask("What happens as the step ε shrinks?")
	if a.reason != "" {
		p.Answer("That cannot be told: %s.", a.reason)
		return
	}
	p.Answer("The steady bias is ε times %s.", vector(a.Bias))
	p.Answer("The steady covariance is ε times a matrix with trace %s and diagonal %s.", short(a.Covariance.Trace()), vector(diagonal(a.Covariance)))
	p.Answer("That of an average of k iterates is 1/k times one with trace %s and diagonal %s.",
		short(a.AverageCovariance.Trace()), vector(diagonal(a.AverageCovariance)))
}

func diagonal(m *mat.SymDense) []float64 {
	entries := make([]float64, m.SymmetricDim())
	for i := range entries {
		entries[i] = math.Max(0, m.At(i, i))
	}
	return entries
}

func (a *asymptotics) MarshalJSON() ([]byte, error) {
	rows := func(m *mat.SymDense) (all [][]float64) {
		for i := 0; m != nil && i < m.SymmetricDim(); i++ {
			all = append(all, mat.Row(nil, i, m))
		}
		return all
	}
	return json.Marshal(struct {
		Reason            lsa.Absent  `json:"reason"`
		Bias              []float64   `json:"bias"`
		Noise             [][]float64 `json:"noise"`
		Covariance        [][]float64 `json:"covariance"`
		AverageCovariance [][]float64 `json:"average_covariance"`
	}{a.reason, a.Bias, rows(a.Noise), rows(a.Covariance), rows(a.AverageCovariance)})
}
