package display

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/lsalab/lsalab/pkg/internal/cell"
	"github.com/lsalab/lsalab/pkg/internal/visible"
	"github.com/lsalab/lsalab/pkg/lsa"
)

// Must returns v, or fails the cell if there is an error.
func Must[T any](v T, err error) T {
	if err != nil {
		fail(err)
	}
	return v
}

// Maybe returns v, or NaN if the error is an [lsa.Absent]. Tables show NaN as a
// dash, and figures as a gap. Any other error fails the cell.
func Maybe(v float64, err error) float64 {
	if lsa.Reason(err) != "" {
		return math.NaN()
	}
	return Must(v, err)
}

// Check shows a claim with a tick if it holds, and fails the cell if not.
func Check(ok bool, format string, args ...any) {
	claim := fmt.Sprintf(format, args...)
	if !ok {
		fail(fmt.Errorf("check failed: %s", claim))
	}
	Textf("✓ %s", claim)
}

// fail ends the cell. The panic's trace tells the line, which an interrupt does not need.
func fail(err error) {
	bar.clear()
	if gonbui.IsNotebook && errors.Is(err, context.Canceled) {
		os.Exit(1) // The kernel says that the cell was interrupted.
	}
	if gonbui.IsNotebook && cell.InDeclaration() {
		err = fmt.Errorf("%w\nThis is in a top-level var, which every cell runs again: mend its cell, or remove it with %%rm NAME", err)
	}
	if visible.Text(err.Error()) != err.Error() {
		err = escaped{err}
	}
	panic(err)
}

// escaped is an error whose text would have steered the page that shows it.
type escaped struct{ cause error }

func (e escaped) Error() string { return visible.Text(e.cause.Error()) }
func (e escaped) Unwrap() error { return e.cause }
