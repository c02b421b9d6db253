package table

import (
	"slices"
	"testing"
)

var spellings = map[string][]string{
	"(0, 3)": {"(0,3)", "[0 3]", "[0., 3.]", "array([0, 3], dtype=int32)", "(np.int64(0), np.int64(3))", "(np.False_, 3.0)",
		"tensor([0., 3.], device='cuda:0')", "[0\n 3]"},
	"3":                 {"3.0", "３", "3.000e+00", "np.int64(3)", "[3]", "(3,)", "array(3)", "np.float32(3.0)"},
	"(-0.47260767, 0)":  {"[-0.47260767  0.        ]", "[-4.7260767e-01  0.0000000e+00]"},
	"((1, 2), (), 'a')": {"[[1,2],[],np.str_('a')]"},
	// These are other states than their likes above.
	"007": nil, "3e1": nil, "3.10": nil, "(01, 3)": nil, "(0, 3]": nil, "room (3)": nil, "(a, b)": nil, "(1, (2, 3))": nil,
}

func TestPlainSpellings(t *testing.T) {
	for want, names := range spellings {
		for _, name := range append(names, want) {
			if got := Plain(name); got != want {
				t.Errorf("Plain(%q) = %q, want %q", name, got, want)
			}
		}
	}
}

func TestCoordinates(t *testing.T) {
	for name, want := range map[string][]float64{
		"-0.5": {-0.5}, "(1,5)": {1, 5}, "[ 1.  -2.5]": {1, -2.5}, "[[1 2]\n [3 4]]": {1, 2, 3, 4}, "(14, 10, True)": {14, 10, 1},
		"1,5": nil, "a": nil, "[1 nan]": nil, "[1 ... 9]": nil, "()": nil,
	} {
		if got, err := Coordinates(nil, name); !slices.Equal(got, want) || (err == nil) != (want != nil) {
			t.Errorf("%q has the coordinates %v, %v; want %v", name, got, err, want)
		}
	}
}

// A tuple's name reads back exactly, and a plain spelling is its own.
func FuzzTuples(f *testing.F) {
	for _, names := range spellings {
		for _, name := range names {
			f.Add(name)
		}
	}
	f.Fuzz(func(t *testing.T, name string) {
		if plain := Plain(name); Plain(plain) != plain {
			t.Errorf("%q is plainly %q, and that is %q", name, plain, Plain(plain))
		}
		if x, err := Coordinates(nil, name); err == nil {
			if again, err := Coordinates(nil, Tuple(x)); err != nil || !slices.Equal(again, x) {
				t.Errorf("%v reads back as %v, %v", x, again, err)
			}
		}
	})
}
