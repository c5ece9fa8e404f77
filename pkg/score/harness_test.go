package score

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"mcplumb/pkg/internal/testkit"
	"mcplumb/pkg/record"
)

const (
	inconclusiveID = "plugin.runtime.remote.reliability.get.inconclusive"
	getStatusID    = "plugin.runtime.remote.reliability.get.failed"
	sessionID      = "plugin.runtime.remote.session.invalid"
	noConsentID    = "plugin.runtime.remote.network_not_approved"
)

type change func(*record.Server)

// healthy is the record of a sound server at the standard level, after the changes.
func healthy(name string, changes ...change) *record.Server {
	answered := record.Exchange{Status: 200, Media: record.MediaJSON, Reply: record.ReplyResult, Millis: 1.25}
	visit := record.Visit{ObservedAt: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC), Requests: 8, Millis: 12.5}
	era := func() *record.Era {
		return &record.Era{
			Handshake: answered, Revision: "2025-11-25", Session: record.SessionValid,
			Initialized: &record.Exchange{Status: 202}, Complete: true, Capabilities: []string{"tools"},
		}
	}
	server := &record.Server{
		Name:   name,
		Source: &record.Location{Path: ".mcp.json", Line: 3},
		Plan: record.Plan{
			Transport: record.TransportHTTP, Checks: record.LevelStandard, URL: "https://" + name + ".example.com/mcp",
			NetworkClass: record.NetworkPublicHTTPS, ApprovalRequirements: []string{"--allow-network"},
			ProbeMethods: []string{"POST server/discover", "POST initialize", "POST notifications/initialized", "POST tools/list", "GET stream"},
			RiskLevel:    record.RiskLow, Decision: record.DecisionReview, Digest: record.Digest([]byte(name)),
		},
		Probe: &record.Probe{
			Visit: visit, Transport: record.TransportHTTP, Legacy: era(),
			Connection: &record.Connection{Address: record.AddressPublic, HTTP: "1.1", TLS: "1.3", CertificateDays: new(80), TLSMillis: 3.5},
			Discover:   &record.Exchange{Status: 400, Media: record.MediaJSON, Reply: record.ReplyError, Code: -32601},
			Summary:    &record.CatalogSummary{Tokens: 300},
			Tools:      []record.Tool{tool("read"), tool("search"), tool("write")},
		},
		Stream: &record.Stream{Visit: visit, Legacy: era(), Get: &record.Watch{
			Exchange: record.Exchange{Status: 200, Media: record.MediaSSE}, Ended: record.EndedByClient, OpenMillis: 300, Beside: &answered, After: &answered,
		}},
	}
	server.Probe.Legacy.Lists = map[string]*record.List{"tools/list": {Last: answered, Pages: 1, Items: 3, Bytes: 900}}
	for _, apply := range changes {
		apply(server)
	}
	return server
}

func tool(name string) record.Tool {
	digest := func(part string) string { return record.Digest([]byte(part + name)) }
	return record.Tool{
		NameDigest: digest(""), SchemaDigest: digest("schema"), DescriptionDigest: digest("description"),
		Facts: &record.ToolFacts{NameLength: len(name), Tokens: 100},
	}
}

func streamCloses(s *record.Server) { s.Stream.Get.Ended = record.EndedByServer }
func streamRefused(s *record.Server) {
	s.Stream.Get = &record.Watch{Exchange: record.Exchange{Failure: record.FailureTimeout}}
}
func badSession(s *record.Server) { s.Probe.Legacy.Session, s.Stream = record.SessionInvalid, nil }
func unobserved(s *record.Server) { s.Stream = nil }
func planned(s *record.Server)    { s.Probe, s.Stream = nil, nil }
func disabled(s *record.Server)   { s.Plan.Enabled, s.Probe, s.Stream = new(false), nil, nil }
func noConsent(s *record.Server) {
	s.Probe, s.Stream = &record.Probe{Visit: record.Visit{Refusal: &record.Refusal{Reason: record.RefusedNetwork}}}, nil
}
func throttled(s *record.Server) {
	s.Probe, s.Stream = &record.Probe{Visit: record.Visit{Throttled: 1}, Legacy: &record.Era{Handshake: record.Exchange{Status: 429}}}, nil
}

func frame(records string) string {
	return testkit.Framed(record.End{Complete: true}, records)
}

func captureOf(servers ...*record.Server) string { return frame(testkit.Unframed(servers...)) }

type result struct {
	stdout, stderr string
	code           int
	// scores has those of the sources and servers, in order.
	scores []*record.Score
	end    record.End
}

func run(t *testing.T, opts Options, input string) result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	err := Run(t.Context(), opts, strings.NewReader(input), &stdout, &stderr)
	r := result{stdout: stdout.String(), stderr: stderr.String()}
	if err != nil {
		r.stderr, r.code = r.stderr+err.Error(), 2
	}
	if errors.Is(err, record.ErrGateFailed) {
		r.code = 1
	}
	for text := range strings.Lines(r.stdout) {
		var scored struct{ Score *record.Score }
		if err := errors.Join(json.Unmarshal([]byte(text), &scored), json.Unmarshal([]byte(text), &r.end)); err != nil {
			t.Fatal(err)
		}
		if scored.Score != nil {
			r.scores = append(r.scores, scored.Score)
		}
	}
	return r
}

// expect checks the exit code, and that the output or the messages hold each text.
func (r result) expect(t *testing.T, code int, texts ...string) result {
	t.Helper()
	if r.code != code || slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(r.stdout+r.stderr, text) }) {
		t.Fatalf("got exit %d, want %d and %q\n%s%s", r.code, code, texts, r.stdout, r.stderr)
	}
	return r
}

func saved(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// find returns the first finding of a rule, or nil.
func find(findings []record.Finding, id string) *record.Finding {
	if i := slices.IndexFunc(findings, func(f record.Finding) bool { return f.ID == id }); i >= 0 {
		return &findings[i]
	}
	return nil
}
