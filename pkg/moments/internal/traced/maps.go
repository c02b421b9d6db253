package traced

import (
	"github.com/lsalab/lsalab/pkg/internal/packed"
	"github.com/lsalab/lsalab/pkg/internal/sparse"
)

// tileRows is the number of monomials that a map takes at a time, so that they stay in the cache.
const tileRows = 64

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
	var offsets [tileRows]int
	for first := 0; first < len(rows) && len(m) > 0; first += tileRows {
		tile := offsets[:min(tileRows, len(rows)-first)]
		for k := range tile {
			tile[k] = int(rows[first+k]) * src.Stride
		}
		for _, e := range m {
			addStrided(dst.Data[first*dst.Stride+int(e.to):], dst.Stride, src.Data[e.from:], tile, scale*e.weight)
		}
	}
}

// addStrided is the inner loop, kept apart so that its variables fit in the registers.
//
//go:noinline
func addStrided(out []float64, stride int, in []float64, offsets []int, weight float64) {
	at := 0
	for _, offset := range offsets {
		out[at] += float64(weight * in[offset])
		at += stride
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
