package grade

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/lsalab/lsalab/pkg/internal/visible"
)

// T is the state of one part's checks.
type T struct {
	program *program
	inputs  []input
	passed  int

	// noInput tells that the answer takes no input. Its right result is then a constant,
	// and a report that showed it would give the marks away.
	noInput bool
}

// input is a value given to the student's function, and what it was before the call.
type input struct {
	name   string
	value  any
	before value
}

// failure is the panic that ends a part. It holds the report.
type failure string

// Run carries out the checks of one part and prints the outcome. A failed check,
// a panic or a test that checks nothing ends the program with status 1.
//
// Run reads the source of the calling program, as GoNB and go test leave it on disk.
func Run(part string, test func(*T)) {
	_, source, _, _ := runtime.Caller(1)
	passed := run(os.Stdout, source, part, test)
	if !passed {
		os.Exit(1)
	}
}

func run(w io.Writer, source, part string, test func(*T)) (ok bool) {
	t := new(T)
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			fmt.Fprintf(w, "✗ %s: %s", part, visible.Text(string(cause)))
		default:
			fmt.Fprintf(w, "✗ %s: %s", part, visible.Text(t.panicReport(cause)))
		}
	}()
	var err error
	t.program, err = parse(source)
	if err != nil {
		panic(failure(fmt.Sprintf("cannot read the notebook's code: %v\n", err)))
	}
	if name := t.program.takenName(); name != "" {
		t.fail("the notebook redefines "+name, row("hint", fmt.Sprintf(
			"Go or the tests need that name. Rename or delete yours, then run `%%rm %s` in a new cell.", name)))
	}
	test(t)
	if t.passed == 0 {
		t.fail("the test checked nothing")
	}
	fmt.Fprintf(w, "✓ %s: every check passed (%d)\n", part, t.passed)
	return true
}

// Given records the input of the checks that follow, as alternating names and
// values. Call it before the student's function: a failure then shows the input,
// and a function that changes its input fails.
func (t *T) Given(pairs ...any) {
	t.inputs = nil
	if len(pairs)%2 != 0 {
		t.fail("the test is faulty: Given takes a name before each value")
	}
	for pair := range slices.Chunk(pairs, 2) {
		t.inputs = append(t.inputs, input{fmt.Sprint(pair[0]), pair[1], valueOf(pair[1])})
	}
}

// Equal checks that got has the shape of want and agrees with it to 6 digits of
// want's largest entry, or to 10⁻¹² if want is zero. Integers must agree exactly,
// and NaN equals nothing. Values are numbers, booleans, gonum matrices, and slices,
// arrays or structs of those. The first mistake that explains got gives the hint.
//
// A failure shows want, unless a function given to [T.Own] takes no input: a student
// could then hand in want itself.
func (t *T) Equal(what string, got, want any, mistakes ...Mistake) {
	g, w := valueOf(got), valueOf(want)
	if g.equals(w) {
		t.pass()
		return
	}
	expected := w.String()
	if t.noInput {
		expected = "withheld, since it is the answer itself"
	}
	t.fail(what+" is wrong", row("expected", expected), row("got", g.String()), row("hint", string(diagnose(g, w, mistakes))))
}

// Require checks a claim that has no single right value. The message, formatted
// as by fmt.Sprintf, says what is wrong if ok is false. Lines after its first are the hint.
func (t *T) Require(ok bool, format string, args ...any) {
	if !ok {
		headline, hint, _ := strings.Cut(fmt.Sprintf(format, args...), "\n")
		t.fail(headline, row("hint", hint))
	}
	t.pass()
}

// Must returns v, or panics with err. It stands in for display.Must in a test cell,
// which then builds without the plotting packages.
func Must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

func (t *T) pass() {
	for _, in := range t.inputs {
		if now := valueOf(in.value); !now.matches(in.before, 0) {
			t.fail("your function changed its input "+in.name, row("now", now.String()),
				row("hint", "A slice shares its memory with the caller. Work on a copy, from slices.Clone."))
		}
	}
	t.passed++
}

func (t *T) fail(headline string, rows ...string) {
	panic(failure(t.report(headline, rows...)))
}

func (t *T) report(headline string, rows ...string) string {
	var given []string
	for _, in := range t.inputs {
		given = append(given, hang(in.name+" = ", in.before.String()))
	}
	return headline + "\n" + row("input", strings.Join(given, "\n")) + strings.Join(rows, "")
}

func (t *T) panicReport(cause any) string {
	// The stub that replaces a solution in the handout panics with these words.
	if cause == "not implemented" {
		return "not answered yet\n"
	}
	return t.report("the code panicked", row("got", fmt.Sprintf("%.200s", fmt.Sprint(cause))))
}

// row lays out one labelled entry of a report, or nothing if there is no text.
func row(label, text string) string {
	if text == "" {
		return ""
	}
	return hang(fmt.Sprintf("  %-10s", label), text) + "\n"
}

// hang puts a prefix before the first line of text and aligns the others under it.
func hang(prefix, text string) string {
	indent := strings.Repeat(" ", len([]rune(prefix)))
	return prefix + strings.ReplaceAll(text, "\n", "\n"+indent)
}
