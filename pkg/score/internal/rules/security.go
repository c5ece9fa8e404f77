package rules

import (
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

const deletedSessionAcceptedID ID = "mcp.session.deleted_not_404"

// securityRules judge the wrong requests of the full level that a server must turn away.
func securityRules() []Rule {
	return []Rule{{
		ID: "mcp.security.foreign_origin_served", Severity: warn, Clients: harmless,
		Summary:  "A request from a foreign Origin is served",
		Why:      "A web page can then use the server through its visitor's browser.",
		Fix:      "Answer 403 unless Origin is absent or on an allow-list.",
		Example:  "Origin: https://mcplumb.invalid gets a result",
		Citation: legacySpec + "basic/transports#security-warning", Requirements: []string{"http.origin-checked"},
		seen: func(v *view) []hit {
			return v.eachTrial(func(_ *record.Era, _ record.Trial, e *record.Exchange) []hit {
				hits := when(e.Accepted(), "POST", e, "a request with a foreign Origin was served")
				local := v.Plan.NetworkClass == record.NetworkLoopbackHTTP || v.Plan.NetworkClass == record.NetworkLoopbackHTTPS
				if hits != nil && local && v.probe.Auth == nil {
					hits[0].severity, hits[0].message = fail, hits[0].message+", by a local server without authentication"
					hits[0].why = "Any web page that its user visits can then use the server."
				}
				return hits
			}, record.TrialForeignOrigin)
		},
	}, {
		ID: "mcp.security.made_up_token_accepted", Severity: fail, Clients: harmless, parts: parts{spec.PartAuthorization},
		Summary:  "A made-up bearer token is accepted",
		Why:      "The server demands a token but does not check it, so it is open to anyone.",
		Fix:      "Verify each token's signature, expiry and audience, and answer 401 otherwise.",
		Example:  "The middleware only checks that the header is present",
		Citation: authSpec + "#token-handling", Requirements: []string{"auth.bad-token-401"},
		seen: func(v *view) []hit {
			if a := v.probe.Auth; a != nil && a.MadeUpToken.Admitted() {
				return []hit{about("POST", a.MadeUpToken, "a handshake is refused without a token, but served with a made-up one")}
			}
			return nil
		},
	}, {
		ID: "mcp.auth.bad_token_not_401", Severity: warn, Clients: hampersAll, parts: parts{spec.PartAuthorization},
		Summary:  "A bad token does not get 401",
		Why:      "Clients refresh a token, or sign in again, only after a 401. Once a token expires, they stay broken.",
		Fix:      `Catch every error from verifying a token, and answer 401 with WWW-Authenticate: Bearer error="invalid_token".`,
		Example:  "The JWT library throws on a made-up token, and the server answers 500",
		Citation: authSpec + "#token-handling",
		seen: func(v *view) []hit {
			a := v.probe.Auth
			if a == nil || a.MadeUpToken == nil || throttled(*a.MadeUpToken) || a.MadeUpToken.Failure == record.FailureOutOfBudget || a.MadeUpToken.Admitted() || a.MadeUpToken.Status == a.Stranger.Status {
				return nil
			}
			e := a.MadeUpToken
			// A server that takes a fixed key has nothing to refresh, and may refuse a wrong one as it likes.
			wrong := e.Status != statusUnauthorized && (v.oauth() != nil || down(e))
			return when(wrong, "POST", e, "a request with a made-up token "+outcome(e)+", and not 401")
		},
	}, {
		ID: deletedSessionAcceptedID, Severity: fail, Clients: harmless, parts: parts{spec.PartTermination},
		Summary:  "A deleted session does not get 404",
		Why:      "Clients start a new session only after a 404, and an id that still works was never really revoked.",
		Fix:      "Forget the session on DELETE, and answer its id with 404.",
		Example:  "An unknown session answers 400",
		Citation: sessionSpec, Requirements: []string{"session.ended-404"},
		seen: func(v *view) []hit {
			return v.eachTrial(func(_ *record.Era, name record.Trial, e *record.Exchange) []hit {
				hits := trialHit(e.Status != statusNotFound, name, e, "")
				if hits != nil && !e.Accepted() { // it was revoked, so this is no security fault
					hits[0].severity, hits[0].fix = warn, "Answer an unknown session id with 404, which tells clients to start a new session."
					hits[0].why = "The session was revoked, but clients start a new one only after a 404."
				}
				return hits
			}, record.TrialDeletedSession)
		},
	}, {
		ID: "mcp.http.version_header_ignored", Severity: warn, Clients: harmless, parts: parts{spec.PartProtocolHeaders},
		Summary:  "An invalid MCP-Protocol-Version is accepted",
		Why:      "The client and the server may then follow different revisions without noticing.",
		Fix:      "Answer 400 to a version that the server does not support.",
		Example:  "MCP-Protocol-Version: 1999-01-01 gets a result",
		Citation: legacySpec + "basic/transports#protocol-version-header", Requirements: []string{"http.version-header-invalid"},
		seen: trials((*record.Exchange).Answered, record.TrialBadVersionHeader),
	}, {
		ID: "mcp.modern.contradiction_accepted", Severity: fail, Clients: harmless, parts: parts{spec.PartProtocolHeaders},
		Summary:  "A 2026-07-28 request that must be refused is served",
		Why:      "Gateways route and authorize by the headers, so a body that differs from them gets past their rules.",
		Fix:      "Refuse with 400: error -32020 for headers, -32022 for a version, and -32602 for _meta.",
		Example:  "Mcp-Method: prompts/list on a tools/list request",
		Citation: modernSpec + "basic/transports/streamable-http#server-validation",
		Requirements: []string{
			"modern.version-header-mismatch", "modern.version-header-missing", "modern.method-header-missing", "modern.method-header-mismatch",
			"modern.header-value-case", "modern.header-bad-characters", "modern.version-unsupported", "modern.meta-required", "modern.stateless",
		},
		seen: func(v *view) []hit {
			return v.eachTrial(func(era *record.Era, name record.Trial, e *record.Exchange) []hit {
				// A server that also serves legacy clients cannot demand a header that the oldest never send.
				allowed := era != v.probe.Modern || name == record.TrialNoVersionHeader && v.probe.Legacy.Ready()
				hits := trialHit(e.Answered() && !allowed, name, e, "")
				switch {
				case hits == nil:
				case name == record.TrialUnknownVersion: // neither of these two gets past a gateway's rules
					hits[0].severity, hits[0].fix = warn, "Refuse a version that the server lacks with error -32022, and over HTTP with 400."
					hits[0].why = "The client and the server may then follow different revisions without noticing."
				case name == record.TrialNoMeta:
					hits[0].severity, hits[0].fix = warn, "Refuse a request whose _meta lacks clientCapabilities with error -32602, and over HTTP with 400."
					hits[0].why = "The server then acts without knowing what the client can do."
				default:
					hits[0].subject = "headers" // one missing check lets them all through
					hits[0].fix = "Compare Mcp-Method and MCP-Protocol-Version with the body, and refuse a missing or different one with 400 and error -32020."
				}
				return hits
			}, record.TrialMethodMismatch, record.TrialVersionMismatch, record.TrialNoVersionHeader, record.TrialNoMethodHeader,
				record.TrialMethodCase, record.TrialMethodCharacters, record.TrialUnknownVersion, record.TrialNoMeta)
		},
	}, {
		ID: "mcp.http.cors_incomplete", Severity: warn, Clients: harmless,
		Summary:  "CORS is on, but not for the MCP headers",
		Why:      "Clients in a browser fail at the preflight, or cannot read their session id.",
		Fix:      "Allow Content-Type and the Mcp-* request headers, and expose Mcp-Session-Id.",
		Example:  "Access-Control-Allow-Origin: *, and no Access-Control-Expose-Headers",
		Citation: "https://fetch.spec.whatwg.org/#http-cors-protocol",
		seen: func(v *view) []hit {
			return v.eachTrial(func(_ *record.Era, _ record.Trial, e *record.Exchange) []hit {
				if e.Sign == record.SignCORSSession {
					return []hit{about("POST", e, "CORS is on, but Access-Control-Expose-Headers hides Mcp-Session-Id")}
				}
				return when(e.Sign == record.SignCORSHeaders, "OPTIONS", e, "CORS is on, but Access-Control-Allow-Headers refuses the MCP headers")
			}, record.TrialPreflight)
		},
	}}
}
