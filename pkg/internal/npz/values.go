package npz

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"codeberg.org/sbinet/npyio/npy"
)

// Values are the entries of an array. They are counted with the last index running fastest,
// however the file has them.
type Values struct {
	Number func(i int) float64 // nil for text
	Text   func(i int) string  // the fewest digits that tell a number from others of its type
}

// plainType matches the types that are read, and captures their kind and size.
var plainType = regexp.MustCompile(`^'?[<>|=]?([biufSU])([1-9]\d{0,5})'?$`)

// IsFloat tells whether the array holds floating-point numbers.
func (a *Array) IsFloat() bool { return strings.Contains(a.header.Descr.Type, "f") }

// Dimensions returns the shape as NumPy prints it.
func (a *Array) Dimensions() string {
	return "(" + strings.ReplaceAll(strings.Trim(fmt.Sprint(a.Shape), "[]"), " ", ", ") + ")"
}

// Load reads the array's entries.
func (a *Array) Load() (v Values, err error) {
	err = a.read(func(r *npy.Reader, rest io.Reader) error {
		v, err = a.decode(r)
		if err != nil {
			return err
		}
		_, err = io.Copy(io.Discard, rest) // which checks the checksum
		return err
	})
	if err == nil && a.header.Descr.Fortran {
		v = v.reordered(a.fortranIndex)
	}
	return v, err
}

func (a *Array) decode(r *npy.Reader) (Values, error) {
	dtype := plainType.FindStringSubmatch(a.header.Descr.Type)
	switch {
	case dtype == nil && strings.Contains(a.header.Descr.Type, "O"):
		return Values{}, errors.New("it holds Python objects, which only unpickling could read; save it as numbers, as with np.array(x, dtype=float)")
	case dtype == nil:
		return Values{}, fmt.Errorf("its type is %.60s, and must be one of numbers, truth values or text", a.header.Descr.Type)
	}
	size, _ := strconv.Atoi(dtype[2]) // at most six digits
	if dtype[1] == "U" {
		size *= 4 // UTF-32
	}
	count, err := a.reserve(size)
	if err != nil {
		return Values{}, err
	}
	if dtype[1] == "S" || dtype[1] == "U" {
		return texts(r, count)
	}
	decoder, ok := decoders[dtype[1]+dtype[2]]
	if !ok {
		return Values{}, fmt.Errorf("its type is %s; save it as float32 or float64", a.header.Descr.Type)
	}
	return decoder(r)
}

// reserve returns the number of entries, after checking that the file has them and that
// they are within the limit.
func (a *Array) reserve(size int) (int, error) {
	// A text takes this many bytes in memory, however short it is.
	const textSize = 16
	count := 1.0
	for _, n := range a.Shape {
		count *= float64(max(0, n))
	}
	bytes := float64(a.file.UncompressedSize64)
	if strings.ContainsAny(a.header.Descr.Type, "SU") {
		bytes += count * textSize
	}
	switch {
	case count == 0:
		return 0, fmt.Errorf("its shape is %s, so it is empty", a.Dimensions())
	case count*float64(size) >= float64(a.file.UncompressedSize64):
		return 0, fmt.Errorf("it is cut short: its shape is %s, and it has %d bytes", a.Dimensions(), a.file.UncompressedSize64)
	case float64(a.archive.expanded)+bytes > maxBytes:
		return 0, fmt.Errorf("with it the archive expands to more than the limit of %d MiB", maxBytes>>20)
	}
	a.archive.expanded += uint64(bytes)
	return int(count), nil
}

// decoders reads each type of number, by NumPy's code for it.
var decoders = map[string]func(*npy.Reader) (Values, error){
	"b1": truths, "f4": reals[float32](32), "f8": reals[float64](64),
	"i1": integers[int8], "i2": integers[int16], "i4": integers[int32], "i8": integers[int64],
	"u1": integers[uint8], "u2": integers[uint16], "u4": integers[uint32], "u8": integers[uint64],
}

func integers[T int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64](r *npy.Reader) (Values, error) {
	var x []T
	err := r.Read(&x)
	return Values{func(i int) float64 { return float64(x[i]) }, func(i int) string { return fmt.Sprint(x[i]) }}, err
}

func reals[T float32 | float64](bits int) func(*npy.Reader) (Values, error) {
	return func(r *npy.Reader) (Values, error) {
		var x []T
		err := r.Read(&x)
		number := func(i int) float64 { return float64(x[i]) }
		return Values{number, func(i int) string { return strconv.FormatFloat(number(i), 'g', -1, bits) }}, err
	}
}

func truths(r *npy.Reader) (Values, error) {
	var x []bool
	err := r.Read(&x)
	digit := func(i int) int { return slices.Index([]bool{false, true}, x[i]) }
	return Values{func(i int) float64 { return float64(digit(i)) }, func(i int) string { return strconv.Itoa(digit(i)) }}, err
}

func texts(r *npy.Reader, count int) (Values, error) {
	var x []string
	err := r.Read(&x)
	if err == nil && len(x) != count {
		err = io.ErrUnexpectedEOF
	}
	return Values{Text: func(i int) string { return x[i] }}, err
}

// fortranIndex returns where an entry stands if the first index runs fastest.
func (a *Array) fortranIndex(i int) int {
	at := 0
	for _, n := range slices.Backward(a.Shape) {
		at, i = at*n+i%n, i/n
	}
	return at
}

func (v Values) reordered(index func(int) int) Values {
	moved := Values{Text: func(i int) string { return v.Text(index(i)) }}
	if v.Number != nil {
		moved.Number = func(i int) float64 { return v.Number(index(i)) }
	}
	return moved
}
