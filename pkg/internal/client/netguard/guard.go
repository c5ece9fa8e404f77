// Package netguard is the only way to the network. It checks every address
// before dialling it, follows no redirect, ignores proxy variables, and bounds
// each request in time and size.
package netguard

import (
	"context"
	"crypto/x509"
	"net"
	"net/netip"
	"strings"
	"sync"
	"time"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/record"
)

// Guard holds the operator's settings and what all of a run's clients share.
type Guard struct {
	Policy  address.Policy
	Timeout time.Duration
	// PerHost bounds the requests in flight to one origin.
	PerHost int
	// Roots replaces the system's certificate authorities when set.
	Roots *x509.CertPool
	// Overrides answers for "host:port" in place of DNS.
	Overrides map[string][]netip.Addr
	Proxy     *Proxy
	UserAgent string

	// Lookup and Dial replace the system's resolver and dialer in tests.
	Lookup func(ctx context.Context, host string) ([]netip.Addr, error)
	Dial   func(ctx context.Context, to netip.AddrPort) (net.Conn, error)

	mu      sync.Mutex
	answers map[string]func() answer
	origins map[string]chan struct{}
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

func (g *Guard) lookup(ctx context.Context, host string) answer {
	// Other servers share the answer, so it must not end with this one's deadline.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), g.Timeout)
	defer cancel()
	lookup := g.Lookup
	if lookup == nil {
		lookup = systemLookup
	}
	start := time.Now()
	addresses, err := lookup(ctx, host)
	if err != nil {
		addresses = nil
	}
	return answer{addresses, time.Since(start)}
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

// limiters returns the semaphore of an origin, and the memory that all replies share.
func (g *Guard) limiters(origin string) (perOrigin chan struct{}, shared *memory) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.origins == nil {
		g.origins, g.memory = map[string]chan struct{}{}, newMemory()
	}
	if g.origins[origin] == nil {
		g.origins[origin] = make(chan struct{}, max(g.PerHost, 1))
	}
	return g.origins[origin], g.memory
}
