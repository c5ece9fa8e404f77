package netguard

import (
	"context"
	"errors"
	"net"
	"net/http"
	"slices"

	"mcplumb/pkg/record"
)

const maxHeaderBytes = 64 << 10

// thrifty reports whether a request may skip HTTP/2, which is a waste to set up
// for one request, unless HTTP/1.1 may be what failed.
func (c *Client) thrifty(request *Request) bool {
	return request.Fresh && !request.Once && !c.distrustsConnections.Load() && !c.needsFullTLS.Load()
}

// roundTrip picks the connection for a request. One that must not be repeated gets
// its own, because the server may have closed a pooled one.
func (r *Response) roundTrip(to *destination, outgoing *http.Request) (*http.Response, error) {
	c, request := r.client, r.request
	thrifty, transport := c.thrifty(request), c.pool
	switch {
	case thrifty && r.spare != nil:
		transport = r.spare.Transport
		outgoing.Header["Idempotency-Key"] = nil // is not sent, and lets net/http replace a connection that went stale
	case to != c.home || request.Fresh || request.Once || request.Chunked || c.distrustsConnections.Load():
		transport = c.newTransport(c.life, to, !thrifty && !request.Chunked)
		transport.DisableKeepAlives = true
	}
	reply, err := transport.RoundTrip(outgoing)
	// A server that wants HTTP/2 may close before its TLS alert is read, which looks like a reset.
	refusals := []record.Failure{record.FailureTLS, record.FailureNotHTTP, record.FailureReset}
	if thrifty && to.url.Scheme == "https" && err != nil && (errors.Is(err, errNeedsFullTLS) || slices.Contains(refusals, classify(err))) {
		c.needsFullTLS.Store(true)
		return nil, errNeedsFullTLS
	}
	return reply, err
}

// newTransport makes connections that end with life. A pool of our own in its
// place saved a fleet only a tenth of its processor time, and a twentieth over TLS.
func (c *Client) newTransport(life context.Context, to *destination, offerHTTP2 bool) *http.Transport {
	dial := func(context.Context, string, string) (net.Conn, error) { return c.connect(life, to, offerHTTP2) }
	return &http.Transport{
		DialContext:            dial,
		DialTLSContext:         dial,
		ForceAttemptHTTP2:      offerHTTP2 && to.url.Scheme == "https",
		DisableCompression:     true,
		MaxIdleConnsPerHost:    Parallel,
		MaxResponseHeaderBytes: maxHeaderBytes,
		ReadBufferSize:         nodeHeaderBytes, // net/http reads no longer trailer
		WriteBufferSize:        1 << 10,
		// A reply that waits for memory would otherwise be buffered up to 4 MiB.
		HTTP2: &http.HTTP2Config{MaxReceiveBufferPerStream: 2 * portion, MaxReadFrameSize: 16 << 10},
	}
}
