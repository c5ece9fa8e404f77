// Package spool keeps records out of memory until they are needed again.
package spool

import (
	"bytes"
	"fmt"
	"os"
)

// memory is how much text a spool holds before it moves on to a file.
const memory = 4 << 20

// Spool is ready to use at its zero value. Only Read is safe for concurrent use.
type Spool struct {
	inMemory int
	file     *os.File
	size     int64
}

// Entry is a text, or its place in the file.
type Entry struct {
	text   []byte
	offset int64
	length int
}

// Add falls back on memory where no temporary file can be written.
func (s *Spool) Add(text []byte) Entry {
	if s.inMemory > memory && s.file == nil {
		if file, err := os.CreateTemp("", "mcplumb-"); err == nil {
			s.file = file
			_ = os.Remove(file.Name()) // nothing is left behind, however the process ends
		}
	}
	if s.file != nil {
		if _, err := s.file.WriteAt(text, s.size); err == nil {
			s.size += int64(len(text))
			return Entry{offset: s.size - int64(len(text)), length: len(text)}
		}
	}
	s.inMemory += len(text)
	return Entry{text: bytes.Clone(text)}
}

// Read returns a text that was added.
func (s *Spool) Read(entry Entry) ([]byte, error) {
	if entry.length == 0 {
		return entry.text, nil
	}
	text := make([]byte, entry.length)
	if _, err := s.file.ReadAt(text, entry.offset); err != nil {
		return nil, fmt.Errorf("reading records back: %w", err)
	}
	return text, nil
}

// Close frees the file, if there is one.
func (s *Spool) Close() { _ = s.file.Close() } // a nil file only returns an error
