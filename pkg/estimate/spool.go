package estimate

import (
	"bufio"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"

	"github.com/lsalab/lsalab/pkg/catalog"
)

// spool keeps records in a temporary file, so that a log which can be read only once can be gone
// through twice, in constant memory.
type spool struct {
	file    *os.File
	buffer  *bufio.Writer
	encoder *gob.Encoder
}

func newSpool() (*spool, error) {
	file, err := os.CreateTemp("", "lsalab-log-")
	if err != nil {
		return nil, spoolError(err)
	}
	buffer := bufio.NewWriter(file)
	return &spool{file, buffer, gob.NewEncoder(buffer)}, nil
}

func spoolError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the log cannot be kept while its range is found, which low and high in the family would spare: %w", err)
}

func (s *spool) add(record catalog.Record) error { return spoolError(s.encoder.Encode(&record)) }

func (s *spool) records() iter.Seq2[catalog.Record, error] {
	return func(yield func(catalog.Record, error) bool) {
		err := s.buffer.Flush()
		if err == nil {
			_, err = s.file.Seek(0, io.SeekStart)
		}
		for decoder := gob.NewDecoder(s.file); err == nil; {
			var record catalog.Record
			err = decoder.Decode(&record)
			if err == nil && !yield(record, nil) {
				return
			}
		}
		if !errors.Is(err, io.EOF) {
			yield(catalog.Record{}, spoolError(err))
		}
	}
}

// remove deletes the file. Nothing depends on it any more, so a failure is not reported.
func (s *spool) remove() {
	_ = s.file.Close()
	_ = os.Remove(s.file.Name())
}
