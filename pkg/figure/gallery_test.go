package figure

import (
	"bytes"
	"flag"
	"image/png"
	"math"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/go-gota/gota/dataframe"
	gota "github.com/go-gota/gota/series"
	"github.com/lsalab/lsalab/pkg/lsa"
)

var galleryDir = flag.String("gallery", "", "a folder in which to save the awkward figures, to look at them")

var nan, inf = math.NaN(), math.Inf(1)

func curve(name string, kind lsa.Kind, value func(k float64) float64) lsa.Curve {
	c := lsa.Curve{Name: name, Kind: kind, Quantity: "E‖θₖ − θ*‖²"}
	for _, k := range append(lsa.LogTimes(1, 1e7, 30), 0) {
		p := lsa.Point{K: k, Value: value(float64(k))}
		if math.IsNaN(p.Value) {
			p.Absent = "the bound starts at k = τ"
		} else if kind == lsa.Simulated {
			p.StdErr = p.Value * 0.02 * math.Log(float64(k+1)) * 2
		}
		c.Points = append(c.Points, p)
	}
	return c
}

func floats(name string, values ...float64) gota.Series { return gota.New(values, gota.Float, name) }

func noise(n int) (ks, ys, zs []float64) {
	rng := rand.New(rand.NewPCG(1, 2))
	for k := range n {
		ks, ys, zs = append(ks, float64(k)), append(ys, rng.NormFloat64()), append(zs, rng.NormFloat64())
	}
	return ks, ys, zs
}

func gallery() map[string]*Figure {
	decay := func(step float64) func(float64) float64 {
		return func(k float64) float64 { return math.Exp(-step*k) + step }
	}
	bound := curve("Theorem 7", lsa.Bound, func(k float64) float64 {
		if k < 8 {
			return nan
		}
		return 100 * decay(1e-4)(k/2)
	})
	growth := curve("simulation", lsa.Simulated, func(k float64) float64 { return math.Exp(k / 100) })
	growth.Runs, growth.Diverged = 100, 37
	growth.Notes = []string{"the fourth moment diverges, so the confidence interval of the mean-square error is unreliable, however many runs there are"}
	ks, ys, zs := noise(1e5)
	few := []float64{1, 2, 3, 4, 5}
	sweep := dataframe.New(floats("step", 1e-9, 2e-9, 1e-7, 1e-9, 2e-9, 1e-7), floats("λ", 0, 0, 0, 0.9, 0.9, 0.9),
		floats("exact", 1e-9, 3e-6, nan, 2e-4, 0.5, inf))
	return map[string]*Figure{
		"three": Curves(bound, curve("exact", lsa.Exact, decay(1e-4)), curve("simulation", lsa.Simulated, decay(1e-4))).
			Title("Step 10⁻⁴").Vertical("τ", 8).Horizontal("steady state", 1e-4),
		"pairs": Curves(curve("exact, 0.01", lsa.Exact, decay(1e-2)), curve("simulated, 0.01", lsa.Simulated, decay(1e-2)),
			curve("exact, 10⁻⁵", lsa.Exact, decay(1e-5)), curve("simulated, 10⁻⁵", lsa.Simulated, decay(1e-5))).
			Func("1/k", func(k float64) float64 { return 1 / k }),
		"diverged":  Curves(lsa.Curve{Name: "Theorem 7", Kind: lsa.Bound, Points: lsa.Absent("Ā is not Hurwitz").At(1, 10)}, growth),
		"empty":     Curves(),
		"constant":  New().Line("one", few, []float64{1, 1, 1, 1, 1}).Y("y", Log),
		"zeros":     New().Line("zero", few, make([]float64, 5)).Line("some", few, []float64{0, 0.3, -1, inf, 2}).Y("y", Log),
		"narrow":    New().Line("", []float64{1e12, 1e12 + 1e5}, []float64{1 + 1e-7, 1 + 3e-7}).X("x", Linear).Y("y", Log),
		"extreme":   New().Points("", []float64{-math.MaxFloat64, math.MaxFloat64}, []float64{5e-324, math.MaxFloat64}),
		"noise":     New().Line("1e5 points", ks, ys).Band("±1", []float64{0, 1e5}, []float64{-1, -1}, []float64{5, 5}),
		"cloud":     New().Points("1e5 points", zs, ys).XRange(-2, 5),
		"groups":    LinesBy(sweep, "λ", "exact", "step"),
		"split":     LinesBy(sweepFrame(10, 100), "step", "error", "method"),
		"off-scale": HeatMap(strip(0.2, 0.3, 0.25, 0.5, 1e30, nan), "x", "y", "z"),
		"factors":   Bars(strip(1, 0.7, 30, 2000), "x", "z").X("factor lost", Log),
		"walk-2":    Diagram(walk(2), []string{"sunny", "rainy"}),
		"walk-19":   Diagram(walk(19), nil),
		"ring":      Diagram(randomChain(9, 3), nil),
		"matrix":    Diagram(walk(10_000), nil),
		"heat":      HeatMap(sweep, "step", "λ", "exact"),
		"bars": Bars(dataframe.New(gota.New([]string{"FrozenLake 4×4", "Boyan's chain", "a long name of a problem that goes on and on and on"}, gota.String, "problem"),
			floats("bound", 2e9, nan, inf), floats("exact", 0.3, 1e-9, 0)), "problem", "bound", "exact").X("error", Log).Vertical("one", 1),
		"signs": Bars(dataframe.New(floats("term", 21, 22, 23), floats("value", -0.4, 0.01, 1.2)), "term", "value"),
	}
}

func TestAwkwardFiguresDraw(t *testing.T) {
	for name, f := range gallery() {
		t.Run(name, func(t *testing.T) {
			var b bytes.Buffer
			if err := f.Encode(&b, "png"); err != nil {
				t.Fatal(err)
			}
			if config, err := png.DecodeConfig(&b); err != nil || config.Width != 1344 {
				t.Errorf("got a picture %d pixels wide, error %v", config.Width, err)
			}
			if *galleryDir == "" {
				return
			}
			for _, ext := range []string{".png", ".svg", ".pdf"} {
				if err := f.Save(filepath.Join(*galleryDir, name+ext)); err != nil {
					t.Error(err)
				}
			}
		})
	}
}
