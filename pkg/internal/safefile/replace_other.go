//go:build !windows

package safefile

import (
	"path/filepath"

	"github.com/google/renameio/v2"
)

// replace names the folder to stage in, since renameio would otherwise prefer $TMPDIR.
// The library itself copies the permissions of an existing file.
func replace(target string, data []byte) error {
	return renameio.WriteFile(target, data, newFileMode, renameio.WithTempDir(filepath.Dir(target)))
}
