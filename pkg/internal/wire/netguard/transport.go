package netguard

import (
	"context"
	"net"
	"net/http"
	"slices"

	"mcplumb/pkg/record"
)

const maxHeaderBytes = 64 << 10

// roundTrip picks the connection for a request. One that must not be repeated gets
// its own, because the server may have closed a pooled one. No redirect is followed.
func (c *Client) roundTrip(to *destination, request Request, outgoing *http.Request) (*http.Response, error) {
	distrusts := c.distrustsConnections.Load()
	pooled := to == c.home && !request.Fresh && !request.Once && !request.Chunked && !distrusts
	switch plain := to.url.Scheme == "http"; {
	case pooled && plain:
		return c.sendHTTP1(to, outgoing, &c.plainPool)
	case pooled:
		return c.securePool.RoundTrip(outgoing)
	case plain || request.Chunked:
		return c.sendHTTP1(to, outgoing, nil)
	// Setting up HTTP/2 for one request is a waste, unless HTTP/1.1 may be what failed.
	case request.Fresh && !request.Once && !distrusts && !c.needsFullTLS.Load():
		reply, err := c.sendHTTP1(to, outgoing, nil)
		if err != nil && slices.Contains([]record.Failure{record.FailureTLS, record.FailureNotHTTP}, classify(err)) {
			c.needsFullTLS.Store(true)
			return nil, errNeedsFullTLS
		}
		return reply, err
	}
	own := c.newTransport(to)
	own.DisableKeepAlives = true
	return own.RoundTrip(outgoing)
}

// sendHTTP1 opens a connection for this request alone when pool is nil.
func (c *Client) sendHTTP1(to *destination, outgoing *http.Request, pool *http1Pool) (*http.Response, error) {
	if pool != nil {
		if idle := pool.take(); idle != nil {
			return idle.roundTrip(outgoing, pool)
		}
	}
	conn, socket, err := c.connect(outgoing.Context(), to, false)
	if err != nil {
		return nil, err
	}
	return newHTTP1Conn(conn, socket).roundTrip(outgoing, pool)
}

// newTransport speaks TLS, and HTTP/2 where the server does.
func (c *Client) newTransport(to *destination) *http.Transport {
	return &http.Transport{
		DialTLSContext: func(context.Context, string, string) (net.Conn, error) {
			conn, _, err := c.connect(c.life, to, true)
			return conn, err
		},
		ForceAttemptHTTP2:      true,
		DisableCompression:     true,
		MaxIdleConnsPerHost:    Parallel,
		MaxResponseHeaderBytes: maxHeaderBytes,
		// A reply that waits for memory would otherwise be buffered up to 4 MiB.
		HTTP2: &http.HTTP2Config{MaxReceiveBufferPerStream: 2 * portion, MaxReadFrameSize: 16 << 10},
	}
}

func (c *Client) closeIdleConnections() {
	c.plainPool.closeIdle()
	if c.securePool != nil {
		c.securePool.CloseIdleConnections()
	}
}
