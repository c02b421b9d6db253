package sweep_test

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/lsalab/lsalab/pkg/sweep"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// finish completes a sweep, and returns its results.csv and the points that it took.
func finish(t *testing.T, axes []sweep.Axis, opts sweep.Options) (results string, measured int) {
	t.Helper()
	f, calls := counting()
	if _, err := sweep.Run(t.Context(), axes, f, opts); err != nil {
		t.Fatal(err)
	}
	return string(must(os.ReadFile(filepath.Join(opts.Dir, "results.csv")))), *calls
}

func write(t *testing.T, dir, name, content string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestConcurrentShardsMergeToTheSameBytes(t *testing.T) {
	want, _ := finish(t, axes, sweep.Options{Dir: t.TempDir()})
	dir := filepath.Join(t.TempDir(), "new", "folder")
	var group errgroup.Group
	for _, shards := range []int{5, 20} { // two arrays that overlap, one with idle shards
		for shard := range shards {
			group.Go(func() error {
				_, err := sweep.Run(t.Context(), axes, measure, sweep.Options{Dir: dir, Shard: shard, Shards: shards})
				return err
			})
		}
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(filepath.Join(dir, "results.csv")); err == nil {
		t.Error("a shard wrote results.csv")
	}
	if got, measured := finish(t, axes, sweep.Options{Dir: dir}); got != want || measured != 0 {
		t.Errorf("the merge measured %d points and gave\n%s\nwant\n%s", measured, got, want)
	}
}

func TestOtherSettingsAreRefused(t *testing.T) {
	dir, v1 := t.TempDir(), map[string]string{"code": "v1"}
	before, _ := finish(t, axes, sweep.Options{Dir: dir, Settings: v1})
	for want, opts := range map[string]sweep.Options{
		"the seed is 0 there and 18446744073709551615 here": {Dir: dir, Settings: v1, Seed: 1<<64 - 1},
		"code is v1 there and v2 here":                      {Dir: dir, Settings: map[string]string{"code": "v2"}},
		"code is v1 there and not set here":                 {Dir: dir, Shards: 2},
	} {
		_, err := sweep.Run(t.Context(), axes, measure, opts)
		wantError(t, err, want)
	}
	_, err := sweep.Run(t.Context(), []sweep.Axis{axes[0], sweep.Numbers("x", 1e-9)}, measure, sweep.Options{Dir: dir, Settings: v1})
	wantError(t, err, `the axis "x" is [1e-09 2e-09 0 Inf] there and [1e-09] here`)
	_, err = sweep.Run(t.Context(), []sweep.Axis{axes[1], axes[0]}, measure, sweep.Options{Dir: dir, Settings: v1})
	wantError(t, err, "the list of columns")
	if after, measured := finish(t, axes, sweep.Options{Dir: dir, Settings: v1}); after != before || measured != 0 {
		t.Error("a refused sweep changed the folder")
	}
}

func TestForeignFoldersAreLeftAlone(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"results.csv", "precious", "no settings.json"},
		{"settings.json", `{"editor": "ed"}`, "it has no version"},
		{"settings.json", `{"version": 1, "se`, "does not hold a sweep's settings"},
		{"settings.json", `{"version": 3, "axes": 0}`, "format version 3"},
	} {
		dir := t.TempDir()
		write(t, dir, c.name, c.content)
		_, err := sweep.Run(t.Context(), axes, measure, sweep.Options{Dir: dir})
		wantError(t, err, c.want)
		if got := must(os.ReadFile(filepath.Join(dir, c.name))); string(got) != c.content || len(must(os.ReadDir(dir))) != 1 {
			t.Errorf("the folder with %s was changed", c.name)
		}
	}
}

func TestDamagedAndForeignPointsAreMeasuredAgain(t *testing.T) {
	dir, other := t.TempDir(), t.TempDir()
	want, _ := finish(t, axes, sweep.Options{Dir: dir})
	finish(t, axes, sweep.Options{Dir: other, Seed: 1})
	read := func(dir string, index int) string {
		return string(must(os.ReadFile(filepath.Join(dir, "points", fmt.Sprintf("%06d.json", index)))))
	}
	write(t, dir, "points/000000.json", read(dir, 0)[:40])
	write(t, dir, "points/000001.json", read(other, 1))
	write(t, dir, "points/000002.json", read(dir, 11))
	write(t, dir, "points/000003.json", strings.Replace(read(dir, 3), "Inf", "much", 1))
	write(t, dir, "points/000004.json", strings.Replace(read(dir, 4), `"0",`, "", 1))
	if got, measured := finish(t, axes, sweep.Options{Dir: dir}); got != want || measured != 5 {
		t.Errorf("measured %d points and got\n%s", measured, got)
	}
}

func TestVersion1StillOpens(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/v1/run")); err != nil {
		t.Fatal(err)
	}
	want := string(must(os.ReadFile(filepath.Join(dir, "results.csv"))))
	got, measured := finish(t, axes, sweep.Options{Dir: dir, Seed: 7, Settings: map[string]string{"code": "v1"}})
	if got != want || measured != 0 {
		t.Errorf("measured %d points and got\n%s", measured, got)
	}
}

// TestKilledSweepLosesNothing runs itself as a child process, which spends nearly
// all its time writing files, and kills it again and again.
func TestKilledSweepLosesNothing(t *testing.T) {
	xs := make([]float64, 100)
	for i := range xs {
		xs[i] = float64(i)
	}
	axes := []sweep.Axis{sweep.Names("name", "a"), sweep.Numbers("x", xs...)}
	if dir := os.Getenv("SWEEP_CHILD_DIR"); dir != "" {
		must(sweep.Run(t.Context(), axes, func(ctx context.Context, p *sweep.Point) ([]row, error) {
			fmt.Println(p.Number("x"))
			if p.Number("x") == 99 {
				time.Sleep(time.Minute) // never finish before the kill
			}
			return measure(ctx, p)
		}, sweep.Options{Dir: dir}))
		return
	}

	dir, reached := t.TempDir(), 0
	for round := range 10 {
		child := exec.CommandContext(t.Context(), must(os.Executable()), "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "SWEEP_CHILD_DIR="+dir)
		started := bufio.NewReader(must(child.StdoutPipe()))
		if err := child.Start(); err != nil {
			t.Fatal(err)
		}
		var first int
		must(fmt.Fscan(started, &first))
		if first < reached {
			t.Errorf("a sweep killed during point %d resumed at %d", reached, first)
		}
		time.Sleep(time.Duration(round) * 300 * time.Microsecond)
		if err := child.Process.Kill(); err != nil {
			t.Fatal(err)
		}
		reached = first
		for err := error(nil); err == nil; {
			_, err = fmt.Fscan(started, &reached)
		}
		if child.Wait() == nil {
			t.Fatal("the child was not killed")
		}
	}
	want, _ := finish(t, axes, sweep.Options{Dir: t.TempDir()})
	if got, measured := finish(t, axes, sweep.Options{Dir: dir}); got != want || measured > len(xs)-reached {
		t.Errorf("after a kill during point %d, %d points were measured, giving\n%s", reached, measured, got)
	}
}

func TestNamesInAnOldEncodingResumeToTheSameBytes(t *testing.T) {
	latin1, opts := []sweep.Axis{sweep.Names("name", "caf\xe9"), axes[1]}, sweep.Options{Dir: t.TempDir()}
	want, _ := finish(t, latin1, opts)
	if got, measured := finish(t, latin1, opts); got != want || measured != 0 {
		t.Errorf("measured %d points and got %q, want %q", measured, got, want)
	}
}
