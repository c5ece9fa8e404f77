package stream

import (
	"context"
	"errors"
	"io"
	"time"

	"mcplumb/pkg/internal/cli"
)

// errInterrupted ends a read that was still waiting after an interrupt.
var errInterrupted = errors.New("interrupted")

// Draining wraps r so that a read cannot outlast ctx by more than a few
// seconds, or at all when r is a terminal.
func Draining(ctx context.Context, r io.Reader) io.Reader {
	d := &drainingReader{source: r, stop: make(chan struct{}), results: make(chan readResult, 1)}
	wait := cli.DrainTime
	if cli.IsTerminal(r) {
		wait = 0
	}
	context.AfterFunc(ctx, func() { time.AfterFunc(wait, func() { close(d.stop) }) })
	return d
}

type drainingReader struct {
	source  io.Reader
	buffer  []byte // an abandoned read must not write to the caller's memory
	results chan readResult
	stop    chan struct{}
}

type readResult struct {
	n   int
	err error
}

func (d *drainingReader) Read(p []byte) (int, error) {
	select {
	case <-d.stop:
		return 0, errInterrupted
	default:
	}
	if cap(d.buffer) < len(p) {
		d.buffer = make([]byte, len(p))
	}
	go func(buffer []byte) {
		n, err := d.source.Read(buffer)
		d.results <- readResult{n, err}
	}(d.buffer[:len(p)])
	select {
	case result := <-d.results:
		return copy(p, d.buffer[:result.n]), result.err
	case <-d.stop:
		return 0, errInterrupted
	}
}
