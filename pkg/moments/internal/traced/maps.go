package traced

import (
	"github.com/lsalab/lsalab/pkg/internal/packed"
	"github.com/lsalab/lsalab/pkg/internal/sparse"
)

// tileRows is the number of monomials that a map takes at a time, so that they stay in the cache.
const tileRows = 128

// rowMap is a small sparse matrix, which acts on the row of every monomial alike.
type rowMap []entry

type entry struct {
	to, from int32
	weight   float64
}

func (m *rowMap) set(to, from int, weight float64) {
	if weight != 0 {
		*m = append(*m, entry{int32(to), int32(from), weight})
	}
}

// add adds to each row α of dst scale times the image of row rows[α] of src.
func (m rowMap) add(dst, src sparse.Panel, rows []int32, scale float64) {
	for first := 0; first < len(rows) && len(m) > 0; first += tileRows {
		tile := rows[first:min(first+tileRows, len(rows))]
		for _, e := range m {
			addStrided(dst.Data[first*dst.Stride+int(e.to):], src.Data[e.from:], tile, dst.Stride, src.Stride, scale*e.weight)
		}
	}
}

// addStrided is the inner loop, kept apart so that its variables stay in the registers.
//
//go:noinline
func addStrided(out, in []float64, rows []int32, outStride, inStride int, weight float64) {
	at := 0
	for _, row := range rows {
		out[at] += float64(weight * in[int(row)*inStride])
		at += outStride
	}
}

// linkMaps are a link's terms, arranged to act on moments. With the errors e = vᵀΘ + c of the
// terms, they pass through three kinds of row for each monomial, besides the parts:
//
//	errors E[e],    crosses E[eΘ],    squares E[eeᵀ].
//
// Those that multiply by U₀ + Σ uₗUₗ have a map for each l, which reads the monomial times uₗ.
type linkMaps struct {
	errorsFrom  [2]rowMap // the constant and the linear part
	crossesFrom [2]rowMap // the linear and the quadratic part
	squaresFrom [2]rowMap // the errors and the crosses

	linearFromErrors, crossesFromSquares, quadraticFromCrosses []rowMap
}

func newLinkMaps(terms []term, dim, traces int) linkMaps {
	m := linkMaps{
		linearFromErrors: make([]rowMap, traces+1), crossesFromSquares: make([]rowMap, traces+1),
		quadraticFromCrosses: make([]rowMap, traces+1),
	}
	count := len(terms)
	for t, term := range terms {
		m.errorsFrom[0].set(t, 0, term.offset)
		for other := range terms {
			m.squaresFrom[0].set(other*count+t, other, term.offset)
		}
		for a, v := range term.gradient {
			m.errorsFrom[1].set(t, a, v)
			m.crossesFrom[0].set(t*dim+a, a, term.offset)
			for b := range dim {
				m.crossesFrom[1].set(t*dim+b, packed.Index(a, b), v)
			}
			for other := range terms {
				m.squaresFrom[1].set(other*count+t, other*dim+a, v)
			}
		}
		for l, direction := range term.directions {
			for a, u := range direction {
				if u == 0 {
					continue
				}
				m.linearFromErrors[l].set(a, t, u)
				for other := range terms {
					m.crossesFromSquares[l].set(other*dim+a, other*count+t, u)
				}
				for b := range dim {
					weight := u
					if a == b { // The change is a matrix plus its transpose.
						weight *= 2
					}
					m.quadraticFromCrosses[l].set(packed.Index(a, b), t*dim+b, weight)
				}
			}
		}
	}
	return m
}
