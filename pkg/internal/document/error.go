package document

import (
	"bytes"
	"fmt"
	"unicode/utf8"
)

// The limits on one document. Input past them is refused.
const (
	// MaxBytes bounds any file, and maxMarkupBytes the costlier YAML and TOML.
	MaxBytes       = 32 << 20
	maxMarkupBytes = 4 << 20
	MaxDepth       = 64
	maxValues      = 1_000_000
)

// Error is text that cannot be parsed. Its cause never quotes the text, which may hold a secret.
type Error struct {
	Line, Column int
	Cause        string
}

func (e *Error) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Cause) }

// ErrorOnLine is an error whose column is not known.
func ErrorOnLine(line int, cause string) *Error { return &Error{line, 1, cause} }

func errorAt(data []byte, offset int, cause string) *Error {
	before := data[:max(0, min(offset, len(data)))]
	column := utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1
	return &Error{bytes.Count(before, []byte("\n")) + 1, column, cause}
}

func tooDeep() string { return fmt.Sprintf("nested deeper than the limit of %d levels", MaxDepth) }
func tooMany() string { return fmt.Sprintf("holds more than the limit of %d values", maxValues) }

func tooLarge(limit int) *Error {
	return ErrorOnLine(1, fmt.Sprintf("larger than the limit of %d MiB", limit>>20))
}
