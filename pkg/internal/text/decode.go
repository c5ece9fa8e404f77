// Package text reads text as people save it, and makes untrusted text safe to show.
package text

import (
	"bufio"
	"bytes"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NotUTF8 is what to tell someone whose text is still not valid once it is decoded.
const NotUTF8 = "not valid UTF-8; save the file as UTF-8 or UTF-16"

// NewReader yields UTF-8 without a byte order mark, from UTF-8 or UTF-16.
// UTF-16 is also recognised without its mark, when it starts in ASCII.
func NewReader(r io.Reader) io.Reader { return &decoder{source: r} }

// Decode is NewReader for text that is already in memory.
func Decode(data []byte) ([]byte, error) { return io.ReadAll(NewReader(bytes.NewReader(data))) }

// decoder looks at the first bytes only when read, so that making one never blocks.
type decoder struct {
	source  io.Reader
	sniffed bool
}

func (d *decoder) Read(p []byte) (int, error) {
	if !d.sniffed {
		d.source, d.sniffed = sniff(d.source), true
	}
	return d.source.Read(p)
}

func sniff(r io.Reader) io.Reader {
	buffered := bufio.NewReaderSize(&stickyReader{source: r}, 16)
	head, _ := buffered.Peek(3) // an error comes again with the next read
	order := unicode.LittleEndian
	switch {
	case len(head) < 2:
		return buffered
	case string(head) == "\ufeff":
		_, _ = buffered.Discard(len(head))
		return buffered
	case head[0] == 0xFE && head[1] == 0xFF, head[0] == 0 && head[1] != 0:
		order = unicode.BigEndian
	case head[0] == 0xFF && head[1] == 0xFE, head[0] != 0 && head[1] == 0:
	default:
		return buffered
	}
	return transform.NewReader(buffered, unicode.UTF16(order, unicode.UseBOM).NewDecoder())
}

// stickyReader repeats its first error, which a terminal's end of input does not do by itself.
type stickyReader struct {
	source io.Reader
	err    error
}

func (s *stickyReader) Read(p []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.source.Read(p)
	}
	return n, s.err
}
