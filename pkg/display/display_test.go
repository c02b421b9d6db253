package display

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gota/gota/series"
	"github.com/lsalab/lsalab/pkg/figure"
	"github.com/lsalab/lsalab/pkg/lsa"
	"gonum.org/v1/gonum/mat"
)

func TestTablesLoseNothing(t *testing.T) {
	type row struct {
		K      int64
		Step   float32 `table:"ε"`
		Mixed  any
		Seed   uint64
		Name   string
		Hidden int `table:"-"`
	}
	df := Table([]row{{1e18 + 1, 0.5, 1, math.MaxUint64, "007", 0}, {2, 0.25, 1e-300, 1, "NA", 0}})
	if want := []series.Type{series.Int, series.Float, series.Float, series.String, series.String}; !slices.Equal(df.Types(), want) {
		t.Errorf("got the types %v, want %v", df.Types(), want)
	}
	got := strings.Fields(Must(frameTable(df)).text)
	want := strings.Fields("K ε Mixed Seed Name  1000000000000000001 0.5 1 18446744073709551615 007  2 0.25 1e-300 1 NA")
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

type report string

func (r report) String() string { return string(r) }

func TestTextStaysText(t *testing.T) {
	const name = `<b>R&D</b>`
	for _, v := range []any{name, report(name), Row{name, name}, Columns(name, []string{name}), []struct{ A string }{{name}}} {
		if o := Must(renderOne(v)); strings.Contains(o.html, "<b>") || !strings.Contains(o.html, "&lt;b&gt;R&amp;D") || !strings.Contains(o.text, name) {
			t.Errorf("%T is shown as %q and %q", v, o.html, o.text)
		}
	}
}

func TestEscapesAreShownAndNotObeyed(t *testing.T) {
	const name, want = "\x1b[31m\u009b\u202eé", `\u001b[31m\u009b\u202eé`
	for _, v := range []any{name, report(name), Row{name, name}, Columns(name, []string{name}), []string{name}, figure.New().Title(name)} {
		o := Must(renderOne(v))
		if !strings.Contains(o.text, want) || o.png == nil && !strings.Contains(o.html, want) || strings.ContainsAny(o.text+o.html, "\x1b\u009b\u202e") {
			t.Errorf("%T is shown as %q and %q", v, o.html, o.text)
		}
	}
}

func TestLongTablesShowBothEnds(t *testing.T) {
	m := mat.NewDense(1000, 100, nil)
	m.Set(0, 0, 1e-9)
	m.Set(999, 99, math.Inf(-1))
	lines := strings.Split(Must(renderOne(m)).text, "\n")
	if len(lines) != mostRows+2 || !strings.HasPrefix(lines[0], "1e-09") || !strings.HasSuffix(lines[mostRows], "-∞") || lines[mostRows+1] != "1000 rows, 100 columns" {
		t.Errorf("got %q", lines)
	}
}

func TestNeighbouringCurvesShareAFigure(t *testing.T) {
	c := lsa.Curve{Name: "a", Points: []lsa.Point{{K: 1, Value: 1}}}
	got := Must(render([]any{c, []lsa.Curve{c, c}, "between", c, nil}))
	want := Must(renderOne(figure.Curves(c, c, c)))
	if len(got) != 3 || !bytes.Equal(got[0].png, want.png) || got[1].text != "between" || got[2].png == nil {
		t.Errorf("got %d outputs, or the wrong ones", len(got))
	}
}

func TestMistakesFailTheCell(t *testing.T) {
	broken := errors.New("broken")
	for want, cell := range map[string]func(){
		"broken":                     func() { Show(1, broken) },
		"not saved":                  func() { Show(errors.New("not saved"), "saved") },
		"step: broken":               func() { Maybe(1, fmt.Errorf("step: %w", broken)) },
		"unstable":                   func() { Must(1, lsa.Absent("unstable")) },
		"check failed: 2 < 1":        func() { Check(false, "%d < %d", 2, 1) },
		`"b" has 1 values, but "a"`:  func() { Columns("a", []int{1, 2}, "b", []int{1}) },
		`open \u001b[2J`:             func() { Must(1, errors.New("open \x1b[2J")) },
		"must be a slice":            func() { Columns("a", 1) },
		`"a" has no value`:           func() { Show(Row{"a"}) },
		`"a" occurs twice`:           func() { Table([]Row{{"a", 1, "a", 2}}) },
		`row 2: its names are ["b"]`: func() { Table([]Row{{"a", 1}, {"b", 1}}) },
		"a struct, not int":          func() { Table([]int{1}) },
		"nil *mat.Dense":             func() { Show((*mat.Dense)(nil)) },
		`no column "y"`:              func() { Show(figure.Lines(Columns("x", []int{1}), "x", "y")) },
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("got the panic %q, want %q", got, want)
				}
			}()
			cell()
		}()
	}
}

func TestTheBarAppearsLateAndLeavesABlank(t *testing.T) {
	for pace, want := range map[time.Duration][]string{
		time.Millisecond: {""},
		time.Second:      {"", `<progress value="1" max="2"></progress> a&lt;b: 50%`, ""},
	} {
		var now time.Time
		var got []string
		b := progressBar{now: func() time.Time { return now }, update: func(_, content string) { got = append(got, content) }}
		for done := range int64(3) {
			b.report("a<b", done, 2)
			now = now.Add(pace)
		}
		if !slices.Equal(got, want) {
			t.Errorf("at %v a unit: got %q, want %q", pace, got, want)
		}
	}
}
