package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lsalab/lsalab/pkg/catalog"
)

// standardInput stands for it in place of a log's path.
const standardInput = "-"

// columnsFlag collects each ROLE=HEADER.
type columnsFlag catalog.Columns

func (f *columnsFlag) register(cmd *cobra.Command) {
	cmd.Flags().Var(f, "column", "the header of the column with a role, such as state, reward, next_state, terminal or truncated; may be repeated")
}

func (f *columnsFlag) Type() string   { return "ROLE=HEADER" }
func (f *columnsFlag) String() string { return "" }

func (f *columnsFlag) Set(text string) error {
	role, header, ok := strings.Cut(text, "=")
	if !ok {
		return errors.New("give a role and a header, as in reward=profit")
	}
	if earlier, twice := (*f)[role]; twice {
		return fmt.Errorf("the role is given twice; list the entries of a vector as in %s=%s,%s", role, earlier, header)
	}
	if *f == nil {
		*f = columnsFlag{}
	}
	(*f)[role] = header
	return nil
}

// logFlags say how to read a log, and which features its states have.
type logFlags struct {
	features, terminal string
	columns            columnsFlag
	autoreset          bool
}

func (f *logFlags) registerAutoreset(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.autoreset, "autoreset", false,
		"in a log, the row after each episode's end is the environment's reset, as in Gymnasium 1.x's vector environments; --autoreset=false says that it is not")
}

// logInput is an open log with its features.
type logInput struct {
	log      *catalog.Log
	features *catalog.Features
	family   string
	notes    []string
	close    func()
}

func (f *logFlags) open(cmd *cobra.Command, path string) (*logInput, error) {
	in := &logInput{close: func() {}}
	if err := f.setFeatures(in); err != nil {
		return nil, err
	}
	input, name := cmd.InOrStdin(), "standard input"
	if path != standardInput {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		input, name, in.close = file, path, func() { _ = file.Close() }
	}
	options := catalog.LogOptions{Columns: catalog.Columns(f.columns), Terminal: f.terminal}
	if cmd.Flags().Changed("autoreset") {
		options.Autoreset = &f.autoreset
	}
	var err error
	in.log, err = catalog.ReadLogWith(cmd.Context(), input, name, options)
	if err != nil {
		in.close()
		return nil, err
	}
	return in, nil
}

// isFile tells whether a flag's value, which may also be a word, names a file. A folder of that
// name is a coincidence. What we may not look at counts as a file, so that opening it says why.
func isFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && !info.IsDir() || errors.Is(err, fs.ErrPermission)
}

// likeFamily matches a word with any parameters, and not a path such as C:\features.csv.
var likeFamily = regexp.MustCompile(`^\s*\pL{2,}\s*(:.*)?$`)

// setFeatures reads the file of features, or if there is none of that name, takes it for a family.
func (f *logFlags) setFeatures(in *logInput) error {
	if f.features == "" {
		return nil
	}
	if likeFamily.MatchString(f.features) && !isFile(f.features) {
		in.family = f.features
		return nil
	}
	file, err := os.Open(f.features)
	if err != nil {
		return err
	}
	defer file.Close()
	in.features, err = catalog.Columns(f.columns).ReadFeatures(file, f.features)
	if err == nil {
		in.notes = in.features.Notes
	}
	return err
}

func (in *logInput) familyIs(name string) bool {
	return strings.EqualFold(strings.TrimSpace(in.family), name)
}

// featureNames returns them if they are known before the log is read.
func (in *logInput) featureNames() []string {
	switch {
	case in.features != nil:
		return in.features.Names
	case in.family == "" || in.familyIs("raw"):
		return in.log.Entries()
	}
	return nil
}

func (in *logInput) isTabular() bool {
	return in.familyIs("tabular") || in.family == "" && in.featureNames() == nil
}
