package record

import (
	"bufio"
	"io"
)

// Writer writes records, one a line. It buffers: call Flush when a reader
// should see what was written. The first error sticks.
type Writer struct {
	output *bufio.Writer
}

// NewWriter writes to w.
func NewWriter(w io.Writer) *Writer {
	return &Writer{output: bufio.NewWriterSize(w, 64<<10)}
}

// Write adds one record.
func (w *Writer) Write(r *Record) error {
	_, err := w.output.Write(append(r.AppendJSON(w.output.AvailableBuffer()), '\n'))
	return err
}

// Flush passes on everything written so far.
func (w *Writer) Flush() error { return w.output.Flush() }
