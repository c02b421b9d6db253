package npz_test

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/lsalab/lsalab/pkg/internal/npz"
	"github.com/lsalab/lsalab/pkg/internal/testproblem"
)

func array(dtype, order, shape, content string) []byte {
	return testproblem.RawArray(fmt.Sprintf("{'descr': %s, 'fortran_order': %s, 'shape': %s, }", dtype, order, shape), []byte(content))
}

// entries returns those of an archive's first array, as text.
func entries(ctx context.Context, archive []byte) (string, error) {
	arrays, err := npz.Open(ctx, bytes.NewReader(archive))
	if err != nil {
		return "", err
	}
	values, err := arrays[0].Load()
	if err != nil {
		return "", err
	}
	count := 1
	for _, n := range arrays[0].Shape {
		count *= n
	}
	texts := make([]string, count)
	for i := range texts {
		texts[i] = values.Text(i)
	}
	return strings.Join(texts, " "), nil
}

func only(file []byte) []byte { return testproblem.Archive(map[string][]byte{"x": file}) }

var readable = map[string][]byte{
	"0.5 -2":           testproblem.Array([]float64{0.5, -2}),
	"0.1":              array("'>f4'", "False", "()", "\x3d\xcc\xcc\xcd"),
	"1 0":              array("'|b1'", "False", "(2,)", "\x01\x00"),
	"9007199254740993": array("'<i8'", "False", "(1,)", "\x01\x00\x00\x00\x00\x00\x20\x00"),
	"1 3 5 2 4 6":      array("'|u1'", "True", "(2, 3)", "\x01\x02\x03\x04\x05\x06"),
	"1 5 3 7 2 6 4 8":  array("'|i1'", "True", "(2, 2, 2)", "\x01\x02\x03\x04\x05\x06\x07\x08"),
	"é ab":             array("'<U2'", "False", "(2,)", "\xe9\x00\x00\x00\x00\x00\x00\x00a\x00\x00\x00b\x00\x00\x00"),
	"start goal":       array("'|S5'", "False", "(2,)", "startgoal\x00"),
}

func TestTypesAndOrders(t *testing.T) {
	for want, file := range readable {
		if got, err := entries(t.Context(), only(file)); err != nil || got != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

// claiming returns an archive that says how large its array is, and does not hold it.
func claiming(size uint64, file []byte) []byte {
	var content bytes.Buffer
	files := zip.NewWriter(&content)
	member, _ := files.CreateRaw(&zip.FileHeader{Name: "x.npy", CompressedSize64: uint64(len(file)), UncompressedSize64: size})
	_, _ = member.Write(file)
	_ = files.Close()
	return content.Bytes()
}

func TestFaults(t *testing.T) {
	whole := only(testproblem.Array([]float64{1, 2}))
	for want, archive := range map[string][]byte{
		"only unpickling":      only(array("'|O'", "False", "(1,)", "\x80\x03N.")),
		"must be one of":       only(array("[('a', '<f8')]", "False", "(1,)", "12345678")),
		"float32 or float64":   only(array("'<f2'", "False", "(1,)", "12")),
		"so it is empty":       only(array("'<f8'", "False", "(-1, -1)", "12345678")),
		"it is cut short":      only(array("'<f8'", "False", "(1000000000000,)", "")),
		"EOF":                  only(array("'<f8'", "False", "(2,)", "12345678")),
		"header is damaged":    only([]byte("\x93NUMPY\x01\x00\x02\x00{}")),
		"not in version 1":     only([]byte("\x93NUMPY\x02\x00\xff\xff\xff\xff")),
		"damaged or cut short": whole[:len(whole)-30],
		"expands to more than": claiming(9e9, array("'<f8'", "False", "(1000000000,)", strings.Repeat("0", 1<<16))),
		"without NumPy arrays": bytes.ReplaceAll(whole, []byte(".npy"), []byte(".xml")),
	} {
		if _, err := entries(t.Context(), archive); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := entries(ctx, whole); err == nil {
		t.Error("a cancelled context is not heeded")
	}
}

func FuzzArray(f *testing.F) {
	for _, file := range readable {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		if _, err := entries(t.Context(), only(file)); err != nil && !strings.HasPrefix(err.Error(), `array "x": `) {
			t.Errorf("the error does not name the array: %v", err)
		}
	})
}
