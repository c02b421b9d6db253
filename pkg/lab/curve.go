package lab

import (
	"fmt"
	"slices"

	"github.com/go-gota/gota/dataframe"

	"github.com/lsalab/lsalab/pkg/figure"
	"github.com/lsalab/lsalab/pkg/lsa"
)

// Curve is an error as a function of time. [Show] draws it.
type Curve struct {
	Lazy[lsa.Curve]

	run *Run // that it comes from; nil for one of the full API
}

// CurveOf takes the results of a function of the full API, as in CurveOf(bounds.Theorem9(c, plan, 4)).
func CurveOf(curve lsa.Curve, err error) Curve {
	return Curve{Lazy: later(func() (lsa.Curve, error) { return curve, err })}
}

// Named returns the curve with another name in the legend.
func (c Curve) Named(name string) Curve {
	return Curve{then(c.Lazy, func(curve lsa.Curve) (lsa.Curve, error) {
		curve.Name = name
		return curve, nil
	}), c.run}
}

// Values returns the curve's value at each of its times.
func (c Curve) Values() Numbers { return c.Value().Values() }

// Over divides the curve by another with the same times.
func (c Curve) Over(other Curve) Numbers {
	return Must(c.Values(), sameTimes(c.Value(), other.Value())).Over(other.Values())
}

func sameTimes(a, b lsa.Curve) error {
	if !slices.EqualFunc(a.Points, b.Points, func(p, q lsa.Point) bool { return p.K == q.K }) {
		return fmt.Errorf("the curves %q and %q are at different times", a.Name, b.Name)
	}
	return nil
}

// Last returns the curve's value at its last time.
func (c Curve) Last() Number { return c.number(lsa.Curve.Last) }

// Mean returns the area under the curve, per unit of time.
func (c Curve) Mean() Number { return c.number(lsa.Curve.Mean) }

func (c Curve) number(pick func(lsa.Curve) lsa.Point) Number {
	return Number{then(c.Lazy, func(curve lsa.Curve) (reading, error) {
		p := pick(curve)
		if p.Absent != "" {
			return reading{}, p.Absent
		}
		return reading{value: p.Value, stdErr: p.StdErr, note: joinNotes(approximate(curve.Accuracy), joinNotes(curve.Notes...))}, nil
	})}
}

// Plot returns a figure of curves on log-log axes, to give a title or add to.
func Plot(curves ...Curve) *figure.Figure { return figure.Curves(Must(toldApart(curves))...) }

// Points returns curves with the same times as a table: the column "k", and one for each curve.
// A simulated curve has a second one, for its standard error.
func Points(curves ...Curve) Table {
	return Table{later(func() (dataframe.DataFrame, error) {
		values, err := toldApart(curves)
		if err != nil {
			return dataframe.DataFrame{}, err
		}
		var rows []Row
		for i, curve := range values {
			if err := sameTimes(values[0], curve); err != nil {
				return dataframe.DataFrame{}, err
			}
			for at, p := range curve.Points {
				if i == 0 {
					rows = append(rows, Row{"k", p.K})
				}
				rows[at] = append(rows[at], curve.Name, curves[i].number(func(lsa.Curve) lsa.Point { return p }))
			}
		}
		return frameOf(rows)
	})}
}
