// Package netguard is the only way to the network. It checks every address
// before dialling it, follows no redirect to another origin, ignores proxy
// variables, and bounds each request in time and size. It repeats a request
// that met a transient failure, and slows down for a rate limit.
package netguard

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"strings"
	"sync"
	"time"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/steady"
	"mcplumb/pkg/record"
)

// Guard holds the operator's settings and what all of a run's clients share.
type Guard struct {
	Policy  address.Policy
	Timeout time.Duration
	// PerHost bounds the requests in flight to one origin.
	PerHost int
	// Retries is how often a request is repeated after a transient failure. With 0, nothing is ever repeated.
	Retries int
	// WaitUntil is how long servers that are still coming up are waited for.
	WaitUntil time.Time
	// Authorities, when set, are trusted beside the system's.
	Authorities *Authorities
	// Overrides answers for "host:port" in place of DNS.
	Overrides map[string][]netip.Addr
	Proxy     *Proxy
	UserAgent string

	// Lookup and Dial replace the system's resolver and dialer in tests.
	Lookup func(ctx context.Context, host string) ([]netip.Addr, error)
	Dial   func(ctx context.Context, to netip.AddrPort) (net.Conn, error)

	mu      sync.Mutex
	answers map[string]func() answer
	origins map[string]*origin
	memory  *memory
}

type answer struct {
	addresses []netip.Addr
	took      time.Duration
}

// resolve asks about each name once a run, so that a name cannot pass the
// check with one address and be dialled at another.
func (g *Guard) resolve(ctx context.Context, u address.URL) answer {
	if addresses, ok := g.Overrides[net.JoinHostPort(u.Name(), u.PortNumber())]; ok {
		return answer{addresses: addresses}
	}
	if u.Literal.IsValid() {
		return answer{addresses: []netip.Addr{u.Literal}}
	}
	if u.Loopback { // RFC 6761: these names are never put to DNS
		return answer{addresses: []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}}
	}
	host := strings.ToLower(u.Hostname())
	g.mu.Lock()
	if g.answers == nil {
		g.answers = map[string]func() answer{}
	}
	if g.answers[host] == nil {
		g.answers[host] = sync.OnceValue(func() answer { return g.lookup(ctx, host) })
	}
	ask := g.answers[host]
	g.mu.Unlock()
	return ask()
}

// lookup asks again after a resolver's own failure, and for a missing name while servers are waited for.
func (g *Guard) lookup(ctx context.Context, host string) answer {
	for failures := 0; ; failures++ {
		start := steady.Now()
		addresses, err := g.lookupOnce(ctx, host)
		if err == nil {
			return answer{addresses, steady.Since(start)}
		}
		dns, _ := errors.AsType[*net.DNSError](err)
		transient := dns != nil && !dns.IsNotFound && failures < g.Retries
		if !transient && time.Now().After(g.WaitUntil) || !Sleep(ctx, backoff(failures)) {
			return answer{took: steady.Since(start)}
		}
	}
}

func (g *Guard) lookupOnce(ctx context.Context, host string) ([]netip.Addr, error) {
	// Other servers share the answer, so it must not end with this one's deadline.
	ctx, cancel := steady.WithTimeout(context.WithoutCancel(ctx), g.Timeout)
	defer cancel()
	if g.Lookup != nil {
		return g.Lookup(ctx, host)
	}
	return systemLookup(ctx, host)
}

func systemLookup(ctx context.Context, host string) ([]netip.Addr, error) {
	addresses, err := net.DefaultResolver.LookupNetIP(ctx, "ip", asciiName(host))
	for i, ip := range addresses {
		addresses[i] = ip.Unmap() // the resolver writes IPv4 answers in IPv6 form
	}
	return addresses, err
}

// vet resolves u, and refuses it when any one answer is not allowed. No
// answer at all is left for the dialer to report.
func (g *Guard) vet(ctx context.Context, u address.URL) (answer, record.RefusalReason) {
	if u.Scheme == "http" && !u.Loopback && !u.Literal.IsValid() && len(g.Policy.Ranges) == 0 {
		return answer{}, record.RefusedURLPlainHTTP
	}
	found := g.resolve(ctx, u)
	var refusal record.RefusalReason
	for _, ip := range found.addresses {
		if reason := g.Policy.Refuses(u, ip); reason == record.RefusedForbidden || refusal == "" {
			refusal = reason
		}
	}
	return found, refusal
}

// limiters returns what paces an origin, and the memory that all replies share.
func (g *Guard) limiters(name string) (*origin, *memory) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.origins == nil {
		g.origins, g.memory = map[string]*origin{}, newMemory()
	}
	if g.origins[name] == nil {
		g.origins[name] = newOrigin(g.PerHost)
	}
	return g.origins[name], g.memory
}
