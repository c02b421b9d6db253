package figure

import (
	"slices"
	"strings"
	"testing"

	"github.com/go-gota/gota/dataframe"
	gota "github.com/go-gota/gota/series"
)

// sweepFrame has two methods, three steps and the given times, behind a column of measurements.
func sweepFrame(times ...float64) dataframe.DataFrame {
	var methods []string
	var steps, ks, errors, means []float64
	for m, method := range []string{"td", "tdc"} {
		for _, step := range []float64{0.1, 0.2, 0.4} {
			for _, k := range times {
				methods, steps, ks = append(methods, method), append(steps, step), append(ks, k)
				errors, means = append(errors, float64(m+1)*step+1/(k*step)), append(means, float64(m)+step)
			}
		}
	}
	return dataframe.New(floats("stderr", errors...), gota.New(methods, gota.String, "method"),
		floats("step", steps...), floats("k", ks...), floats("error", errors...), floats("mean", means...))
}

func labels(f *Figure) (names []string) {
	for _, s := range f.series {
		names = append(names, s.label())
	}
	return names
}

func TestOtherColumnsSplitALine(t *testing.T) {
	df := sweepFrame(10, 100)
	for want, f := range map[string]*Figure{
		"td, k = 10|td, k = 100|tdc, k = 10|tdc, k = 100":                             LinesBy(df, "step", "error", "method"),
		"A, k = 10|A, k = 100|tdc, k = 10|tdc, k = 100":                               LinesBy(df, "step", "error", "method").Names("A"),
		"k = 10, td|k = 10, tdc|k = 100, td|k = 100, tdc":                             LinesBy(df, "step", "error", "k"),
		"error, td, k = 10|error, td, k = 100|error, tdc, k = 10|error, tdc, k = 100": Lines(df, "step", "error"),
		"error, td|error, tdc|mean, td|mean, tdc":                                     Lines(sweepFrame(10), "step", "error", "mean"),
	} {
		if got := strings.Join(labels(f), "|"); got != want || f.notes != nil {
			t.Errorf("got the lines %s and the notes %q, want %s", got, f.notes, want)
		}
		for _, s := range f.series {
			if !slices.Equal(s.xs, []float64{0.1, 0.2, 0.4}) {
				t.Errorf("%s has the steps %v", s.label(), s.xs)
			}
		}
	}
}

func TestRowsThatAgreeAreOneLine(t *testing.T) {
	if f := LinesBy(sweepFrame(10, 100), "step", "mean", "method"); !slices.Equal(labels(f), []string{"td", "tdc"}) || f.notes != nil {
		t.Errorf("got the lines %q and the notes %q", labels(f), f.notes)
	}
}

func TestLinesThatCannotBeSplitAreExplained(t *testing.T) {
	many := make([]float64, mostLines)
	for i := range many {
		many[i] = float64(i + 1)
	}
	for want, df := range map[string]dataframe.DataFrame{
		"Several rows have step = 0.1":           sweepFrame(10, 100).Drop("k"),
		"differ in k, which would take 70 lines": sweepFrame(many...),
	} {
		f := LinesBy(df, "step", "error", "method")
		if f.err != nil || len(f.series) != 2 || len(f.notes) != 1 || !strings.Contains(f.notes[0].text, want) {
			t.Errorf("got the lines %q, the notes %q and the error %v, want a note with %q", labels(f), f.notes, f.err, want)
		}
	}
}

func TestNoTwoLinesLookAlike(t *testing.T) {
	for _, times := range [][]float64{{1, 2}, {1, 2, 3, 4, 5, 6, 7, 8, 9}} {
		all := LinesBy(sweepFrame(times...), "step", "error", "method").series
		colour := colours(all)
		varyDashes(all, colour)
		looks := map[[2]any]bool{}
		for i, s := range all {
			looks[[2]any{colour[i], s.pattern}] = true
		}
		if len(looks) != 2*len(times) {
			t.Errorf("%d lines have %d looks", 2*len(times), len(looks))
		}
	}
}
