package lab

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"sync/atomic"

	"github.com/lsalab/lsalab/pkg/display"
	"github.com/lsalab/lsalab/pkg/internal/progress"
)

// Context returns the context to give to the full API. Interrupting the kernel cancels it,
// and long work under it shows a progress bar.
func Context() context.Context {
	if ctx := rowContext.Load(); ctx != nil {
		return *ctx
	}
	return display.Context()
}

// rowContext is set while a row of a table is computed, whose work is a part of the table's.
var rowContext atomic.Pointer[context.Context]

// asRow runs the work for one of a table's rows. Its own progress shows as that of the table.
func asRow(done, total int, work func() error) error {
	table := Context()
	if err := table.Err(); err != nil {
		return err
	}
	report := func(done int) { progress.Report(table, "rows", int64(done), int64(total)) }
	row := progress.With(table, func(string, int64, int64) { report(done) })
	defer rowContext.Store(rowContext.Swap(&row))
	report(done)
	defer report(done + 1)
	return work()
}

// Must returns v, or fails the cell with the error's message.
func Must[T any](v T, err error) T {
	defer failBriefly()
	return display.Must(v, err)
}

// failBriefly, when deferred, turns the panic by which package display fails into a message
// without a stack trace. A fault of the program keeps its trace.
func failBriefly() {
	cause := recover()
	err, isError := cause.(error)
	_, isFault := cause.(runtime.Error)
	switch {
	case cause == nil:
	case !isError || isFault:
		panic(cause)
	default:
		end(err)
	}
}

// end is a variable so that tests can outlive a failure.
var end = func(err error) {
	fmt.Fprintln(os.Stderr, err)
	os.Exit(1)
}
