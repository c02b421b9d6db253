package simulate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/simulate/internal/kernel"
)

// A small system has so few paths of several steps that one draw can pick a whole
// path, and one affine map can apply it. These limits keep the tables in the cache.
const (
	maxSpan      = 8
	maxLeapEdges = 1 << 13
	maxLeapMaps  = 1 << 13 // entries in all the maps
)

// leap is a path of outcomes, with its probability given the first of them.
type leap struct {
	outcomes    []uint32
	probability float64
}

// compileLeaps returns the program that leaps as far as the limits allow, or nil if
// that is a single step. The last of the laws is that of X_0.
func compileLeaps(sys *model.System, laws []model.Law, plan lsa.Plan) *program {
	span := longestSpan(sys, laws)
	if span == 1 {
		return nil
	}
	var leaps []leap
	var next, identity []int32
	first := []int{0} // leaps[first[x]:first[x+1]] start with outcome x
	for x := range sys.Next {
		leaps = extend(leaps, sys, leap{[]uint32{uint32(x)}, 1}, span)
		first, identity = append(first, len(leaps)), append(identity, int32(x))
	}
	for _, l := range leaps {
		next = append(next, sys.Next[l.outcomes[span-1]])
	}
	long := make([]model.Law, len(laws))
	for i, law := range laws {
		for k, x := range law.Outcome {
			for l := first[x]; l < first[x+1]; l++ {
				long[i].Add(l, law.Probability[k]*leaps[l].probability)
			}
		}
	}
	chain, which := layOut(long, next)
	p := &program{chain: chain, rule: denseRule(sys, identity), span: span}
	for _, l := range which {
		p.outcomes = append(p.outcomes, leaps[l].outcomes...)
	}
	if step := plan.Step.At(0); plan.Step.IsConstant() && plan.Radius == 0 && gentle(sys, step) {
		p.leap = kernel.NewDense(sys.Dim, len(leaps), which, func(l int) (a, b []float64) { return leaps[l].compose(sys, step) })
	}
	return p
}

// longestSpan counts paths of more and more steps, until they pass a limit.
func longestSpan(sys *model.System, laws []model.Law) int {
	paths := slices.Repeat([]int{1}, len(laws)) // of span steps, from each law
	for span := 0; ; span++ {
		maps, edges, longer := 0, 0, make([]int, len(laws))
		for _, node := range sys.Next {
			maps += paths[node]
		}
		for i, law := range laws {
			for _, x := range law.Outcome {
				longer[i] += paths[sys.Next[x]]
			}
			edges += longer[i]
		}
		if span == maxSpan || edges > maxLeapEdges || maps*sys.Dim*(sys.Dim+1) > maxLeapMaps {
			return max(span, 1)
		}
		paths = longer
	}
}

// extend appends all the leaps of span steps that begin with l.
func extend(leaps []leap, sys *model.System, l leap, span int) []leap {
	if len(l.outcomes) == span {
		return append(leaps, l)
	}
	law := sys.Laws[sys.Next[l.outcomes[len(l.outcomes)-1]]]
	for k, x := range law.Outcome {
		leaps = extend(leaps, sys, leap{append(slices.Clip(l.outcomes), uint32(x)), l.probability * law.Probability[k]}, span)
	}
	return leaps
}

// gentle tells whether no update stretches or shrinks θ by more than half, so that
// a leap neither overflows nor cancels where its steps would not.
func gentle(sys *model.System, step float64) bool {
	var u model.Update
	for x := range sys.Next {
		sys.Update(x, &u)
		a, _ := u.Matrices()
		if step*mat.Norm(a, math.Inf(1)) > 0.5 {
			return false
		}
	}
	return true
}

// compose returns the leap as θ ↦ θ + Eθ + f, with E row by row. It never adds I to
// E, which would round a small step's digits away.
func (l leap) compose(sys *model.System, step float64) (e, f []float64) {
	d := sys.Dim
	var u model.Update
	e, f = make([]float64, d*d), make([]float64, d)
	for _, x := range l.outcomes {
		sys.Update(int(x), &u)
		a, _, _ := u.Dense()
		before := slices.Clone(e)
		for i := range d {
			row := e[i*d:][:d]
			model.Vector{Value: a[i*d:][:d]}.AddTo(row, step)
			for j := range d {
				model.Vector{Value: before[j*d:][:d]}.AddTo(row, step*a[i*d+j])
			}
		}
		u.Apply(f, step)
	}
	return e, f
}
