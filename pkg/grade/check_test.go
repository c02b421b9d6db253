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

func TestRedefinedNamesFail(t *testing.T) {
	for _, source := range []string{"func len(any) int { return 0 }", "var mat struct{}", "type lsa int", "const true = false"} {
		var out strings.Builder
		if run(&out, cellFile(t, source), "part", func(c *T) { c.Equal("x", 1, 1) }) || !strings.Contains(out.String(), "redefines") {
			t.Errorf("%s: got %q", source, &out)
		}
	}
}
