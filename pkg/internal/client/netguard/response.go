package netguard

import (
	"compress/gzip"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"mcplumb/pkg/record"
)

// Response is a reply whose body is still to be read. Its Exchange keeps the
// status and media type when the body fails later.
type Response struct {
	record.Exchange
	Header http.Header
	// Queued is how long the request waited for its turn, which no deadline may count.
	Queued time.Duration

	client          *Client
	method, purpose string
	ctx             context.Context
	cancel          context.CancelCauseFunc
	start, deadline time.Time
	clock           *time.Timer
	turn            chan struct{}
	account         account
	consumed        atomic.Bool
	raw             io.ReadCloser
	body            io.Reader
	left            int
	ended           bool
}

func (r *Response) startClock(patience time.Duration) {
	r.start = time.Now()
	r.deadline = r.start.Add(patience)
	r.clock = time.AfterFunc(patience, func() { r.cancel(failure(record.FailureTimeout)) })
}

// awaitTurn reports false when the context ended first.
func (r *Response) awaitTurn(perOrigin chan struct{}) bool {
	if r.ctx.Err() != nil {
		return false
	}
	start := time.Now()
	select {
	case perOrigin <- struct{}{}:
		r.turn, r.Queued = perOrigin, time.Since(start)
		return true
	case <-r.ctx.Done():
		return false
	}
}

// Yield gives up the response's turn at its origin, so that its reader can
// make a request of its own without waiting for itself.
func (r *Response) Yield() {
	if r.turn != nil {
		<-r.turn
		r.turn = nil
	}
}

func (r *Response) open(reply *http.Response, stream bool) {
	r.Status, r.Header, r.raw = reply.StatusCode, reply.Header, reply.Body
	r.Media = media(reply.Header.Get("Content-Type"))
	if stream && r.Status == http.StatusOK && r.Media == record.MediaSSE {
		r.clock.Stop()
		r.Yield()
		r.Millis = record.Millis(time.Since(r.start))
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
	r.ended = err != nil
	if r.ended && !errors.Is(err, io.EOF) {
		r.fail(err)
	}
	return n, err
}

func (r *Response) readBounded(p []byte) (n int, err error) {
	if r.body == nil {
		if r.body, err = decoded(r.raw, r.Header.Get("Content-Encoding")); err != nil {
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

func decoded(body io.Reader, encoding string) (io.Reader, error) {
	switch strings.ToLower(encoding) {
	case "", "identity":
		return body, nil
	case "gzip", "x-gzip":
		return gzip.NewReader(body)
	}
	return nil, failure(record.FailureEncoding)
}

// Abort makes a Read in another goroutine return.
func (r *Response) Abort() { r.cancel(nil) }

// Close stops reading, and completes the Exchange.
func (r *Response) Close() {
	if r.clock != nil {
		r.clock.Stop()
		if r.Millis == 0 {
			r.Millis = record.Millis(time.Since(r.start))
		}
	}
	if r.raw != nil {
		if !r.ended && r.ctx.Err() == nil {
			r.drain()
		}
		r.raw.Close()
	}
	r.cancel(nil)
	r.Yield()
	r.account.refund()
	if r.client.Transcript != nil && r.clock != nil {
		r.client.Transcript(r.method, r.purpose, r.Exchange)
	}
}

// drain gives the end of the body a moment to arrive, which saves
// the next request a new connection.
func (r *Response) drain() {
	timer := time.AfterFunc(5*time.Millisecond, r.Abort)
	defer timer.Stop()
	_, _ = io.CopyN(io.Discard, r.raw, 4<<10) // a connection that fails here is just not reused
}
