// Package sse parses event streams as the HTML standard says, and keeps the
// framing facts that a client library would hide.
package sse

import (
	"bytes"
	"errors"
	"strconv"
	"strings"
	"time"
)

// ErrTooLarge is a frame over the parser's limit.
var ErrTooLarge = errors.New("a frame is over the size limit")

const (
	maxIDBytes = 1024
	maxRetry   = 24 * time.Hour
	mark       = "\ufeff"
)

// Frame is the lines up to a blank line.
type Frame struct {
	Type string
	Data []byte
	ID   string
	// Bytes leaves out the LF of a final CRLF, because the frame ends at the CR.
	Bytes int

	DataLines, Comments, UnknownFields        int
	HasType, HasID, BadID, HasRetry, BadRetry bool
	// LineEnds is "lf", "crlf", "cr" or "mixed".
	LineEnds string
}

// IsEvent reports whether the frame has data or an id. A comment is no event.
func (f *Frame) IsEvent() bool { return f.DataLines > 0 || f.HasID || f.BadID }

// IsMessage reports whether the frame should hold a JSON-RPC message.
func (f *Frame) IsMessage() bool { return len(f.Data) > 0 && (f.Type == "" || f.Type == "message") }

// Parser takes a stream in chunks of any size.
type Parser struct {
	// Limit bounds one frame, in bytes.
	Limit int
	// LastID is the id to resume from, and Retry the delay to wait first.
	LastID string
	Retry  time.Duration

	frame   Frame
	line    []byte
	started bool
	afterCR bool
}

// Feed parses a chunk, and calls emit for each frame that it completes.
func (p *Parser) Feed(chunk []byte, emit func(*Frame)) error {
	for len(chunk) > 0 {
		if p.afterCR {
			p.afterCR = false
			if chunk = p.settleCR(chunk); len(chunk) == 0 {
				break
			}
		}
		end := bytes.IndexAny(chunk, "\r\n")
		taken := end + 1
		if end < 0 {
			end, taken = len(chunk), len(chunk)
		}
		if p.frame.Bytes += taken; p.frame.Bytes > p.Limit {
			return ErrTooLarge
		}
		p.line = append(p.line, chunk[:end]...)
		if taken > end {
			p.afterCR = chunk[end] == '\r'
			p.endLine(emit)
		}
		chunk = chunk[taken:]
	}
	return nil
}

// settleCR learns from the next byte whether a CR stood alone.
func (p *Parser) settleCR(chunk []byte) []byte {
	rest, crlf := bytes.CutPrefix(chunk, []byte("\n"))
	switch {
	case p.frame.Bytes == 0:
	case crlf:
		p.frame.Bytes++
		p.noteLineEnd("crlf")
	default:
		p.noteLineEnd("cr")
	}
	return rest
}

func (p *Parser) noteLineEnd(kind string) {
	if p.frame.LineEnds != "" && p.frame.LineEnds != kind {
		kind = "mixed"
	}
	p.frame.LineEnds = kind
}

func (p *Parser) endLine(emit func(*Frame)) {
	line := p.currentLine()
	p.line, p.started = p.line[:0], true
	if len(line) > 0 {
		if !p.afterCR {
			p.noteLineEnd("lf")
		}
		p.readField(line)
		return
	}
	frame := p.frame
	p.frame = Frame{}
	if frame.HasID {
		p.LastID = frame.ID
	}
	if frame.LineEnds != "" { // a further blank line is no frame
		emit(&frame)
	}
}

func (p *Parser) currentLine() []byte {
	if p.started {
		return p.line
	}
	return bytes.TrimPrefix(p.line, []byte(mark))
}

func (p *Parser) readField(line []byte) {
	name, value, _ := bytes.Cut(line, []byte(":"))
	value = bytes.TrimPrefix(value, []byte(" "))
	frame := &p.frame
	switch string(name) {
	case "":
		frame.Comments++
	case "data":
		if frame.DataLines++; frame.DataLines > 1 {
			frame.Data = append(frame.Data, '\n')
		}
		frame.Data = append(frame.Data, value...)
	case "event":
		frame.Type, frame.HasType = string(value), true
	case "id":
		frame.BadID = len(value) > maxIDBytes || !Visible(string(value))
		if bytes.IndexByte(value, 0) < 0 {
			frame.ID, frame.HasID = string(value), true
		}
	case "retry":
		p.readRetry(string(value))
	default:
		frame.UnknownFields++
	}
}

func (p *Parser) readRetry(value string) {
	if value == "" || strings.Trim(value, "0123456789") != "" {
		p.frame.BadRetry = true
		return
	}
	millis, _ := strconv.ParseUint(value, 10, 64) // overflow gives the largest value
	p.Retry, p.frame.HasRetry = time.Duration(min(millis, uint64(maxRetry.Milliseconds())))*time.Millisecond, true
}

// MidEvent reports whether an event was begun and not yet ended.
func (p *Parser) MidEvent() bool {
	line := p.currentLine()
	return p.frame.IsEvent() || p.frame.HasType || len(line) > 0 && line[0] != ':'
}

// Rest ends the stream, and returns the frame that lacks its blank line, or nil.
func (p *Parser) Rest() *Frame {
	if line := p.currentLine(); len(line) > 0 {
		p.readField(line)
	} else if p.frame.Bytes == 0 {
		return nil
	}
	return &p.frame
}

// Visible reports whether s holds only bytes 0x21 to 0x7E, as session and event ids must.
func Visible(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r < '!' || r > '~' })
}
