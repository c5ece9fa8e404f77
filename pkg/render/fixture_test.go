package render

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"mcplumb/pkg/internal/testkit"
	"mcplumb/pkg/record"
)

const (
	pass    = record.StatusPass
	warn    = record.StatusWarn
	fail    = record.StatusFail
	skipped = record.StatusSkipped
)

var (
	formats   = []string{"text", "markdown", "json", "findings", "html", "sarif", "junit", "github", "prometheus", "badge-json", "badge-markdown"}
	someDay   = time.Date(2026, 3, 14, 9, 30, 0, 0, time.UTC)
	passedRun = record.Summary{Status: pass, Gate: pass}
	failedRun = record.Summary{Status: fail, Gate: fail}
)

func planned(name string) *record.Server {
	return &record.Server{
		Name: name, Source: &record.Location{Path: ".mcp.json", Line: 3, Client: "claude-code"},
		Plan: record.Plan{
			Transport: record.TransportHTTP, Checks: record.LevelStandard, URL: "https://" + name + ".example.com/mcp",
			NetworkClass: record.NetworkPublicHTTPS, ProbeMethods: []string{"POST initialize", "POST tools/list"}, RequestCeiling: 40,
			ApprovalRequirements: []string{"--allow-network"}, RiskLevel: record.RiskLow, Decision: record.DecisionReview,
			Digest: record.Digest([]byte(name)),
		},
	}
}

func healthy(name string) *record.Server {
	s := planned(name)
	answered := func(millis float64) record.Exchange {
		return record.Exchange{Status: 200, Reply: record.ReplyResult, Millis: millis}
	}
	s.Probe = &record.Probe{
		Visit:      record.Visit{ObservedAt: someDay},
		Connection: &record.Connection{DNSMillis: 4, ConnectMillis: 11, TLSMillis: 24, FirstByteMillis: 38, CertificateDays: new(61)},
		Discover:   new(answered(78)),
		Legacy: &record.Era{
			Handshake: answered(41), Initialized: new(answered(17)), Revision: "2025-11-25", Complete: true,
			Lists: map[string]*record.List{"tools/list": {Last: answered(52)}, "prompts/list": {Last: answered(20)}},
		},
		Revisions: []record.Revision{
			{Revision: "2025-06-18", Listed: true, Accepted: new(false)}, {Revision: "2025-11-25", Listed: true, Accepted: new(true)}, {Revision: "2026-07-28"},
		},
		Tools: make([]record.Tool, 2),
	}
	s.Stream = &record.Stream{Visit: record.Visit{ObservedAt: someDay}, Get: &record.Watch{Exchange: answered(19), OpenMillis: 250}}
	s.Score = &record.Score{Status: pass, Gate: pass, Scorecard: &record.Scorecard{
		Transport: pass, NetworkSafety: pass, Initialize: pass, ContentType: pass, Session: record.SessionValid,
		ProtocolHeaders: pass, Authorization: skipped, Overall: pass,
		Reliability: &record.Reliability{
			GetSSE: pass, SessionPropagation: pass, Resumability: skipped, DisconnectSafety: pass, SessionRestart: skipped, Termination: skipped, Overall: pass,
		},
	}}
	return s
}

func broken(name string) *record.Server {
	s := healthy(name)
	s.Score.Status, s.Score.Gate, s.Score.GateReasons = fail, fail, []string{"fail finding test.affinity"}
	card := s.Score.Scorecard
	card.Overall, card.Reliability.Overall, card.Reliability.SessionPropagation = fail, fail, fail
	s.Score.Findings = []record.Finding{{
		ID: "test.affinity", Severity: record.SeverityFail, Title: "Replicas lack session affinity",
		Message: "A live session was refused on 4 of 8 new connections.", Impact: "Clients lose their session whenever they reconnect.",
		SuggestedFix: "Route by Mcp-Session-Id, or make the server stateless.", Evidence: record.Evidence{Status: 404, Method: "ping"},
		Reference: "https://modelcontextprotocol.io/specification/2025-11-25/basic/transports", Fingerprint: record.Digest([]byte("affinity" + name)),
	}, advice(name)}
	return s
}

func warned(name string) *record.Server {
	s := healthy(name)
	s.Score.Status, s.Score.Scorecard.ContentType, s.Score.Scorecard.Overall = warn, warn, warn
	s.Score.Findings = []record.Finding{{
		ID: "test.media", Severity: record.SeverityWarn, Title: "The media type is unusual", Message: "The reply was labelled as plain text.",
		Impact: "Strict clients refuse it.", SuggestedFix: "Send application/json.", Fingerprint: record.Digest([]byte("media" + name)),
	}}
	return s
}

func advice(name string) record.Finding {
	return record.Finding{
		ID: "test.description", Severity: record.SeverityInfo, Title: "A tool has no description", Message: "Tool 2 has none.",
		Impact: "Models choose tools by it.", SuggestedFix: "Describe each tool.", Fingerprint: record.Digest([]byte("advice" + name)),
	}
}

// unprobed was scored with --plan-only.
func unprobed(name string) *record.Server {
	s := planned(name)
	s.Score = &record.Score{Status: skipped, Gate: pass, Scorecard: &record.Scorecard{Transport: skipped, Initialize: skipped, Overall: skipped}}
	return s
}

func fleet(size int) []*record.Server {
	servers := make([]*record.Server, size)
	for i := range servers {
		build := healthy
		switch {
		case i%17 == 1:
			build = broken
		case i%7 == 2:
			build = warned
		}
		servers[i] = build(fmt.Sprintf("server-%d", i))
		servers[i].Source.Line = 3 + 4*i
		servers[i].Probe.Connection.FirstByteMillis = float64(10 + i*37%400)
	}
	return servers
}

func captureOf(summary *record.Summary, servers ...*record.Server) string {
	return testkit.Framed(record.End{Complete: true, Summary: summary}, testkit.Unframed(servers...))
}

func shard(number, of int, summary *record.Summary, servers ...*record.Server) string {
	shards := &record.Shards{Have: []int{number}, Of: of, PlanDigest: "sha256:whole"}
	return testkit.Framed(record.End{Complete: true, Partial: true, Shards: shards, Summary: summary}, testkit.Unframed(servers...))
}

// withSource puts a config file behind the begin record.
func withSource(stream string) string {
	source := record.Source{Path: ".mcp.json", Score: &record.Score{Status: pass, Gate: pass}}
	return strings.Replace(stream, "\n", "\n"+testkit.Line(record.KindSource, source), 1)
}

type result struct {
	out, messages string
	code          int
}

func run(opts Options, input string) result {
	var out, messages bytes.Buffer
	err := Run(context.Background(), opts, strings.NewReader(input), &out, &messages)
	code := 0
	if errors.Is(err, record.ErrGateFailed) {
		code = 1
	} else if err != nil {
		code = 2
		messages.WriteString(err.Error())
	}
	return result{out.String(), messages.String(), code}
}

func rendered(format, input string) string { return run(Options{Format: format}, input).out }

func save(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o640); err != nil {
		t.Fatal(err)
	}
	return path
}

// expect checks that text holds each piece, in this order.
func expect(t *testing.T, text string, pieces ...string) {
	t.Helper()
	rest := text
	for _, piece := range pieces {
		var found bool
		if _, rest, found = strings.Cut(rest, piece); !found {
			t.Fatalf("%q is missing, or out of order, in:\n%.6000s", piece, text)
		}
	}
}

func refute(t *testing.T, text string, pieces ...string) {
	t.Helper()
	for _, piece := range pieces {
		if at := strings.Index(text, piece); at >= 0 {
			t.Errorf("%q must not appear, but does: %s", piece, text[max(0, at-200):min(len(text), at+200)])
		}
	}
}
