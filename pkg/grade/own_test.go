package grade_test

import (
	"strings"
	"testing"

	"github.com/lsalab/lsalab/pkg/grade"
)

func fixed() int          { return 26 }
func variadic(...int) int { return 26 }
func successor(n int) int { return n + 1 }

func TestExpectedIsWithheldFromAnAnswerWithoutInput(t *testing.T) {
	for name, test := range map[string]struct {
		answer    any
		got, want int
		says      string
	}{
		"no parameter": {fixed, fixed(), 27, "expected  withheld, since it is the answer itself\n  got       26\n"},
		"variadic":     {variadic, variadic(), 27, "expected  withheld, since it is the answer itself\n  got       26\n"},
		"a parameter":  {successor, successor(25), 27, "expected  27\n  got       26\n"},
		"right answer": {fixed, fixed(), 26, "every check passed (1)\n"},
	} {
		var out strings.Builder
		ok := grade.RunTo(&out, "own_test.go", "part", func(c *grade.T) {
			c.Own(test.answer)
			c.Equal("τ", test.got, test.want)
		})
		if ok != (test.got == test.want) || !strings.HasSuffix(out.String(), test.says) {
			t.Errorf("%s: got %t and %q, want %q", name, ok, &out, test.says)
		}
	}
}
