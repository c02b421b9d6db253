package catalog

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/internal/table"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/td"
)

// jsonVersion is the version of the JSON format.
const jsonVersion = 1

// The fields that a problem of any kind may have, and those of each kind.
var (
	commonFields = []string{"version", "kind", "name", "description", "transition", "initial", "theta0"}
	kindFields   = map[string][]string{"lsa": {"A", "b"}, "mrp": {"discount", "reward", "features"}}
)

// readJSON reads a problem of kind lsa or mrp.
func readJSON(r io.Reader, file string) (*draft, error) {
	d := newDraft(0)
	d.source, d.keepsStates = file, true
	o, err := readObject(r)
	if err == nil {
		err = d.setFields(o)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return d, nil
}

func (d *draft) setFields(o *object) error {
	kind, err := o.kind()
	if err != nil {
		return err
	}
	d.name, d.description = optional(o, "name", text), optional(o, "description", text)
	transition := required(o, "transition", matrix)
	start, theta0 := optional(o, "initial", vector), optional(o, "theta0", vector)
	if o.err != nil {
		return o.err
	}
	if err := d.checkChain(transition, start); err != nil {
		return err
	}
	if kind == "lsa" {
		d.general = &lsa.Spec{Transition: transition, A: required(o, "A", listOf(matrix)), B: required(o, "b", matrix), Start: start, Theta0: theta0}
		return o.err
	}

	reward := required(o, "reward", vector)
	d.spec = td.Spec{Discount: required(o, "discount", number), Features: optional(o, "features", matrix), Start: start, Theta0: theta0}
	if o.err != nil {
		return o.err
	}
	d.numberStates(len(transition))
	d.spec.Transitions, err = td.RewardProcess(transition, reward)
	return err
}

// numberStates gives a reward process the states 0, 1, and so on.
func (d *draft) numberStates(n int) {
	for i := range n {
		d.action(d.state(strconv.Itoa(i)), "")
	}
}

// kind checks the version, the kind and the names of the fields.
func (o *object) kind() (string, error) {
	version := optional(o, "version", number)
	if o.has("version") && o.err == nil && version != jsonVersion {
		return "", fmt.Errorf("version: this program reads version %d, not %v", jsonVersion, version)
	}
	kind := required(o, "kind", text)
	own, ok := kindFields[strings.ToLower(strings.TrimSpace(kind))]
	switch {
	case o.err != nil:
		return "", o.err
	case !ok:
		return "", fmt.Errorf(`kind: %s is neither "lsa" nor "mrp"`, table.Quote(kind))
	}
	known := slices.Concat(commonFields, own)
	for _, f := range o.fields {
		if !slices.ContainsFunc(known, f.isCalled) {
			return "", fmt.Errorf("line %d: unknown field %s; a problem of kind %s has %s", f.line, table.Quote(f.name), kind, strings.Join(known, ", "))
		}
	}
	return strings.ToLower(strings.TrimSpace(kind)), nil
}

// checkChain checks the shapes and normalises the laws.
func (d *draft) checkChain(transition [][]float64, start []float64) error {
	if err := model.CheckMatrix("transition", transition, len(transition), len(transition)); err != nil {
		return err
	}
	if isTransposed(transition) {
		return fmt.Errorf("transition: %w", errTransposed)
	}
	l := laws{file: d.source}
	for i, row := range transition {
		if err := l.normalize(row, func() string { return fmt.Sprintf("transition[%d]", i) }); err != nil {
			return err
		}
	}
	if start != nil {
		if err := model.CheckVector("initial", start, len(transition)); err != nil {
			return err
		}
		if err := l.normalize(start, func() string { return "initial" }); err != nil {
			return err
		}
	}
	l.report(d)
	return nil
}
