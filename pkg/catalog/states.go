package catalog

import (
	"bufio"
	"context"
	"fmt"
	"io"

	"github.com/lsalab/lsalab/pkg/internal/npz"
	"github.com/lsalab/lsalab/pkg/internal/table"
)

// ReadStates reads states to go with a log, from CSV or an archive that has them in a column as
// the log does. It returns their names, as a [Record] has them. The file's name is for messages.
func (c Columns) ReadStates(ctx context.Context, r io.Reader, name string) ([]string, error) {
	headers, err := c.headers(logRoles)
	if err != nil {
		return nil, err
	}
	if r == nil {
		return nil, fmt.Errorf("%s: the reader is nil", name)
	}
	var rows *table.Reader
	if content := bufio.NewReader(r); npz.Is(content) {
		rows, err = openStates(ctx, content, name, headers)
	} else {
		rows, err = table.NewReader(content, name, headers, stateLayout)
	}
	if err != nil {
		return nil, err
	}
	var states []string
	bytes := 0
	for row, err := range rows.Rows() {
		if err != nil {
			return nil, err
		}
		state := withoutInfo(row.Name(stateColumn))
		states, bytes = append(states, state), bytes+len(state)
		switch {
		case row.Err() != nil:
			return nil, row.Err()
		case len(states) > maxRows || bytes > maxBytes:
			return nil, row.Errorf("the states are past the limit of %d rows or %d MiB", maxRows, maxBytes>>20)
		case ctx.Err() != nil:
			return nil, ctx.Err()
		}
	}
	return states, nil
}

func openStates(ctx context.Context, r io.Reader, file string, headers *table.Headers) (*table.Reader, error) {
	arrays, err := npz.Open(ctx, r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	a, err := findArray(stateColumn, arrays, headers)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if len(a.Shape) == 0 {
		return nil, fmt.Errorf("%s: array %s is a single value, and needs a row for each state", file, table.Quote(a.Name))
	}
	shape := &rollout{guide: a, rank: 1, steps: a.Shape[0], envs: 1}
	return table.FromArrays([]table.Array{shape.column(a)}, shape.rows, file, headers, stateLayout)
}
