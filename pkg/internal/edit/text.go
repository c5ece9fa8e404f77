// Package edit changes a user's files. An edit keeps comments, order, layout,
// encoding and line ends, and a write either happens whole or not at all.
package edit

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/text"
)

// Text is a text file and its unsaved changes.
type Text struct {
	Name string

	exists   bool
	original []byte
	encoding encoding.Encoding
	// content is UTF-8 with the file's own line ends.
	content string
	newline string
}

// OpenText reads a file. One that does not exist is empty.
func OpenText(name string) (*Text, error) {
	raw, err := document.ReadFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	t := &Text{Name: name, exists: err == nil, original: raw, encoding: encodingOf(raw)}
	if _, err := document.Decode(raw); err != nil {
		return nil, fmt.Errorf("%s:%w", name, err)
	}
	decoded, err := text.Decode(raw)
	t.content = string(decoded)
	if err != nil || t.Changed() { // decoding replaced a byte, which saving would lose
		return nil, fmt.Errorf("%s: %s", name, text.NotUTF8)
	}
	t.newline = firstLineEnd(t.content)
	return t, nil
}

// encodingOf gives the encoding that writes the same byte order mark again.
func encodingOf(raw []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(raw, []byte("\ufeff")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(raw, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(raw, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return unicode.UTF8
}

func firstLineEnd(content string) string {
	i := strings.IndexAny(content, "\r\n")
	switch {
	case i < 0:
		return "\n"
	case strings.HasPrefix(content[i:], "\r\n"):
		return "\r\n"
	}
	return content[i : i+1]
}

// Exists reports whether the file was there when it was opened.
func (t *Text) Exists() bool { return t.exists }

// Original is the file as it was read.
func (t *Text) Original() []byte { return t.original }

// Bytes is the file as it would be saved.
func (t *Text) Bytes() []byte {
	encoded, _ := t.encoding.NewEncoder().Bytes([]byte(t.content)) // Unicode encodings refuse nothing
	return encoded
}

// Changed reports whether saving would alter the file.
func (t *Text) Changed() bool { return !bytes.Equal(t.Bytes(), t.original) }

// String is the current text in UTF-8. Every line ends in \n or \r\n.
func (t *Text) String() string { return string(document.WithLineFeeds([]byte(t.content))) }

// Replace puts new text, whose lines end in \n, in place of a range of [Text.String].
func (t *Text) Replace(start, end int, with string) {
	t.content = t.content[:start] + strings.ReplaceAll(with, "\n", t.newline) + t.content[end:]
}

// splice is one replacement.
type splice struct {
	start, end int
	with       string
}

func insertAt(offset int, with string) splice { return splice{offset, offset, with} }

// apply makes all the replacements, or none if two overlap. Those at one offset keep their order.
func (t *Text) apply(splices []splice) bool {
	slices.SortStableFunc(splices, func(a, b splice) int { return a.start - b.start })
	var changed strings.Builder
	done := 0
	for _, s := range splices {
		if s.start < done {
			return false
		}
		changed.WriteString(t.content[done:s.start])
		changed.WriteString(strings.ReplaceAll(s.with, "\n", t.newline))
		done = s.end
	}
	t.content = changed.String() + t.content[done:]
	return true
}
