package lab

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/lsalab/lsalab/pkg/internal/progress"
)

func TestATableDoesNoWorkUntilItIsUsedAndThenOnce(t *testing.T) {
	calls := 0
	squares := Tabulate("x", []int{1, 2, 3}, func(x int) Row {
		calls++
		return Row{"square", x * x}
	})
	derived := squares.Where("x", 2.0)
	if calls != 0 {
		t.Fatalf("%d rows were computed early", calls)
	}
	if got := derived.Column("square"); !slices.Equal(got, Numbers{4}) || squares.Column("square").Max() != 9 || calls != 3 {
		t.Errorf("got %v after %d calls", got, calls)
	}
}

func TestTinyNumbersStayApart(t *testing.T) {
	grid := Cross("step", []float64{1e-9, 2e-9}, "n", []float64{3, 1, 2}, func(step, n float64) Row {
		if n == 3 {
			return Row{"error", math.NaN()}
		}
		return Row{"error", step * n}
	})
	if got := grid.Best("error", "step").Column("error"); !slices.Equal(got, Numbers{1e-9, 2e-9}) {
		t.Errorf("the best of each step are %v", got)
	}
	if got := grid.Where("step", 2e-9).Select("n").Column("n"); !slices.Equal(got, Numbers{3, 1, 2}) {
		t.Errorf("one step has the rows %v", got)
	}
}

func TestWhereFindsWhatARangeComputed(t *testing.T) {
	grid := Cross("x", Range(0, 1, 11), "y", LogRange(1e-4, 1, 5), func(float64, float64) Row { return nil })
	if rows := grid.Where("x", 0.3).Where("y", 0.01).Value().Nrow(); rows != 1 {
		t.Errorf("got %d rows", rows)
	}
}

func TestEstimatesAndReportsSave(t *testing.T) {
	folder := t.TempDir()
	for name, c := range map[string]struct {
		value any
		start string
	}{
		"fit.csv":    {machineLog.Fit(), "entry,estimate,standard error,95% from,to\nnew,6.398"},
		"report.txt": {example.Step(0.1).Report(), "The problem\n"},
		"two.csv":    {[]Curve{example.Step(0.1).At(1).Exact(), example.Step(0.2).At(1).Exact()}, `k,"exact, step 0.1","exact, step 0.2"`},
	} {
		Save(filepath.Join(folder, name), c.value)
		if got := string(Must(os.ReadFile(filepath.Join(folder, name)))); !strings.HasPrefix(got, c.start) {
			t.Errorf("%s holds %q", name, got)
		}
	}
}

func TestAnAbsentNumberLeavesItsReasonInTheTable(t *testing.T) {
	floors := Tabulate("step", []float64{1e-5, 0.1}, func(step float64) Row { return Row{"bound", example.Step(step).SteadyBound()} })
	notes := floors.Value().Col(noteColumn).Records()
	if !math.IsNaN(floors.Column("bound")[1]) || notes[0] != "" || !strings.HasPrefix(notes[1], "bound: the step is too large") {
		t.Errorf("got the notes %q", notes)
	}
}

func TestARowsWorkShowsAsTheTablesProgress(t *testing.T) {
	var done []int64
	ctx := progress.With(t.Context(), func(task string, n, total int64) {
		if task != "rows" || total != 2 {
			t.Errorf("got a report of %q, out of %d", task, total)
		}
		done = append(done, n)
	})
	defer rowContext.Store(rowContext.Swap(&ctx))
	Tabulate("x", []int{1, 2}, func(int) Row {
		progress.Report(Context(), "inner", 7, 7)
		return nil
	}).Value()
	if want := []int64{0, 0, 1, 1, 1, 2}; !slices.Equal(done, want) {
		t.Errorf("got %v, want %v", done, want)
	}
}

func TestASweepHasTheNumbersOfSingleRuns(t *testing.T) {
	byValue := walk.Measure("value")
	swept := byValue.Sweep(Grid{Steps: []float64{0.1, 0.2}, Methods: []string{"td", "tdc"}, At: []int64{10, 100}})
	row, run := swept.Where("method", "tdc").Where("step", 0.2).Where("k", 100), byValue.Method("tdc").Step(0.2).At(100)
	if swept.Value().Nrow() != 8 || !Close(row.Column("exact")[0], run.Exact().Last().Value(), 1e-9) || !Close(row.Column("simulated")[0], run.Simulate().Last().Value(), 1e-9) {
		t.Errorf("got %v", swept.Value())
	}
}

func TestCSVKeepsEveryDigitAndTextStaysText(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out.CSV")
	Save(path, dataframe.New(
		series.Floats([]float64{1e-9, math.Pi, math.NaN(), math.Inf(-1)}),
		series.New([]any{1 << 60, 2, nil, 4}, series.Int, "k"),
		series.New([]string{"=1+1", "a,b", "007", "é"}, series.String, "name"),
		series.New([]bool{true, false, true, false}, series.Bool, "ok"),
	))
	want := "X0,k,name,ok\n1e-09,1152921504606846976,'=1+1,true\n3.141592653589793,2,\"a,b\",false\n,,'007,true\n-Inf,4,é,false\n"
	if got := string(Must(os.ReadFile(path))); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestAComparisonSavesAsATableAndAsAFigure(t *testing.T) {
	t.Chdir(t.TempDir())
	c := example.Step(0.1).At(1, 10).Compare()
	Save("c.csv", c)
	Save("c.pdf", c)
	lines := strings.Split(string(Must(os.ReadFile("c.csv"))), "\n")
	if !strings.HasSuffix(lines[0], `exact,simulated,"simulated, standard error",note`) || !strings.HasPrefix(lines[1], "1,,0.01") || !strings.Contains(lines[1], "too large") {
		t.Errorf("got %q", lines)
	}
	if !strings.HasPrefix(string(Must(os.ReadFile("c.pdf"))), "%PDF") {
		t.Error("the figure is no PDF")
	}
}
