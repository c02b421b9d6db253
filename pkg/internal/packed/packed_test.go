package packed

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lsalab/lsalab/pkg/internal/sparse"
	"github.com/lsalab/lsalab/pkg/internal/testproblem"
)

// It compares whole buffers, margins too, so it also sees a store that strays.
func TestPackingFollowsItsDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 3))
	for dim := 1; dim < 30; dim++ {
		stride := dim + dim%3
		full, packed := testproblem.Normal(rng, 1, (dim+1)*stride, 1)[0], testproblem.Normal(rng, 1, dim*(dim+1)/2+4, 1)[0]
		wantFull, wantPacked := slices.Clone(full), slices.Clone(packed)
		for a, at := 0, 0; a < dim; a++ {
			for b := 0; b <= a; b, at = b+1, at+1 {
				wantFull[a*stride+b], wantFull[b*stride+a] = packed[at], packed[at]
				wantPacked[at] = 0.3 * (full[a*stride+b] + full[b*stride+a])
			}
		}
		gotFull, gotPacked := slices.Clone(full), slices.Clone(packed)
		Unpack(sparse.Rows(gotFull, stride), packed, dim)
		if !slices.Equal(gotFull, wantFull) {
			t.Errorf("size %d: unpacked %v, want %v", dim, gotFull, wantFull)
		}
		SetSum(gotPacked, sparse.Rows(full, stride), dim, 0.3)
		if !slices.Equal(gotPacked, wantPacked) {
			t.Errorf("size %d: packed %v, want %v", dim, gotPacked, wantPacked)
		}
	}
}
