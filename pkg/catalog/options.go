package catalog

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/internal/prob"
	"github.com/lsalab/lsalab/pkg/internal/table"
)

// apply completes the spec with the options, and drops the states that cannot be reached.
func (d *draft) apply(o Options) error {
	if err := d.checkOptions(o); err != nil {
		return err
	}
	if d.general != nil {
		return d.setTheta0(o, &d.general.Theta0, d.general.B)
	}
	if o.Discount != nil {
		d.spec.Discount = *o.Discount
	}
	if err := d.setStart(o); err != nil {
		return err
	}
	if err := d.setTerminal(o); err != nil {
		return err
	}
	kept, err := d.setPolicies(o)
	if err != nil {
		return err
	}
	if err := d.setFeatures(o, kept); err != nil {
		return err
	}
	if !d.builtIn || o.Start != "" || o.Policy != "" || o.Terminal != "" {
		d.noteDropped(kept)
	}
	if err := d.setWeights(o, kept); err != nil {
		return err
	}
	d.keep(kept)
	return d.setTheta0(o, &d.spec.Theta0, d.spec.Features)
}

// setTheta0 replaces a θ₀ that is as long as the rows, or as the list of states if there are none.
func (d *draft) setTheta0(o Options, theta0 *[]float64, rows [][]float64) error {
	dim := len(d.spec.States)
	if len(rows) > 0 {
		dim = len(rows[0])
	}
	if o.Theta0 == nil {
		return nil
	}
	spread, err := model.SpreadTheta0(*o.Theta0, dim)
	if err != nil {
		return fmt.Errorf("%s: %w", d.source, err)
	}
	*theta0 = spread
	return nil
}

// checkOptions refuses options that do not apply, and asks for those that are needed.
func (d *draft) checkOptions(o Options) error {
	hasActions := slices.ContainsFunc(d.actions, func(names []string) bool { return names[0] != "" })
	for _, option := range []struct {
		name           string
		given, applies bool
		otherwise      string
	}{
		{"discount", o.Discount != nil, true, ""},
		{"features", o.Features != "", true, ""},
		{"weights", o.Weights != "", true, ""},
		{"policy", o.Policy != "", hasActions, "it has no actions"},
		{"target policy", o.TargetPolicy != "", hasActions, "it has no actions"},
		{"terminal", o.Terminal != "", d.spec.Independent == nil, "its states are drawn independently"},
		{"start", o.Start != "", d.spec.Independent == nil, "its states are drawn independently"},
	} {
		if d.general != nil {
			option.applies, option.otherwise = false, "it is a general recursion, not a reward process"
		}
		if option.given && !option.applies {
			return fmt.Errorf("%s: the %s option does not apply, because %s", d.source, option.name, option.otherwise)
		}
	}
	if d.needsDiscount && o.Discount == nil {
		return fmt.Errorf("%s: the problem needs a discount, from 0 to 1 (--discount, or Options.Discount in Go)", d.source)
	}
	return nil
}

func (d *draft) setStart(o Options) error {
	if o.Start == "" {
		return nil
	}
	name := table.Canonical(o.Start)
	if i, ok := d.find(name); ok {
		d.startAt(i)
		return nil
	}
	if d.isEnd(name) {
		return fmt.Errorf("%s: the start %s is a state where episodes end", d.source, table.Quote(name))
	}
	var err error
	d.spec.Start, err = readFile(o, o.Start, d.readStart)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrInvalid) {
		return fmt.Errorf("%s: the start %q is neither a file nor a state%s", d.source, o.Start, hint(name, d.spec.States))
	}
	return err
}

func (d *draft) startAt(state int) {
	d.spec.Start = make([]float64, len(d.spec.States))
	d.spec.Start[state] = 1
}

// readStart reads a start law.
func (d *draft) readStart(r io.Reader, file string) ([]float64, error) {
	start, err := d.readByState(r, file, probabilityColumn, prob.Check, func(name string, p float64) error {
		if p > 0 {
			return fmt.Errorf("episodes end in state %s, so none can start there", table.Quote(name))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	l := laws{file: file}
	if err := l.normalize(start, func() string { return "the start law" }); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	l.report(d)
	return start, nil
}

// setFeatures gives features to the states that are kept.
func (d *draft) setFeatures(o Options, kept []bool) error {
	if o.Features == "" {
		return nil
	}
	if o.Theta0 == nil && slices.ContainsFunc(d.spec.Theta0, func(x float64) bool { return x != 0 }) {
		d.notef("%s: with other features, θ₀ is 0", d.source)
	}
	d.spec.Theta0, d.spec.Features, d.spec.FeatureNames = nil, nil, nil
	names := only(d.spec.States, kept)
	rows, err := d.featureRows(o, names, kept)
	if err != nil || rows == nil {
		return err
	}
	d.spec.Features = make([][]float64, len(kept))
	for _, name := range names {
		d.spec.Features[d.index[name]] = rows[name]
		if rows[name] == nil {
			return fmt.Errorf("%s: there is no row for state %s of %s", o.Features, table.Quote(name), d.source)
		}
	}
	return nil
}

// featureRows returns the features of the named states, from a family or a file.
// They are nil for tabular ones.
func (d *draft) featureRows(o Options, names []string, kept []bool) (map[string][]float64, error) {
	if rows, isFamily, err := generate(o.Features, names); isFamily {
		return rows, err
	}
	f, err := readFile(o, o.Features, func(r io.Reader, file string) (*Features, error) {
		return readFeatures(r, file, d.headers, func(state string) (bool, error) {
			i, err := d.lookUp(state)
			return err == nil && i >= 0 && kept[i], err
		})
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; generated features are named %s", err, familyNames)
	}
	if err != nil {
		return nil, err
	}
	d.notes, d.spec.FeatureNames = append(d.notes, f.Notes...), f.Names
	rows := make(map[string][]float64)
	for state, row := range f.Rows {
		i, _ := d.find(state) // only those that are found were read
		rows[d.spec.States[i]] = row
	}
	return rows, nil
}
