package figure

import (
	"bytes"
	"fmt"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gota/gota/dataframe"
	gota "github.com/go-gota/gota/series"
	"gonum.org/v1/plot/vg"

	"github.com/lsalab/lsalab/pkg/lsa"
)

func encode(t *testing.T, f *Figure, format string) []byte {
	t.Helper()
	var b bytes.Buffer
	if err := f.Encode(&b, format); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

func TestADotIsDrawnInProportionToItsValue(t *testing.T) {
	// centre returns the middle of the pixels that have the first series' colour.
	centre := func(x, y float64) (cx, cy float64) {
		f := New().Points("", []float64{x}, []float64{y}).X("", Linear).Y("", Log).XRange(0, 4).YRange(1e-9, 1e3)
		img, err := png.Decode(bytes.NewReader(encode(t, f, "png")))
		if err != nil {
			t.Fatal(err)
		}
		n := 0.0
		for i := range img.Bounds().Dx() {
			for j := range img.Bounds().Dy() {
				if r, g, b, _ := img.At(i, j).RGBA(); r>>8 == 0 && g>>8 == 0x72 && b>>8 == 0xB2 {
					cx, cy, n = cx+float64(i), cy+float64(j), n+1
				}
			}
		}
		return cx / n, cy / n
	}
	x0, y0 := centre(0, 1e-9)
	x1, y1 := centre(4, 1e3)
	x, y := centre(1, 1)
	if u, v := (x-x0)/(x1-x0), (y-y0)/(y1-y0); !(math.Abs(u-0.25) < 0.005 && math.Abs(v-0.75) < 0.005 && x1 > x0 && y1 < y0) {
		t.Errorf("the dot is at (%v, %v) of the plot, want (0.25, 0.75)", u, v)
	}
}

func TestFormats(t *testing.T) {
	f := gallery()["three"]
	for format, magic := range map[string]string{"png": "\x89PNG", "SVG": "<?xml", "pdf": "%PDF"} {
		got := encode(t, f, format)
		if !bytes.HasPrefix(got, []byte(magic)) {
			t.Errorf("%s starts with %q", format, got[:5])
		}
		if format != "pdf" && !bytes.Equal(got, encode(t, f, format)) {
			t.Errorf("%s differs between two runs", format)
		}
	}
}

func TestBadArgumentsAreErrors(t *testing.T) {
	df := dataframe.New(floats("x", 1, 1), floats("y", 2, 2), gota.New([]string{"a", "b"}, gota.String, "name"))
	one := []float64{1}
	for want, f := range map[string]*Figure{
		`"a" has 1 x values and 0 y`: New().Line("a", one, nil),
		"0 lower":                    New().Band("a", one, nil, one),
		`no column "z"`:              Lines(df, "x", "z"),
		`no column "group"`:          LinesBy(df, "x", "y", "group"),
		`"name" holds text`:          Bars(df, "x", "name"),
		"x = 1 and y = 2":            HeatMap(df, "x", "y", "x"),
		"holds an error":             Lines(df.Select("nothing"), "x", "y"),
		"not 2 to 1":                 New().XRange(2, 1),
		"cannot start at 0":          Curves().YRange(0, 1),
		"1 names for 0":              New().Names("a"),
		`function "f" is nil`:        New().Func("f", nil),
		"figure is nil":              nil,
	} {
		if err := f.Encode(io.Discard, "png"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestAFailedSaveKeepsTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "notes.txt")
	if err := os.WriteFile(path, []byte("mine"), 0o644); err != nil {
		t.Fatal(err)
	}
	err := New().Save(path)
	if kept, _ := os.ReadFile(path); err == nil || string(kept) != "mine" {
		t.Errorf("got error %v and content %q", err, kept)
	}
}

func TestSmallKeysStayApart(t *testing.T) {
	df := dataframe.New(floats("ε", 1e-7, 1e-9, 1.0001e-9, 1e-9), floats("k", 1, 5, 1, 2), floats("y", 1, 2, 3, 4))
	f := LinesBy(df, "k", "y", "ε")
	var names []string
	for _, s := range f.series {
		names = append(names, s.name)
	}
	if want := []string{"ε = 10⁻⁹", "ε = 1.0001×10⁻⁹", "ε = 10⁻⁷"}; !slices.Equal(names, want) {
		t.Fatalf("got %q, want %q", names, want)
	}
	if got := f.series[0].ys; !slices.Equal(got, []float64{4, 2}) {
		t.Errorf("the first line has the values %v, want 4 and 2, in the order of k", got)
	}
	if got := HeatMap(df, "ε", "k", "y").heat.values; got[0] != 2 || got[3] != 4 || got[7] != 3 || got[8] != 1 || !math.IsNaN(got[1]) {
		t.Errorf("the heat map has the cells %v", got)
	}
}

func TestAbsenceAndDivergenceAreExplained(t *testing.T) {
	figures := gallery()
	for name, want := range map[string][]string{
		"three":    {"Theorem 7 has no value from k = 0 to 5: the bound starts at k = τ"},
		"diverged": {"Theorem 7 has no value: Ā is not Hurwitz", "simulation: 37 of 100 runs diverged"},
	} {
		if got := figures[name].notes; len(got) < len(want) || fmt.Sprint(got[:len(want)]) != fmt.Sprint(want) {
			t.Errorf("got the notes %q, want %q", got, want)
		}
	}
}

func TestAnExpansionShowsItsErrorIfThatIsVisible(t *testing.T) {
	for relative, banded := range map[float64]bool{1e-6: false, 0.02: true} {
		f := Curves(lsa.Curve{
			Name: "expansion", Kind: lsa.Exact, Accuracy: lsa.Accuracy{Order: 2, RelativeError: relative},
			Points: []lsa.Point{{K: 1, Value: 100, RelativeError: relative}},
		})
		if s := f.series[0]; slices.Equal(s.hi, []float64{102}) != banded || (len(f.notes) > 0) != banded {
			t.Errorf("an error of %v has the band %v to %v, and the notes %q", relative, s.lo, s.hi, f.notes)
		}
	}
}

func TestRolesKeepTheirColours(t *testing.T) {
	got := colours([]series{{}, {role: lsa.Simulated}, {role: lsa.Bound}, {role: lsa.Bound}, {role: lsa.Exact}})
	if got[1] != green || got[2] != vermilion || got[4] != blue || got[0] != spare[0] || got[3] != spare[1] {
		t.Errorf("got %v", got)
	}
}

func TestTicksAreFewDistinctAndInOrder(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		lo := rng.NormFloat64() * math.Pow(10, 600*rng.Float64()-300)
		hi := lo + math.Abs(lo)*math.Pow(10, 20*rng.Float64()-17)
		s, err := axis{scale: Scale(rng.IntN(3))}.fit([]float64{lo, hi}, margin)
		if err != nil {
			t.Fatal(err)
		}
		labels, last := map[string]bool{}, -1.0
		for _, tick := range s.ticks(8) {
			if tick.Value <= last || !inside(tick.Value) || labels[tick.Label] {
				t.Fatalf("from %v to %v: ticks %v", lo, hi, s.ticks(8))
			}
			last = tick.Value
			if tick.Label != "" {
				labels[tick.Label] = true
			}
		}
		if len(labels) < 2 || len(labels) > 11 {
			t.Fatalf("from %v to %v: ticks %v", lo, hi, s.ticks(8))
		}
	}
}

func TestThinningKeepsSpikes(t *testing.T) {
	line := make([]vg.Point, 1e5)
	for i := range line {
		line[i].X = vg.Length(i) / 250
	}
	line[777].Y, line[55555].Y = 9, -9
	kept := thin(line)
	if len(kept) > 3300 || !slices.Contains(kept, line[777]) || !slices.Contains(kept, line[55555]) {
		t.Errorf("kept %d points, or lost a spike", len(kept))
	}
}

func TestEscapesAreDrawnAsText(t *testing.T) {
	labelled := func(name string) []byte {
		df := dataframe.New(gota.New([]string{name}, gota.String, "case"), gota.New([]float64{1}, gota.Float, name))
		bars, lines := Bars(df, "case", name).Title(name), Curves(lsa.Curve{Name: name, Points: []lsa.Point{{K: 1, Value: 1}}, Notes: []string{name}})
		return append(encode(t, bars, "svg"), encode(t, lines, "svg")...)
	}
	if !bytes.Equal(labelled("é\x1b\u0085\u202e"), labelled(`é\u001b\u0085\u202e`)) {
		t.Error("the characters are not drawn as their escapes")
	}
}
