package sweep_test

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lsalab/lsalab/pkg/internal/progress"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/sweep"
)

func TestASlowPointShowsProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // The clock is a fake one.
		var got []string
		ctx := lsa.WithProgress(t.Context(), func(task string, done, total int64) {
			got = append(got, fmt.Sprintf("%s: %d/%d", task, done, total))
		})
		_, err := sweep.Run(ctx, []sweep.Axis{sweep.Numbers("x", 1, 2)}, func(ctx context.Context, p *sweep.Point) ([]row, error) {
			if p.Number("x") == 1 {
				time.Sleep(1500 * time.Millisecond)
				progress.Report(ctx, "simulating", 1, 4)
				time.Sleep(time.Second)
			}
			return nil, nil
		}, sweep.Options{})
		want := []string{"sweep: 0/2", "sweep, point 1 of 2 (1s): 0/2", "sweep, point 1 of 2 (2s, simulating 25%): 0/2", "sweep: 1/2", "sweep: 2/2"}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("got the reports %q and the error %v", got, err)
		}
	})
}

func TestReuseIsSaid(t *testing.T) {
	dir := t.TempDir()
	notices := func(opts sweep.Options) string {
		var said []string
		ctx := lsa.WithNotices(t.Context(), func(text string) { said = append(said, text) })
		if _, err := sweep.Run(ctx, axes, measure, opts); err != nil {
			t.Fatal(err)
		}
		return strings.Join(said, "\n")
	}
	if got := notices(sweep.Options{}) + notices(sweep.Options{Dir: dir, Shards: 3}); got != "" {
		t.Errorf("nothing was reused, and the notice is %q", got)
	}
	for _, want := range []string{"reused 4 of 12 points from " + dir, "reused 12 of 12 points", "delete " + filepath.Join(dir, "points")} {
		if got := notices(sweep.Options{Dir: dir}); !strings.Contains(got, want) {
			t.Errorf("got the notice %q, want %q in it", got, want)
		}
	}
}
