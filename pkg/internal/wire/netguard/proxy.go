package netguard

import (
	"bufio"
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/record"
)

// Proxy is an HTTP proxy that the operator named.
type Proxy struct {
	URL address.URL
	// Login is "user:password", or empty.
	Login string
}

// vetProxy applies the address policy to the proxy itself. The operator named
// it, so it may be a literal and speak plain http.
func (g *Guard) vetProxy(ctx context.Context) (*destination, record.RefusalReason) {
	found := g.resolve(ctx, g.Proxy.URL)
	for _, ip := range found.addresses {
		if reason := g.Policy.RefusesAddress(ip); reason != "" {
			return nil, reason
		}
	}
	return &destination{url: g.Proxy.URL, answer: found, isProxy: true}, ""
}

// tunnel asks the proxy for the checked address, never for the name.
func (g *Guard) tunnel(ctx context.Context, to netip.AddrPort) (net.Conn, error) {
	proxy, refusal := g.vetProxy(ctx)
	if refusal != "" {
		return nil, failure(record.FailureProxy)
	}
	conn, _, err := g.dialAny(ctx, proxy)
	if err == nil && proxy.url.Scheme == "https" {
		conn, err = g.secure(ctx, conn, g.tlsConfig(proxy.url))
	}
	if err != nil {
		return nil, failure(record.FailureProxy)
	}
	status := g.Proxy.requestTunnel(ctx, conn, to)
	if status/100 == 2 {
		return conn, nil
	}
	conn.Close()
	if status == http.StatusProxyAuthRequired {
		return nil, failure(record.FailureProxyLogin)
	}
	return nil, failure(record.FailureProxy)
}

// requestTunnel returns the proxy's status, or 0.
func (p *Proxy) requestTunnel(ctx context.Context, conn net.Conn, to netip.AddrPort) int {
	request := fmt.Sprintf("CONNECT %s HTTP/1.1\r\nHost: %[1]s\r\n", to)
	if p.Login != "" {
		request += "Proxy-Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte(p.Login)) + "\r\n"
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	if _, err := io.WriteString(conn, request+"\r\n"); err != nil {
		return 0
	}
	response, err := http.ReadResponse(bufio.NewReader(io.LimitReader(conn, maxHeaderBytes)), &http.Request{Method: http.MethodConnect})
	if err != nil {
		return 0
	}
	return response.StatusCode
}
