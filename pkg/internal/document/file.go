package document

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"mcplumb/pkg/internal/text"
)

// ReadFile stops one byte past [MaxBytes], and never opens a pipe or a device, which could block.
func ReadFile(name string) ([]byte, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: not a regular file", name)
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, MaxBytes+1))
}

// ReadInput reads a file that the user named, which may be a pipe.
func ReadInput(name string, limit int) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	raw, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if len(raw) > limit {
		return nil, fmt.Errorf("%s is over the limit of %d MiB", name, limit>>20)
	}
	return raw, err
}

// ReadText is [ReadInput] for keys and other plain text, as UTF-8 without lone carriage returns.
func ReadText(name string) ([]byte, error) {
	raw, err := ReadInput(name, maxMarkupBytes)
	if err == nil {
		raw, err = text.Decode(raw)
	}
	return WithLineFeeds(raw), err
}

// Decode turns a saved file into the UTF-8 text that the parsers take.
func Decode(raw []byte) ([]byte, *Error) {
	if len(raw) > MaxBytes {
		return nil, tooLarge(MaxBytes)
	}
	if bytes.HasPrefix(raw, []byte("PK\x03\x04")) {
		return nil, ErrorOnLine(1, "a ZIP file, not text; if it is a workbook, save the sheet as CSV in UTF-8")
	}
	data, err := text.Decode(raw)
	if err != nil || !text.Valid(data) {
		return nil, errorAt(data, max(0, bytes.IndexRune(data, utf8.RuneError)), text.NotUTF8)
	}
	return WithLineFeeds(data), nil
}

// WithLineFeeds turns each carriage return that ends a line by itself into a line feed, in place.
func WithLineFeeds(data []byte) []byte {
	for i, c := range data {
		if c == '\r' && (i+1 == len(data) || data[i+1] != '\n') {
			data[i] = '\n'
		}
	}
	return data
}
