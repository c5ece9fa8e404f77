package netguard

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"net/http/httptrace"
	"slices"
	"strings"
	"time"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/steady"
	"mcplumb/pkg/record"
)

// DefaultLimit bounds a reply's body, after decoding. NoLimit is for a
// long-lived stream, whose parser bounds each frame instead.
const (
	DefaultLimit = 1 << 20
	NoLimit      = 1 << 30
)

// Request is one request to the site, or to a metadata URL that it named.
type Request struct {
	Method string
	// Purpose appears in the transcript.
	Purpose string
	// URL is the site's own when nil.
	URL *address.URL
	// Header may hold protocolHeaders only.
	Header http.Header
	Body   []byte
	Limit  int
	// SignedIn adds the credentials, and Anonymous leaves out even the site's public headers.
	SignedIn, Anonymous bool
	// Follow follows one 307 or 308 within the origin.
	Follow bool
	// Fresh uses a connection that the client has not used, for a request to the site that changes nothing.
	// Plain does not offer gzip.
	Fresh, Plain bool
	// Stream lifts the timeout once an event stream has opened.
	Stream bool
	// Patience replaces the timeout when set.
	Patience time.Duration
	// Chunked sends the body without a length, over HTTP/1.1.
	Chunked bool

	// Once is never sent twice, because it may change something.
	Once bool
	// Costly is not repeated after a timeout, since the server may still be working on it.
	Costly bool
	// Read, when set, reads each attempt's response, so that a failure in the body is repeated too.
	Read func(*Response)
	// Renew, when set, gives the body of each further attempt.
	Renew func() []byte
	// HeedsRetryAfter waits out the Retry-After of a 503 in full, like that of a 429.
	HeedsRetryAfter bool

	// token is the Bearer's, and replaces the one among the credentials.
	token string
}

// label names the request in a record.
func (r Request) label() string {
	if r.Method == http.MethodPost {
		return r.Purpose
	}
	return r.Method + " " + r.Purpose
}

// protocolHeaders are all that the checks themselves send.
var protocolHeaders = []string{
	"accept", "content-type", "mcp-protocol-version", "mcp-session-id", "mcp-method", "mcp-name", "last-event-id",
	"origin", "access-control-request-method", "access-control-request-headers", "authorization",
}

func isProtocolHeader(name string) bool {
	name = strings.ToLower(name)
	return slices.Contains(protocolHeaders, name) || strings.HasPrefix(name, "mcp-param-")
}

// Reserved reports whether a header belongs to HTTP or MCP, so that a config may not set it.
func Reserved(name string) bool {
	name = strings.ToLower(name)
	return name != "authorization" && name != "origin" && isProtocolHeader(name) || strings.HasPrefix(name, "proxy-") ||
		slices.Contains([]string{
			"host", "connection", "keep-alive", "upgrade", "te", "trailer", "expect", "transfer-encoding", "content-length",
			"content-encoding", "accept-encoding", "x-http-method", "x-http-method-override", "x-method-override",
		}, name)
}

// attempt sends the request once.
func (t *tries) attempt(ctx context.Context, u address.URL) *Response {
	c, request := t.Client, t.request
	response := &Response{client: c, request: &t.request, left: cmp.Or(request.Limit, DefaultLimit)}
	response.ctx, response.cancel = context.WithCancelCause(ctx)
	to, patience := c.destination(ctx, u), t.patience()
	if to == nil {
		response.Failure = record.FailureForbidden
		return response
	}
	response.origin, response.account.memory = c.guard.limiters(u.Origin())
	if !response.awaitTurn() || !c.spend(request.Method) {
		response.Failure = record.FailureOutOfBudget
		return response
	}
	response.sentHeader, response.renewable = c.headers(request, to == c.home), request.token != ""
	response.startClock(patience)
	response.Queued = response.start.Sub(t.began)
	reply, err := response.send(to, u)
	// Once for the key exchange, and once for the authorities.
	for again := 0; again < 2 && errors.Is(err, errNeedsFullTLS); again++ {
		reply, err = response.send(to, u)
	}
	if err != nil {
		response.fail(err)
		if mentions(err, "mcp-session-id") { // net/http refuses control bytes in a header
			response.Sign = record.SignBadSessionHeader
		}
		return response
	}
	c.noteReply(to, reply, steady.Since(response.start))
	response.open(reply)
	if response.Status/100 == 3 {
		response.Sign = redirectSign(u, reply.Header.Get("Location"))
	}
	return response
}

func (r *Response) send(to *destination, u address.URL) (*http.Response, error) {
	ctx := httptrace.WithClientTrace(r.ctx, &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) {
		if conn, isHTTP1 := got.Conn.(*headConn); isHTTP1 {
			conn.expected.Store(&r.quirks)
		}
		if connected := r.client.connected.Swap(nil); connected != nil && *connected != nil {
			(*connected)()
		}
	}})
	outgoing, err := http.NewRequestWithContext(ctx, r.request.Method, u.String(), bytes.NewReader(r.request.Body))
	if err != nil {
		return nil, failure(record.FailureNotHTTP)
	}
	outgoing.Header = r.sentHeader
	if r.request.Chunked {
		outgoing.ContentLength = -1
	}
	return r.roundTrip(to, outgoing)
}

func (c *Client) headers(request Request, atHome bool) http.Header {
	header := http.Header{"User-Agent": {c.guard.UserAgent}}
	if !request.Plain {
		header["Accept-Encoding"] = []string{"gzip"}
	}
	if atHome && !request.Anonymous {
		maps.Copy(header, c.Headers)
		if request.SignedIn {
			maps.Copy(header, c.Credentials)
		}
		if request.token != "" {
			header.Set("Authorization", "Bearer "+request.token)
		}
	}
	for name, values := range request.Header {
		if isProtocolHeader(name) {
			header[name] = values
		}
	}
	return header
}
