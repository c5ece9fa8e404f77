package report

import (
	"fmt"
	"os"

	"mcplumb/pkg/record"
)

// spoolMemory is how much text a spool holds before it moves on to a file.
const spoolMemory = 4 << 20

// Spool keeps whole records until they can be written in sorted order.
type Spool struct {
	inMemory int
	file     *os.File
	size     int64
}

// spooled is a record's text, or its place in the file.
type spooled struct {
	text   []byte
	offset int64
	length int
}

// add falls back on memory where no temporary file can be written.
func (s *Spool) add(text []byte) spooled {
	if s.inMemory > spoolMemory && s.file == nil {
		if file, err := os.CreateTemp("", "render-"); err == nil {
			s.file = file
			_ = os.Remove(file.Name()) // nothing is left behind, however the process ends
		}
	}
	if s.file != nil {
		if _, err := s.file.WriteAt(text, s.size); err == nil {
			s.size += int64(len(text))
			return spooled{offset: s.size - int64(len(text)), length: len(text)}
		}
	}
	s.inMemory += len(text)
	return spooled{text: append([]byte(nil), text...)}
}

// storedRecord is a whole record, and where it was read.
type storedRecord struct {
	spooled
	file string
	line int
}

// RecordError places a fault at the line of the subject's record. The report must have a spool.
func (s *Subject) RecordError(cause string) error {
	return &record.LineError{File: s.stored.file, Line: s.stored.line, Cause: cause}
}

// RecordText returns the whole record of a subject. The report must have a spool.
func (r *Report) RecordText(s *Subject) ([]byte, error) {
	entry := s.stored.spooled
	if entry.text != nil {
		return entry.text, nil
	}
	text := make([]byte, entry.length)
	if _, err := r.spool.file.ReadAt(text, entry.offset); err != nil {
		return nil, fmt.Errorf("reading records back: %w", err)
	}
	return text, nil
}

func (s *Spool) Close() { _ = s.file.Close() } // a nil file only returns an error
