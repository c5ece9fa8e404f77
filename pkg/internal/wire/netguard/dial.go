package netguard

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/netip"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/net/idna"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/steady"
	"mcplumb/pkg/record"
)

// connect opens a connection to one of the checked addresses, with TLS where the URL asks for it.
// The connection is closed when ctx ends.
func (c *Client) connect(ctx context.Context, to *destination, offerHTTP2 bool) (net.Conn, error) {
	facts := record.Connection{DNSMillis: record.Millis(to.took)}
	start := steady.Now()
	socket, ip, err := c.guard.dialAny(ctx, to)
	if err != nil {
		return nil, err
	}
	facts.Address, facts.ConnectMillis = address.Classify(ip), record.Millis(steady.Since(start))
	socket = own(ctx, socket)
	conn := net.Conn(&headConn{Conn: socket})
	if to.url.Scheme == "https" {
		start = steady.Now()
		secured, err := c.handshake(ctx, to, socket, offerHTTP2)
		if err != nil {
			return nil, err
		}
		conn, facts.TLSMillis = secured, record.Millis(steady.Since(start))
		state := secured.ConnectionState()
		if describeTLS(&facts, state); state.NegotiatedProtocol != "h2" {
			conn = &headConn{Conn: secured}
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.connection == nil && to == c.home {
		c.connection = &facts
		c.reached.Store(true)
	}
	return conn, nil
}

func (g *Guard) dialAny(ctx context.Context, to *destination) (conn net.Conn, ip netip.Addr, err error) {
	if len(to.addresses) == 0 {
		return nil, ip, failure(record.FailureDNS)
	}
	port, _ := strconv.ParseUint(to.url.PortNumber(), 10, 16) // checked by address.Parse
	dial := g.dialChecked
	if g.Proxy != nil && !to.isProxy {
		dial = g.tunnel
	}
	var firstErr error
	left := g.Timeout
	for i, ip := range to.addresses {
		// An address that swallows packets must leave time for the next.
		start := steady.Now()
		attempt, cancel := steady.WithTimeout(ctx, left/time.Duration(min(len(to.addresses)-i, 2)))
		conn, err = dial(attempt, netip.AddrPortFrom(ip, uint16(port)))
		timedOut := context.Cause(attempt)
		cancel()
		if err == nil {
			return conn, ip, nil
		}
		if _, classified := err.(failure); !classified {
			err = cmp.Or(timedOut, err)
		}
		firstErr = cmp.Or(firstErr, err)
		left -= steady.Since(start)
	}
	return nil, ip, firstErr
}

// dialChecked confirms that the peer is the address that was checked.
func (g *Guard) dialChecked(ctx context.Context, to netip.AddrPort) (net.Conn, error) {
	dial := g.Dial
	if dial == nil {
		dial = systemDial
	}
	conn, err := dial(ctx, to)
	if err != nil {
		return nil, err
	}
	if peer, err := netip.ParseAddrPort(conn.RemoteAddr().String()); err != nil || peer.Addr().Unmap() != to.Addr().Unmap() || peer.Port() != to.Port() {
		conn.Close()
		return nil, failure(record.FailureForbidden)
	}
	return conn, nil
}

// systemDial waits out a shortage of descriptors, which is no fault of the server.
func systemDial(ctx context.Context, to netip.AddrPort) (net.Conn, error) {
	dialer := net.Dialer{KeepAlive: -1}
	for {
		// DialTCP would bind a port first, and a large fleet runs out of those.
		conn, err := dialer.DialContext(ctx, "tcp", to.String())
		if !errors.Is(err, syscall.EMFILE) && !errors.Is(err, syscall.ENFILE) {
			return conn, err
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func asciiName(host string) string {
	if ascii, err := idna.Punycode.ToASCII(host); err == nil {
		return ascii
	}
	return host
}

// ownedConn is closed when its life ends, whatever state net/http left it in.
type ownedConn struct {
	net.Conn
	disown func() bool
}

func own(life context.Context, conn net.Conn) net.Conn {
	return &ownedConn{conn, context.AfterFunc(life, func() { conn.Close() })}
}

func (c *ownedConn) Close() error {
	c.disown()
	return c.Conn.Close()
}
