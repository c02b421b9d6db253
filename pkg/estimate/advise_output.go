package estimate

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/lsalab/lsalab/pkg/internal/page"
	"github.com/lsalab/lsalab/pkg/lsa"
)

// shownNeighbours is how many steps on either side of the best a report lists: a factor of 4.
const shownNeighbours = 4

func (a *StepAdvice) metric() string {
	if a.opts.Parameters {
		return "parameter"
	}
	return "value"
}

// String returns the advice in plain words.
func (a *StepAdvice) String() string { return a.page().String() }

// HTML returns the same words as a table that wraps.
func (a *StepAdvice) HTML() string { return a.page().HTML() }

func (a *StepAdvice) page() *page.Page {
	p := new(page.Page)
	if a.opts.Target > 0 {
		p.Ask(fmt.Sprintf("How many updates bring the error down to %.4g?", a.opts.Target))
	} else {
		p.Ask(fmt.Sprintf("Which constant step is best for %d updates?", a.Samples))
	}
	switch {
	case a.Absent != "":
		p.Answer("No estimate, because %s.", a.Absent)
	case a.Samples == 0:
		p.Answer("None, by this estimate: the error of θ₀ is only %.3g.", a.MSE)
	default:
		p.Answer("Estimate: %v with step %v has an error of about %.3g after %d updates.", a.Method, a.Step, a.MSE, a.Samples)
		p.Grid(a.neighbours())
	}
	measure := "the mean squared error of the values of the log's states"
	if a.opts.Parameters {
		measure = "‖θ − θ*‖²"
	}
	p.Ask("How was that found?")
	p.Answer("This is an estimate from one log of %d transitions, and no exact answer.", a.Transitions)
	p.Answer("The error is %s.", measure)
	p.Answer("It is the mean of %d replays, measured against LSTD's answer, plus that answer's own variance.", a.Replays)
	return p
}

// neighbours returns a grid of the steps around the best one.
func (a *StepAdvice) neighbours() [][]string {
	best := slices.IndexFunc(a.Trials, func(t StepTrial) bool { return t.Step == a.Step })
	rows := [][]string{{"step", "updates", "error"}}
	for _, t := range a.Trials[max(0, best-shownNeighbours):min(len(a.Trials), best+shownNeighbours+1)] {
		mse := fmt.Sprintf("%.3g", t.MSE)
		if math.IsInf(t.MSE, 1) {
			mse = "diverges"
		}
		rows = append(rows, []string{fmt.Sprint(t.Step), fmt.Sprint(t.Samples), mse})
	}
	return rows
}

type trialJSON struct {
	Step    float64  `json:"step"`
	Samples int64    `json:"samples"`
	MSE     *float64 `json:"mse"` // null if the method diverges
}

// MarshalJSON returns the advice with the fields that "lsalab advise" has for a problem, as far as a log can tell them.
func (a *StepAdvice) MarshalJSON() ([]byte, error) {
	const version = 1
	j := struct {
		Version       int         `json:"version"`
		MaxStableStep *float64    `json:"max_stable_step"`
		BestStep      *float64    `json:"best_step"`
		Samples       *int64      `json:"samples"`
		MSE           *float64    `json:"mse"`
		Reason        lsa.Absent  `json:"reason"`
		Method        string      `json:"method"`
		Lambda        float64     `json:"lambda"`
		Basis         string      `json:"basis"`
		Estimate      bool        `json:"estimate"`
		Metric        string      `json:"metric"`
		Transitions   int64       `json:"transitions"`
		Replays       int         `json:"replays"`
		Trials        []trialJSON `json:"trials"`
		Notes         []string    `json:"notes"`
	}{
		Version: version, Reason: a.Absent, Method: a.Method.With("lambda", 0).Text(), Lambda: a.Method.Lambda,
		Basis: "replay", Estimate: true, Metric: a.metric(), Transitions: a.Transitions, Replays: a.Replays, Notes: append([]string{}, a.Notes...),
	}
	if a.Absent == "" {
		j.Samples, j.MSE = &a.Samples, &a.MSE
	}
	if a.Absent == "" && a.Samples > 0 {
		j.BestStep = &a.Step
	}
	for _, t := range a.Trials {
		trial := trialJSON{Step: t.Step, Samples: t.Samples}
		if !math.IsInf(t.MSE, 1) {
			trial.MSE = &t.MSE
		}
		j.Trials = append(j.Trials, trial)
	}
	return json.Marshal(j)
}
