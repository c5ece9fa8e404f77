package rules

import (
	"testing"

	"mcplumb/pkg/record"
)

func TestRefusalRules(t *testing.T) {
	const malformed = "warn mcp.rpc.refusal_malformed"
	checkFacts(t, healthyRemote, []factsCase{
		{name: "the right error", change: trialGets(record.TrialUnknownMethod, httpError(200, -32601))},
		{name: "another error", change: trialGets(record.TrialUnknownMethod, httpError(200, -32602)), want: malformed, says: "-32601"},
		{name: "a result", change: trialGets(record.TrialUnknownMethod, httpResult()), want: "warn mcp.rpc.nonsense_accepted"},
		{name: "bad JSON gets a plain 400", change: trialGets(record.TrialBadJSON, httpStatus(400))},
		{name: "a chunked body is read", change: trialGets(record.TrialChunked, httpResult())},
		{name: "a chunked body is refused", change: trialGets(record.TrialChunked, httpStatus(411)), want: "warn mcp.http.chunked_refused"},
		{name: "a string id is refused", change: trialGets(record.TrialStringID, httpStatus(500)), want: "warn mcp.rpc.valid_request_refused", fix: "Java"},
		{name: "a string id meets a dead replica", change: trialGets(record.TrialStringID, httpStatus(502))},
		{name: "no replay", change: trialGets(record.TrialReplay, httpStatus(400)), want: "warn mcp.stream.replay_refused"},
	})
	checkFacts(t, healthyDualEra, []factsCase{
		{name: "the right error with 200", change: trialGets(record.TrialUnknownMethod, httpError(200, -32601)), want: malformed, says: "HTTP 404"},
		{name: "clientInfo is demanded", change: trialGets(record.TrialNoClientInfo, httpError(400, -32602)), want: "warn mcp.rpc.valid_request_refused"},
	})
}

func TestSecurityRules(t *testing.T) {
	servesOrigin := trialGets(record.TrialForeignOrigin, httpResult())
	checkFacts(t, healthyRemote, []factsCase{
		{name: "a foreign Origin is refused", change: trialGets(record.TrialForeignOrigin, httpStatus(403))},
		{name: "a foreign Origin is served", change: servesOrigin, want: "warn mcp.security.foreign_origin_served"},
		{name: "the same on loopback", want: "fail mcp.security.foreign_origin_served", says: "local", change: func(s *record.Server) {
			servesOrigin(s)
			s.Plan.NetworkClass = record.NetworkLoopbackHTTP
		}},
		{name: "a deleted session is gone", change: trialGets(record.TrialDeletedSession, httpStatus(404))},
		{name: "a deleted session works", change: trialGets(record.TrialDeletedSession, httpResult()), want: "fail mcp.session.deleted_not_404"},
		{name: "a deleted session gets 400", change: trialGets(record.TrialDeletedSession, httpStatus(400)), want: "warn mcp.session.deleted_not_404"},
		{name: "any version header", change: trialGets(record.TrialBadVersionHeader, httpResult()), want: "warn mcp.http.version_header_ignored"},
		{name: "CORS hides the session", change: trialGets(record.TrialPreflight, &record.Exchange{Status: 204, Sign: record.SignCORSSession}), want: "warn mcp.http.cors_incomplete"},
	})
	checkFacts(t, healthyDualEra, []factsCase{
		{name: "Mcp-Method is ignored", change: trialGets(record.TrialMethodMismatch, httpResult()), want: "fail mcp.modern.contradiction_accepted"},
		{name: "no version header, beside legacy clients", change: trialGets(record.TrialNoVersionHeader, httpResult())},
	})
}
