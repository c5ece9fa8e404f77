package stdio

import (
	"context"
	"slices"
	"time"

	"mcplumb/pkg/internal/steady"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// A stdio server may open a port too, for a dashboard or a sign-in. So a process counts as an HTTP server
// only once it has listened this long, with stdin unread and the processor idle.
const (
	announcedPatience = 3 * time.Second
	quietPatience     = 9 * time.Second
	lookEvery         = 500 * time.Millisecond
	// idleTicks is the processor time, in hundredths of a second, that timers may use between two looks.
	idleTicks = 3
)

var namesTransport = text.Pattern(`(?i)https?://\S+/(?:mcp|sse)\b|\b(?:mcp|sse|streamable|uvicorn)\b.*\b(?:listening|running)\b.*(?:http|\d\d)`)

// Handshake makes the legacy handshake. Unless patient, it gives up early on what turns out to be an HTTP server.
func (p *Process) Handshake(ctx context.Context, timeout time.Duration, patient bool) *record.Era {
	if patient {
		return p.Conversation.Handshake(ctx, timeout)
	}
	ctx, cancel := context.WithCancel(ctx)
	port := make(chan int)
	go func() {
		found := p.awaitHTTPServer(ctx)
		cancel()
		port <- found
	}()
	era := p.Conversation.Handshake(ctx, timeout)
	cancel()
	if found := <-port; found != 0 && era.Handshake.Failure == record.FailureOutOfBudget {
		p.port, era.Handshake.Failure = found, record.FailureTimeout
	}
	return era
}

// awaitHTTPServer gives its port, or 0 when the context ends first.
func (p *Process) awaitHTTPServer(ctx context.Context) int {
	var waited time.Duration
	for before := 0; ; {
		select {
		case <-ctx.Done():
			return 0
		case <-steady.After(lookEvery):
		}
		port, ticks := p.idleListener()
		if waited += lookEvery; port == 0 || ticks-before > idleTicks {
			waited = 0
		}
		before = ticks
		if waited >= quietPatience || waited >= announcedPatience && slices.ContainsFunc(slices.Concat(p.LastLines()), namesTransport().MatchString) {
			return port
		}
	}
}

// Watch waits out a window that began with the handshake, and notes whether the server ends in it.
func (p *Process) Watch(ctx context.Context, opened time.Time, window time.Duration) {
	select {
	case <-p.exited:
	case <-ctx.Done():
	case <-time.After(window - time.Since(opened)):
	}
	select {
	case <-p.exited:
		p.diedAfter = time.Since(opened)
	default:
		if p.HungUp() {
			p.diedAfter = time.Since(opened)
		}
	}
}
