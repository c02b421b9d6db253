// Package safefile is the one place that writes files.
//
// A file is staged beside its real target and then renamed, so that a reader or a kill
// never meets half of it, and so that it gets the group of a shared folder. Windows has
// no such rename, and is written in place.
package safefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

const (
	// newFileMode leaves a new file's permissions to the umask, as the shell does.
	newFileMode = 0o666
	// maxLinks is the longest chain of symbolic links that Linux follows.
	maxLinks = 40
)

// Write makes or replaces a file. It writes through a symbolic link, and keeps the
// permissions of a file that exists. Its errors name the path as it was given.
func Write(path string, data []byte) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		// A rename would destroy a device or a pipe.
		return os.WriteFile(path, data, newFileMode)
	}
	target, err := resolve(path)
	if err == nil {
		err = replace(target, data)
	}
	return about(path, err)
}

// File is a path and the content to write there.
type File struct {
	Path string
	Data []byte
}

// Create writes files that belong together, and none of which may exist. If one fails,
// it removes those that it made.
func Create(files ...File) error {
	for i, f := range files {
		if _, err := os.Stat(f.Path); err == nil {
			return errors.Join(about(f.Path, fs.ErrExist), remove(files[:i]))
		}
		if err := Write(f.Path, f.Data); err != nil {
			return errors.Join(err, remove(files[:i+1])) // Windows can leave a part of the last
		}
	}
	return nil
}

// remove removes those of the files that exist, and leaves any link to them.
func remove(files []File) error {
	var failures []error
	for _, f := range files {
		target, err := filepath.EvalSymlinks(f.Path)
		if err == nil {
			failures = append(failures, os.Remove(target))
		}
	}
	return errors.Join(failures...)
}

// resolve follows symbolic links to the file that a path means. Unlike with
// [filepath.EvalSymlinks], that file need not exist yet.
//
// No path is cleaned before its folder is resolved, since "link/.." is not ".".
func resolve(path string) (string, error) {
	for range maxLinks {
		folder, name := filepath.Split(path)
		folder, err := filepath.EvalSymlinks(folder + ".")
		if err != nil {
			return "", err
		}
		path = filepath.Join(folder, name)
		next, err := os.Readlink(path)
		switch {
		case err != nil: // it is no link
			return path, nil
		case filepath.IsAbs(next):
			path = next
		default:
			path = folder + string(filepath.Separator) + next
		}
	}
	return "", syscall.ELOOP
}

// about restates an error for the user's path, in place of a staged file's or a target's.
func about(path string, err error) error {
	if err == nil {
		return nil
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return &fs.PathError{Op: "write", Path: path, Err: err}
}
