package simulate

import (
	"context"
	"slices"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/simulate/internal/kernel"
)

// A kernel pays for every entry of θ, zero or not. Past these sizes, updates that
// are sparse or of low rank are cheaper as they are.
const (
	maxSparseDim       = 512     // for TD(0) on sparse features
	maxSparseKernelDim = 16      // for another method's kernel on them
	maxFeatures        = 1 << 24 // entries in a table of features that were sparse
	maxLowRankDim      = 32      // for methods without a kernel, as dense matrices
	maxMatrices        = 1 << 20 // entries in those matrices
)

// program is a system laid out for the kernels. What it draws depends on the
// system alone, never on the plan or the processor.
type program struct {
	chain *kernel.Chain
	rule  kernel.Rule

	// Where one edge of the chain is a leap over span steps, outcomes has span
	// entries for each edge, and these are the edges that rule takes.
	span     int
	outcomes []uint32
	leap     kernel.Rule // makes a whole leap with a step of 1; nil if the plan rules that out
}

// compile returns the ensemble's program, or nil if no kernel fits.
func (e *ensemble) compile(ctx context.Context) (*program, error) {
	if e.sys == nil {
		return nil, nil
	}
	start, err := e.sys.Start(ctx)
	if err != nil || e.opts.Episodes {
		return nil, err
	}
	laws := append(slices.Clip(e.sys.Laws), start)
	var u model.Update
	e.sys.Update(0, &u)
	_, _, dense := u.Dense()
	if dense {
		p := compileLeaps(e.sys, laws, e.plan)
		if p != nil {
			return p, nil
		}
	}
	chain, which := layOut(laws, e.sys.Next)
	rule := chooseRule(e.sys, which, dense)
	if rule == nil {
		return nil, nil
	}
	return &program{chain: chain, rule: rule, span: 1}, nil
}

// layOut returns the chain of some laws, the last of which is that of X_0, and the
// outcome of each of its edges.
func layOut(laws []model.Law, next []int32) (chain *kernel.Chain, which []int32) {
	var probabilities [][]float64
	var nodes []int32
	for _, law := range laws {
		probabilities, which = append(probabilities, law.Probability), append(which, law.Outcome...)
	}
	for _, x := range which {
		nodes = append(nodes, next[x])
	}
	return kernel.NewChain(probabilities, nodes), which
}

// chooseRule returns the fastest rule for a system, or nil if none is worth using.
func chooseRule(sys *model.System, which []int32, dense bool) kernel.Rule {
	if sys.TD != nil {
		tabular := kernel.NewTabular(sys, which)
		if tabular != nil {
			return tabular
		}
	}
	switch d := sys.Dim; {
	case sys.TD != nil && worthPadding(sys, sys.TD.Features, d, maxSparseDim):
		return kernel.NewTD(sys, which)
	case sys.Kernel != nil && worthPadding(sys, sys.Kernel.Features, sys.Kernel.Dim, maxSparseKernelDim):
		return kernel.NewMethod(sys.Kernel, which)
	case sys.TD != nil || sys.Rule != nil:
		return nil
	case dense || d <= maxLowRankDim && len(sys.Next)*d*d <= maxMatrices:
		return denseRule(sys, which)
	}
	return nil
}

// worthPadding tells whether a kernel should hold d features as dense rows. Sparse ones are better
// left so if they are long, unless a trace or a rule makes each update dense anyway.
func worthPadding(sys *model.System, features []model.Vector, d, maxSparse int) bool {
	if slices.ContainsFunc(features, func(phi model.Vector) bool { return len(phi.Value) == d }) {
		return true
	}
	return len(features)*d <= maxFeatures && (d <= maxSparse || sys.Traced() || sys.Rule != nil)
}

func denseRule(sys *model.System, which []int32) kernel.Rule {
	var u model.Update
	return kernel.NewDense(sys.Dim, len(sys.Next), which, func(x int) ([]float64, []float64) {
		sys.Update(x, &u)
		a, b := u.Matrices()
		return a.RawMatrix().Data, b
	})
}
