package netguard

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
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
	// Fresh uses a connection of its own. Plain does not offer gzip.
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

// attempt sends a request once. The first attempt was due at began.
func (c *Client) attempt(ctx context.Context, request Request, patience time.Duration, began time.Time) *Response {
	response := &Response{client: c, method: request.Method, purpose: request.Purpose, left: cmp.Or(request.Limit, DefaultLimit)}
	response.ctx, response.cancel = context.WithCancelCause(ctx)
	to, u := c.home, c.URL
	if request.URL != nil {
		to, u = c.destination(ctx, *request.URL), *request.URL
	}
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
	response.Queued = response.start.Sub(began)
	reply, err := c.send(response.ctx, to, u, request, response.sentHeader)
	if errors.Is(err, errNeedsFullTLS) {
		reply, err = c.send(response.ctx, to, u, request, response.sentHeader)
	}
	if err != nil {
		response.fail(err)
		if mentions(err, "mcp-session-id") { // net/http refuses control bytes in a header
			response.Sign = record.SignBadSessionHeader
		}
		return response
	}
	c.noteReply(to, reply, steady.Since(response.start))
	response.open(reply, request.Stream)
	return response
}

func (c *Client) send(ctx context.Context, to *destination, u address.URL, request Request, header http.Header) (*http.Response, error) {
	outgoing, err := http.NewRequestWithContext(ctx, request.Method, u.String(), bytes.NewReader(request.Body))
	if err != nil {
		return nil, failure(record.FailureNotHTTP)
	}
	outgoing.Header = header
	if request.Chunked {
		outgoing.ContentLength = -1
	}
	return c.roundTrip(to, request, outgoing)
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
