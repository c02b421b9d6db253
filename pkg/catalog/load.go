package catalog

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/lsalab/lsalab/pkg/internal/npz"
	"github.com/lsalab/lsalab/pkg/internal/table"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/td"
)

// Options complete a transition table, or replace the settings of another reward
// process. One that does not apply to the problem is an error.
type Options struct {
	Discount     *float64   // from 0 to 1; a CSV table needs one
	Policy       string     // a file with state, action and probability; uniform by default
	TargetPolicy string     // a policy to evaluate off-policy, in the same form
	Features     string     // a file, or a family such as "fourier:5"; tabular by default
	Start        string     // a state, or a file with state and probability
	Weights      string     // of the states in a value error: "uniform", or a file with state and weight
	Theta0       *[]float64 // a number for each entry of θ, or one for all; the problem's by default
	Terminal     string     // states, separated by commas: an episode ends on arriving at one
	Columns      *Columns   // the files' own headers
	FS           fs.FS      // where the files are; nil for the operating system
}

// ErrLog is in the error of [Load] if a file seems to be a log. [ReadLog] reads those.
var ErrLog = errors.New("it may be a log of transitions, which fit and advise take")

// Problem is a general recursion, or a reward process on which to run TD methods.
type Problem struct {
	Name, Description string
	Notes             []string    // what was assumed, rounded or left out
	Process           *td.Process // nil for a general recursion
	Weights           []float64   // for [td.Process.ValueError]; nil unless the options give some

	general *lsa.System
}

// Load returns the built-in problem of this name, or else reads the file. Parameters
// follow a name after a colon, as in "garnet:states=50,seed=2".
func Load(ctx context.Context, nameOrPath string, options Options) (*Problem, error) {
	options.FS = watchedFS{ctx, options.FS}
	headers, err := options.Columns.headers(problemRoles)
	if err != nil {
		return nil, err
	}
	d, err := find(ctx, nameOrPath, options, headers)
	if err != nil {
		return nil, err
	}
	d.headers = headers
	return d.problem(options)
}

// Recursion returns a general recursion as a problem, for whatever takes those, as a sweep does.
func Recursion(name string, sys *lsa.System) *Problem { return &Problem{Name: name, general: sys} }

// System loads a problem with no options and returns its [Problem.System].
func System(nameOrPath string) (*lsa.System, error) {
	p, err := Load(context.Background(), nameOrPath, Options{})
	if err != nil {
		return nil, err
	}
	return p.System()
}

// Process loads a reward process with no options.
func Process(nameOrPath string) (*td.Process, error) {
	p, err := Load(context.Background(), nameOrPath, Options{})
	if err != nil {
		return nil, err
	}
	if p.Process == nil {
		return nil, fmt.Errorf("%s is a general recursion, not a reward process", nameOrPath)
	}
	return p.Process, nil
}

// System returns the general recursion, or TD(0) on the reward process.
func (p *Problem) System() (*lsa.System, error) {
	switch {
	case p == nil || p.Process == nil && p.general == nil:
		return nil, errors.New("the problem is nil, or was not made by Load")
	case p.Process != nil:
		return p.Process.System(td.Method{})
	}
	return p.general, nil
}

// Model returns a method on the reward process. A general recursion is its own
// model, and refuses any method but the default.
func (p *Problem) Model(method td.Method) (lsa.Model, error) {
	if p != nil && p.Process != nil {
		return p.Process.Model(method)
	}
	sys, err := p.System()
	if err != nil {
		return nil, err
	}
	if method != (td.Method{}) && method != (td.Method{Algorithm: td.TD}) {
		return nil, fmt.Errorf("%s is a general recursion, so the method %v does not apply to it", p.Name, method)
	}
	return sys, nil
}

// find returns a problem as its source gives it, before the options apply.
func find(ctx context.Context, nameOrPath string, options Options, headers *table.Headers) (*draft, error) {
	if b, arguments, ok := lookUp(nameOrPath); ok {
		return b.draft(nameOrPath, arguments)
	}
	d, err := readFile(options, nameOrPath, func(r io.Reader, file string) (*draft, error) {
		content := bufio.NewReader(r)
		if npz.Is(content) {
			return readArchive(ctx, content, file)
		}
		return readText(content, file, headers, parseStates(options.Terminal))
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w, and no built-in problem has that name; they are %s", err, builtInNames())
	}
	return d, err
}

// readText reads JSON if the file's name or first character says so, and else CSV.
func readText(r io.Reader, file string, headers *table.Headers, terminal stateList) (*draft, error) {
	text := bufio.NewReader(table.Decode(r))
	start, err := text.Peek(512)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if strings.EqualFold(filepath.Ext(file), ".json") || bytes.HasPrefix(bytes.TrimSpace(start), []byte("{")) {
		return readJSON(text, file)
	}
	return readCSV(text, file, headers, terminal)
}

// readCSV reads a transition table or a square matrix. Its episodes start in its first state.
func readCSV(r io.Reader, file string, headers *table.Headers, terminal stateList) (*draft, error) {
	rows, err := table.NewReader(r, file, headers, tableLayout, matrixLayout)
	if lack, ok := errors.AsType[*table.Lack](err); ok && lack.Of(probabilityColumn) && !lack.Of(rewardColumn) {
		return nil, fmt.Errorf("%w; without probabilities, %w", err, ErrLog)
	}
	if err != nil {
		return nil, err
	}
	d := newDraft(0)
	d.source, d.needsDiscount = file, true
	if rows.Labels() != nil {
		err = d.readMatrix(rows)
	} else {
		err = d.readTable(rows, terminal)
	}
	if err != nil {
		return nil, err
	}
	d.startAt(0)
	return d, nil
}
