package netguard

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"math"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/steady"
	"mcplumb/pkg/record"
)

// errNeedsFullTLS is a handshake that may have failed only because it offered or trusted less than real clients do.
var errNeedsFullTLS = errors.New("the server refused a reduced TLS handshake")

// Authorities are the operator's own. Reading the system's takes longer than a
// handshake, so those are added only once these have not sufficed.
type Authorities struct {
	own          *x509.CertPool
	all          func() *x509.CertPool
	insufficient atomic.Bool
}

// NewAuthorities returns nil when pem holds no certificate.
func NewAuthorities(pem []byte) *Authorities {
	own := x509.NewCertPool()
	if !own.AppendCertsFromPEM(pem) {
		return nil
	}
	return &Authorities{own: own, all: sync.OnceValue(func() *x509.CertPool {
		pool, err := x509.SystemCertPool()
		if err != nil {
			return own.Clone()
		}
		pool.AppendCertsFromPEM(pem)
		return pool
	})}
}

func (g *Guard) tlsConfig(u address.URL) *tls.Config {
	config := &tls.Config{ServerName: asciiName(u.Name())}
	if a := g.Authorities; a != nil && (a.insufficient.Load() || g.Proxy != nil) {
		config.RootCAs = a.all()
	} else if a != nil {
		config.RootCAs = a.own
	}
	return config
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
	if a := c.guard.Authorities; a != nil && config.RootCAs == a.own && (err == failure(record.FailureUntrusted) || err == failure(record.FailureExpired)) {
		a.insufficient.Store(true)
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
