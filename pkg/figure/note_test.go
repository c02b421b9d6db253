package figure

import (
	"fmt"
	"testing"

	"github.com/lsalab/lsalab/pkg/lsa"
)

func TestCurvesShareANote(t *testing.T) {
	curve := func(name string, notes ...string) lsa.Curve {
		return lsa.Curve{Name: name, Points: []lsa.Point{{K: 1, Value: 1}}, Notes: notes}
	}
	if got := fmt.Sprint(Curves(curve("a", "a root"), curve("b", "a root", "slow")).notes); got != "[a, b: a root b: slow]" {
		t.Errorf("got %s", got)
	}
}
