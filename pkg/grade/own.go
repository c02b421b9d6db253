package grade

import (
	"reflect"
	"runtime"
	"slices"
	"strings"
)

// alwaysAllowed is what an answer may use of the library in any part: none of it computes an answer.
var alwaysAllowed = []string{"grade", "display", "figure", "lsa.Spec"}

// Own checks that answer, a top-level function, does its work without lsalab.
// Allowed lists exceptions, each a package ("markov") or one name ("lsa.Norm").
// The standard library, gonum, lsa.Spec and the packages grade, display and figure
// are always allowed.
//
// The check follows helpers, methods, variables and import aliases through the
// whole notebook. It cannot see a method called on an argument, so pass the answer
// plain data and not, say, a *lsa.System.
//
// If answer takes no input, [T.Equal] withholds the expected results from here on.
func (t *T) Own(answer any, allowed ...string) {
	uses, found := t.program.libraryUses(functionName(answer))
	if !found {
		t.fail("the answer must be a function declared at the top level of a cell")
	}
	t.noInput = t.noInput || needsNoArgument(reflect.TypeOf(answer))
	allowed = slices.Concat(allowed, alwaysAllowed)
	for _, use := range uses {
		pkg, _, _ := strings.Cut(use, ".")
		if !slices.Contains(allowed, use) && !slices.Contains(allowed, pkg) {
			t.fail("the answer relies on the library's "+use,
				row("hint", "This part asks for your own version. The standard library and gonum are allowed."))
		}
	}
}

// needsNoArgument tells whether a function can be called as f(). Students write the
// signature too, so a variadic parameter does not count.
func needsNoArgument(f reflect.Type) bool {
	return f.NumIn() == 0 || f.NumIn() == 1 && f.IsVariadic()
}

// functionName returns the name under which f was declared, or "" if f is not a
// function of the notebook.
func functionName(f any) string {
	v := reflect.ValueOf(f)
	if v.Kind() != reflect.Func || v.IsNil() {
		return ""
	}
	full := runtime.FuncForPC(v.Pointer()).Name()
	pkg, name, _ := strings.Cut(full[strings.LastIndex(full, "/")+1:], ".")
	if pkg != "main" && !strings.HasSuffix(pkg, "_test") {
		return ""
	}
	return name
}
