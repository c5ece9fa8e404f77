package render

import (
	"io"
	"testing"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/report"
)

func TestServersOfOneNameKeepTheirOwnTools(t *testing.T) {
	for name, tellApart := range map[string]func(*record.Server){
		"two files":  func(s *record.Server) { s.Source.Path = ".cursor/mcp.json" },
		"two scopes": func(s *record.Server) { s.Source.Scope = "project" },
		"two URLs":   func(s *record.Server) { s.Plan.URL += "/other" },
	} {
		listed, unlisted, other := healthy("s"), healthy("s"), healthy("s")
		unlisted.Probe.Tools, unlisted.Probe.Legacy.Lists = nil, nil // as in a run without the credential
		tellApart(other)
		last := save(t, "run.ndjson", captureOf(&passedRun, listed, other))
		for now, want := range map[*record.Server]bool{listed: false, unlisted: true} {
			r, err := report.Loader{Streams: cli.Streams{Err: io.Discard}}.Load(t.Context(), []string{save(t, "now.ndjson", captureOf(&passedRun, now, other))})
			if err != nil {
				t.Fatal(err)
			}
			if got := holdsMore(last, r); got != want {
				t.Errorf("%s: got %v, want %v", name, got, want)
			}
		}
	}
}
