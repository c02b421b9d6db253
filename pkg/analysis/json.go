package analysis

import (
	"encoding/json"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/lsa"
)

// jsonVersion is the "version" of a report's and an advice's JSON.
const jsonVersion = 1

type reportJSON struct {
	Version     int       `json:"version"`
	States      int       `json:"states"`
	Dimension   int       `json:"dimension"`
	Step        float64   `json:"step"`
	At          []int64   `json:"at"`
	ThetaStar   []float64 `json:"theta_star"`
	Assumptions struct {
		Mixing        bool  `json:"mixing"`
		Bounded       bool  `json:"bounded"`
		Hurwitz       *bool `json:"hurwitz"`
		HurwitzOnSpan *bool `json:"hurwitz_on_span"`
	} `json:"assumptions"`
	Constants struct {
		Scale       Value `json:"scale"`
		AMax        Value `json:"a_max"`
		BMax        Value `json:"b_max"`
		GammaMin    Value `json:"gamma_min"`
		GammaMax    Value `json:"gamma_max"`
		Tau         Value `json:"tau"`
		UpperBounds bool  `json:"upper_bounds"`
	} `json:"constants"`
	Theorem7 struct {
		Applies *bool      `json:"applies"`
		Reason  lsa.Absent `json:"reason"`
		MaxStep Value      `json:"max_step"`
		Steady  Value      `json:"steady"`
		Bound   []Value    `json:"bound"`
	} `json:"theorem7"`
	Exact struct {
		Stable    *bool      `json:"stable"`
		Reason    lsa.Absent `json:"reason"`
		Bias      []float64  `json:"bias"`
		SteadyMSE Value      `json:"steady_mse"`
		MSE       []Value    `json:"mse"`
	} `json:"exact"`
	Asymptotic *asymptotics `json:"asymptotic,omitempty"`
	Notes      []string     `json:"notes"`
}

// MarshalJSON returns the report as docs/cli.md describes it, with null for what is absent.
func (r *Report) MarshalJSON() ([]byte, error) {
	j := reportJSON{
		Version: jsonVersion, States: r.states, Dimension: r.dim, Step: r.Plan.Step.At(0),
		At: append([]int64{}, r.Plan.At...), ThetaStar: r.FixedPoint, Asymptotic: r.asymptotics,
		Notes: append(append([]string{}, r.aboutFixedPoint...), r.Notes...),
	}
	c, a, k := r.Constants, &j.Assumptions, &j.Constants
	a.Mixing, a.Bounded = c.NotMixing == "", c.NotBounded == ""
	if c.NotHurwitz != model.ErrNearAxis && !r.noMean {
		a.Hurwitz, a.HurwitzOnSpan = new(c.NotHurwitz == ""), new(c.NotHurwitz == "" || c.HurwitzOnSpan)
	}
	k.Scale, k.AMax, k.BMax = Value{Value: c.Scale}, Value{Value: c.AMax}, Value{Value: c.BMax}
	k.GammaMin, k.GammaMax, k.Tau, k.UpperBounds = Value{Value: c.GammaMin}, Value{Value: c.GammaMax}, r.Tau, c.UpperBounds

	t := &j.Theorem7
	t.Reason, t.MaxStep, t.Steady = r.SteadyBound.Absent, r.MaxStep, r.SteadyBound
	if !r.undecided {
		t.Applies = new(t.Reason == "")
	}
	if t.Reason == "" {
		t.Bound = values(r.Bound)
	}
	e := &j.Exact
	e.Stable, e.Reason, e.Bias, e.SteadyMSE = r.stable, r.SteadyMSE.Absent, r.Bias, r.SteadyMSE
	if r.finite {
		e.MSE = values(r.Exact)
	}
	j.Notes = append(j.Notes, remarks(r.Exact)...)
	return json.Marshal(j)
}

func values(c lsa.Curve) []Value {
	all := make([]Value, len(c.Points))
	for i, p := range c.Points {
		all[i] = Value{p.Value, p.Absent}
	}
	return all
}

// MarshalJSON returns the advice as docs/cli.md describes it, with null for what is absent.
func (a *Advice) MarshalJSON() ([]byte, error) {
	type choice struct {
		Step    Value      `json:"best_step"`
		Samples *int64     `json:"samples"`
		MSE     Value      `json:"mse"`
		Reason  lsa.Absent `json:"reason"`
	}
	convert := func(c Choice) choice {
		j := choice{Step: Value{c.Step, c.Absent}, MSE: Value{c.MSE, c.Absent}, Reason: c.Absent}
		if c.Absent == "" || a.Goal.Budget > 0 {
			j.Samples = &c.Samples
		}
		return j
	}
	type theorem struct {
		MaxStep Value `json:"max_step"`
		choice
	}
	return json.Marshal(struct {
		Version       int   `json:"version"`
		MaxStableStep Value `json:"max_stable_step"`
		choice
		Theorem7 theorem  `json:"theorem7"`
		Notes    []string `json:"notes"`
	}{jsonVersion, a.MaxStableStep, convert(a.Exact), theorem{a.MaxStep, convert(a.Theorem7)}, append([]string{}, a.Notes...)})
}
