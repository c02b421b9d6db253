// Package cell tells code that cannot import GoNB whether it runs in a notebook's cell.
package cell

import (
	"os"
	"runtime"
	"strings"
)

// InNotebook tells whether the program is a cell. GoNB names its pipe in this variable.
func InNotebook() bool { return os.Getenv("GONB_PIPE") != "" }

// InDeclaration tells whether the caller was reached from a top-level var or an init function,
// which GoNB runs again in every later cell.
func InDeclaration() bool {
	const deepest = 256 // far more calls than lie between a declaration and its failure
	callers := make([]uintptr, deepest)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if strings.HasPrefix(frame.Function, "runtime.doInit") {
			return true
		}
	}
	return false
}
