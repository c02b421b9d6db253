package markov

import (
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

func mustNew(t testing.TB, p [][]float64) *Chain {
	t.Helper()
	c, err := New(p)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestBadInputNamesThePlace(t *testing.T) {
	for want, p := range map[string][][]float64{
		"at least one state":               nil,
		"row 1 has 1 entries, not 2":       {{1, 0}, {1}},
		"row 0, entry 1: probability -0.5": {{1.5, -0.5}, {1, 0}},
		"row 1, entry 0: probability NaN":  {{1, 0}, {math.NaN(), 1}},
		"row 1: probabilities sum to 0.9,": {{1, 0}, {0.4, 0.5}},
		"row 0: probabilities sum to 0,":   {{0, 0}, {1, 0}},
	} {
		if _, err := New(p); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: error %v, want %q", p, err, want)
		}
	}
	if _, err := NewSparse(1, []Edge{{0, 1, 1}}); err == nil || !strings.Contains(err.Error(), "edge 0 leads from 0 to 1") {
		t.Errorf("edge out of range: error %v", err)
	}
}

func TestRepeatedEdgesAddUp(t *testing.T) {
	c, err := NewSparse(2, []Edge{{1, 0, 1}, {0, 1, 0.25}, {0, 0, 0.5}, {0, 1, 0.25}, {1, 1, 0}})
	if want := mustNew(t, [][]float64{{0.5, 0.5}, {1, 0}}); err != nil || !reflect.DeepEqual(c.inside().Matrix(), want.inside().Matrix()) {
		t.Errorf("got %v, %v", c, err)
	}
}

func TestClassesAndPeriod(t *testing.T) {
	for _, c := range []struct {
		p       [][]float64
		classes [][]int
		period  int
	}{
		{[][]float64{{0.4, 0.6}, {0.2, 0.8}}, [][]int{{0, 1}}, 1},
		{[][]float64{{0, 1}, {1, 0}}, [][]int{{0, 1}}, 2},
		{[][]float64{{1e-300, 1}, {1, 0}}, [][]int{{0, 1}}, 1},
		{[][]float64{{1, 0}, {0, 1}}, [][]int{{0}, {1}}, 1},
		{[][]float64{{1, 0}, {1, 0}}, [][]int{{0}}, 1},
		{[][]float64{{0, 1, 0}, {0.3, 0, 0.7}, {0, 1, 0}}, [][]int{{0, 1, 2}}, 2},
		{[][]float64{
			{0, 1, 0, 0, 0, 0}, {1, 0, 0, 0, 0, 0}, {0.5, 0, 0, 0.5, 0, 0},
			{0, 0, 0, 0, 1, 0}, {0, 0, 0, 0, 0, 1}, {0, 0, 0, 1, 0, 0},
		}, [][]int{{0, 1}, {3, 4, 5}}, 6},
	} {
		chain := mustNew(t, c.p)
		if got := chain.ClosedClasses(); !reflect.DeepEqual(got, c.classes) || chain.Period() != c.period {
			t.Errorf("%v: classes %v, period %d", c.p, got, chain.Period())
		}
	}
}

func TestWalkFollowsTheRows(t *testing.T) {
	p := [][]float64{{0, 0.3, 0.7}, {0.1, 0.5, 0.4}, {0.1, 0.2, 0.7}}
	walk, err := mustNew(t, p).Walk(2, rand.New(rand.NewPCG(1, 2)))
	if err != nil {
		t.Fatal(err)
	}
	var moves [3][3]float64
	var visits [3]float64
	last := -1
	for state := range walk {
		if last >= 0 {
			moves[last][state]++
			visits[last]++
		}
		last = state
		if visits[0] == 20000 {
			break
		}
	}
	for i := range p {
		for j, want := range p[i] {
			if got := moves[i][j] / visits[i]; math.Abs(got-want) > 4*math.Sqrt(want*(1-want)/visits[i]) {
				t.Errorf("%d→%d: frequency %v is over 4 standard errors from %v", i, j, got, want)
			}
		}
	}
}
