package netguard

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"math"
	"net"
	"time"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/steady"
	"mcplumb/pkg/record"
)

// errNeedsFullTLS is a handshake that may have failed only because it offered less than real clients do.
var errNeedsFullTLS = errors.New("the server refused a reduced TLS handshake")

func (g *Guard) tlsConfig(u address.URL) *tls.Config {
	return &tls.Config{ServerName: asciiName(u.Name()), RootCAs: g.Roots}
}

// tlsConfig offers the post-quantum key exchange on the first connection only, since it doubles the cost of a handshake.
// The others offer P-256, which every server must support, and which Go computes faster than X25519.
func (c *Client) tlsConfig(to *destination, offerHTTP2 bool) *tls.Config {
	config := c.guard.tlsConfig(to.url)
	config.ClientSessionCache, config.NextProtos = c.tickets, []string{"http/1.1"}
	if offerHTTP2 {
		config.NextProtos = []string{"h2", "http/1.1"}
	}
	if to == c.home && c.reached.Load() && !c.needsFullTLS.Load() && !c.distrustsConnections.Load() {
		config.CurvePreferences = []tls.CurveID{tls.CurveP256, tls.CurveP384}
	}
	if c.ClientCertificate != nil {
		config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
			return cmp.Or(c.ClientCertificate(to.url.Origin()), &tls.Certificate{}), nil
		}
	}
	return config
}

func (c *Client) handshake(ctx context.Context, to *destination, socket net.Conn, offerHTTP2 bool) (*tls.Conn, error) {
	config := c.tlsConfig(to, offerHTTP2)
	secured, err := c.guard.secure(ctx, socket, config)
	if config.CurvePreferences != nil && err == failure(record.FailureTLS) {
		c.needsFullTLS.Store(true)
		return nil, errNeedsFullTLS
	}
	return secured, err
}

// secure allows for a cold start. A request that has less time gives up by itself.
func (g *Guard) secure(ctx context.Context, conn net.Conn, config *tls.Config) (*tls.Conn, error) {
	ctx, cancel := steady.WithTimeout(ctx, g.startTime())
	defer cancel()
	secured := tls.Client(conn, config)
	if err := secured.HandshakeContext(ctx); err != nil {
		conn.Close()
		return nil, failure(classifyHandshake(cmp.Or(context.Cause(ctx), err)))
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
