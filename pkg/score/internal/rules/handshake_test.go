package rules

import (
	"testing"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

func TestHandshakeRules(t *testing.T) {
	failsWith := func(failure record.Failure) func(*record.Server) {
		return handshakeGets(&record.Exchange{Failure: failure})
	}
	const failed = "fail " + remote
	checkFacts(t, healthyRemote, []factsCase{
		{name: "silent", change: failsWith(record.FailureTimeout), want: failed + "transport.timeout"},
		{name: "endless", change: failsWith(record.FailureTooLarge), want: failed + "transport.response_too_large"},
		{name: "expired", change: failsWith(record.FailureExpired), want: failed + "transport.failed", says: "expired", fix: "Renew"},
		{name: "404", change: handshakeGets(httpStatus(404)), want: failed + "http_status.invalid", fix: "path"},
		{name: "502", change: handshakeGets(httpStatus(502)), want: failed + "http_status.invalid", fix: "behind the proxy"},
		{name: "a page", change: handshakeGets(&record.Exchange{Status: 200, Media: record.MediaHTML}), want: failed + "content_type.invalid", says: "HTML"},
		{name: "an error", change: handshakeGets(httpError(200, -32603)), want: failed + "initialize.invalid", says: "-32603"},
		{name: "no serverInfo", want: failed + "initialize.invalid", says: "/result/serverInfo", change: func(s *record.Server) {
			handshakeGets(httpResult())(s)
			s.Probe.Legacy.Missing = "/result/serverInfo"
		}},
		{name: "a bad session id", want: failed + "session.invalid", change: func(s *record.Server) {
			handshakeGets(httpResult())(s)
			s.Probe.Legacy.Session = record.SessionInvalid
		}},
		{name: "initialized is refused", want: failed + "initialized.failed", says: "HTTP 500", change: func(s *record.Server) {
			handshakeGets(httpResult())(s)
			s.Probe.Legacy.Initialized = httpStatus(500)
		}},
		{name: "a newer revision", change: func(s *record.Server) { s.Probe.Legacy.Revision = "2031-01-01" }, want: "fail mcp.conformance.protocol.unknown_newer"},
		{name: "2026-07-28 in an older capture", change: func(s *record.Server) { s.Probe.Legacy.Revision = spec.Rev20260728 }, want: failed + "initialize.invalid", fix: "server/discover"},
		{name: "today's capabilities are refused", change: trialGets(record.TrialClientCapabilities, httpStatus(400)), want: "fail mcp.handshake.capabilities_refused"},
		{name: "discover is ignored", change: func(s *record.Server) { s.Probe.Discover = &record.Exchange{Failure: record.FailureTimeout} }, want: "fail mcp.discover.ignored"},
		{name: "discover gets 500", change: func(s *record.Server) { s.Probe.Discover = httpStatus(500) }, want: "warn mcp.discover.ignored"},
		{name: "id 0 is refused", change: trialGets(record.TrialIDZero, httpStatus(202)), want: "fail mcp.handshake.id_zero_refused"},
		{name: "a listed revision is refused", want: "warn mcp.version.no_counter_offer", says: spec.Rev20250618, change: func(s *record.Server) {
			s.Probe.Revisions = append(s.Probe.Revisions, record.Revision{Revision: spec.Rev20250618, Listed: true, Accepted: new(false)})
		}},
	})
}
