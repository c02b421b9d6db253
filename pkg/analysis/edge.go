package analysis

import (
	"context"
	"fmt"

	"github.com/lsalab/lsalab/pkg/internal/page"
	"github.com/lsalab/lsalab/pkg/lsa"
)

// edgeOf returns the largest stable step, or why it is not known. It takes the results of [engineOf].
func edgeOf(ctx context.Context, e engine, noEngine error, effort lsa.Effort) (Value, lsa.Accuracy, error) {
	var f findings
	if noEngine != nil {
		return f.value(0, noEngine), lsa.Accuracy{}, f.err
	}
	step, accuracy, err := e.MaxStableStep(ctx, effort)
	return f.value(step, err), accuracy, f.err
}

// edgeJSON is the largest stable step, as a report and an advice give it.
type edgeJSON struct {
	Edge       Value      `json:"max_stable_step"`
	EdgeReason lsa.Absent `json:"max_stable_step_reason"`
	EdgeError  float64    `json:"max_stable_step_relative_error"`
}

func newEdgeJSON(edge Value, accuracy lsa.Accuracy) edgeJSON {
	return edgeJSON{edge, edge.Absent, accuracy.RelativeError}
}

func describeEdge(p *page.Page, edge Value, accuracy lsa.Accuracy) {
	switch {
	case edge.Absent != "":
		p.Answer("The edge of stability is not known: %s.", edge.Absent)
	case accuracy.Order > 0:
		p.Answer("Expansion: the recursion is mean-square stable below %v %s.", edge, within(accuracy))
	default:
		p.Answer("Exact: the recursion is mean-square stable below %v.", edge)
	}
}

// within returns an expansion's accuracy, to follow its value.
func within(a lsa.Accuracy) string {
	return fmt.Sprintf("(order %d, estimated relative error %.2g)", a.Order, a.RelativeError)
}
