package render

import (
	"fmt"
	"os"
)

// spoolMemory is how much text a spool holds before it moves on to a file.
const spoolMemory = 4 << 20

// spool keeps whole records until they can be written in sorted order.
type spool struct {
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
func (s *spool) add(text []byte) spooled {
	if s.inMemory > spoolMemory && s.open() {
		if _, err := s.file.WriteAt(text, s.size); err == nil {
			s.size += int64(len(text))
			return spooled{offset: s.size - int64(len(text)), length: len(text)}
		}
	}
	s.inMemory += len(text)
	return spooled{text: append([]byte(nil), text...)}
}

func (s *spool) open() bool {
	if s.file == nil {
		file, err := os.CreateTemp("", "render-")
		if err != nil {
			return false
		}
		_ = os.Remove(file.Name()) // nothing is left behind, however the process ends
		s.file = file
	}
	return true
}

func (s *spool) read(entry spooled) ([]byte, error) {
	if entry.text != nil {
		return entry.text, nil
	}
	text := make([]byte, entry.length)
	if _, err := s.file.ReadAt(text, entry.offset); err != nil {
		return nil, fmt.Errorf("reading records back: %w", err)
	}
	return text, nil
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close()
	}
}
