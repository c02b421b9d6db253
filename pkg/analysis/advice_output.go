package analysis

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"strings"

	"github.com/lsalab/lsalab/pkg/internal/page"
	"github.com/lsalab/lsalab/pkg/lsa"
)

// String returns the advice in plain words.
func (a *Advice) String() string { return a.page().String() }

// HTML returns the same words as a table that wraps.
func (a *Advice) HTML() string { return a.page().HTML() }

func (a *Advice) page() *page.Page {
	p := new(page.Page)
	if len(a.RunnersUp) > 0 {
		p.Ask("Which method is best?")
		p.Answer("%v. The rest of this advice is about it.", a.Method)
		a.describeRanking(p)
	}
	p.Ask("How large may the step be?")
	describeEdge(p, a.MaxStableStep, a.EdgeAccuracy)
	if a.MaxStep.Absent == "" {
		p.Answer("Theorem 7: at most %s.", roundedDown(a.MaxStep.Value))
	} else {
		p.Answer("Theorem 7 gives no step: %s.", a.MaxStep.Absent)
	}
	if a.Goal.Budget > 0 {
		p.Ask(fmt.Sprintf("Which constant step is best for %s updates?", whole(a.Goal.Budget)))
	} else {
		p.Ask(fmt.Sprintf("How many updates bring the error down to %s?", short(a.Goal.Target)))
	}
	p.Answer("%s: %s.", a.Exact.Basis.title(), a.describe(a.Exact))
	p.Answer("Guaranteed by our certificate: %s.", a.describe(a.Certificate))
	p.Answer("Theorem 7: %s.", a.describe(a.Theorem7))
	if a.Exact.Step > a.MaxStableStep.Value {
		p.Answer("Warning: the best step is not stable, so the error grows if the run goes on.")
	}
	addNotes(p, a.Notes)
	return p
}

func (b Basis) title() string {
	name := string(cmp.Or(b, ByExact))
	return strings.ToUpper(name[:1]) + name[1:]
}

func (a *Advice) describe(c Choice) string {
	var text string
	switch {
	case c.Absent != "":
		return "none, because " + string(c.Absent)
	case a.Goal.Budget > 0:
		text = fmt.Sprintf("step %s, for an error of %s", short(c.Step), short(c.MSE))
	case c.Samples == 0:
		return fmt.Sprintf("none, because the error of θ₀ is only %s", short(c.MSE))
	default:
		text = fmt.Sprintf("%s updates, with step %s", count(c.Samples), short(c.Step))
	}
	switch {
	case c.Runs > 0:
		return fmt.Sprintf("%s (the mean of %d runs, with a standard error of %.2g)", text, c.Runs, c.StdErr)
	case c.Accuracy.Order > 0:
		return text + " " + within(c.Accuracy)
	}
	return text
}

// count returns a number of updates, exactly unless it is huge.
func count(k int64) string {
	if k >= 1e9 {
		return short(float64(k))
	}
	return whole(k)
}

func (a *Advice) describeRanking(p *page.Page) {
	rows, all := [][]string{{"method", "step", "updates", "error", "basis"}}, append([]*Advice{a}, a.RunnersUp...)
	for _, one := range all {
		c, updates := one.Exact, noNumber
		if c.Absent == "" {
			updates = count(c.Samples)
		}
		point := lsa.Point{Value: c.MSE, StdErr: c.StdErr, RelativeError: c.Accuracy.RelativeError, Absent: c.Absent}
		rows = append(rows, []string{one.Method.String(), short(c.Step), updates, cell(point), string(c.Basis)})
	}
	p.Grid(rows)
	for _, one := range a.RunnersUp {
		if one.Exact.Absent != "" {
			p.Answer("%v: none, because %s.", one.Method, one.Exact.Absent)
		}
	}
}

type choiceJSON struct {
	Step    Value      `json:"best_step"`
	Samples *int64     `json:"samples"`
	MSE     Value      `json:"mse"`
	Reason  lsa.Absent `json:"reason"`
}

func (a *Advice) choiceJSON(c Choice) choiceJSON {
	j := choiceJSON{Step: Value{c.Step, c.Absent}, MSE: Value{c.MSE, c.Absent}, Reason: c.Absent}
	if c.Absent == "" || a.Goal.Budget > 0 {
		j.Samples = &c.Samples
	}
	if c.Absent == "" && math.IsNaN(c.Step) {
		j.Reason = "θ₀ already meets the target, so no step is needed"
	}
	return j
}

// MarshalJSON returns the advice as docs/advice.md describes it, with null for what is absent.
func (a *Advice) MarshalJSON() ([]byte, error) {
	type theorem struct {
		MaxStep Value      `json:"max_step"`
		Reason  lsa.Absent `json:"max_step_reason"`
		choiceJSON
	}
	j := struct {
		Version int `json:"version"`
		edgeJSON
		choiceJSON
		Method        string     `json:"method"`
		Lambda        float64    `json:"lambda"`
		Basis         Basis      `json:"basis"`
		Order         int        `json:"order"`
		RelativeError float64    `json:"relative_error"`
		Runs          int        `json:"runs"`
		StdErr        Value      `json:"stderr"`
		Theorem7      theorem    `json:"theorem7"`
		Certificate   choiceJSON `json:"certificate"`
		Notes         []string   `json:"notes"`
		RunnersUp     []*Advice  `json:"runners_up"`
	}{
		Version: jsonVersion, edgeJSON: newEdgeJSON(a.MaxStableStep, a.EdgeAccuracy), choiceJSON: a.choiceJSON(a.Exact),
		Basis: a.Exact.Basis, Order: a.Exact.Accuracy.Order, RelativeError: a.Exact.Accuracy.RelativeError,
		Runs: a.Exact.Runs, StdErr: Value{Value: a.Exact.StdErr},
		Theorem7: theorem{a.MaxStep, a.MaxStep.Absent, a.choiceJSON(a.Theorem7)}, Certificate: a.choiceJSON(a.Certificate),
		Notes: append([]string{}, a.Notes...), RunnersUp: append([]*Advice{}, a.RunnersUp...),
	}
	if a.Method != nil {
		j.Method, j.Lambda = a.Method.With("lambda", 0).Text(), a.Method.Lambda
	}
	return json.Marshal(j)
}
