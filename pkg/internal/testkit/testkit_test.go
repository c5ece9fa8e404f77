package testkit

import (
	"net"
	"net/http"
	"net/url"
	"testing"
)

func TestServerStopsWithItsTest(t *testing.T) {
	var endpoint string
	t.Run("running", func(t *testing.T) {
		endpoint = GoServer(t, "gosdk-auth", "TEST_TOKEN=open-sesame")
		response, err := http.Get(endpoint)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		if response.StatusCode != http.StatusUnauthorized {
			t.Errorf("a request without the token got %s", response.Status)
		}
	})
	parsed, err := url.Parse(endpoint)
	if err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", parsed.Host)
	if err != nil {
		t.Fatalf("the server still holds its port: %v", err)
	}
	listener.Close()
}
