package catalog

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/internal/prob"
	"github.com/lsalab/lsalab/pkg/internal/table"
	"github.com/lsalab/lsalab/pkg/td"
)

var (
	matrixLayout  = table.Layout{Square: true, Optional: columns{rewardColumn}}
	errTransposed = errors.New("the columns sum to 1 and the rows do not; transpose the matrix, so that each row has the probabilities of leaving its state")
)

// matrixColumn is a column beside the labels. Whether it is a state's is known only when all rows are read.
type matrixColumn struct {
	*table.Column
	values []float64
	fault  error // of its first cell that is no probability
}

// readMatrix reads a square matrix of transition probabilities, with a reward on leaving each state.
func (d *draft) readMatrix(rows *table.Reader) error {
	others := make([]matrixColumn, len(rows.Others()))
	for j, c := range rows.Others() {
		others[j].Column = c
	}
	var rewards []float64
	var lines []int
	for row, err := range rows.Rows() {
		if err != nil {
			return err
		}
		name := row.Name(rows.Labels())
		earlier, repeated := d.find(name)
		switch {
		case !rows.Has(rewardColumn) || name == rows.Title(rewardColumn):
			return fmt.Errorf(`%s: a square matrix needs a column "reward", with what is paid on leaving each state`, d.source)
		case repeated:
			return row.Errorf("state %s already has a row, on line %d", table.Quote(name), lines[earlier])
		case (len(lines)+1)*len(others) > maxNumbers:
			return row.Errorf("the matrix is past the limit of %d numbers", maxNumbers)
		}
		rewards, lines = append(rewards, row.Number(rewardColumn)), append(lines, row.Line)
		if row.Err() != nil {
			return row.Err()
		}
		d.action(d.state(name), "")
		for j := range others {
			others[j].add(row)
		}
	}
	transition, err := d.arrange(others)
	if err != nil {
		return err
	}
	if isTransposed(transition) {
		return fmt.Errorf("%s: %w", d.source, errTransposed)
	}
	l := laws{file: d.source}
	for i, law := range transition {
		if err := l.normalize(law, func() string { return fmt.Sprintf("line %d, state %s", lines[i], table.Quote(d.spec.States[i])) }); err != nil {
			return fmt.Errorf("%s: %w", d.source, err)
		}
	}
	l.report(d)
	d.spec.Transitions, err = td.RewardProcess(transition, rewards)
	return err
}

// add reads the column's cell. People leave the impossible moves blank.
func (c *matrixColumn) add(row *table.Row) {
	p, cell := 0.0, *row // a copy keeps this column's fault apart
	if c.fault == nil && cell.Cell(c.Column) != "" {
		p = probability(&cell, c.Column)
		c.fault = cell.Err()
	}
	c.values = append(c.values, p)
}

// arrange returns the matrix with its columns in the order of the rows.
func (d *draft) arrange(others []matrixColumn) ([][]float64, error) {
	byState := make([][]float64, len(d.spec.States))
	var ignored []matrixColumn
	for _, c := range others {
		j, isState := d.find(c.Name)
		if !isState { // a spreadsheet's headers may be in capitals
			j = slices.IndexFunc(d.spec.States, func(state string) bool { return strings.EqualFold(state, c.Name) })
		}
		switch {
		case j < 0:
			ignored = append(ignored, c)
		case byState[j] != nil:
			return nil, fmt.Errorf("%s: two columns are for state %s; rename one", d.source, table.Quote(d.spec.States[j]))
		case c.fault != nil:
			return nil, c.fault
		default:
			byState[j] = c.values
		}
	}
	if j := slices.IndexFunc(byState, func(column []float64) bool { return column == nil }); j >= 0 {
		return nil, fmt.Errorf("%s: state %s has a row and no column; spell both the same, or delete the row if it holds totals", d.source, table.Quote(d.spec.States[j]))
	}
	sums := make([]float64, len(byState))
	for _, column := range byState {
		floats.Add(sums, column)
	}
	for _, c := range ignored {
		if c.fault == nil && completes(sums, c.values) {
			return nil, fmt.Errorf("%s: state %s has a column and no row; give it one, in which it may lead to itself", d.source, table.Quote(c.Name))
		}
		d.notef("%s: column %s is ignored", d.source, table.Quote(c.Name))
	}
	return transposed(byState), nil
}

// completes tells whether a further column holds all the probability that rows with these sums lack.
func completes(sums, further []float64) bool {
	return floats.Max(further) > prob.Tolerance && allOne(floats.AddTo(make([]float64, len(sums)), sums, further))
}

func transposed(matrix [][]float64) [][]float64 {
	result := make([][]float64, len(matrix))
	for i := range result {
		result[i] = make([]float64, len(matrix))
		for j := range result[i] {
			result[i][j] = matrix[j][i]
		}
	}
	return result
}

// isTransposed tells whether a square matrix has laws in its columns, and not in its rows.
func isTransposed(matrix [][]float64) bool {
	rowSums, columnSums := make([]float64, len(matrix)), make([]float64, len(matrix))
	for i, row := range matrix {
		rowSums[i] = floats.Sum(row)
		floats.Add(columnSums, row)
	}
	return allOne(columnSums) && !allOne(rowSums)
}

func allOne(sums []float64) bool {
	return floats.Min(sums) >= 1-prob.Tolerance && floats.Max(sums) <= 1+prob.Tolerance
}
