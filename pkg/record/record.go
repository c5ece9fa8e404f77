// Package record is the contract between the mcplumb stages: the record
// types, and a streaming reader and writer for them.
//
// A [Record] keeps its members as JSON text, so members that a stage does not
// know pass through unchanged. The typed views ([Server], [Source], [End]) are
// decoded on request.
package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// Version is the record format that this package reads and writes.
const Version = 1

// Kind tells what a record stands for.
type Kind string

// The kinds of record. Any other kind passes through every stage.
const (
	KindBegin       Kind = "begin"
	KindSource      Kind = "source"
	KindServer      Kind = "server"
	KindEnd         Kind = "end"
	KindAttestation Kind = "attestation"
	KindFrame       Kind = "frame"
)

// The outcomes that a stage's Run reports besides plain errors.
var (
	// ErrGateFailed means that the work was done and the verdict is "fail".
	ErrGateFailed = errors.New("the gate failed")
	// ErrIncomplete means that the input was cut, or held a bad line.
	ErrIncomplete = errors.New("the stream is incomplete")
)

// Record is one JSON object of a stream.
type Record struct {
	Kind Kind
	// File and Line tell where the record was read.
	File string
	Line int

	members []member
}

type member struct {
	name  string
	value json.RawMessage
}

// New makes a record of the given kind from the members of body, which is
// nil or a struct such as [Server].
func New(kind Kind, body any) *Record {
	r := &Record{Kind: kind}
	r.Set("v", Version)
	r.Set("kind", kind)
	if body != nil {
		r.members = append(r.members, splitMembers(encode(body))...)
	}
	return r
}

// Get returns a member as JSON text, or nil when it is absent.
func (r *Record) Get(name string) json.RawMessage {
	for _, m := range r.members {
		if m.name == name {
			return m.value
		}
	}
	return nil
}

// Set adds a member, or replaces it where it stands.
func (r *Record) Set(name string, value any) {
	text := encode(value)
	for i := range r.members {
		if r.members[i].name == name {
			r.members[i].value = text
			return
		}
	}
	r.members = append(r.members, member{name, text})
}

// Delete removes the named members.
func (r *Record) Delete(names ...string) {
	r.members = slices.DeleteFunc(r.members, func(m member) bool { return slices.Contains(names, m.name) })
}

// CopyMembers appends the members of other that r lacks, as they were written,
// apart from the named ones.
func (r *Record) CopyMembers(other *Record, except ...string) {
	own := Record{members: r.members}
	for _, m := range other.members {
		if own.Get(m.name) == nil && !slices.Contains(except, m.name) {
			r.members = append(r.members, m)
		}
	}
}

// AppendJSON appends the record as one line of JSON, without a line end.
func (r *Record) AppendJSON(dst []byte) []byte {
	dst = append(dst, '{')
	for i, m := range r.members {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst, _ = jsontext.AppendQuote(dst, m.name) // it fails only on bad UTF-8, which it replaces
		dst = append(dst, ':')
		dst = append(dst, m.value...)
	}
	return append(dst, '}')
}

// Server decodes a server record.
func (r *Record) Server() (*Server, error) {
	s := new(Server)
	err := errors.Join(r.decode("name", &s.Name), r.decode("source", &s.Source), r.decode("columns", &s.Columns),
		r.decode("plan", &s.Plan), r.decode("probe", &s.Probe), r.decode("stream", &s.Stream), r.decode("score", &s.Score))
	if err == nil && s.Plan.Transport == "" {
		err = r.errorf("the server has no .plan.transport; make records with plan")
	}
	return s, err
}

// Source decodes a source record.
func (r *Record) Source() (*Source, error) {
	s := new(Source)
	return s, r.unmarshal("", r.AppendJSON(nil), s)
}

// End decodes an end record.
func (r *Record) End() (*End, error) {
	e := new(End)
	return e, r.unmarshal("", r.AppendJSON(nil), e)
}

func (r *Record) decode(name string, into any) error {
	text := r.Get(name)
	if text == nil {
		return nil
	}
	return r.unmarshal("."+name, text, into)
}

func (r *Record) errorf(format string, args ...any) error {
	return &LineError{File: r.File, Line: r.Line, Cause: fmt.Sprintf(format, args...)}
}

// LineError is input that could not be read as a record.
type LineError struct {
	File  string
	Line  int
	Cause string
}

func (e *LineError) Error() string { return e.File + ":" + strconv.Itoa(e.Line) + ": " + e.Cause }

// encode panics on failure: only a value that is not data, such as a channel,
// cannot be encoded.
func encode(value any) json.RawMessage {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return text.Bytes()[:text.Len()-1]
}
