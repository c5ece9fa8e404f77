package netguard

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"mcplumb/pkg/internal/address"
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
}

// protocolHeaders are all that the checks themselves send.
var protocolHeaders = []string{
	"accept", "content-type", "mcp-protocol-version", "mcp-session-id", "mcp-method", "last-event-id",
	"origin", "access-control-request-method", "access-control-request-headers", "authorization",
}

// Reserved reports whether a header belongs to HTTP or MCP, so that a config may not set it.
func Reserved(name string) bool {
	name = strings.ToLower(name)
	return name != "authorization" && name != "origin" && slices.Contains(protocolHeaders, name) ||
		strings.HasPrefix(name, "proxy-") || strings.HasPrefix(name, "mcp-param-") ||
		slices.Contains([]string{
			"host", "connection", "keep-alive", "upgrade", "te", "trailer", "expect", "transfer-encoding", "content-length",
			"content-encoding", "accept-encoding", "mcp-name", "x-http-method", "x-http-method-override", "x-method-override",
		}, name)
}

// Do sends a request. A failure is a fact in the response, which must be closed.
func (c *Client) Do(ctx context.Context, request Request) *Response {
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
	var perOrigin chan struct{}
	perOrigin, response.account.memory = c.guard.limiters(u.Origin())
	if !response.awaitTurn(perOrigin) || !c.spend(request.Method) {
		response.Failure = record.FailureOutOfBudget
		return response
	}
	transport := to.transport
	if request.Fresh {
		transport = c.newTransport(to)
		transport.DisableKeepAlives = true
	}
	outgoing, err := http.NewRequestWithContext(response.ctx, request.Method, u.String(), bytes.NewReader(request.Body))
	if err != nil {
		response.Failure = record.FailureNotHTTP
		return response
	}
	outgoing.Header = c.headers(request, to == c.home)
	response.startClock(cmp.Or(request.Patience, c.guard.Timeout))
	// RoundTrip, unlike http.Client, never follows a redirect.
	reply, err := transport.RoundTrip(outgoing)
	if err != nil {
		response.fail(err)
		if mentions(err, "mcp-session-id") { // net/http refuses control bytes in a header
			response.Sign = record.SignBadSessionHeader
		}
		return response
	}
	c.noteReply(to, reply, time.Since(response.start))
	response.open(reply, request.Stream)
	return response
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
	}
	for name, values := range request.Header {
		if slices.Contains(protocolHeaders, strings.ToLower(name)) {
			header[name] = values
		}
	}
	return header
}
