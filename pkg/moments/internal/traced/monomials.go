package traced

import "gonum.org/v1/gonum/stat/combin"

// monomials numbers the monomials in some variables, degree by degree. Those up to a degree are
// thus a prefix, and number 0 is the constant 1.
type monomials struct {
	ends []int // for each degree, the number of monomials up to it

	// A monomial is its parent times its last variable, which is the highest in it.
	parent, last []int32

	// times[l][α] is α times variable l − 1, for α below the top degree. times[0][α] is α itself,
	// so that an affine function's coefficients and these tables have the same numbers.
	times [][]int32
}

func newMonomials(variables int) *monomials {
	m := &monomials{ends: []int{1}, parent: []int32{0}, last: []int32{1}, times: make([][]int32, variables+1)}
	m.times[0] = []int32{0}
	return m
}

// count returns the number of monomials up to a degree, which may be −1.
func (m *monomials) count(degree int) int {
	if degree < 0 {
		return 0
	}
	return m.ends[degree]
}

// extend numbers the monomials up to a degree.
func (m *monomials) extend(degree int) {
	for top := len(m.ends) - 1; top < degree; top++ {
		first, end := m.count(top-1), m.count(top)
		for alpha := first; alpha < end; alpha++ {
			for l := 1; l < len(m.times); l++ {
				m.times[l] = append(m.times[l], int32(len(m.parent)))
				if l >= int(m.last[alpha]) {
					m.times[0] = append(m.times[0], int32(len(m.parent)))
					m.parent, m.last = append(m.parent, int32(alpha)), append(m.last, int32(l))
				}
			}
		}
		// The product with an earlier variable has its number already, from another parent.
		for alpha := first; alpha < end; alpha++ {
			for l := 1; l < int(m.last[alpha]); l++ {
				m.times[l][alpha] = m.times[m.last[alpha]][m.times[l][m.parent[alpha]]]
			}
		}
		m.ends = append(m.ends, len(m.parent))
	}
}

// at returns the values of the monomials up to a degree at a point.
func (m *monomials) at(point []float64, degree int) []float64 {
	values := make([]float64, m.count(degree))
	values[0] = 1
	for alpha := 1; alpha < len(values); alpha++ {
		values[alpha] = values[m.parent[alpha]] * point[m.last[alpha]-1]
	}
	return values
}

// countOf returns the number of monomials up to a degree without listing them, as there may be too many.
func countOf(variables, degree int) float64 {
	return combin.GeneralizedBinomial(float64(variables+degree), float64(degree))
}
