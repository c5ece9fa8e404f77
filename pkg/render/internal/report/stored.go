package report

import (
	"mcplumb/pkg/internal/spool"
	"mcplumb/pkg/record"
)

// storedRecord is a whole record, and where it was read.
type storedRecord struct {
	entry spool.Entry
	file  string
	line  int
}

// RecordText returns the whole record of a subject. The report must have a spool.
func (r *Report) RecordText(s *Subject) ([]byte, error) { return r.spool.Read(s.stored.entry) }

// RecordError places a fault at the line of the subject's record. The report must have a spool.
func (s *Subject) RecordError(cause string) error {
	return &record.LineError{File: s.stored.file, Line: s.stored.line, Cause: cause}
}
