package netguard

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/record"
)

func TestWhatIsRepeated(t *testing.T) {
	for _, c := range []struct {
		status, ceiling, want int
		once                  bool
	}{
		{status: 502, ceiling: 64, want: 3},
		{status: 504, ceiling: 2, want: 2},
		{status: 404, ceiling: 64, want: 1},
		{status: 502, ceiling: 64, want: 1, once: true},
		{status: 429, ceiling: 64, want: 1, once: true},
	} {
		var seen atomic.Int32
		guard := loopbackGuard()
		guard.Retries = 2
		client := serve(t, guard, func(w http.ResponseWriter, _ *http.Request) {
			seen.Add(1)
			w.WriteHeader(c.status)
		})
		client.Ceiling = c.ceiling
		if got, _ := fetch(t, client, Request{Method: http.MethodPost, Once: c.once}); got.Status != c.status || int(seen.Load()) != c.want {
			t.Errorf("%+v: got %+v after %d attempts", c, got, seen.Load())
		}
	}
}

func TestRetryAfter(t *testing.T) {
	const date = "Wed, 21 Oct 2015 07:28:00 GMT"
	for value, want := range map[string]time.Duration{"2": 2 * time.Second, "0.5": time.Second / 2, "Wed, 21 Oct 2015 07:28:30 GMT": 30 * time.Second, date: 0} {
		if got, named := retryAfter(http.Header{"Retry-After": {value}, "Date": {date}}); got != want || !named {
			t.Errorf("%q gives %v", value, got)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringMatching(`-?([0-9]{0,30}(e[0-9]{1,3})?|NaN|Inf|soon)`).Draw(t, "value")
		if got, _ := retryAfter(http.Header{"Retry-After": {value}}); got < 0 {
			t.Fatalf("%q gives %v", value, got)
		}
	})
}

func TestLookupIsRepeatedUnlessTheNameIsMissing(t *testing.T) {
	for missing, want := range map[bool]int{true: 1, false: 3} {
		asked := 0
		guard := &Guard{Timeout: time.Second, Retries: 2, Lookup: func(context.Context, string) ([]netip.Addr, error) {
			asked++
			return nil, &net.DNSError{IsNotFound: missing}
		}}
		if guard.lookup(t.Context(), "mcp.example.test"); asked != want {
			t.Errorf("missing %v: asked %d times, want %d", missing, asked, want)
		}
	}
}

func TestServerThatNeedsTheFullHandshake(t *testing.T) {
	for name, config := range map[string]*tls.Config{
		"post-quantum only": {CurvePreferences: []tls.CurveID{tls.X25519MLKEM768}},
		"HTTP/2 only":       {NextProtos: []string{"h2"}},
	} {
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.Proto) }))
		server.TLS, server.EnableHTTP2 = config, true
		config.VerifyConnection = func(state tls.ConnectionState) error {
			if state.NegotiatedProtocol != "h2" {
				return io.ErrClosedPipe
			}
			return nil
		}
		server.StartTLS()
		defer server.Close()
		guard := loopbackGuard()
		guard.Authorities = NewAuthorities(certificateOf(server))
		u, _ := address.Parse(server.URL)
		client, _ := guard.Open(t.Context(), Site{URL: u, Ceiling: 8})
		defer client.Close(new(record.Visit))
		for _, fresh := range []bool{false, true} {
			if got, body := fetch(t, client, Request{Fresh: fresh}); body != "HTTP/2.0" {
				t.Errorf("%s, fresh %v: got %+v", name, fresh, got)
			}
		}
	}
}

func certificateOf(server *httptest.Server) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
}

func TestSystemAuthoritiesCountBesideTheOperators(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer server.Close()
	u, _ := address.Parse(server.URL)
	for system, want := range map[*x509.CertPool]record.Failure{NewAuthorities(certificateOf(server)).own: "", x509.NewCertPool(): record.FailureUntrusted} {
		guard := loopbackGuard()
		guard.Authorities = &Authorities{own: x509.NewCertPool(), all: func() *x509.CertPool { return system }}
		client, _ := guard.Open(t.Context(), Site{URL: u, Ceiling: 8})
		defer client.Close(new(record.Visit))
		if got, _ := fetch(t, client, Request{}); got.Failure != want {
			t.Errorf("got %+v, want the failure %q", got, want)
		}
	}
}
