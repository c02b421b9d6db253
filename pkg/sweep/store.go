package sweep

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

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
// in one rename, and processes that share settings write the same bytes. Each
// point carries a digest of its settings, so that even two different sweeps that
// claim an empty folder at the same instant cannot mix their rows.
type store struct {
	dir      string
	settings settings
	digest   string
}

// savedPoint is the content of a file in the points folder.
type savedPoint struct {
	Version  int        `json:"version"`
	Settings string     `json:"settings"`
	Index    int        `json:"index"`
	Rows     [][]string `json:"rows"`
}

// openStore claims a new folder, or checks that an old one has these settings.
func openStore(dir string, want settings) (*store, error) {
	s := &store{dir: dir}
	if dir == "" {
		return s, nil
	}
	data, err := json.MarshalIndent(want, "", "  ")
	if err != nil {
		return nil, err
	}
	s.digest = fmt.Sprintf("%x", sha256.Sum256(data))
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

func (s *store) checkSettings() error {
	path := filepath.Join(s.dir, settingsFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var stored settings
	err = json.Unmarshal(data, &stored)
	switch {
	case stored.Version > formatVersion:
		return fmt.Errorf("%s has format version %d, and this program reads up to version %d", path, stored.Version, formatVersion)
	case err != nil:
		return fmt.Errorf("%s does not hold a sweep's settings: %w", path, err)
	case stored.Version < 1:
		return fmt.Errorf("%s does not hold a sweep's settings: it has no version", path)
	}
	if differences := s.settings.differences(stored); differences != "" {
		return fmt.Errorf("%s holds a sweep with other settings: %s; restore them, or choose another folder", s.dir, differences)
	}
	return nil
}

// loadOr returns a point's records from its file. If that is missing or damaged,
// it computes and saves them.
func (s *store) loadOr(index int, compute func() ([][]string, error)) ([][]string, error) {
	if s.dir == "" {
		return compute()
	}
	name := filepath.Join(pointsFolder, fmt.Sprintf("%06d.json", index))
	data, err := os.ReadFile(filepath.Join(s.dir, name))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var p savedPoint
	if err := json.Unmarshal(data, &p); err == nil && s.owns(p, index) {
		return p.Rows, nil
	}

	rows, err := compute()
	if err != nil {
		return nil, err
	}
	data, err = json.Marshal(savedPoint{formatVersion, s.digest, index, rows})
	if err != nil {
		return nil, err
	}
	if err := s.checkSettings(); err != nil {
		return nil, err
	}
	return rows, s.write(name, append(data, '\n'))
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
