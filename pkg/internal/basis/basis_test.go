package basis_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/internal/basis"
	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/internal/testproblem"
	"github.com/lsalab/lsalab/pkg/td"
)

func on(text string, entries ...string) (basis.Basis, error) {
	family, err := basis.Parse(text)
	if err != nil {
		return nil, err
	}
	b, _, err := family.On(entries)
	return b, err
}

func at(b basis.Basis, x ...float64) []float64 {
	var phi model.Vector
	b.At(&phi, x, true)
	dense := make([]float64, len(b.Names()))
	phi.AddTo(dense, 1)
	return dense
}

func TestOnALineTheFamiliesAreThoseOfAProblem(t *testing.T) {
	fourier, _ := td.FourierFeatures(7, 3)
	polynomial, _ := td.PolynomialFeatures(7, 2)
	rbf, _ := td.RBFFeatures(7, 4, 0.7)
	for text, rows := range map[string][][]float64{"fourier:3": fourier, "polynomial:2": polynomial, "rbf:4,width=0.7": rbf} {
		b, _ := on(text, "x")
		for i, want := range rows {
			if got := at(b, float64(i)/6); !floats.EqualApprox(got, want, 1e-14) {
				t.Errorf("%s at state %d: got %v, want %v", text, i, got, want)
			}
		}
	}
}

func TestOnAPlane(t *testing.T) {
	for text, want := range map[string][]float64{
		"polynomial:2": {1, 0.25, 0.0625, 0.5, 0.125, 0.25},
		"fourier:1":    {1, math.Sqrt(0.5), 0, -math.Sqrt(0.5)},
		"rbf:2":        {math.Exp(-0.3125 / 2), math.Exp(-0.8125 / 2), math.Exp(-0.3125 / 2), math.Exp(-0.8125 / 2)},
	} {
		b, _ := on(text, "x", "v")
		if got := at(b, 0.5, 0.25); !floats.EqualApprox(got, want, 1e-14) {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
	if b, _ := on("polynomial:2", "x", "v"); !slices.Equal(b.Names(), []string{"1", "v", "v^2", "x", "x v", "x^2"}) {
		t.Errorf("the names are %q", b.Names())
	}
}

// Two points that are k/8 of a tile apart along one axis share 8 − k of their 8 tiles.
func TestTilesGeneralise(t *testing.T) {
	b, _ := on("tiles:8,tiles=4", "x", "v")
	rng := testproblem.Rand(1)
	for range 2000 {
		x, k, axis := []float64{rng.Float64(), rng.Float64()}, rng.IntN(9), rng.IntN(2)
		x[axis] *= 0.75
		first := at(b, x...)
		x[axis] += float64(k) / 32
		if shared := floats.Dot(first, at(b, x...)[:len(first)]); floats.Sum(first) != 8 || shared != float64(8-k) {
			t.Fatalf("points %d/8 of a tile apart share %v of %v tiles", k, shared, floats.Sum(first))
		}
	}
	if got := len(b.Names()); got > 16+7*25 {
		t.Errorf("there are %d tiles", got)
	}
}

func TestFaults(t *testing.T) {
	for text, want := range map[string]string{
		"wavelet:3": "no such family", "fourier:100": "limit of 5000", "tiles:1e9": "limit of 5000", "rbf:3,width=0": "positive",
		"tiles:8,low=0": "both low and high", "tiles:8,low=0:0:0,high=1": "one has 3", "rbf:low=1,high=1:2": "below high", "raw:3": "not a parameter",
	} {
		if _, err := on(text, "x", "v"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
