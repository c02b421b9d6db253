package estimate

import (
	"fmt"
	"strings"

	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/internal/absent"
	"github.com/lsalab/lsalab/pkg/internal/basis"
	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/internal/table"
)

// boxMargin is how far outside the box, as a share of its side, a state still takes the value at
// its edge. It lets a round number stand for an end of the range that the log only came close to.
const boxMargin = 0.01

// points is the encoder of states that are numbers or vectors.
type points struct {
	family  basis.Family
	entries []string // of a state; nil until the first one, if the log does not name them

	basis   basis.Basis // nil until the first state
	box     *basis.Box  // nil for raw features
	outside int64       // states that were moved into a box of the user's
	visits  []int64     // of each feature

	here, next encoded
	x          []float64
}

// encoded is a state's features, both as the basis gave them and in full.
type encoded struct {
	state string
	phi   model.Vector
	dense []float64
}

// coordinates returns those of a state. They are valid until the next call.
func (p *points) coordinates(state string) (x []float64, err error) {
	p.x, err = table.Coordinates(p.x[:0], state)
	if err != nil {
		return nil, fmt.Errorf("%w, so a family of features does not apply to it", err)
	}
	if p.entries == nil {
		for _, number := range model.Numbered(len(p.x)) {
			p.entries = append(p.entries, "x"+number)
		}
	}
	if len(p.x) != len(p.entries) {
		return nil, fmt.Errorf("the state %s has %d numbers, and the log's states have %d", table.Quote(state), len(p.x), len(p.entries))
	}
	if p.basis == nil {
		p.basis, p.box, err = p.family.On(p.entries)
	}
	return p.x, err
}

// survey widens the box to hold a record's states.
func (p *points) survey(record catalog.Record) error {
	states := []string{record.State, record.Next}
	if record.Terminal {
		states = states[:1]
	}
	for _, state := range states {
		x, err := p.coordinates(state)
		if err != nil {
			return err
		}
		p.box.Include(x)
	}
	return nil
}

func (p *points) visit(record catalog.Record) (here, next []float64, err error) {
	p.here, p.next = p.next, p.here // most rows start where the last one led
	err = p.encode(&p.here, record.State)
	if err == nil && !record.Terminal {
		err = p.encode(&p.next, record.Next)
	}
	if err != nil {
		return nil, nil, err
	}
	d := len(p.basis.Names())
	p.visits, p.here.dense, p.next.dense = grow(p.visits, d), grow(p.here.dense, d), grow(p.next.dense, d)
	for k, value := range p.here.phi.Value {
		if value != 0 {
			p.visits[p.here.phi.Position(k)]++
		}
	}
	return p.here.dense, p.next.dense, nil
}

func (p *points) encode(e *encoded, state string) error {
	if e.state == state {
		return nil
	}
	x, err := p.coordinates(state)
	if err != nil {
		return err
	}
	if p.box != nil && p.box.Scale(x) > boxMargin {
		p.outside++
	}
	for k := range e.phi.Value {
		e.dense[e.phi.Position(k)] = 0
	}
	p.basis.At(&e.phi, x, true)
	e.state, e.dense = state, grow(e.dense, len(p.basis.Names()))
	e.phi.AddTo(e.dense, 1)
	return nil
}

func (p *points) atDeadEnd() bool { return false }

// support leaves out the tiles that were only reached, and keeps every feature of the other families.
func (p *points) support() (features []int, names []string, visits []int64) {
	madeOnDemand := p.here.phi.Index != nil
	for j, n := range p.visits {
		if n > 0 || !madeOnDemand {
			features, names, visits = append(features, j), append(names, p.basis.Names()[j]), append(visits, n)
		}
	}
	return features, names, visits
}

func (p *points) remark(e *Estimate) {
	switch {
	case p.box == nil:
		e.notef("the features are the entries of the state as they stand, with no constant; --features can name a family to apply to them, or tabular")
	case p.family.NeedsRange():
		e.notef("the features are laid over the range of the log's states, %v", p.box)
	case p.outside > 0:
		e.notef("%d states lie outside %v, and take the features of the nearest one inside", p.outside, p.box)
	}
}

func (p *points) featuresOf(state string) (model.Vector, error) {
	if len(p.entries) > 1 && !strings.ContainsAny(state, "([") { // as in -0.5,0
		state = "(" + state + ")"
	}
	own := points{family: p.family, entries: p.entries, basis: p.basis, box: p.box} // so that predictions share no storage
	x, err := own.coordinates(state)
	if err != nil {
		return model.Vector{}, err
	}
	var phi model.Vector
	switch {
	case p.box != nil && p.box.Scale(x) > boxMargin:
		return phi, absent.Because("it lies outside %v, over which the features are laid", p.box)
	case !p.basis.At(&phi, x, false):
		return phi, errUnvisited
	}
	return phi, nil
}
