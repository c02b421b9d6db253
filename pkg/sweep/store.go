package sweep

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lsalab/lsalab/pkg/internal/safefile"
)

const (
	settingsFile = "settings.json"
	resultsFile  = "results.csv"
	pointsFolder = "points"
)

// store is a sweep's folder. With no folder it keeps nothing.
//
// It takes no locks, which many cluster file systems lack. Each file is replaced
// in one rename, and processes that share settings write the same results. Each
// point carries a digest of the stored settings, so that even two different sweeps
// that claim an empty folder at the same instant cannot mix their rows.
type store struct {
	dir      string
	settings settings // as asked for
	stored   settings // as in the folder, which may be another version's or another build's
	digest   string   // of the stored ones

	changedSinceVersion1 func(*store) ([]string, error) // nil if the sweep knows no problems
}

// savedPoint is the content of a file in the points folder.
type savedPoint struct {
	Version  int        `json:"version"`
	Settings string     `json:"settings"`
	Index    int        `json:"index"`
	Rows     [][]string `json:"rows"`
}

// openStore claims a new folder, or checks that an old one has these settings.
func openStore(dir string, want settings, changedSinceVersion1 func(*store) ([]string, error)) (*store, error) {
	s := &store{dir: dir, changedSinceVersion1: changedSinceVersion1}
	if dir == "" {
		return s, nil
	}
	data, err := json.MarshalIndent(want, "", indent)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, &s.settings); err != nil {
		return nil, err
	}

	// The settings are written first, so whoever sees results also sees them.
	used := s.has(resultsFile) || s.has(pointsFolder)
	if !s.has(settingsFile) {
		if used {
			return nil, fmt.Errorf("%s has %s or %s but no %s to say what made them: choose another folder", dir, resultsFile, pointsFolder, settingsFile)
		}
		if err := s.write(settingsFile, append(data, '\n')); err != nil {
			return nil, err
		}
	}
	return s, s.checkSettings()
}

// checkSettings adopts the folder's settings if they are this sweep's, and refuses them if not.
func (s *store) checkSettings() error {
	stored, digest, err := readSettings(s.dir)
	if err != nil || digest == s.digest {
		return err
	}
	s.stored, s.digest = stored, digest
	differences, err := s.differences()
	if err == nil && len(differences) > 0 {
		err = fmt.Errorf("%s holds a sweep with other settings: %s; restore them, or choose another folder", s.dir, strings.Join(differences, "; "))
	}
	return err
}

// differences lists how the folder's sweep differs from the one that is asked for.
func (s *store) differences() ([]string, error) {
	if s.stored.Version == 1 && s.changedSinceVersion1 != nil {
		return s.changedSinceVersion1(s)
	}
	if found := s.settings.differences(s.stored); len(found) > 0 {
		return found, nil
	}
	return s.settings.changedProblems(s.stored), nil
}

func pointFile(index int) string { return filepath.Join(pointsFolder, fmt.Sprintf("%06d.json", index)) }

// load returns a point's records, unless its file is missing or damaged.
func (s *store) load(index int) (records [][]string, found bool, err error) {
	data, err := os.ReadFile(filepath.Join(s.dir, pointFile(index)))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, false, err
	}
	var p savedPoint
	if err := json.Unmarshal(data, &p); err != nil || !s.owns(p, index) {
		return nil, false, nil
	}
	return p.Rows, true, nil
}

// loadOr returns a point's records from its file, or else computes and saves them.
func (s *store) loadOr(index int, compute func() ([][]string, error)) ([][]string, error) {
	if s.dir == "" {
		return compute()
	}
	rows, found, err := s.load(index)
	if found || err != nil {
		return rows, err
	}
	rows, err = compute()
	if err != nil {
		return nil, err
	}
	if err := s.checkSettings(); err != nil {
		return nil, err
	}
	data, err := json.Marshal(savedPoint{s.stored.Version, s.digest, index, rows})
	if err != nil {
		return nil, err
	}
	return rows, s.write(pointFile(index), append(data, '\n'))
}

func (s *store) owns(p savedPoint, index int) bool {
	columns := s.settings.Columns
	if p.Settings != s.digest || p.Index != index || slices.ContainsFunc(p.Rows, func(row []string) bool { return len(row) != len(columns) }) {
		return false
	}
	_, err := frame(columns, p.Rows)
	return err == nil
}

func (s *store) has(name string) bool {
	_, err := os.Stat(filepath.Join(s.dir, name))
	return err == nil
}

func (s *store) write(name string, data []byte) error {
	path := filepath.Join(s.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return safefile.Write(path, data)
}
