package catalog

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/internal/table"
)

// readByState reads a number for each state, which is 0 for one that is not listed. A state where
// episodes end has no place in the result, and ending says what to make of its number.
func (d *draft) readByState(r io.Reader, file string, column *table.Column, check func(float64) error, ending func(name string, x float64) error) ([]float64, error) {
	rows, err := table.NewReader(r, file, d.headers, table.Layout{Required: columns{stateColumn, column}})
	if err != nil {
		return nil, err
	}
	values, lines := make([]float64, len(d.spec.States)), make(map[string]int)
	for row, err := range rows.Rows() {
		if err != nil {
			return nil, err
		}
		name, x := row.Name(stateColumn), row.Number(column)
		row.Check(column, check(x))
		i, err := d.lookUp(name)
		row.Check(stateColumn, err)
		switch {
		case row.Err() != nil:
			return nil, row.Err()
		case lines[name] > 0:
			return nil, row.Errorf("state %s is already on line %d", table.Quote(name), lines[name])
		case i >= 0:
			values[i] = x
		case ending(name, x) != nil:
			return nil, row.Errorf("%v", ending(name, x))
		}
		lines[name] = row.Line
	}
	d.notes = append(d.notes, rows.Ignored()...)
	return values, nil
}

// setWeights gives the kept states their weights in the value error, scaled to sum to 1.
func (d *draft) setWeights(o Options, kept []bool) error {
	weights := slices.Repeat([]float64{1}, len(kept))
	switch strings.ToLower(strings.TrimSpace(o.Weights)) {
	case "", "stationary":
		return nil
	case "uniform":
	default:
		var err error
		weights, err = readFile(o, o.Weights, d.readWeights)
		if errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%w; weights without a file are named uniform and stationary", err)
		}
		if err != nil {
			return err
		}
	}
	d.weights = only(weights, kept)
	total := floats.Sum(d.weights)
	if total == 0 || math.IsInf(total, 1) {
		return fmt.Errorf("%s: the weights of the states of %s sum to %v, and must sum to a positive number", o.Weights, d.source, total)
	}
	var unweighted []string
	for i, name := range only(d.spec.States, kept) {
		d.weights[i] /= total
		if d.weights[i] == 0 {
			unweighted = append(unweighted, name)
		}
	}
	if unweighted != nil {
		d.notef("%s: the value error leaves out %s without a weight: %s", o.Weights, count(len(unweighted), "state"), some(unweighted))
	}
	return nil
}

// readWeights passes over the states where episodes end, whose value is always right.
func (d *draft) readWeights(r io.Reader, file string) ([]float64, error) {
	check := func(weight float64) error {
		if weight < 0 {
			return errors.New("a weight cannot be negative")
		}
		return nil
	}
	return d.readByState(r, file, stateWeightColumn, check, func(string, float64) error { return nil })
}
