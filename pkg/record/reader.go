package record

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/text"
)

// The limits on one record. Input past them ends the reading at once.
const (
	MaxBytes = 16 << 20
	maxDepth = 128
)

// Reader reads records. It accepts pretty-printed JSON, blank lines, comment
// lines, CRLF, a byte order mark (of UTF-8 or UTF-16) and a missing final newline.
type Reader struct {
	file   string
	input  *bufio.Reader
	line   int
	unread []byte // what is left of the current line
	done   bool
}

// NewReader reads from r. The file name appears in errors.
func NewReader(r io.Reader, file string) *Reader {
	const size = 64 << 10 // the decoder alone would read in small pieces
	return &Reader{file: file, input: bufio.NewReaderSize(text.NewReader(bufio.NewReaderSize(r, size)), size)}
}

// Next returns the next record, or io.EOF. After any other error, Next can be
// called again: it carries on behind a bad line where that is possible.
func (r *Reader) Next() (*Record, error) {
	if err := r.skipToValue(); err != nil {
		return nil, err
	}
	rec := &Record{File: r.file, Line: r.line}
	if r.line == 1 && bytes.IndexByte(r.unread, 0) >= 0 {
		return nil, r.giveUp(r.line, text.NotUTF8)
	}
	if r.unread[0] != '{' {
		r.unread = nil
		return nil, rec.errorf("not a JSON object; records come from plan")
	}
	object, err := r.readObject(rec)
	if err != nil {
		return nil, err
	}
	if err := rec.parse(object); err != nil {
		return nil, err
	}
	return rec, nil
}

func (r *Reader) skipToValue() error {
	for {
		r.unread = bytes.TrimLeft(r.unread, " \t\r\n\ufeff")
		if len(r.unread) > 0 && r.unread[0] != '#' && !bytes.HasPrefix(r.unread, []byte("//")) {
			return nil
		}
		if err := r.readLine(); err != nil {
			return err
		}
	}
}

// readLine always allocates, because records keep slices of their line.
func (r *Reader) readLine() error {
	r.unread = nil
	if r.done {
		return io.EOF
	}
	r.line++
	for {
		piece, err := r.input.ReadSlice('\n')
		r.unread = append(r.unread, piece...)
		switch {
		case len(r.unread) > MaxBytes:
			return r.giveUp(r.line, tooLarge)
		case errors.Is(err, bufio.ErrBufferFull):
			continue
		case errors.Is(err, io.EOF):
			r.done = true
		case err != nil:
			return r.giveUp(r.line, err.Error())
		}
		return nil
	}
}

var tooLarge = fmt.Sprintf("a record is over the limit of %d MiB", MaxBytes>>20)

func (r *Reader) giveUp(line int, cause string) error {
	r.done, r.unread = true, nil
	return &LineError{File: r.file, Line: line, Cause: cause}
}

// readObject collects lines until the braces balance.
func (r *Reader) readObject(rec *Record) ([]byte, error) {
	var object []byte
	for depth := 0; ; {
		var length int
		length, depth = text.ScanNesting(r.unread, depth, maxDepth)
		if depth > maxDepth {
			return nil, r.giveUp(rec.Line, fmt.Sprintf("a record is nested deeper than the limit of %d", maxDepth))
		}
		if object == nil {
			object = r.unread[:length:length]
		} else {
			object = append(object, r.unread[:length]...)
		}
		r.unread = r.unread[length:]
		if len(object) > MaxBytes {
			return nil, r.giveUp(rec.Line, tooLarge)
		}
		if depth == 0 {
			return object, nil
		}
		// A brace in the first column starts the next record, pretty or not.
		if err := r.readLine(); errors.Is(err, io.EOF) || bytes.HasPrefix(r.unread, []byte("{")) {
			return nil, rec.errorf("the record is cut short")
		} else if err != nil {
			return nil, err
		}
	}
}

// Parse reads one record, as [Record.AppendJSON] wrote it. The file and line appear in errors.
func Parse(object []byte, file string, line int) (*Record, error) {
	r := &Record{File: file, Line: line}
	return r, r.parse(object)
}

func (r *Record) parse(object []byte) error {
	if !utf8.Valid(object) {
		return r.errorf(text.NotUTF8)
	}
	if bytes.ContainsRune(object, '\n') || bytes.ContainsRune(object, '\r') || !gjson.ValidBytes(object) {
		var compact bytes.Buffer
		if err := json.Compact(&compact, object); err != nil {
			return r.errorf("not valid JSON: %v", err)
		}
		object = compact.Bytes()
	}
	r.members = splitMembers(object)
	seen := make(map[string]struct{}, 8)
	for _, m := range r.members {
		if _, twice := seen[m.name]; twice {
			return r.errorf("the member %.40q appears twice", m.name)
		}
		seen[m.name] = struct{}{}
	}
	kind := gjson.ParseBytes(r.Get("kind"))
	version, err := strconv.ParseFloat(string(r.Get("v")), 64)
	switch {
	case version > Version:
		return r.errorf("record format v%g is newer than v%d, which this release reads; upgrade mcplumb", version, Version)
	case err != nil || version != Version || kind.Str == "":
		return r.errorf(`not a record: it needs "v":%d and a "kind"; records come from plan`, Version)
	}
	r.Kind = Kind(kind.Str)
	return nil
}

// splitMembers takes a valid JSON object.
func splitMembers(object []byte) []member {
	members := make([]member, 0, 8)
	gjson.ParseBytes(object).ForEach(func(name, value gjson.Result) bool {
		end := value.Index + len(value.Raw)
		members = append(members, member{name.Str, object[value.Index:end:end]})
		return true
	})
	return members
}
