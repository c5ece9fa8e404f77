package netguard

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"mcplumb/pkg/internal/steady"
	"mcplumb/pkg/record"
)

// Response is a reply whose body is still to be read. Its Exchange keeps the
// status and media type when the body fails later.
type Response struct {
	record.Exchange
	Header http.Header
	// Queued is the time that went into waiting and earlier attempts, which no deadline may count.
	Queued time.Duration
	// Final is set by a reader for which a failure of the body is no reason to repeat the request.
	Final bool

	client        *Client
	origin        *origin
	request       *Request
	spare         *spare
	quirks        quirks
	sentHeader    http.Header
	renewable     bool
	ctx           context.Context
	cancel        context.CancelCauseFunc
	start         time.Time
	clock         *steady.Timer
	held          []semaphore
	account       account
	consumed      atomic.Bool
	raw           *http.Response
	body          io.Reader
	errorText     []byte
	left          int
	ended, closed bool
}

func (r *Response) startClock(patience time.Duration) {
	r.start = steady.Now()
	r.clock = steady.AfterFunc(patience, func() { r.cancel(failure(record.FailureTimeout)) })
}

func (r *Response) sent() bool { return r.clock != nil }

func (r *Response) transient() bool { return r.Transient() && !(r.Final && r.Accepted()) }

// awaitTurn reports false when the context ended first.
func (r *Response) awaitTurn() bool {
	const refusalsBorne = 1
	if r.client.thrifty(r.request) {
		r.awaitSpare()
	}
	needed := []semaphore{r.client.single, r.origin.slots}
	if r.client.refusals.Load() <= refusalsBorne {
		needed = needed[1:]
	}
	for _, s := range needed {
		if r.ctx.Err() != nil || !s.acquire(r.ctx) {
			return false
		}
		r.held = append(r.held, s)
	}
	return r.origin.awaitPace(r.ctx)
}

// Yield gives up the response's turn at its origin, so that its reader can
// make a request of its own without waiting for itself.
func (r *Response) Yield() {
	for _, s := range r.held {
		s.release()
	}
	r.held = nil
}

func (r *Response) open(reply *http.Response) {
	r.Status, r.Header, r.raw = reply.StatusCode, reply.Header, reply
	r.Media = media(reply.Header.Get("Content-Type"))
	r.quirks.noteIf(size(reply.Header) >= nodeHeaderBytes, record.SignLargeHeaders)
	if r.request.Stream && r.Status == http.StatusOK && r.Media == record.MediaSSE {
		r.clock.Stop()
		r.Yield()
		r.Millis = record.Millis(steady.Since(r.start))
	}
}

func media(contentType string) record.Media {
	name, _, _ := strings.Cut(contentType, ";")
	switch strings.ToLower(strings.TrimSpace(name)) {
	case "":
		return ""
	case "application/json":
		return record.MediaJSON
	case "text/event-stream":
		return record.MediaSSE
	case "text/html", "application/xhtml+xml":
		return record.MediaHTML
	}
	return record.MediaOther
}

func (r *Response) fail(err error) {
	cause, timedOut := context.Cause(r.ctx).(failure)
	switch {
	case timedOut:
		r.Failure = record.Failure(cause)
	case r.ctx.Err() != nil:
		r.Failure = record.FailureOutOfBudget
	default:
		r.Failure = classify(err)
	}
}

// Read yields the decoded body. Any error but io.EOF is noted in Failure.
func (r *Response) Read(p []byte) (int, error) {
	if r.raw == nil || r.ended {
		return 0, io.EOF
	}
	n, err := r.readBounded(p)
	r.keepErrorText(p[:n])
	r.ended = err != nil
	if r.ended && !errors.Is(err, io.EOF) {
		r.fail(err)
	} else if r.ended && r.raw.ProtoMajor == 1 {
		r.quirks.noteIf(size(r.raw.Trailer) >= goTrailerBytes, record.SignLargeTrailer)
	}
	return n, err
}

func (r *Response) readBounded(p []byte) (n int, err error) {
	if r.body == nil {
		if r.body, err = decoded(classifying{r.raw.Body}, tokens(strings.Join(r.Header.Values("Content-Encoding"), ",")), &r.quirks); err != nil {
			return 0, err
		}
	}
	r.reserveMemory()
	n, err = r.body.Read(p[:min(len(p), r.left+1, portion)])
	r.account.bytes += n
	r.left -= n
	if r.left < 0 {
		return 0, failure(record.FailureTooLarge)
	}
	return n, err
}

// Abort makes a Read in another goroutine return.
func (r *Response) Abort() { r.cancel(nil) }

// Close stops reading, and completes the Exchange. It may be called twice.
func (r *Response) Close() {
	if r.closed {
		return
	}
	r.closed = true
	if r.sent() {
		r.clock.Stop()
		if r.Millis == 0 {
			r.Millis = record.Millis(steady.Since(r.start))
		}
	}
	if r.raw != nil {
		r.reportFailure()
		if !r.ended && r.ctx.Err() == nil {
			r.drain()
		}
		r.raw.Body.Close()
		r.client.noteQuirks(r)
	}
	r.cancel(nil)
	r.Yield()
	r.account.refund()
	if r.client.Transcript != nil && r.sent() {
		r.client.Transcript(r.request.Method, r.request.Purpose, r.Exchange)
	}
}

// drain gives the end of the body a moment to arrive, which saves
// the next request a new connection.
func (r *Response) drain() {
	timer := time.AfterFunc(5*time.Millisecond, r.Abort)
	defer timer.Stop()
	_, _ = io.CopyN(io.Discard, r.raw.Body, 4<<10) // a connection that fails here is just not reused
}
