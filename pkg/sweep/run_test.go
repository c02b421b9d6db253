package sweep_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/sweep"
)

type row struct {
	K     int64
	Value float64 `table:"x/k"`
	Small bool
	Label string
}

var axes = []sweep.Axis{sweep.Names("name", "007", "=1+1", "é, \"x\""), sweep.Numbers("x", 1e-9, 2e-9, 0, math.Inf(1))}

const points = 12

func measure(_ context.Context, p *sweep.Point) ([]row, error) {
	x := p.Number("x")
	return []row{{0, x / 0, x < 1, ""}, {1e18 + 1, x / 3, x < 1, p.Name("name")}}, nil
}

// counting returns measure, and how often it has been called.
func counting() (func(context.Context, *sweep.Point) ([]row, error), *int) {
	calls := 0
	return func(ctx context.Context, p *sweep.Point) ([]row, error) {
		calls++
		return measure(ctx, p)
	}, &calls
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}

func TestValuesKeepTheirBits(t *testing.T) {
	dir := t.TempDir()
	for _, dir := range []string{"", dir, dir} { // in memory, computed, read back
		df, err := sweep.Run(t.Context(), axes, measure, sweep.Options{Dir: dir})
		if err != nil {
			t.Fatal(err)
		}
		if want := []string{"name", "x", "k", "x/k", "small", "label"}; !slices.Equal(df.Names(), want) || df.Nrow() != 2*points {
			t.Fatalf("got %d rows of %v", df.Nrow(), df.Names())
		}
		x, values := 1e-9, df.Col("x/k").Float()
		if !math.IsInf(values[0], 1) || values[1] != x/3 || !math.IsNaN(values[4]) {
			t.Errorf("values = %v", values)
		}
		if k, err := df.Col("k").Int(); err != nil || k[1] != 1e18+1 {
			t.Errorf("k = %v, %v", k, err)
		}
		if labels := df.Col("label").Records(); labels[1] != "007" || labels[9] != "=1+1" {
			t.Errorf("labels = %q", labels)
		}
	}
}

func TestBadSweeps(t *testing.T) {
	many := make([]float64, 1001)
	for i := range many {
		many[i] = float64(i)
	}
	for want, axes := range map[string][]sweep.Axis{
		`"x" has no values`:        {sweep.Numbers("x")},
		`value 2 of the axis "x"`:  {sweep.Numbers("x", 1, math.NaN())},
		"the value 0.1 twice":      {sweep.Numbers("x", 0.1, 0.1)},
		`"k" is not one`:           {sweep.Numbers("k", 1)},
		`"" is not one`:            {{}},
		`no number axis "x"`:       {sweep.Names("x", "a"), sweep.Names("name", "a")},
		"more than 1000000 points": {sweep.Numbers("x", many...), sweep.Numbers("y", many...)},
	} {
		_, err := sweep.Run(t.Context(), axes, measure, sweep.Options{})
		wantError(t, err, want)
	}
	for _, opts := range []sweep.Options{{Shard: 2, Shards: 2}, {Shard: -1, Shards: 2}, {Shard: 1}, {Shards: -1}} {
		_, err := sweep.Run(t.Context(), axes, measure, opts)
		wantError(t, err, "there is no shard")
	}
	_, err := sweep.Run[row](t.Context(), axes, nil, sweep.Options{})
	wantError(t, err, "nil")
	_, err = sweep.Run(t.Context(), axes, func(context.Context, *sweep.Point) ([]float64, error) { return nil, nil }, sweep.Options{})
	wantError(t, err, "must be a struct")
	_, err = sweep.Run(t.Context(), axes, func(context.Context, *sweep.Point) ([]struct{ V []int }, error) { return nil, nil }, sweep.Options{})
	wantError(t, err, "field V is a []int")
	_, err = sweep.Run(t.Context(), axes, func(context.Context, *sweep.Point) ([]row, error) { return nil, errors.New("broken") }, sweep.Options{})
	wantError(t, err, "at name=007 x=1e-09: broken")
}

func TestCancellingKeepsFinishedPointsAlone(t *testing.T) {
	opts := sweep.Options{Dir: t.TempDir()}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var reported []int64
	ctx = lsa.WithProgress(ctx, func(_ string, done, _ int64) { reported = slices.Compact(append(reported, done)) })
	_, err := sweep.Run(ctx, axes, func(ctx context.Context, p *sweep.Point) ([]row, error) {
		if p.Number("x") == 0 {
			cancel()
			return nil, nil // half a result, which must not be saved
		}
		return measure(ctx, p)
	}, opts)
	if !errors.Is(err, context.Canceled) || !slices.Equal(reported, []int64{0, 1, 2}) {
		t.Fatalf("got %v after reports %v", err, reported)
	}
	f, calls := counting()
	if _, err := sweep.Run(t.Context(), axes, f, opts); err != nil || *calls != points-2 {
		t.Errorf("resuming measured %d points, with error %v", *calls, err)
	}
}
