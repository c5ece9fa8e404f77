package netguard

import (
	"context"
	"crypto/tls"
	"errors"
	"math"
	"net"
	"net/netip"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/net/idna"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/record"
)

// connect opens a connection to one of the checked addresses, with TLS where the URL asks for it.
func (c *Client) connect(to *destination) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(c.life, c.guard.Timeout)
	defer cancel()
	facts := record.Connection{DNSMillis: record.Millis(to.took)}
	start := time.Now()
	conn, ip, err := c.guard.dialAny(ctx, to)
	if err != nil {
		return nil, err
	}
	conn = c.own(conn)
	facts.Address, facts.ConnectMillis = address.Classify(ip), record.Millis(time.Since(start))
	if to.url.Scheme == "https" {
		start = time.Now()
		secured, err := c.guard.secure(ctx, conn, to.url, c.tickets, "h2", "http/1.1")
		if err != nil {
			return nil, err
		}
		conn, facts.TLSMillis = secured, record.Millis(time.Since(start))
		describeTLS(&facts, secured.ConnectionState())
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.connection == nil && to == c.home {
		c.connection = &facts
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
	for i, ip := range to.addresses {
		// An address that swallows packets must leave time for the next.
		deadline, _ := ctx.Deadline()
		attempt, cancel := context.WithTimeout(ctx, time.Until(deadline)/time.Duration(min(len(to.addresses)-i, 2)))
		conn, err = dial(attempt, netip.AddrPortFrom(ip, uint16(port)))
		cancel()
		if err == nil {
			return conn, ip, nil
		}
		if firstErr == nil {
			firstErr = err
		}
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

func (g *Guard) secure(ctx context.Context, conn net.Conn, u address.URL, tickets tls.ClientSessionCache, protocols ...string) (*tls.Conn, error) {
	secured := tls.Client(conn, &tls.Config{
		ServerName: asciiName(u.Name()), RootCAs: g.Roots, NextProtos: protocols, ClientSessionCache: tickets,
	})
	if err := secured.HandshakeContext(ctx); err != nil {
		conn.Close()
		return nil, failure(classifyHandshake(err))
	}
	return secured, nil
}

func describeTLS(facts *record.Connection, state tls.ConnectionState) {
	facts.TLS = tls.VersionName(state.Version)
	days := math.MaxInt
	for _, certificate := range state.VerifiedChains[0] {
		days = min(days, int(time.Until(certificate.NotAfter)/(24*time.Hour)))
	}
	facts.CertificateDays = &days
}

func asciiName(host string) string {
	if ascii, err := idna.Punycode.ToASCII(host); err == nil {
		return ascii
	}
	return host
}

// ownedConn is closed with its client, whatever state net/http left it in.
type ownedConn struct {
	net.Conn
	disown func() bool
}

func (c *Client) own(conn net.Conn) net.Conn {
	return &ownedConn{conn, context.AfterFunc(c.life, func() { conn.Close() })}
}

func (c *ownedConn) Close() error {
	c.disown()
	return c.Conn.Close()
}
