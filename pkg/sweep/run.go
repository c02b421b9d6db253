package sweep

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"

	"github.com/go-gota/gota/dataframe"

	"github.com/lsalab/lsalab/pkg/internal/progress"
)

// Options say where a sweep is kept and which part of it to run. The zero value
// runs all of it in memory.
type Options struct {
	// Dir is the folder that keeps the results. It is made if it is missing.
	Dir string
	// Shard and Shards, if Shards is positive, limit the call to the points whose
	// index is Shard modulo Shards. A later call without them merges the parts.
	Shard, Shards int
	// Seed is recorded in the folder, and handed to each point.
	Seed uint64
	// Settings name whatever else the results depend on, such as the version of
	// your function. A folder that was made with other settings is refused.
	Settings map[string]string
}

// Run calls measure at each point of the axes' grid, one point at a time with the
// last axis varying fastest, and returns a dataframe of all the rows.
//
// R must be a struct of float64, int, int64, bool and string fields. The dataframe
// has a column for each axis, and then one for each field, named in lower case or
// by a tag such as `table:"name"`. The tag "-" leaves a field out, whatever its type.
// NaN stands for a value that does not exist.
//
// With a folder, points that it already holds are not measured again, and a call
// that is not a shard also writes the rows to results.csv there. The folder cannot tell
// whether measure was edited, so a call that reuses points says so: in a notebook, and
// to the listener of lsa.WithNotices.
func Run[R any](ctx context.Context, axes []Axis, measure func(context.Context, *Point) ([]R, error), opts Options) (dataframe.DataFrame, error) {
	if measure == nil {
		return dataframe.DataFrame{}, errors.New("the function to sweep is nil")
	}
	return runOn(ctx, problems{}, axes, measure, opts)
}

// runOn is Run for a sweep that knows the problems on which its results depend.
func runOn[R any](ctx context.Context, on problems, axes []Axis, measure func(context.Context, *Point) ([]R, error), opts Options) (dataframe.DataFrame, error) {
	kept, err := fieldsOf(reflect.TypeFor[R](), opts.Dir)
	if err != nil {
		return dataframe.DataFrame{}, err
	}
	columns, err := columnsOf(axes, kept)
	if err != nil {
		return dataframe.DataFrame{}, err
	}
	return run(ctx, on, axes, columns, opts, func(ctx context.Context, p *Point) ([][]string, error) {
		rows, err := measure(ctx, p)
		records := make([][]string, len(rows))
		for i, row := range rows {
			for _, value := range p.values {
				records[i] = append(records[i], validText(value))
			}
			records[i] = appendFields(records[i], reflect.ValueOf(row), kept)
		}
		return records, err
	})
}

// problems is how a sweep tells whether a folder was made on the same problems.
type problems struct {
	fingerprints []fingerprint
	// changedSinceVersion1 stands in for them in a folder that has none.
	changedSinceVersion1 func(*store) ([]string, error)
}

type recorder func(context.Context, *Point) ([][]string, error)

func run(ctx context.Context, on problems, axes []Axis, columns []column, opts Options, record recorder) (dataframe.DataFrame, error) {
	indices, err := opts.share(axes)
	if err != nil {
		return dataframe.DataFrame{}, err
	}
	saved, err := openStore(opts.Dir, newSettings(axes, columns, opts, on.fingerprints), on.changedSinceVersion1)
	if err != nil {
		return dataframe.DataFrame{}, err
	}
	var all [][]string
	measured := 0
	for done, index := range indices {
		progress.Report(ctx, task, int64(done), int64(len(indices)))
		records, err := saved.loadOr(index, func() ([][]string, error) {
			measured++
			inner, stop := watchPoint(ctx, done, len(indices))
			defer stop()
			return record.at(inner, pointAt(axes, index, opts.Seed))
		})
		if err != nil {
			return dataframe.DataFrame{}, err
		}
		all = append(all, records...)
	}
	progress.Report(ctx, task, int64(len(indices)), int64(len(indices)))
	if reused := len(indices) - measured; reused > 0 {
		progress.Notice(ctx, fmt.Sprintf("The sweep reused %d of %d points from %s. If the code that computed them has changed, delete %s or choose another folder.",
			reused, len(indices), opts.Dir, filepath.Join(opts.Dir, pointsFolder)))
	}
	df, err := frame(columns, all)
	if err == nil && opts.Shards == 0 {
		err = saved.writeResults(all)
	}
	return df, err
}

// at measures one point. A point during which the context ended is not trusted,
// since the function may have returned what it had so far.
func (record recorder) at(ctx context.Context, p *Point) ([][]string, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	records, err := record(ctx, p)
	switch {
	case p.misread != nil:
		return nil, p.misread
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, fmt.Errorf("at %v: %w", p, err)
	}
	return records, nil
}

// share returns the indices of the points that this call is to cover.
func (o Options) share(axes []Axis) ([]int, error) {
	stride := max(o.Shards, 1)
	if o.Shards < 0 || o.Shard < 0 || o.Shard >= stride {
		return nil, fmt.Errorf("there is no shard %d of %d: shards are counted from 0", o.Shard, o.Shards)
	}
	points, err := countPoints(axes)
	var indices []int
	for index := range points {
		if index%stride == o.Shard {
			indices = append(indices, index)
		}
	}
	return indices, err
}
