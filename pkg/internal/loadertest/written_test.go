//go:build interop

package loadertest

import (
	"bytes"
	"io"
	"os"
	"slices"
	"testing"

	"mcplumb/pkg/plan"
)

// TestRealLoadersTakeExports gives each client a command and a URL, both with a variable.
func TestRealLoadersTakeExports(t *testing.T) {
	real := installClients(t)
	source := map[string]string{"from/.vscode/mcp.json": `{"servers": {
		"local": {"command": "mark", "args": ["a", 8080], "env": {"X": "1", "V": "${env:V}"}},
		"remote": {"type": "http", "url": "$URL/b", "headers": {"X": "${env:V}"}}}}`}
	for client, target := range map[string]string{
		"claude-code": ".mcp.json", "codex": "../../.codex/config.toml", "gemini": ".gemini/settings.json",
		"copilot-cli": "../../.copilot/mcp-config.json", "opencode": "opencode.json",
	} {
		if client != "codex" && os.Getenv("ACCURACY") != "all" {
			continue
		}
		t.Run(client, func(t *testing.T) {
			l := listen(t)
			m := newMachine(t, source, l.URL)
			m.enter(t)
			var notes bytes.Buffer
			if err := plan.Export(t.Context(), plan.ExportOptions{Into: target, Files: []string{"from"}}, nil, io.Discard, &notes); err != nil {
				t.Fatal(err, &notes)
			}
			if got, want := real.load(t, client, m, l), []string{"/b X=v", "a 8080 X=1"}; !slices.Equal(got, want) {
				t.Errorf("the client reached %q, want %q", got, want)
			}
		})
	}
}

// TestRealLoadersTakeRepairs gives each client the cases that it refused, once plan fix says that they load.
func TestRealLoadersTakeRepairs(t *testing.T) {
	if os.Getenv("ACCURACY") != "all" {
		t.Skip("make accuracy runs this")
	}
	real := installClients(t)
	for _, client := range clientNames {
		for _, c := range readCases(t, client) {
			t.Run(client+"/"+c.Name, func(t *testing.T) {
				l := listen(t)
				m := newMachine(t, c.Files, l.URL)
				m.enter(t)
				before := m.expected(t, client, l.URL)
				// What it cannot repair is an error, and is left as it is.
				_ = plan.Fix(t.Context(), plan.FixOptions{Apply: true, Files: []string{m.home}}, io.Discard, io.Discard)
				want := m.expected(t, client, l.URL)
				if slices.Equal(before, want) {
					t.Skip("no repair changes what is loaded")
				}
				if got := real.load(t, client, m, l); !slices.Equal(got, want) {
					t.Errorf("the client reached %q, want %q", got, want)
				}
			})
		}
	}
}
