package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/lsalab/lsalab/pkg/internal/lookup"
	"github.com/lsalab/lsalab/pkg/internal/progress"
)

// readFile opens a file, unless it is past the size limit, and hands it to read.
func readFile[T any](options Options, file string, read func(io.Reader, string) (T, error)) (T, error) {
	var none T
	f, err := options.FS.Open(file)
	if err != nil {
		if path, ok := errors.AsType[*fs.PathError](err); ok {
			err = path.Err
		}
		return none, fmt.Errorf("%s: %w", cmp.Or(file, `""`), err)
	}
	defer func() { _ = f.Close() }() // it was only read
	switch info, err := f.Stat(); {
	case err != nil:
		return none, err
	case info.IsDir():
		return none, fmt.Errorf("%s: this is a folder, not a file", file)
	case info.Size() > maxBytes:
		return none, fmt.Errorf("%s: %w", file, errTooLarge)
	}
	return read(f, file)
}

// watchedFS opens files whose reading reports progress, and stops with the context.
type watchedFS struct {
	ctx   context.Context
	files fs.FS // nil for the operating system, with its relative and absolute paths
}

func (w watchedFS) Open(name string) (f fs.File, err error) {
	if w.files == nil {
		f, err = lookup.Open(name)
	} else {
		f, err = w.files.Open(name)
	}
	if err != nil {
		return nil, err
	}
	return watchedFile{f, progress.Reader(w.ctx, f)}, nil
}

type watchedFile struct {
	fs.File
	content io.Reader
}

func (f watchedFile) Read(p []byte) (int, error) { return f.content.Read(p) }
