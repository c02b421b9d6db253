package estimate_test

import (
	"context"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/estimate"
	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/td"
)

// drifting returns a log of x′ = x/2 + noise and y′ = 0.8y + noise, which pays x + y. At discount
// 0.9 a state's value is driftingValue.
func drifting(seed, rows int) string {
	var text strings.Builder
	text.WriteString("obs_0,obs_1,reward,next_obs_0,next_obs_1\n")
	rng, x, y := testproblem.Rand(seed), 0.0, 0.0
	for range rows {
		nextX, nextY := x/2+rng.Float64()-0.5, 0.8*y+rng.Float64()-0.5
		fmt.Fprintf(&text, "%.5f,%.5f,%.5f,%.5f,%.5f\n", x, y, x+y, nextX, nextY)
		x, y = nextX, nextY
	}
	return text.String()
}

func driftingValue(x, y float64) float64 { return x/(1-0.9*0.5) + y/(1-0.9*0.8) }

func fitText(text, family string) *estimate.Estimate {
	log := must(catalog.ReadLog(strings.NewReader(text), "log.csv"))
	return must(estimate.Fit(context.Background(), log, must(estimate.NewLSTD(0, 0.9)), estimate.FitOptions{Family: family}))
}

// onGrid returns a log of a process whose 25 states lie on a 5×5 grid.
func onGrid(p *td.Process, seed, rows int) string {
	var text strings.Builder
	text.WriteString("obs_0,obs_1,reward,next_obs_0,next_obs_1\n")
	for t := range walk(p, seed, rows) {
		fmt.Fprintf(&text, "%d,%d,%v,%d,%d\n", t.From/5, t.From%5, t.Reward, t.To/5, t.To%5)
	}
	return text.String()
}

// The polynomials hold the true value. The tiles are linearly dependent, and fine enough to tell
// all states apart. With 300 logs a share of 95% has a standard error of 1.3 points, and the
// tolerance is three of those.
func TestPredictionsCover95Percent(t *testing.T) {
	if testing.Short() {
		t.Skip("millions of rows")
	}
	spec := testproblem.Rewards(testproblem.Rand(4), 25, 0, 6, false)
	spec.Discount = 0.9
	grid := testproblem.Process(t, spec)
	values := must(grid.Value(t.Context()))
	for _, c := range []struct {
		family string
		log    func(seed int) string
		points [][3]float64 // each with its value
	}{
		{"polynomial:2", func(seed int) string { return drifting(seed, 2000) },
			[][3]float64{{0, 0, 0}, {0.3, -0.5, driftingValue(0.3, -0.5)}, {-0.2, 0.6, driftingValue(-0.2, 0.6)}}},
		{"tiles:4,tiles=3", func(seed int) string { return onGrid(grid, seed, 2000) },
			[][3]float64{{0, 0, values[0]}, {2, 2, values[12]}, {3, 1, values[16]}}},
	} {
		const logs = 300
		hits := 0.0
		for seed := range logs {
			e := fitText(c.log(seed), c.family)
			for _, point := range c.points {
				if p := must(e.PredictAt(point[0], point[1])); p.Low <= point[2] && point[2] <= p.High {
					hits++
				}
			}
		}
		share := hits / logs / float64(len(c.points))
		t.Logf("predictions with %s: coverage %.1f%%", c.family, 100*share)
		if math.Abs(share-0.95) > 0.039 {
			t.Fail()
		}
	}
}

// Over 200 logs a variance has a relative standard error of 10%, and the tolerance is three of those.
func TestCovarianceIsThatOverManyLogs(t *testing.T) {
	const logs = 200
	reported, actual := mat.NewSymDense(3, nil), mat.NewSymDense(3, nil)
	truth := mat.NewVecDense(3, []float64{driftingValue(-3, -3), driftingValue(0, 6), driftingValue(6, 0)})
	for seed := range logs {
		e := fitText(drifting(seed, 1000), "polynomial:1,low=-3,high=3")
		miss := mat.NewVecDense(3, e.Theta)
		miss.SubVec(miss, truth)
		actual.SymRankOne(actual, 1, miss)
		reported.AddSym(reported, e.Covariance())
	}
	// The last is the value at 0, in which the errors of the weights mostly cancel.
	for _, phi := range [][]float64{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0.5, 0.5}} {
		v := mat.NewVecDense(3, phi)
		if ratio := mat.Inner(v, reported, v) / mat.Inner(v, actual, v); math.Abs(ratio-1) > 0.3 {
			t.Errorf("along %v the covariance is %.2f times the true one", phi, ratio)
		}
	}
}

func TestATabularPredictionIsAnEntry(t *testing.T) {
	for _, e := range []estimate.Estimator{must(estimate.NewLSTD(0, 0.5)), must(estimate.NewLearner(td.Method{}, 0.5, estimate.Options{}))} {
		fit := must(estimate.Fit(t.Context(), logOf(record(sticky(0.3), 1, 500)+" s0,0,end,false"), e, estimate.FitOptions{}))
		p := must(fit.Predict(fit.Names[1]))
		wantClose(t, "the prediction", []float64{p.Value, p.StdErr, p.Low, p.High}, []float64{fit.Theta[1], fit.StdErr[1], fit.Low[1], fit.High[1]}, 1e-12)
		for _, state := range []string{"end", "s7"} {
			if p := must(fit.Predict(state)); !math.IsNaN(p.Value) || !strings.Contains(p.Note, "never leaves") {
				t.Errorf("got %+v", p)
			}
		}
	}
}

func TestWhatTheLogCannotTellIsAbsent(t *testing.T) {
	// The states lie on a diagonal.
	text := "obs_0,obs_1,reward,next_obs_0,next_obs_1\n" + strings.Repeat("0,0,1,1,1\n1,1,0,0,0\n0,0,2,0,0\n", 30)
	for _, c := range []struct {
		family, state, note string
		hasValue            bool
	}{
		{"tiles:2", "(0, 1)", "never leaves", false},
		{"fourier:1", "1.5, 1", "outside low=0:0,high=1:1", false},
		{"polynomial:1", "[0 1]", "does not determine", true},
	} {
		p := must(fitText(text, c.family).Predict(c.state))
		if math.IsNaN(p.Value) == c.hasValue || !math.IsNaN(p.StdErr) || !strings.Contains(p.Note, c.note) {
			t.Errorf("%s: got %+v", c.family, p)
		}
	}
	_, err := fitText(text, "").PredictAt(1, 2, 3)
	wantError(t, err, "has 3 numbers")
}

func TestTheRangeOfALogIsABoxThatCanBeGiven(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	found := fitText(drifting(1, 500), "fourier:2")
	_, box, _ := strings.Cut(found.Notes[len(found.Notes)-1], "states, ")
	wantClose(t, "θ", fitText(drifting(1, 500), "fourier:2,"+box).Theta, found.Theta, 0)
	if left := must(os.ReadDir(os.TempDir())); len(left) > 0 {
		t.Errorf("%v is left behind", left)
	}
}

func BenchmarkTiles(b *testing.B) {
	for _, rows := range []int{250_000, 1_000_000} {
		text := drifting(1, rows)
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			for b.Loop() {
				fitText(text, "tiles:8,tiles=8")
			}
		})
	}
}
