package traced

import (
	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/internal/sparse"
)

// extendSubstitution adds the next degree to a link's substitution. A monomial in Mu + w is its
// parent's polynomial times one more entry of Mu + w.
func (x *link) extendSubstitution(m *monomials) {
	degree, rows := len(x.substitution), new(sparse.Matrix)
	x.substitution = append(x.substitution, rows)
	if degree == 0 {
		rows.AddRow([]int32{0}, []float64{1})
		return
	}
	var entries []model.Vector // of Mu + w, as the coefficients of 1, u₁, …, uₙ
	for l, row := range x.carry {
		entries = append(entries, model.Compress(append([]float64{x.fresh[l]}, row...)))
	}
	sum, touched := make([]float64, m.count(degree)), []int32(nil)
	for alpha := m.count(degree - 1); alpha < m.count(degree); alpha++ {
		columns, values := x.substitution[degree-1].Row(int(m.parent[alpha]) - m.count(degree-2))
		factor := entries[m.last[alpha]-1]
		for k, coefficient := range factor.Value {
			times := m.times[factor.Position(k)]
			for c := 0; coefficient != 0 && c < len(columns); c++ {
				sum[times[columns[c]]] += float64(coefficient * values[c])
				touched = append(touched, times[columns[c]])
			}
		}
		for _, column := range touched {
			if sum[column] != 0 {
				rows.Add(int(column), sum[column])
				sum[column] = 0
			}
		}
		rows.EndRow()
		touched = touched[:0]
	}
}

// substitute takes the moments of u, with a row for each monomial, to those of Mu + w, up to a degree.
func (x *link) substitute(dst, moments sparse.Panel, degree int) {
	first := 0
	for _, rows := range x.substitution[:degree+1] {
		if rows.Len() > 0 {
			rows.MulRows(dst.From(first), moments, 0, rows.Len())
		}
		first += rows.Len()
	}
}
