package display

import (
	"slices"
	"strings"
	"testing"

	"github.com/lsalab/lsalab/pkg/analysis"
	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/markov"
	"github.com/lsalab/lsalab/pkg/td"
)

// shown returns the words of a value's outputs, and whether one is a picture.
func shown(v any) (words string, picture bool) {
	for _, o := range Must(render([]any{v})) {
		words, picture = words+" "+strings.Join(strings.Fields(o.text), " "), picture || o.png != nil
	}
	return words, picture
}

func TestProblemsAndChainsShowTheirStatesAndADiagram(t *testing.T) {
	walk := Must(catalog.Load(t.Context(), "random-walk-5", catalog.Options{}))
	for want, v := range map[string]any{
		"0 0.75 1 0.25":                  Must(markov.New([][]float64{{0.9, 0.1}, {0.3, 0.7}})),
		"The chain has period 2":         Must(markov.New([][]float64{{0, 1}, {1, 0}})),
		"It has no stationary law":       Must(markov.New([][]float64{{1, 0}, {0, 1}})),
		"A b 0 0.5 -2 -1 1 0.5 1 1":      Must(catalog.System("appendix-e")),
		"[[-1, 4], [0, -0.5]]":           Must(catalog.System("non-normal")),
		"A 0.11111 B 0.22222 C 0.33333":  walk,
		"An episodic reward process":     walk.Process,
		"in 5 dimensions, on 5 states":   Must(walk.Model(td.Method{Lambda: 0.5})),
		"discount 0.9 and 1 feature, on": Must(catalog.Process("two-state-td")),
	} {
		if words, picture := shown(v); !strings.Contains(words, want) || !picture {
			t.Errorf("a %T has a picture: %v; want one, and %q in:\n%s", v, picture, want, words)
		}
	}
}

func TestEveryBuiltInProblemCanBeShown(t *testing.T) {
	for _, entry := range catalog.List() {
		parts := Must(partsOf(Must(catalog.Load(t.Context(), entry.Name, catalog.Options{}))))
		if first, _ := parts[0].(string); !strings.HasPrefix(first, entry.Name) || len(parts) < 3 {
			t.Errorf("%s is shown as %v", entry.Name, parts)
		}
	}
}

func TestAReportIsATableThatWraps(t *testing.T) {
	report := Must(analysis.Analyze(t.Context(), Must(catalog.System("appendix-e")), lsa.Plan{Step: lsa.Constant(1e-7), At: []int64{10}}))
	o := Must(renderOne(report))
	if strings.Contains(o.html, "<pre") || !strings.Contains(o.html, ">Does Theorem 7 apply?</th>") || o.text+"\n" != report.String() {
		t.Errorf("got %s", o.html)
	}
}

func TestNotesBecomeFootnotes(t *testing.T) {
	o := Must(frameTable(Columns("step", []float64{1, 2, 3}, "note", []string{"a<b | c", "", "c"}, "certificate_note", []string{"", "", "d"})))
	want := strings.Fields("step notes  1 1, 2  2  3 2, 3  1. a<b  2. c  3. certificate: d")
	if !slices.Equal(strings.Fields(o.text), want) || !strings.Contains(o.html, "<li>a&lt;b</li>") || strings.Contains(o.html, "<details") {
		t.Errorf("got %q and %s", o.text, o.html)
	}
	many := Must(frameTable(Columns("k", []int{1}, "note", []string{"a | b | c | d | e"})))
	if !strings.Contains(many.html, "<summary>5 notes</summary>") {
		t.Errorf("five notes are not folded: %s", many.html)
	}
}
