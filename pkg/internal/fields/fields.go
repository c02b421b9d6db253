// Package fields is the one rule by which a struct becomes a row of a table: a field
// is a column, named by its tag `table:"name"` or else by itself, and the tag "-"
// leaves it out.
package fields

import (
	"cmp"
	"reflect"
	"strings"
)

// LeftOut is the tag of a field that is no column.
const LeftOut = "-"

// Style holds what a kind of table may choose for itself.
type Style struct {
	LowerCase  bool // a field without a tag is named in lower case
	Unexported bool // unexported fields are columns too
	KeepAll    bool // a field with the tag [LeftOut] is a column, of that name
}

// Column is a field that a table shows.
type Column struct {
	Name  string
	Field reflect.StructField
}

// Columns returns the columns of a struct type, in the order of its fields.
func (s Style) Columns(row reflect.Type) []Column {
	var columns []Column
	for field := range row.Fields() {
		tag, own := field.Tag.Get("table"), field.Name
		if s.LowerCase {
			own = strings.ToLower(own)
		}
		if (field.IsExported() || s.Unexported) && (tag != LeftOut || s.KeepAll) {
			columns = append(columns, Column{cmp.Or(tag, own), field})
		}
	}
	return columns
}

// In returns the column's value in a row.
func (c Column) In(row reflect.Value) reflect.Value { return row.FieldByIndex(c.Field.Index) }
