package lsa

import (
	"context"

	"github.com/lsalab/lsalab/pkg/internal/progress"
)

// WithProgress returns a context under which long work, in any package, calls
// listen with the units done and their total, which is 0 if it is not known.
// Calls never overlap. A nil listener silences the reports.
func WithProgress(ctx context.Context, listen func(task string, done, total int64)) context.Context {
	return progress.With(ctx, listen)
}

// WithNotices returns a context under which work calls listen with each sentence that the user
// should read although nothing failed, such as that a sweep reused stored points.
func WithNotices(ctx context.Context, listen func(text string)) context.Context {
	return progress.WithNotices(ctx, listen)
}
