package testproblem

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
)

// Array returns the .npy file of some numbers, as NumPy writes it. Without a shape they are a vector.
func Array(values []float64, shape ...int) []byte {
	if shape == nil {
		shape = []int{len(values)}
	}
	axes := ""
	for _, n := range shape {
		axes += fmt.Sprint(n, ",")
	}
	content, _ := binary.Append(nil, binary.LittleEndian, values) // floats have a fixed size
	return RawArray(fmt.Sprintf("{'descr': '<f8', 'fortran_order': False, 'shape': (%s), }", axes), content)
}

// RawArray returns a .npy file with any header and content.
func RawArray(header string, content []byte) []byte {
	file := binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), uint16(len(header)+1))
	return slices.Concat(file, []byte(header+"\n"), content)
}

// Archive returns the .npz file of some .npy files, by name.
func Archive(arrays map[string][]byte) []byte {
	var content bytes.Buffer
	files := zip.NewWriter(&content)
	for _, name := range slices.Sorted(maps.Keys(arrays)) {
		file, _ := files.Create(name + ".npy") // a buffer takes all that it is given
		_, _ = file.Write(arrays[name])
	}
	_ = files.Close()
	return content.Bytes()
}
