package grade

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"
)

const (
	tolerance = 1e-6  // relative to the largest expected entry
	roundoff  = 1e-12 // what counts as 0 where every expected entry is 0
	maxShown  = 12    // entries of one list in a report
)

// value is a deep copy of an input or a result: a leaf, which has a text, or a list.
type value struct {
	name    string // of the struct field that held it
	text    string
	number  float64
	whole   bool // a leaf that must match exactly: an integer, a boolean or a string
	integer bool // a whole leaf that is a number, of which the text holds every digit
	items   []value
}

func valueOf(x any) value { return reflected(reflect.ValueOf(x)) }

func reflected(v reflect.Value) value {
	if !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		return value{}
	}
	if m, ok := v.Interface().(mat.Matrix); ok {
		r, _ := m.Dims()
		return list(r, func(i int) value { return valueOf(mat.Row(nil, i, m)) })
	}
	switch kind := v.Kind(); {
	case v.CanFloat():
		return value{text: strconv.FormatFloat(v.Float(), 'g', 8, 64), number: v.Float()}
	case kind == reflect.Interface || kind == reflect.Pointer:
		return reflected(v.Elem())
	case kind == reflect.Slice || kind == reflect.Array:
		return list(v.Len(), func(i int) value { return reflected(v.Index(i)) })
	case kind == reflect.Struct:
		return fields(v)
	}
	return value{text: fmt.Sprint(v), whole: true, integer: v.CanInt() || v.CanUint()}
}

func list(n int, item func(int) value) value {
	items := make([]value, n)
	for i := range items {
		items[i] = item(i)
	}
	return value{items: items}
}

// fields lists the exported fields of a struct, leaving out empty lists and functions.
func fields(v reflect.Value) (record value) {
	for field, content := range v.Fields() {
		if !field.IsExported() || content.Kind() == reflect.Func {
			continue
		}
		if item := reflected(content); item.text != "" || len(item.items) > 0 {
			item.name = field.Name
			record.items = append(record.items, item)
		}
	}
	return record
}

// shape is the same for two values exactly when their leaves correspond.
func (v value) shape() string {
	if v.text != "" {
		return "."
	}
	return "[" + strings.Join(each(v.items, value.shape), "") + "]"
}

// numbers returns the floating-point leaves in order.
func (v value) numbers() []float64 {
	if v.text != "" && !v.whole {
		return []float64{v.number}
	}
	return slices.Concat(each(v.items, value.numbers)...)
}

// numeric tells whether every leaf is a number, and so has a sign.
func (v value) numeric() bool {
	return (!v.whole || v.integer) && !slices.Contains(each(v.items, value.numeric), false)
}

// negated returns minus a numeric value.
func (v value) negated() value {
	switch {
	case v.text == "":
		v.items = each(v.items, value.negated)
	case !v.whole:
		return valueOf(0 - v.number) // Unlike -v.number, this leaves 0 without a sign.
	case strings.HasPrefix(v.text, "-"):
		v.text = v.text[1:]
	case v.text != "0":
		v.text = "-" + v.text
	}
	return v
}

func (v value) equals(want value) bool { return v.within(want, tolerance) }

func (v value) within(want value, relative float64) bool {
	largest := 0.0
	for _, x := range want.numbers() {
		if !math.IsInf(x, 0) {
			largest = max(largest, math.Abs(x))
		}
	}
	if largest == 0 {
		return v.matches(want, roundoff)
	}
	return v.matches(want, relative*largest)
}

func (v value) matches(want value, slack float64) bool {
	switch {
	case v.text == "" && want.text == "":
		return slices.EqualFunc(v.items, want.items, func(g, w value) bool { return g.matches(w, slack) })
	case v.text == "" || want.text == "" || v.whole || want.whole:
		return v.text == want.text
	}
	return v.number == want.number || math.Abs(v.number-want.number) <= slack
}

// String writes a list of leaves on one line, and any other list with an item on each.
func (v value) String() string {
	text := v.text
	if text == "" {
		items := each(v.items[:min(len(v.items), maxShown)], value.String)
		if more := len(v.items) - maxShown; more > 0 {
			items = append(items, fmt.Sprintf("… %d more", more))
		}
		separator := ", "
		if slices.ContainsFunc(v.items, func(item value) bool { return item.text == "" }) {
			separator = ",\n"
		}
		text = hang("{", strings.Join(items, separator)) + "}"
	}
	if v.name != "" {
		return hang(v.name+": ", text)
	}
	return text
}

func each[R any](items []value, f func(value) R) []R {
	results := make([]R, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}
