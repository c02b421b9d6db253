// Package lookup opens a user's file, and says where it looked if there is none.
package lookup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Open is [os.Open]. If a relative path is missing, the error names the working folder, which in a
// notebook is the notebook's own and seldom the one that the user had in mind.
func Open(name string) (*os.File, error) {
	f, err := os.Open(name)
	if missing, ok := errors.AsType[*fs.PathError](err); ok && errors.Is(err, fs.ErrNotExist) && !filepath.IsAbs(name) {
		if folder, err := os.Getwd(); err == nil {
			missing.Err = fmt.Errorf("%w (looked in %s)", missing.Err, folder)
		}
	}
	return f, err
}
