package catalog

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/lsalab/lsalab/pkg/internal/table"
)

// maxFields is far more than a problem has.
const maxFields = 100

// object is a JSON object whose values are decoded on demand, so that a fault can
// be named by its path, such as A[1][0][2]. It keeps the first fault.
type object struct {
	fields []field
	err    error
}

type field struct {
	name  string
	line  int
	value json.RawMessage
}

func (f field) isCalled(name string) bool { return strings.EqualFold(f.name, name) }

// readObject reads a text that is one JSON object.
func readObject(r io.Reader) (*object, error) {
	text, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(text) > maxBytes:
		return nil, errTooLarge
	case bytes.Count(text, []byte(",")) > maxNumbers:
		return nil, fmt.Errorf("there are more than the limit of %d numbers", maxNumbers)
	case len(bytes.TrimSpace(text)) == 0:
		return nil, errors.New("the file is empty")
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(ignored))); ok {
		at := max(0, int(syntax.Offset)-1)
		start := bytes.LastIndexByte(text[:at], '\n') + 1
		near, _, _ := bytes.Cut(text[max(start, at-15):min(len(text), at+15)], []byte("\n"))
		return nil, fmt.Errorf("line %d, near %s: this is not JSON: %w", lineAt(text, at), table.Quote(string(bytes.TrimSpace(near))), syntax)
	}
	return splitObject(text)
}

// ignored stands for any JSON value, when only the syntax is to be checked.
type ignored struct{}

func (*ignored) UnmarshalJSON([]byte) error { return nil }

// splitObject returns the fields of valid JSON.
func splitObject(text []byte) (*object, error) {
	o, decoder := new(object), json.NewDecoder(bytes.NewReader(text))
	first, _ := decoder.Token()
	if first != json.Delim('{') {
		return nil, errors.New(`a problem is a JSON object, such as {"version": 1, "kind": "mrp", …}`)
	}
	for decoder.More() && len(o.fields) < maxFields {
		name, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		f := field{name: fmt.Sprint(name), line: lineAt(text, int(decoder.InputOffset()))}
		if slices.ContainsFunc(o.fields, func(other field) bool { return other.isCalled(f.name) }) {
			return nil, fmt.Errorf("line %d: the field %s appears twice", f.line, table.Quote(f.name))
		}
		if err := decoder.Decode(&f.value); err != nil {
			return nil, err
		}
		o.fields = append(o.fields, f)
	}
	return o, nil
}

func lineAt(text []byte, offset int) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }

// value returns a field's value, or nil if it is missing or null.
func (o *object) value(name string) json.RawMessage {
	for _, f := range o.fields {
		if f.isCalled(name) && string(f.value) != "null" {
			return f.value
		}
	}
	return nil
}

func (o *object) has(name string) bool { return o.value(name) != nil }

// decoder decodes a value of one type. Its errors begin with the path.
type decoder[T any] func(path string, value json.RawMessage) (T, error)

func optional[T any](o *object, name string, decode decoder[T]) (result T) {
	if o.has(name) && o.err == nil {
		result, o.err = decode(name, o.value(name))
	}
	return result
}

func required[T any](o *object, name string, decode decoder[T]) T {
	if !o.has(name) && o.err == nil {
		o.err = fmt.Errorf("the field %q is missing or null", name)
	}
	return optional(o, name, decode)
}

func text(path string, value json.RawMessage) (string, error) {
	var s string
	if err := json.Unmarshal(value, &s); err != nil {
		return "", fmt.Errorf("%s: %s is not a text in quotes", path, table.Quote(string(value)))
	}
	return s, nil
}

// number decodes a number, which may stand in quotes, as a fraction must.
func number(path string, value json.RawMessage) (float64, error) {
	typed := string(value)
	if value[0] == '"' {
		typed, _ = text(path, value)
	}
	x, err := table.ParseNumber(typed, '.')
	if err != nil {
		return 0, fmt.Errorf("%s: %w", path, err)
	}
	return x, nil
}

func vector(path string, value json.RawMessage) ([]float64, error) {
	// The usual case, at once. Unmarshal would read a null as 0.
	if !bytes.Contains(value, []byte("null")) {
		var plain []float64
		if err := json.Unmarshal(value, &plain); err == nil && len(plain) > 0 {
			return plain, nil
		}
	}
	return listOf(number)(path, value)
}

var matrix = listOf(vector)

func listOf[T any](decode decoder[T]) decoder[[]T] {
	return func(path string, value json.RawMessage) ([]T, error) {
		var values []json.RawMessage
		if err := json.Unmarshal(value, &values); err != nil || len(values) == 0 {
			return nil, fmt.Errorf("%s: there should be a list […] with entries, and there is %s", path, table.Quote(string(value)))
		}
		list := make([]T, len(values))
		for i, v := range values {
			var err error
			list[i], err = decode(fmt.Sprintf("%s[%d]", path, i), v)
			if err != nil {
				return nil, err
			}
		}
		return list, nil
	}
}
