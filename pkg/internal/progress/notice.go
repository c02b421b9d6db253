package progress

import "context"

type noticeKey struct{}

// WithNotices returns a context whose notices go to listen, which must be safe for concurrent use.
// A notice is a sentence that the user should read although nothing failed. Unlike a report of
// progress it should stay in view, and [With] does not silence it.
func WithNotices(ctx context.Context, listen func(text string)) context.Context {
	return context.WithValue(ctx, noticeKey{}, listen)
}

// Notice tells text to the context's listener for notices, if any. The text may hold names that
// the user chose, so the listener escapes it.
func Notice(ctx context.Context, text string) {
	if listen, _ := ctx.Value(noticeKey{}).(func(string)); listen != nil {
		listen(text)
	}
}
