package shiptest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"mcplumb/pkg/internal/testkit"
)

// loopback is the consent that the test servers need.
const loopback = "--allow-network --allow-local-network"

var stages = []string{"plan", "probe", "sse-observe", "score", "render", "sign"}

// run runs a script that stops at its first failure, and expects this exit code. $ROOT is the checkout.
func run(t *testing.T, code int, script string, env ...string) testkit.Result {
	t.Helper()
	// make passes its own variables down, and those of the make that runs the tests must not count.
	script = "set -e; unset MAKEFLAGS MAKELEVEL PREFIX DESTDIR PROGRAM_PREFIX BIN DIST VERSION\n" + script
	result := testkit.Shell(t, script, append([]string{"ROOT=" + testkit.Root()}, env...)...)
	if result.Code != code {
		t.Fatalf("want exit code %d from\n%s\ngot %s", code, script, result)
	}
	return result
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

// config is an mcpServers file, from pairs of name and URL.
func config(pairs ...string) string {
	var entries []string
	for i := 0; i < len(pairs); i += 2 {
		entries = append(entries, fmt.Sprintf(`%q: {"type": "http", "url": %q}`, pairs[i], pairs[i+1]))
	}
	return "{\"mcpServers\": {\n" + strings.Join(entries, ",\n") + "\n}}\n"
}

// untouched is a server that fails the test if it gets a request.
func untouched(t *testing.T) (url string) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	t.Cleanup(func() {
		server.Close()
		if requests.Load() > 0 {
			t.Errorf("the server got %d requests, and should have got none", requests.Load())
		}
	})
	return server.URL + "/mcp"
}
