// Package progress carries a listener for long work in a context.
package progress

import (
	"context"
	"io"
	"sync"
)

// Listener hears that done of total units of a task are finished. A total of 0
// means that it is not known.
type Listener func(task string, done, total int64)

type key struct{}

// With returns a context whose reports go to listen, one at a time. A nil
// listener silences the reports of work that is part of a larger task.
func With(ctx context.Context, listen Listener) context.Context {
	if listen == nil {
		return context.WithValue(ctx, key{}, nil)
	}
	var mu sync.Mutex
	return context.WithValue(ctx, key{}, Listener(func(task string, done, total int64) {
		mu.Lock()
		defer mu.Unlock()
		listen(task, done, total)
	}))
}

// Report tells the context's listener, if any, how far a task has come. It may
// be called from any goroutine.
func Report(ctx context.Context, task string, done, total int64) {
	if listen, ok := ctx.Value(key{}).(Listener); ok {
		listen(task, done, total)
	}
}

// Reader returns a reader that reports the bytes read from r, and stops with the context.
func Reader(ctx context.Context, r io.Reader) io.Reader { return &reader{ctx: ctx, r: r} }

type reader struct {
	ctx  context.Context
	r    io.Reader
	done int64
}

func (r *reader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := r.r.Read(p)
	r.done += int64(n)
	Report(r.ctx, "reading bytes", r.done, 0)
	return n, err
}
