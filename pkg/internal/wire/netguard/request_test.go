package netguard

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/record"
)

func loopbackGuard() *Guard {
	return &Guard{Policy: address.Policy{Loopback: true}, Timeout: 10 * time.Second, PerHost: 16}
}

// serve starts a server, and returns a client for it.
func serve(t *testing.T, g *Guard, handler http.HandlerFunc) *Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	u, _ := address.Parse(server.URL)
	client, refusal := g.Open(t.Context(), Site{URL: u, Ceiling: 64})
	if refusal != "" {
		t.Fatal(refusal)
	}
	t.Cleanup(func() { client.Close(new(record.Visit)) })
	return client
}

func fetch(t *testing.T, c *Client, request Request) (record.Exchange, string) {
	response := c.Do(t.Context(), request)
	body, _ := io.ReadAll(response)
	response.Close()
	return response.Exchange, string(body)
}

func TestCredentialsGoOnlyOnSignedInRequests(t *testing.T) {
	c := serve(t, loopbackGuard(), func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, r.Header.Get("X-Team")+"/"+r.Header.Get("X-Key"))
	})
	c.Headers, c.Credentials = http.Header{"X-Team": {"team"}}, http.Header{"X-Key": {"key"}}
	for want, request := range map[string]Request{"team/key": {SignedIn: true}, "team/": {}, "/": {Anonymous: true}} {
		if _, got := fetch(t, c, request); got != want {
			t.Errorf("the server saw %q, want %q", got, want)
		}
	}
}

func TestRedirectIsFollowedOnce(t *testing.T) {
	c := serve(t, loopbackGuard(), func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			http.Redirect(w, r, "/next", http.StatusTemporaryRedirect)
		}
	})
	for i, step := range []struct {
		follow           bool
		status, requests int
	}{{false, 307, 1}, {true, 200, 3}, {true, 200, 4}, {false, 307, 5}} {
		if got, _ := fetch(t, c, Request{Follow: step.follow}); got.Status != step.status || c.requests != step.requests {
			t.Errorf("step %d: got %+v after %d requests", i, got, c.requests)
		}
	}
}

func TestBodyLimit(t *testing.T) {
	c := serve(t, loopbackGuard(), func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, strings.Repeat("x", 100)) })
	for limit, want := range map[int]record.Failure{100: "", 99: record.FailureTooLarge} {
		if got, _ := fetch(t, c, Request{Limit: limit}); got.Failure != want {
			t.Errorf("with a limit of %d, got %+v", limit, got)
		}
	}
}

func TestCeilingKeepsRoomForDelete(t *testing.T) {
	c := serve(t, loopbackGuard(), func(http.ResponseWriter, *http.Request) {})
	c.Ceiling = 8
	for range 7 {
		fetch(t, c, Request{})
	}
	get, _ := fetch(t, c, Request{})
	deletion, _ := fetch(t, c, Request{Method: http.MethodDelete})
	if get.Failure != record.FailureOutOfBudget || !deletion.Accepted() {
		t.Errorf("GET gave %+v, and DELETE %+v", get, deletion)
	}
}
