package netguard

import (
	"cmp"
	"context"
	"crypto/tls"
	"net/http"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/record"
)

// Site is one server, and what may be sent to it.
type Site struct {
	URL address.URL
	// Headers go on every request to the site's origin, Credentials only on signed-in ones.
	Headers, Credentials http.Header
	// Bearer, when set, keeps the Authorization header of Credentials current.
	Bearer Bearer
	// Ceiling bounds the number of requests.
	Ceiling int
	// Transcript, when set, is called for each finished exchange.
	Transcript func(method, purpose string, outcome record.Exchange)
	// Failed, when set, is called for each reply with a status of 400 or more.
	Failed func(FailedReply)
	// ClientCertificate, when set, is called when an origin asks for one. It may return nil.
	ClientCertificate func(origin string) *tls.Certificate
}

// Client makes the requests for one site. It is safe for concurrent use.
type Client struct {
	Site
	guard   *Guard
	home    *destination
	tickets tls.ClientSessionCache
	life    context.Context
	end     context.CancelFunc
	start   *start
	pool    *http.Transport
	// moved holds the address.URL to which each route was redirected.
	moved sync.Map
	// spares guards the two counts.
	spares                 *spares
	firstSpare, sparesUsed int
	connected              atomic.Pointer[func()]

	// distrustsConnections is set once one was lost. From then on each request gets its own.
	distrustsConnections atomic.Bool
	// After a few refusals, requests take turns through single, in case a proxy limits connections.
	refusals atomic.Int32
	single   semaphore
	// reached says that a TLS handshake has succeeded, and needsFullTLS that a cheaper one then failed.
	reached, needsFullTLS atomic.Bool

	mu          sync.Mutex
	others      map[string]*destination
	connection  *record.Connection
	requests    int
	throttled   int
	served      int
	outOfBudget bool
	history     record.Retries
	quirks      []record.Quirk
	// hanging holds the kinds of request that timed out on every attempt.
	hanging map[string]bool
	// paused is the time spent on Retry-After, and sentAway says that more was asked for than is waited.
	paused      time.Duration
	pausedUntil time.Time
	sentAway    bool
}

// destination is an origin whose addresses were checked.
type destination struct {
	answer
	url     address.URL
	isProxy bool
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
	c := &Client{Site: site, guard: g, others: map[string]*destination{}, single: make(semaphore, 1), hanging: map[string]bool{}}
	c.home = &destination{url: site.URL, answer: found}
	// Sessions are deleted after an interrupt, so connections outlive ctx.
	c.life, c.end = context.WithCancel(context.WithoutCancel(ctx))
	c.tickets, c.pool = tls.NewLRUClientSessionCache(4), c.newTransport(c.life, c.home, true)
	shared, _ := g.limiters(site.URL.Origin())
	c.spares, c.firstSpare = &shared.spares, shared.spares.join(max(g.PerHost/2, leastSpares))
	context.AfterFunc(c.life, c.spares.leave)
	return c, ""
}

// AlreadyReached says that an earlier stage has made the full TLS handshake with the site.
func (c *Client) AlreadyReached() { c.reached.Store(true) }

// OnceConnected has the next request that gets a connection call f, in place of any earlier one. It may be nil.
func (c *Client) OnceConnected(f func()) { c.connected.Store(&f) }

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
	c.others[origin] = &destination{url: u, answer: found}
	return c.others[origin]
}

func (a answer) hasLoopback() bool { return slices.ContainsFunc(a.addresses, netip.Addr.IsLoopback) }

// Close ends every connection, and notes the totals in visit. It returns the
// first connection to the site, or nil when none was made.
func (c *Client) Close(visit *record.Visit) *record.Connection {
	c.pool.CloseIdleConnections()
	c.end()
	c.mu.Lock()
	defer c.mu.Unlock()
	visit.Requests, visit.Throttled, visit.StartMillis = c.requests, c.throttled, c.start.millis()
	if len(c.history.Attempts) > 0 {
		visit.Retries = new(c.history)
	}
	visit.Quirks = slices.SortedFunc(slices.Values(c.quirks), func(a, b record.Quirk) int {
		return cmp.Or(cmp.Compare(a.Sign, b.Sign), cmp.Compare(a.Request, b.Request))
	})
	visit.OutOfBudget = visit.OutOfBudget || c.outOfBudget
	return c.connection
}

// ceiling keeps its last part for clean-up.
func (c *Client) ceiling(method string) int {
	if method == http.MethodDelete {
		return c.Ceiling
	}
	return c.Ceiling - min(c.Ceiling/8, 16)
}

func (c *Client) hasRoom(method string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.requests < c.ceiling(method)
}

// spend counts a request against the ceiling. It returns false for one that may not be sent.
func (c *Client) spend(method string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.sentAway && method != http.MethodDelete {
		return false
	}
	if c.requests >= c.ceiling(method) {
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

func (c *Client) noteQuirks(r *Response) {
	r.quirks.mu.Lock()
	defer r.quirks.mu.Unlock()
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, sign := range r.quirks.signs {
		quirk := record.Quirk{Sign: sign, Request: r.request.label(), Status: r.Status}
		if len(c.quirks) < maxAttemptsRecorded && !slices.Contains(c.quirks, quirk) {
			c.quirks = append(c.quirks, quirk)
		}
	}
}
