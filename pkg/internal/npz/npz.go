// Package npz reads the arrays of a NumPy archive, within limits. It reads numbers, truth
// values and text. It never unpickles, so an array of Python objects is an error.
package npz

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"codeberg.org/sbinet/npyio/npy"

	"github.com/lsalab/lsalab/pkg/internal/progress"
	"github.com/lsalab/lsalab/pkg/internal/table"
)

const (
	// maxBytes limits an archive, and what the arrays that are read from it expand to. A million
	// steps of MuJoCo's Ant, with 111 observations before and after, take 0.9 GB.
	maxBytes = 1 << 30
	// maxArrays is far more than a model or a rollout has.
	maxArrays = 1000
	// magic begins a zip file that has something in it.
	magic = "PK\x03\x04"
)

// Is tells whether a file begins as an archive does. It consumes nothing.
func Is(r *bufio.Reader) bool {
	start, _ := r.Peek(len(magic)) // whoever reads on will meet the error
	return string(start) == magic
}

// Array is one array of an archive. Its numbers are not read until [Array.Load].
type Array struct {
	Name  string
	Shape []int

	archive *archive
	file    *zip.File
	header  npy.Header
}

// archive is what the arrays of one file share.
type archive struct {
	ctx      context.Context
	expanded uint64
}

// Open returns the arrays of an archive, in its order. Loading them stops with the context.
func Open(ctx context.Context, r io.Reader) ([]*Array, error) {
	content, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(content) > maxBytes {
		return nil, fmt.Errorf("the archive is larger than the limit of %d MiB", maxBytes>>20)
	}
	files, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, fmt.Errorf("the archive is damaged or cut short: %w", err)
	}
	if len(files.File) > maxArrays {
		return nil, fmt.Errorf("the archive has more than the limit of %d arrays", maxArrays)
	}
	var arrays []*Array
	shared := &archive{ctx: ctx}
	for _, file := range files.File {
		name, ok := strings.CutSuffix(file.Name, ".npy")
		if !ok {
			continue
		}
		a := &Array{Name: name, archive: shared, file: file}
		err := a.read(func(r *npy.Reader, _ io.Reader) error {
			a.header, a.Shape = r.Header, r.Header.Descr.Shape
			return nil
		})
		if err != nil {
			return nil, err
		}
		arrays = append(arrays, a)
	}
	if arrays == nil {
		return nil, errors.New("this is a zip file without NumPy arrays; save a workbook as CSV UTF-8, and unpack a zipped table")
	}
	return arrays, nil
}

// read hands over the array's reader, and the bytes that follow its header.
func (a *Array) read(use func(*npy.Reader, io.Reader) error) (err error) {
	defer func() {
		// npyio panics on a header that NumPy did not write.
		if p := recover(); p != nil {
			err = errors.New("its header is damaged")
		}
		if err != nil {
			err = fmt.Errorf("array %s: %w", table.Quote(a.Name), err)
		}
	}()
	file, err := a.file.Open()
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // it was only read
	content := bufio.NewReader(progress.Reader(a.archive.ctx, file))
	// npyio allocates whatever length a later version's header claims. NumPy writes one only for
	// records with thousands of fields, or with names outside Latin-1.
	if start, _ := content.Peek(len(npy.Magic) + 1); len(start) > len(npy.Magic) && start[len(npy.Magic)] != 1 {
		return errors.New("it is not in version 1 of NumPy's format; save it as a plain array")
	}
	r, err := npy.NewReader(content)
	if err != nil {
		return err
	}
	return use(r, content)
}
