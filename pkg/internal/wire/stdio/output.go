package stdio

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

// The bounds on a line of standard output, and on one that is relayed from standard error.
const (
	maxLineBytes    = 16 << 20
	maxRelayedBytes = 4 << 10
)

// readLines calls handle for each line. Of a longer line it keeps limit bytes,
// and skips the rest.
func readLines(r io.Reader, limit int, handle func(line []byte, whole bool)) {
	reader := bufio.NewReaderSize(r, 64<<10)
	var line []byte
	for skipping := false; ; {
		piece, err := reader.ReadSlice('\n')
		ended := !errors.Is(err, bufio.ErrBufferFull)
		if !skipping {
			line = append(line, piece...)
			if skipping = len(line) > limit; skipping {
				handle(line[:limit], false)
			} else if ended && len(line) > 0 {
				handle(bytes.TrimRight(line, "\r\n"), true)
			}
		}
		if ended && err != nil {
			return
		}
		if ended || skipping {
			line, skipping = nil, skipping && !ended
		}
	}
}

func (p *Process) readMessages(ctx context.Context) {
	defer p.Close(record.FailureExited)
	number := 0
	readLines(p.stdout, maxLineBytes, func(line []byte, whole bool) {
		number++
		line = bytes.TrimSpace(line)
		p.wroteOutput.Store(true)
		if isLengthHeader(line) {
			p.wroteHeaders.Store(true)
		}
		handled := len(line) == 0
		if !whole {
			handled = p.Fail(record.Exchange{Failure: record.FailureTooLarge})
		} else if !handled {
			handled = p.Receive(ctx, line)
			p.heard.CompareAndSwap(false, handled)
		}
		if handled || p.sendsHeaders.Load() {
			return
		}
		p.stray.add(line)
		p.strayedLate.CompareAndSwap(false, p.heard.Load())
		p.Conversation.Add(record.Deviation{Requirement: spec.StdioOnlyMessages.Name, Line: number})
		if bytes.Contains(line, []byte(`"result"`)) { // a response, glued to other output or spread over lines
			p.Conversation.Add(record.Deviation{Requirement: spec.StdioOneLine.Name, Line: number})
		}
	})
}

// readStderr drains the pipe even when relay is nil.
func (p *Process) readStderr(relay func(string)) {
	var start string
	readLines(p.stderr, maxRelayedBytes, func(line []byte, _ bool) {
		if len(start) < maxRelayedBytes {
			start += string(line) + "\n"
			p.stderrStart.Store(new(start))
		}
		p.logged.add(line)
		if relay != nil {
			relay(string(line))
		}
	})
}
