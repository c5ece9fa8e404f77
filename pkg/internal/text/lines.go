package text

import "bytes"

// LineCounter turns rising offsets into line numbers in one pass.
type LineCounter struct {
	Data           []byte
	offset, breaks int
}

// LineAt moves on to an offset, and gives its line, counted from 1. It never moves back.
func (c *LineCounter) LineAt(offset int) int {
	if offset > c.offset && offset <= len(c.Data) {
		c.breaks += bytes.Count(c.Data[c.offset:offset], []byte("\n"))
		c.offset = offset
	}
	return c.breaks + 1
}

// Offset is as far as the counter has moved.
func (c *LineCounter) Offset() int { return c.offset }
