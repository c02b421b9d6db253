package grade

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// cellFile writes a program as GoNB would, and returns its path.
func cellFile(t *testing.T, declarations string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "main.go")
	source := "package main\n" + strings.ReplaceAll(declarations, "LIB/", library)
	if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestReport(t *testing.T) {
	var out strings.Builder
	ok := run(&out, cellFile(t, ""), "Norm", func(c *T) {
		c.Given("a", [][]float64{{3, 0}, {0, 4}}, "n", 2)
		c.Equal("‖a‖", 5.0, 4.0, Hint("Squared.").If(16.0), Hint("Two\nlines.").If(5.0))
	})
	want := `✗ Norm: ‖a‖ is wrong
  input     a = {{3, 0},
                 {0, 4}}
            n = 2
  expected  4
  got       5
  hint      Two
            lines.
`
	if ok || out.String() != want {
		t.Errorf("got %t and\n%s\nwant false and\n%s", ok, &out, want)
	}
}

func TestOutcomes(t *testing.T) {
	equal := func(got, want any) func(*T) { return func(c *T) { c.Equal("x", got, want) } }
	inf, nan := math.Inf(1), math.NaN()
	for name, test := range map[string]struct {
		checks func(*T)
		says   string
	}{
		"seven digits":       {equal(1.0000001e-9, 1e-9), "✓"},
		"small beside large": {equal([]float64{1, 1e-9}, []float64{1, 0}), "✓"},
		"roundoff":           {equal(1e-15, 0.0), "✓"},
		"infinities":         {equal([]float64{inf, 1}, []float64{inf, 1}), "✓"},
		"matrix and rows":    {equal([][]float64{{1, 2}}, mat.NewDense(1, 2, []float64{1, 2})), "✓"},
		"int and int64":      {equal(3, int64(3)), "✓"},
		"zero for tiny":      {equal(0.0, 1e-20), "x is wrong"},
		"infinity as slack":  {equal([]float64{inf, 2}, []float64{inf, 1}), "x is wrong"},
		"large integers":     {equal(10_000_001, 10_000_000), "x is wrong"},
		"escapes":            {func(*T) { panic("\x1b[2J") }, `\u001b[2J`},
		"booleans":           {equal(true, false), "x is wrong"},
		"NaN":                {equal(nan, nan), "NaN comes from"},
		"five digits":        {equal(1.00001, 1.0), "This is close"},
		"sign":               {equal([]float64{-1, 2}, []float64{1, -2}), "Only the sign"},
		"ragged":             {equal([][]float64{{1}, {2, 3}}, [][]float64{{1, 2}, {3}}), "sizes differ"},
		"nil matrix":         {equal((*mat.Dense)(nil), [][]float64{{1}}), "sizes differ"},
		"long list":          {equal(make([]float64, 100), 1.0), "… 88 more"},
		"claim":              {func(c *T) { c.Require(false, "off by %d\nLook again.", 2) }, "off by 2\n  hint      Look again."},
		"no check":           {func(*T) {}, "checked nothing"},
		"stub":               {func(*T) { panic("not implemented") }, "not answered yet"},
		"panic":              {func(*T) { Must(0, os.ErrClosed) }, "already closed"},
		"unnamed input":      {func(c *T) { c.Given(1) }, "a name before each value"},
		"library function":   {func(c *T) { c.Own(math.Sqrt) }, "top level of a cell"},
		"no function":        {func(c *T) { c.Own(nil) }, "top level of a cell"},
		"changed input": {func(c *T) {
			v := []float64{1e9, 1}
			c.Given("v", v)
			v[1] = 2
			c.Equal("x", 1, 1)
		}, "changed its input v"},
	} {
		var out strings.Builder
		ok := run(&out, cellFile(t, ""), "part", test.checks)
		if ok != (test.says == "✓") || !strings.Contains(out.String(), test.says) || ok == strings.HasPrefix(out.String(), "✗") {
			t.Errorf("%s: got %t and %q, want %q", name, ok, &out, test.says)
		}
	}
}

func TestSignHint(t *testing.T) {
	type pair struct{ First, Second any }
	inf := math.Inf(1)
	for name, test := range map[string]struct {
		got, want any
		onlySign  bool
	}{
		"float":                 {-2.5, 2.5, true},
		"float to seven digits": {2.5000001, -2.5, true},
		"integer":               {-27, int64(27), true},
		"negative integer":      {uint(27), -27, true},
		"integers with a zero":  {[]int{-1, 0, 2}, []int{1, 0, -2}, true},
		"integers for floats":   {[]int{-1, 0}, []float64{1, 0}, true},
		"floats with roundoff":  {[]float64{-1, 1e-17}, []float64{1, 0}, true},
		"integer and float":     {pair{-3, -0.5}, pair{3, 0.5}, true},
		"infinity":              {-inf, inf, true},

		"another float":            {2.0, 2.5, false},
		"another integer":          {26, 27, false},
		"another negative integer": {-26, 27, false},
		"large integers":           {int64(-1 << 60), int64(1<<60 + 1), false},
		"one sign of two":          {[]int{-1, 2}, []int{1, 2}, false},
		"zero expected":            {1, 0, false},
		"zero returned":            {0.0, 1.0, false},
		"finite for infinite":      {5.0, inf, false},
		"wrong integer beside":     {pair{4, -0.5}, pair{3, 0.5}, false},
		"wrong integer beside 0":   {pair{4, 0.0}, pair{3, 0.0}, false},
		"true for false":           {true, false, false},
		"false for true":           {false, true, false},
		"booleans":                 {[]bool{true, false}, []bool{false, true}, false},
		"wrong boolean beside":     {pair{true, -0.5}, pair{false, 0.5}, false},
		"strings":                  {"-1", "1", false},
	} {
		var out strings.Builder
		ok := run(&out, cellFile(t, ""), "part", func(c *T) { c.Equal("x", test.got, test.want) })
		if ok || strings.Contains(out.String(), "Only the sign is wrong.") != test.onlySign {
			t.Errorf("%s: got %t and %q", name, ok, &out)
		}
	}
}

func TestRedefinedNamesFail(t *testing.T) {
	for _, source := range []string{"func len(any) int { return 0 }", "var mat struct{}", "type lsa int", "const true = false"} {
		var out strings.Builder
		if run(&out, cellFile(t, source), "part", func(c *T) { c.Equal("x", 1, 1) }) || !strings.Contains(out.String(), "redefines") {
			t.Errorf("%s: got %q", source, &out)
		}
	}
}
