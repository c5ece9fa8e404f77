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
// its own, because the server may have closed a pooled one.
func (c *Client) roundTrip(to *destination, request *Request, outgoing *http.Request) (*http.Response, error) {
	distrusts := c.distrustsConnections.Load()
	if to == c.home && !request.Fresh && !request.Once && !request.Chunked && !distrusts {
		return c.pool.RoundTrip(outgoing)
	}
	// Setting up HTTP/2 for one request is a waste, unless HTTP/1.1 may be what failed.
	thrifty := to.url.Scheme == "https" && request.Fresh && !request.Once && !distrusts && !c.needsFullTLS.Load()
	own := c.newTransport(to, !thrifty && !request.Chunked)
	own.DisableKeepAlives = true
	reply, err := own.RoundTrip(outgoing)
	if thrifty && err != nil && slices.Contains([]record.Failure{record.FailureTLS, record.FailureNotHTTP}, classify(err)) {
		c.needsFullTLS.Store(true)
		return nil, errNeedsFullTLS
	}
	return reply, err
}

func (c *Client) newTransport(to *destination, offerHTTP2 bool) *http.Transport {
	dial := func(context.Context, string, string) (net.Conn, error) { return c.connect(c.life, to, offerHTTP2) }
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
