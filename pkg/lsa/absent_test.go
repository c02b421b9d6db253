package lsa_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"testing"

	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/lsa"
)

// Absent and Point are aliases, which the check of the API cannot see through. These are the
// ways in which a program can use them.
func TestAbsentAndPointWorkAsPlainTypes(t *testing.T) {
	const reason lsa.Absent = "no " + "value"
	embedded := struct {
		lsa.Absent
		lsa.Point
	}{Absent: reason, Point: lsa.Point{K: 1, Value: 2}}
	wrapped := fmt.Errorf("context: %w", embedded.Absent)
	if lsa.Reason(wrapped) != reason || !errors.Is(wrapped, reason) || string(reason.At(3)[0].Absent) != "no value" {
		t.Errorf("the reason in %q is %q", wrapped, lsa.Reason(wrapped))
	}
	encoded, err := json.Marshal(map[lsa.Absent]lsa.Point{reason: embedded.Point})
	if want := `{"no value":{"K":1,"Value":2,"StdErr":0,"Absent":""}}`; err != nil || string(encoded) != want {
		t.Errorf("got %s, %v, want %s", encoded, err, want)
	}
}

func TestReasonsFromBelowAreAbsents(t *testing.T) {
	stuck := testproblem.System(t, lsa.Spec{Transition: [][]float64{{1, 0}, {0, 1}}, A: [][][]float64{{{0}}, {{0}}}, B: [][]float64{{0}, {0}}})
	_, noFixedPoint := stuck.FixedPoint(t.Context())
	_, noLaw := stuck.Chain().Stationary(t.Context())
	for _, err := range []error{noFixedPoint, noLaw} {
		if _, ok := errors.AsType[lsa.Absent](err); !ok {
			t.Errorf("%v is a %T", err, err)
		}
	}
}
