package netguard

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"sync"
	"time"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/record"
)

const maxHeaderBytes = 64 << 10

// Site is one server, and what may be sent to it.
type Site struct {
	URL address.URL
	// Headers go on every request to the site's origin, Credentials only on signed-in ones.
	Headers, Credentials http.Header
	// Ceiling bounds the number of requests.
	Ceiling int
	// Transcript, when set, is called for each finished exchange.
	Transcript func(method, purpose string, outcome record.Exchange)
}

// Client makes the requests for one site. It is safe for concurrent use.
type Client struct {
	Site
	guard   *Guard
	home    *destination
	tickets tls.ClientSessionCache
	life    context.Context
	end     context.CancelFunc

	mu          sync.Mutex
	others      map[string]*destination
	connection  *record.Connection
	requests    int
	throttled   int
	outOfBudget bool
}

// destination is an origin whose addresses were checked.
type destination struct {
	answer
	url       address.URL
	isProxy   bool
	transport *http.Transport
}

// Open checks the site's addresses. It sends nothing but a DNS query.
func (g *Guard) Open(ctx context.Context, site Site) (*Client, record.RefusalReason) {
	found, refusal := g.vet(ctx, site.URL)
	if refusal == "" && g.Proxy != nil {
		_, refusal = g.vetProxy(ctx)
	}
	if refusal != "" {
		return nil, refusal
	}
	c := &Client{Site: site, guard: g, others: map[string]*destination{}}
	if site.URL.Scheme == "https" {
		c.tickets = tls.NewLRUClientSessionCache(4)
	}
	// Sessions are deleted after an interrupt, so connections outlive ctx.
	c.life, c.end = context.WithCancel(context.WithoutCancel(ctx))
	c.home = c.newDestination(site.URL, found)
	return c, ""
}

func (c *Client) newDestination(u address.URL, found answer) *destination {
	to := &destination{url: u, answer: found}
	to.transport = c.newTransport(to)
	return to
}

func (c *Client) newTransport(to *destination) *http.Transport {
	dial := func(context.Context, string, string) (net.Conn, error) { return c.connect(to) }
	return &http.Transport{
		DialContext: dial, DialTLSContext: dial,
		ForceAttemptHTTP2:      to.url.Scheme == "https",
		DisableCompression:     true,
		DisableKeepAlives:      to != c.home && c.home != nil,
		MaxIdleConnsPerHost:    Parallel,
		MaxResponseHeaderBytes: maxHeaderBytes,
		// A reply that waits for memory would otherwise be buffered up to 4 MiB.
		HTTP2: &http.HTTP2Config{MaxReceiveBufferPerStream: 2 * portion, MaxReadFrameSize: 16 << 10},
	}
}

// Parallel is how many requests the checks of one server make side by side,
// and Descriptors how many connections a client then holds at most.
const (
	Parallel    = 4
	Descriptors = 3 * Parallel
)

// Timeout is the time that one request has.
func (c *Client) Timeout() time.Duration { return c.guard.Timeout }

// Permits reports whether a URL that the server named may be fetched. A server
// elsewhere cannot point at this machine, whatever the operator allowed.
func (c *Client) Permits(ctx context.Context, u address.URL) bool {
	return c.destination(ctx, u) != nil
}

func (c *Client) destination(ctx context.Context, u address.URL) *destination {
	origin := u.Origin()
	if origin == c.URL.Origin() {
		return c.home
	}
	c.mu.Lock()
	known := c.others[origin]
	c.mu.Unlock()
	if known != nil {
		return known
	}
	if u.Loopback && !c.URL.Loopback {
		return nil
	}
	found, refusal := c.guard.vet(ctx, u)
	if refusal != "" || found.hasLoopback() && !c.home.hasLoopback() {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.others[origin] = c.newDestination(u, found)
	return c.others[origin]
}

func (a answer) hasLoopback() bool { return slices.ContainsFunc(a.addresses, netip.Addr.IsLoopback) }

// Close ends every connection, and notes the totals in visit. It returns the
// first connection to the site, or nil when none was made.
func (c *Client) Close(visit *record.Visit) *record.Connection {
	c.home.transport.CloseIdleConnections()
	c.end()
	c.mu.Lock()
	defer c.mu.Unlock()
	visit.Requests, visit.Throttled = c.requests, c.throttled
	visit.OutOfBudget = visit.OutOfBudget || c.outOfBudget
	return c.connection
}

// spend counts a request against the ceiling, of which the last part is kept for clean-up.
func (c *Client) spend(method string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	ceiling := c.Ceiling
	if method != http.MethodDelete {
		ceiling -= min(ceiling/8, 16)
	}
	if c.requests >= ceiling {
		c.outOfBudget = true
		return false
	}
	c.requests++
	return true
}

func (c *Client) noteReply(to *destination, reply *http.Response, took time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if reply.StatusCode == http.StatusTooManyRequests {
		c.throttled++
	}
	if first := c.connection; to == c.home && first != nil && first.HTTP == "" {
		first.HTTP = "HTTP/1.1"
		if reply.ProtoMajor == 2 {
			first.HTTP = "HTTP/2"
		}
		first.FirstByteMillis = record.Millis(max(took-record.Duration(first.ConnectMillis+first.TLSMillis), 0))
	}
}
