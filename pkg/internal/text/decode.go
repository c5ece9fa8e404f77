// Package text reads text as people save it, and makes untrusted text safe to show.
package text

import (
	"bytes"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NotUTF8 is what to tell someone whose decoded text is not [Valid].
const NotUTF8 = "not valid UTF-8; save the file as UTF-8, or as UTF-16 with a byte order mark"

// NewReader yields UTF-8 without a byte order mark, from UTF-8 or from UTF-16 that has one.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Decode is NewReader for text that is already in memory.
func Decode(data []byte) ([]byte, error) { return io.ReadAll(NewReader(bytes.NewReader(data))) }

// Valid reports whether decoded text is UTF-8 without NUL, which no text file holds.
func Valid(data []byte) bool { return utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 }
