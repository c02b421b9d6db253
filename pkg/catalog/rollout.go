package catalog

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/internal/npz"
	"github.com/lsalab/lsalab/pkg/internal/table"
)

// rollout is the shape of a log in an archive. Its arrays have a row for each step, or if there are
// several environments, for each step and environment.
type rollout struct {
	guide       *npz.Array // the one that the shape is taken from
	rank        int        // of an array with a number in each row
	steps, envs int
	longer      bool // an array that is read has a further step, with the last states
}

// openRollout makes a table of an archive's arrays.
func (l *Log) openRollout(ctx context.Context, r io.Reader) error {
	arrays, err := npz.Open(ctx, r)
	if err != nil {
		return fmt.Errorf("%s: %w", l.file, err)
	}
	arrays = slices.DeleteFunc(arrays, func(a *npz.Array) bool {
		if len(a.Shape) == 0 {
			l.notef("array %s is a single value, and is ignored", table.Quote(a.Name))
		}
		return len(a.Shape) == 0
	})
	shape, err := l.shapeOf(arrays)
	if err != nil {
		return fmt.Errorf("%s: %w", l.file, err)
	}
	var all []table.Array
	for _, a := range arrays {
		all = append(all, shape.column(a))
	}
	if shape.envs > 1 {
		l.notef("the arrays are taken for %s of %d parallel environments, with time on the first axis", count(shape.steps, "step"), shape.envs)
		all = slices.DeleteFunc(all, func(a table.Array) bool { return actorColumn.IsCalled(a.Name) })
		all = append(all, table.Array{Name: actorColumn.Name, Open: func() (func(int) string, error) {
			return func(row int) string { return strconv.Itoa(row % shape.envs) }, nil
		}})
	}
	l.rows, err = table.FromArrays(all, shape.rows, l.file, l.headers, logLayouts(l.headers)...)
	return err
}

// shapeOf takes the shape from the rewards, which have one number for each transition.
func (l *Log) shapeOf(arrays []*npz.Array) (*rollout, error) {
	for _, a := range arrays {
		if fieldOf(a.Name) == "transition" && len(a.Shape) > 1 && slices.Contains(a.Shape[:len(a.Shape)-1], a.Shape[len(a.Shape)-1]) {
			return nil, fmt.Errorf("array %s is a matrix of probabilities; %w", table.Quote(a.Name), errProblem)
		}
	}
	reward, err := findArray(rewardColumn, arrays, l.headers)
	if err != nil {
		return nil, err
	}
	r := &rollout{guide: reward, rank: len(reward.Shape), steps: reward.Shape[0], envs: 1}
	axes := squeezed(r.guide.Shape[1:])
	if len(axes) > 1 || len(axes) == 1 && (axes[0] < 1 || axes[0] > maxRuns) {
		return nil, fmt.Errorf("array %s has the shape %s, and needs a number for each step, or for each step and each of up to %d environments",
			table.Quote(r.guide.Name), r.guide.Dimensions(), maxRuns)
	}
	if len(axes) == 1 {
		r.envs = axes[0]
	}
	return r, nil
}

func (r *rollout) rows() int {
	if r.longer {
		return (r.steps + 1) * r.envs
	}
	return r.steps * r.envs
}

// column returns an array as a column. Whatever axes it has beyond the rewards' make a vector, but
// for a single whole number, which names a state.
func (r *rollout) column(a *npz.Array) table.Array {
	axes := a.Shape[1:]
	fits := a.Shape[0] == r.steps || a.Shape[0] == r.steps+1
	if r.envs > 1 {
		fits, axes = fits && len(axes) > 0 && axes[0] == r.envs, axes[min(1, len(axes)):]
	}
	entries := 1
	for _, n := range axes {
		entries = min(entries*min(max(0, n), model.MaxDim+1), model.MaxDim+1)
	}
	column := table.Array{Name: a.Name}
	if entries > 1 || a.IsFloat() && len(a.Shape) > r.rank {
		column.Entries = entries
	}
	column.Open = func() (func(int) string, error) {
		switch {
		case !fits:
			return nil, fmt.Errorf("array %s has the shape %s, which does not begin as that of %s does: %s",
				table.Quote(a.Name), a.Dimensions(), table.Quote(r.guide.Name), r.guide.Dimensions())
		case entries > model.MaxDim:
			return nil, fmt.Errorf("array %s has the shape %s, and a state may have up to %d numbers", table.Quote(a.Name), a.Dimensions(), model.MaxDim)
		}
		r.longer = r.longer || a.Shape[0] > r.steps
		values, err := a.Load()
		return cellsOf(values, a.Shape[0]*r.envs, entries), err
	}
	return column
}

// cellsOf returns the text of each row of an array, which is empty past its end.
func cellsOf(values npz.Values, rows, entries int) func(row int) string {
	texts := make([]string, entries)
	return func(row int) string {
		if row >= rows {
			return ""
		}
		for k := range texts {
			texts[k] = values.Text(row*entries + k)
		}
		if entries == 1 {
			return texts[0]
		}
		return "(" + strings.Join(texts, ", ") + ")"
	}
}

// findArray returns the array that has a role.
func findArray(role *table.Column, arrays []*npz.Array, headers *table.Headers) (*npz.Array, error) {
	var names []string
	for _, a := range arrays {
		names = append(names, a.Name)
	}
	i, err := table.Find(role, names, headers)
	if err != nil {
		return nil, err
	}
	return arrays[i], nil
}
