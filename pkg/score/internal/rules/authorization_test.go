package rules

import (
	"testing"

	"mcplumb/pkg/record"
)

// healthyProtected refuses a client without a credential, and leads it to a sound issuer.
func healthyProtected() *record.Server {
	s := healthyRemote()
	handshakeGets(httpStatus(401))(s)
	s.Probe.Discover = httpStatus(401)
	s.Probe.Auth = &record.Authorization{
		Stranger:  *httpStatus(401),
		Challenge: record.Challenge{Present: true, Bearer: true, HasMetadata: true},
		Resource:  record.Document{Found: record.PlaceChallenge},
		Issuers:   []record.Document{{Found: record.PlaceOAuth}},
	}
	return s
}

func issuerHas(member string, kind record.FlawKind) func(*record.Server) {
	return func(s *record.Server) { s.Probe.Auth.Issuers[0].Flaws = []record.Flaw{{Member: member, Kind: kind}} }
}

func resourceHas(member string, kind record.FlawKind) func(*record.Server) {
	return func(s *record.Server) { s.Probe.Auth.Resource.Flaws = []record.Flaw{{Member: member, Kind: kind}} }
}

func notFound(tried ...record.Exchange) record.Document { return record.Document{Tried: tried} }

func TestAuthorizationRules(t *testing.T) {
	const (
		invalid     = "fail plugin.runtime.remote.authorization.metadata.invalid"
		unavailable = "fail plugin.runtime.remote.authorization.metadata.unavailable"
	)
	checkFacts(t, healthyProtected, []factsCase{
		{name: "another resource", change: resourceHas("resource", record.FlawOtherOrigin), want: invalid, says: "resource names another origin"},
		{name: "no token endpoint", change: issuerHas("token_endpoint", record.FlawMissing), want: invalid, says: "token_endpoint is missing"},
		{name: "no S256", change: issuerHas("code_challenge_methods_supported", record.FlawNoS256), want: "fail mcp.auth.pkce_missing"},
		{name: "a final slash", change: issuerHas("issuer", record.FlawFinalSlash), want: "warn mcp.auth.identifier_near_miss"},
		{name: "no registration", change: issuerHas("registration_endpoint", record.FlawNoClients), want: "warn mcp.auth.registration_missing"},
		{name: "machines only", change: issuerHas("grant_types_supported", record.FlawNoCode), want: "warn mcp.auth.registration_missing", says: "code grant"},
		{name: "an empty array", change: resourceHas("scopes_supported", record.FlawEmptyArray), want: "info mcp.auth.metadata_nonconforming"},
		{name: "the wrong media type", change: resourceHas("", record.FlawMediaType), want: "warn mcp.auth.metadata_nonconforming"},
		{name: "no issuer document", want: unavailable, says: "HTTP 404", change: func(s *record.Server) {
			s.Probe.Auth.Issuers[0] = notFound(*httpStatus(404))
		}},
		{name: "a page in its place", want: invalid, fix: "catch-all", change: func(s *record.Server) {
			s.Probe.Auth.Issuers[0] = notFound(record.Exchange{Status: 200, Media: record.MediaHTML})
		}},
		{name: "a broken second issuer", want: "warn mcp.auth.issuer_broken", says: "issuer 2 of 2", change: func(s *record.Server) {
			s.Probe.Auth.Issuers = append(s.Probe.Auth.Issuers, notFound(*httpStatus(404)))
		}},
		{name: "the layout of 2025-03-26", want: "warn mcp.auth.legacy_layout", change: func(s *record.Server) {
			s.Probe.Auth.Resource, s.Probe.Auth.OriginLayout = notFound(*httpStatus(404)), true
		}},
		{name: "no challenge", want: "warn mcp.auth.challenge_missing", change: func(s *record.Server) {
			s.Probe.Auth.Challenge = record.Challenge{}
		}},
		{name: "a refused credential", want: "fail mcp.auth.credential_refused", says: "HTTP 401", change: func(s *record.Server) {
			s.Probe.Credential = &record.Credential{Sent: true}
		}},
	})
}
