package page

import (
	"strings"
	"testing"
)

func sample() *Page {
	var p Page
	p.Ask("Is <b> safe?")
	p.Answer("%s at step %g", "R&D", 1.5e-9)
	p.Grid([][]string{{"k", "exact"}, {"1000", "<i>"}})
	p.Ask("And then?")
	p.Answer("%s", strings.Repeat("word ", 30))
	return &p
}

func TestTextIsIndentedAlignedAndWrapped(t *testing.T) {
	want := "Is <b> safe?\n  R&D at step 1.5e-09\n      k   exact\n   1000     <i>\n\nAnd then?\n  word"
	got := sample().String()
	if !strings.HasPrefix(got, want) || !strings.Contains(got, "word\n    word") {
		t.Errorf("got\n%s", got)
	}
}

func TestHTMLKeepsTextAsText(t *testing.T) {
	got := sample().HTML()
	for _, want := range []string{"Is &lt;b&gt; safe?</th>", "R&amp;D", ">exact</th>", ">&lt;i&gt;</td>"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from %s", want, got)
		}
	}
	if strings.Count(got, "<tr><th style=\"text-align:left") != 2 || strings.Contains(got, "<pre") {
		t.Errorf("want a wrapping row for each question, got %s", got)
	}
}

func TestNumbersStayOnOneLine(t *testing.T) {
	marks := strings.NewReplacer(`<span style="white-space:nowrap">`, "[", "</span>", "]")
	for text, want := range map[string]string{
		"at 1e-09, not -2.5e-7.": "at [1e-09], not [-2.5e-7].",
		"θ = (-0.5, 3)":          "θ = ([-0.5], 3)",
		"random-walk-19":         "[random-walk-19]",
		"a mean-square error":    "a mean-square error",
	} {
		if got := marks.Replace(Escape(text)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
