package lab

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/td"
)

var (
	example = Load("appendix-e")
	walk    = Load("random-walk-5")
)

// Appendix E's example has a mean square that obeys m ← (1 − ε + 2.5ε²)m + ε², from m = θ₀².
func exampleError(step, theta0 float64, k int64) float64 {
	limit := step / (1 - 2.5*step)
	return limit + (theta0*theta0-limit)*math.Pow(1-step+2.5*step*step, float64(k))
}

func TestTheFourCurvesAgreeWithAClosedForm(t *testing.T) {
	const step = 1e-4
	c := example.Step(step).Until(3e4).Compare()
	for _, p := range c.Exact.Value().Points {
		if !Close(p.Value, exampleError(step, 0, p.K), 1e-7) {
			t.Errorf("at k = %d the exact error is %v, want %v", p.K, p.Value, exampleError(step, 0, p.K))
		}
	}
	if c.Bound.Over(c.Certificate).Min() <= 1 || c.Certificate.Over(c.Exact).Min() < 1 {
		t.Error("want the bound above the certificate, and that above the exact error")
	}
	const standardErrors = 4
	if p := c.Simulated.Value().Last(); math.Abs(p.Value-exampleError(step, 0, p.K)) > standardErrors*p.StdErr {
		t.Errorf("the simulation ends at %v ± %v", p.Value, p.StdErr)
	}
}

func TestNumbersAgreeWithClosedForms(t *testing.T) {
	for name, c := range map[string]struct {
		got  Number
		want float64
	}{
		"steady error":       {example.Step(0.1).SteadyError(), 0.1 / 0.75},
		"steady certificate": {example.Step(0.1).SteadyCertificate(), 0.1 / 0.75},
		"steady bound":       {example.Step(1e-4).SteadyBound(), example.Step(1e-4).At(1e9).Bound().Last().Value()},
		"stable step":        {example.MaxStableStep(), 0.4},
		"mixing time":        {Load("two-state:stay=0.9").Step(0.01).MixingTime(), math.Ceil(math.Log(0.01) / math.Log(0.8))},
		"a start":            {Load("two-state:stay=0.5").From(3).Step(0.1).At(1).Exact().Last(), 2.7*2.7 + 0.01},
		"a process's start":  {walk.From(1).Step(0.1).At(0).Exact().Last(), 55.0 / 36},
		"an average":         {Load("two-state:stay=0.5").Step(1).Average(1).At(100).Exact().Last(), 0.01},
		"the value error":    {walk.Measure("value").Step(0.1).At(0).Exact().Last(), (1 + 8 + 27 + 32 + 25) / 36.0 / 9},
		"a ratio":            {example.Step(0.2).SteadyError().Over(example.Step(0.1).SteadyError()), 3},
	} {
		if !Close(c.got.Value(), c.want, 1e-5) {
			t.Errorf("%s: got %.8g, want %.8g", name, c.got, c.want)
		}
	}
}

func TestChangingAProblemLeavesTheOriginal(t *testing.T) {
	myopic := walk.Edit(func(spec *td.Spec) { spec.Discount = 0 })
	if got, was := myopic.FixedPoint(), walk.FixedPoint(); !Close(got[4], 0.5, 1e-12) || !Close(was[4], 5.0/6, 1e-12) {
		t.Errorf("the last state is worth %v without a future, and %v with one", got[4], was[4])
	}
	if got := walk.Method("TDC").Lambda(0.5).String() + "; " + walk.String(); !strings.HasPrefix(got, "TDC(") || !strings.HasSuffix(got, "TD(0) on random-walk-5") {
		t.Errorf("got %q", got)
	}
}

func TestASettingOutlivesTheChoiceOfMethod(t *testing.T) {
	if early, late := walk.With("eta", 2).Method("tdc"), walk.Method("tdc").With("eta", 2); early.method != late.method || late.method.AuxiliaryRatio != 2 {
		t.Errorf("got %v and %v", early, late)
	}
	swept := walk.With("eta", 2).Sweep(Grid{Methods: []string{"td", "tdc"}, Steps: []float64{0.1}, At: []int64{1}})
	if got := swept.Value().Col("method").Records(); !slices.Equal(got, []string{"td", "tdc:eta=2"}) {
		t.Errorf("the sweep has the methods %q", got)
	}
}

func TestCurvesWithOneNameAreToldApart(t *testing.T) {
	run := walk.Step(0.1).At(1)
	curves := []Curve{run.Exact(), walk.Method("rg").Step(0.2).At(1).Exact(), run.Simulate(), run.Seed(2).Simulate()}
	var names []string
	for _, c := range Must(toldApart(curves)) {
		names = append(names, c.Name)
	}
	if want := []string{"exact, TD(0), step 0.1", "exact, RG, step 0.2", "simulated", "simulated (2)"}; !slices.Equal(names, want) {
		t.Errorf("got %q", names)
	}
	mixed := Must(toldApart([]Curve{run.Exact(), walk.Measure("value").Step(0.1).At(1).Exact()}))
	if mixed[1].Name != "exact, mean-square value error" || mixed[0].Quantity != "error" {
		t.Errorf("got %+v", mixed)
	}
	if joined := withCurvesJoined(flattened([]any{curves[:2], curves[2], "text", [][]Number{{{}, {}}}})); len(joined) != 4 {
		t.Errorf("want a figure, a text and two numbers, got %d values", len(joined))
	}
}

func TestARuleOfYourOwnIsTheBuiltInOne(t *testing.T) {
	own := walk.Rule(Rule{Name: "mine", Update: func(s *Step) { s.Theta.Add(s.Size*s.Delta(), s.Phi) }})
	if got, want := own.Step(0.1).SteadyError(), walk.Step(0.1).SteadyError(); !Close(got.Value(), want.Value(), 1e-8) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestExtrapolationCancelsTheBias(t *testing.T) {
	biased := Load("two-state:stay=0.9,spread=0.5")
	plain, both := biased.Step(1e-4).Bias()[0], biased.Extrapolate(1, 2).Step(1e-4).Bias()[0]
	if !Close(plain, 2e-4, 1e-3) || math.Abs(both) > plain/100 {
		t.Errorf("the bias is %v, and %v with extrapolation", plain, both)
	}
}

func TestAdviceIsTheLeastOnAGrid(t *testing.T) {
	byValue := walk.Measure("value")
	best := byValue.Advise(1000).Value().Exact
	scan := Tabulate("step", LogRange(0.01, 1, 30), func(step float64) Row {
		return Row{"error", byValue.Step(step).At(1000).Exact().Last()}
	})
	if least := scan.Column("error").Min(); best.MSE > least || best.MSE < 0.9*least {
		t.Errorf("the advice has the error %v, and the scan %v", best.MSE, least)
	}
	if samples := byValue.Reach(best.MSE).Value().Exact.Samples; !Close(float64(samples), 1000, 0.01) {
		t.Errorf("that error takes %d updates", samples)
	}
	if among := AdviseAmong(1000, byValue.Method("rg"), byValue).Value(); among.Method.String() != "TD(0)" || !Close(among.Exact.MSE, best.MSE, 1e-3) {
		t.Errorf("got\n%v", among)
	}
}

func TestADefaultSimulationStopsEarlyAndSaysSo(t *testing.T) {
	c := example.Step(1e-4).At(1e12, 10).Compare()
	points := c.Simulated.Value().Points
	if points[1].K != 1e12 || points[1].Absent != errTooLate || points[0].Absent != "" || math.IsNaN(c.Exact.Values()[1]) {
		t.Errorf("got %+v", points)
	}
}

func TestWhatDoesNotExistHasAReason(t *testing.T) {
	for want, n := range map[string]Number{
		"too large":           example.Step(0.1).SteadyBound(),
		"stable":              example.Step(0.5).SteadyError(),
		"constant step":       example.Diminishing(0.1, 1, 1).SteadyError(),
		"last iterate":        example.Step(0.1).Average(1).SteadyError(),
		"period 2":            Load("random-walk-19").MaxStep(),
		"counted in episodes": walk.Step(0.1).InEpisodes().At(5).Exact().Last(),
		"passed on":           NumberOf(1, nil).Over(NumberOf(0, lsa.Absent("passed on"))),
	} {
		if !strings.Contains(n.Absent(), want) {
			t.Errorf("got the reason %q, want %q", n.Absent(), want)
		}
	}
	if walk.Measure("value").Step(1e-9).SteadyBound().Absent() == "" {
		t.Error("Theorem 7 is said to bound the value error")
	}
}

func TestNearCountsStandardErrors(t *testing.T) {
	runs := example.Step(0.01).At(Times(0, 250, 100)...).Simulate()
	last := runs.Value().Last()
	above := NumberOf(last.Value+3*last.StdErr, nil)
	if last.K != 200 || !runs.Last().Near(above, 3.1) || runs.Last().Near(above, 2.9) {
		t.Errorf("the last point is %+v", last)
	}
}

func TestAnApproximateNumberSaysSo(t *testing.T) {
	parts := Must(Load("two-state-td").Lambda(0.5).Step(0.1).SteadyError().shown())
	if text, _ := parts[0].(string); !strings.Contains(text, "expansion") {
		t.Errorf("got %v", parts)
	}
}
