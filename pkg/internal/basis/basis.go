// Package basis makes the features of a point: the usual families of reinforcement learning, on
// observations that are vectors. All but raw first scale a box to the unit cube.
package basis

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/internal/parameters"
)

// familyNames lists the families, for a message.
const familyNames = "raw, tiles:TILINGS,tiles=TILES, rbf:CENTRES,width=WIDTH, fourier:ORDER and polynomial:DEGREE"

// Basis gives the features of points that have a fixed number of entries.
type Basis interface {
	// At sets phi to the features of x. Some families make a feature only when a point first needs it.
	// If grow is false they do not, and At tells whether x has all that it needs.
	At(phi *model.Vector, x []float64, grow bool) bool
	// Names returns those of the features so far.
	Names() []string
}

// Family is a family with its parameters.
type Family struct {
	// Low and High are the corners of the box as the user gave them: nil, one number for all entries, or one each.
	Low, High []float64

	onCube func(entries []string) (Basis, error) // nil for raw
}

// Parse reads a family, such as "tiles:8,tiles=8".
func Parse(text string) (Family, error) {
	name, arguments, _ := strings.Cut(text, ":")
	f, err := parameters.Read(arguments, func(p *parameters.List) (Family, error) {
		return family(strings.ToLower(strings.TrimSpace(name)), p)
	})
	if err != nil {
		return f, fmt.Errorf("features %s: %w", text, err)
	}
	return f, nil
}

// family has the defaults of the families on a problem's states.
func family(name string, p *parameters.List) (f Family, err error) {
	switch name {
	case "raw":
		return f, nil
	case "tiles":
		tilings, tiles := p.Whole("tilings", 1, 2), p.Whole("tiles", 1, 4)
		f.onCube = func([]string) (Basis, error) { return newTiles(tilings, tiles) }
	case "rbf":
		centres, width := p.Whole("centres", 1, 5), p.Number("width", 1)
		f.onCube = func(entries []string) (Basis, error) { return newRBF(len(entries), centres, width) }
	case "fourier":
		order := p.Whole("order", 0, 5)
		f.onCube = func(entries []string) (Basis, error) { return newFourier(len(entries), order) }
	case "polynomial":
		degree := p.Whole("degree", 0, 3)
		f.onCube = func(entries []string) (Basis, error) { return newPolynomial(entries, degree) }
	default:
		p.Discard()
		return f, fmt.Errorf("there is no such family for a log; there are tabular, %s", familyNames)
	}
	f.Low, f.High = p.Numbers("low"), p.Numbers("high")
	if (f.Low == nil) != (f.High == nil) {
		err = errors.New("give both low and high, or neither")
	}
	return f, err
}

// NeedsRange tells whether the box is to be the range of the data.
func (f Family) NeedsRange() bool { return f.onCube != nil && f.Low == nil }

// On returns the family's basis for points with the named entries, and its box, which is nil for raw.
func (f Family) On(entries []string) (Basis, *Box, error) {
	if f.onCube == nil {
		return raw(entries), nil, nil
	}
	b, err := f.onCube(entries)
	if err != nil {
		return nil, nil, err
	}
	box, err := newBox(f.Low, f.High, len(entries))
	return b, box, err
}

// raw takes a point's entries for its features.
type raw []string

func (r raw) Names() []string { return r }

func (r raw) At(phi *model.Vector, x []float64, _ bool) bool {
	phi.Set(model.Vector{Value: x})
	return true
}

// Box is a range for each entry of a point.
type Box struct{ Low, High []float64 }

// newBox returns an empty box if it has no corners.
func newBox(low, high []float64, entries int) (*Box, error) {
	if low == nil {
		return &Box{slices.Repeat([]float64{math.Inf(1)}, entries), slices.Repeat([]float64{math.Inf(-1)}, entries)}, nil
	}
	b := &Box{low, high}
	for _, corner := range []*[]float64{&b.Low, &b.High} {
		spread, ok := model.OneForAll(*corner, entries)
		if !ok {
			return nil, fmt.Errorf("low and high need one number, or %d as in low=-1:0, and one has %d", entries, len(*corner))
		}
		*corner = spread
	}
	for i := range entries {
		if b.Low[i] >= b.High[i] {
			return nil, fmt.Errorf("low must be below high, and in entry %d they are %v and %v", i, b.Low[i], b.High[i])
		}
	}
	return b, nil
}

// Include widens the box to hold x.
func (b *Box) Include(x []float64) {
	for i, value := range x {
		b.Low[i], b.High[i] = min(b.Low[i], value), max(b.High[i], value)
	}
}

// Scale moves x to the nearest point of the unit cube, and returns by how many sides of the box it
// was outside. An entry that has only one value becomes 0.
func (b *Box) Scale(x []float64) (outside float64) {
	for i, value := range x {
		x[i] = 0
		if value != b.Low[i] {
			x[i] = (value/2 - b.Low[i]/2) / (b.High[i]/2 - b.Low[i]/2) // halves cannot overflow
		}
		outside = max(outside, -x[i], x[i]-1)
		x[i] = min(max(x[i], 0), 1)
	}
	return outside
}

// String returns the parameters that give the box, to every digit.
func (b *Box) String() string {
	list := func(x []float64) string { return strings.ReplaceAll(strings.Trim(fmt.Sprint(x), "[]"), " ", ":") }
	return fmt.Sprintf("low=%s,high=%s", list(b.Low), list(b.High))
}
