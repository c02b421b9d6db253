package lab

import (
	"errors"
	"fmt"
	"sync"
)

// Lazy is a value that is computed when it is first needed, or the error that prevents that.
type Lazy[T any] struct{ compute func() (T, error) }

func later[T any](compute func() (T, error)) Lazy[T] { return Lazy[T]{sync.OnceValues(compute)} }

// then returns a lazy value that depends on another, and inherits its error.
func then[T, U any](l Lazy[T], compute func(T) (U, error)) Lazy[U] {
	return later(func() (U, error) {
		v, err := l.get()
		if err != nil {
			var none U
			return none, err
		}
		return compute(v)
	})
}

func (l Lazy[T]) get() (T, error) {
	if l.compute == nil {
		var none T
		return none, errors.New("a value was declared and never set")
	}
	return l.compute()
}

// Value computes the value, as the full API has it, or fails the cell.
func (l Lazy[T]) Value() T { return Must(l.get()) }

// Err computes the value, and returns the error with which Value would fail.
func (l Lazy[T]) Err() error {
	_, err := l.get()
	return err
}

// String returns the text of a report. Any other value needs [Show].
func (l Lazy[T]) String() string {
	if report, ok := any(l.Value()).(interface{ HTML() string }); ok {
		return fmt.Sprint(report)
	}
	return "(a value for lab.Show)"
}

// isLazy marks the types that embed a Lazy.
func (Lazy[T]) isLazy() {}

func (l Lazy[T]) shown() ([]any, error) {
	v, err := l.get()
	return []any{v}, err
}
