package rules

import (
	"cmp"
	"fmt"
	"slices"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

const (
	authSpec     = legacySpec + "basic/authorization"
	resourceSpec = authSpec + "#protected-resource-metadata-discovery-requirements"
	issuerSpec   = authSpec + "#authorization-server-metadata-discovery"
)

const (
	challengeMissingID    ID = "mcp.auth.challenge_missing"
	metadataUnavailableID ID = remote + "authorization.metadata.unavailable"
)

func authorizationRules() []Rule {
	rules := []Rule{{
		ID: remote + "authorization.metadata.invalid", Severity: fail, Clients: stopsAll,
		Summary:  "An OAuth metadata document is invalid",
		Why:      "Clients must discard it, so nobody can sign in.",
		Fix:      "Publish the member with the public https URL, exactly as clients see it.",
		Example:  "resource names the address behind the proxy",
		Citation: resourceSpec,
		Requirements: []string{
			"auth.prm-response", "auth.prm-resource-form", "auth.prm-resource-via-challenge", "auth.prm-resource-via-well-known", "auth.prm-servers",
			"auth.prm-bearer-header", "auth.jwks-https", "auth.as-response", "auth.as-issuer-form", "auth.as-issuer-match", "auth.as-authorization-endpoint",
			"auth.as-token-endpoint", "auth.as-response-types", "auth.as-endpoints-https", "auth.as-endpoints-no-fragment",
		},
		seen: func(v *view) []hit { return append(v.flaws(flawInvalid), v.missingDocuments(true)...) },
	}, {
		ID: metadataUnavailableID, Severity: fail, Clients: stopsAll, Blocking: true,
		Summary:  "An OAuth metadata document cannot be found",
		Why:      "Clients get a 401 and cannot learn where to sign in.",
		Fix:      "Serve the document without authentication at its well-known URL. If the server takes a static key instead, pass that with --header.",
		Example:  "/.well-known/oauth-protected-resource answers 404",
		Citation: resourceSpec, Requirements: []string{"auth.prm-discoverable", "auth.prm-published", "auth.prm-tls", "auth.as-discoverable"},
		seen: func(v *view) []hit { return v.missingDocuments(false) },
	}, {
		ID: "mcp.auth.pkce_missing", Severity: fail, Clients: stopsStrict.blocks(goSDK),
		Summary:  "The authorization server does not advertise PKCE with S256",
		Why:      "Clients refuse to sign in when S256 is not on the list. Without the list, the strict ones do.",
		Fix:      `Support S256, and list it in code_challenge_methods_supported.`,
		Example:  `"code_challenge_methods_supported": ["plain"]`,
		Citation: authSpec + "#authorization-code-protection", Requirements: []string{"auth.as-pkce-advertised", "auth.as-pkce-s256"},
		seen: func(v *view) []hit { return v.flaws(flawPKCE) },
	}, {
		ID: "mcp.auth.identifier_near_miss", Severity: warn, Clients: harmless,
		Summary:  "resource or issuer is almost the expected identifier",
		Why:      "The RFCs compare these character by character, so strict clients refuse what lenient ones accept.",
		Fix:      "Spell the identifier identically everywhere.",
		Example:  "issuer has a final slash that authorization_servers lacks",
		Citation: "https://www.rfc-editor.org/rfc/rfc8414#section-3.3",
		seen:     func(v *view) []hit { return v.flaws(flawNearMiss) },
	}, {
		ID: "mcp.auth.registration_missing", Severity: warn, Clients: leftToLimits,
		Summary:  "Clients cannot register or sign in by themselves",
		Why:      "Each user must obtain a client id by hand, and some clients have no place to enter one.",
		Fix:      "Support the authorization code grant, with client-id metadata documents or dynamic registration.",
		Example:  "No registration_endpoint and no client_id_metadata_document_supported",
		Citation: authSpec + "#client-registration-approaches",
		seen:     func(v *view) []hit { return v.flaws(flawManual) },
	}, {
		ID: "mcp.auth.issuer_broken", Severity: warn, Clients: harmless,
		Summary:  "One of several authorization servers is broken",
		Why:      "Clients take the first issuer and try no other, but a user who picks this one cannot sign in.",
		Fix:      "Repair that authorization server, or remove it from authorization_servers.",
		Example:  "The second of two issuers publishes no metadata",
		Citation: issuerSpec,
		seen:     brokenIssuers,
	}, {
		ID: "mcp.auth.legacy_layout", Severity: warn, Clients: harmless, explains: []ID{challengeMissingID},
		Summary:  "Only the OAuth layout of 2025-03-26 is served",
		Why:      "Clients of later revisions start from the protected-resource document, and may not fall back.",
		Fix:      "Also serve /.well-known/oauth-protected-resource.",
		Example:  "Only /.well-known/oauth-authorization-server exists",
		Citation: resourceSpec,
		seen: func(v *view) []hit {
			a := v.oauth()
			if a == nil || !a.OriginLayout {
				return nil
			}
			h := hit{message: "there is no protected-resource document, only authorization server metadata at the origin, as in 2025-03-26"}
			if a.Challenge.HasMetadata {
				h.fix = "Serve the protected-resource document at the URL that the challenge's resource_metadata names."
			}
			return []hit{h}
		},
	}, {
		ID: challengeMissingID, Severity: warn, Clients: harmless,
		Summary:  "The refusal carries no Bearer challenge",
		Why:      "Some clients start signing in only after a 401 with WWW-Authenticate.",
		Fix:      `Answer 401 with WWW-Authenticate: Bearer resource_metadata="…", and stop any gateway from renaming it.`,
		Example:  "The header arrives as x-amzn-remapped-www-authenticate",
		Citation: resourceSpec, Requirements: []string{"auth.required-401", "auth.challenge-present", "auth.challenge-bearer"},
		seen: challengeMissing,
	}, {
		ID: "mcp.auth.metadata_nonconforming", Severity: info, Clients: harmless,
		Summary:  "The challenge or the metadata departs from its RFC",
		Why:      "Most clients overlook it, but a strict one may not.",
		Fix:      "Correct the named member.",
		Example:  `"scopes_supported": []`,
		Citation: "https://www.rfc-editor.org/rfc/rfc9728#section-3.2",
		Requirements: []string{
			"auth.challenge-grammar", "auth.challenge-no-repeats", "auth.challenge-characters", "auth.prm-no-empty-arrays", "auth.alg-not-none",
			"auth.signed-metadata", "auth.as-no-empty-arrays", "auth.as-signing-algs", "auth.as-oidc-members",
		},
		seen: func(v *view) []hit { return v.flaws(flawMinor) },
	}}
	for i := range rules {
		rules[i].parts = parts{spec.PartAuthorization}
	}
	return slices.Concat(signInRules(), rules, loginRules(), certificateRules(), []Rule{strangerRule})
}

// oauth returns nil when there is nothing to judge: a server with a configured
// key need not offer OAuth at all.
func (v *view) oauth() *record.Authorization {
	a := v.probe.Auth
	if a == nil || v.probe.Credential != nil && a.Resource.Found == "" && !a.Challenge.HasMetadata {
		return nil
	}
	return a
}

// discovered reports whether a client could start signing in.
func (v *view) discovered() bool {
	a := v.oauth()
	return a != nil && ((a.OriginLayout || ready(a.Resource)) && slices.ContainsFunc(a.Issuers, ready) || fallsBack(a))
}

// fallsBack reports whether a client that discards the protected-resource document finds an issuer at the server's origin.
func fallsBack(a *record.Authorization) bool { return a.Fallback != nil && ready(*a.Fallback) }

// ready reports whether a client can use the document.
func ready(d record.Document) bool {
	return d.Found != "" && !slices.ContainsFunc(d.Flaws, preventsSignIn)
}

func preventsSignIn(f record.Flaw) bool {
	class, _ := classifyFlaw(f)
	return class <= flawPKCE && f.Kind != record.FlawNoPKCE && !overlooked(f) || f.Kind == record.FlawExtraSlash
}

func brokenIssuers(v *view) (hits []hit) {
	a := v.oauth()
	if a == nil || !slices.ContainsFunc(a.Issuers, ready) {
		return nil
	}
	for i, issuer := range a.Issuers {
		if ready(issuer) {
			continue
		}
		cause := "its metadata cannot be found"
		if at := slices.IndexFunc(issuer.Flaws, preventsSignIn); at >= 0 {
			_, words := classifyFlaw(issuer.Flaws[at])
			cause = cmp.Or(issuer.Flaws[at].Member, "its metadata") + " " + words
		}
		h := hit{
			subject: fmt.Sprint(i), evidence: record.Evidence{Document: issuerDocument, Position: i + 1},
			message: fmt.Sprintf("issuer %d of %d is not ready: %s", i+1, len(a.Issuers), cause),
		}
		if i == 0 {
			h.severity, h.clients, h.fix = fail, stopsAll, "Repair that authorization server, or list a working one first in authorization_servers."
			h.why = "Clients take the first issuer and try no other, so nobody can sign in."
		}
		hits = append(hits, h)
	}
	return hits
}

func challengeMissing(v *view) []hit {
	a := v.oauth()
	if a == nil || a.Resource.Found == "" {
		return nil
	}
	h := hit{evidence: record.Evidence{Status: a.Stranger.Status, Member: "WWW-Authenticate"}}
	switch c := a.Challenge; {
	case a.Stranger.Status != statusUnauthorized:
		h.message = fmt.Sprintf("a request without a credential got HTTP %d, and not 401", a.Stranger.Status)
		// The SDKs start signing in after a 403 only when it asks for more scope.
		if v.probe.Credential == nil && !v.probe.Connected() && c.Error != record.OAuthInsufficientScope {
			h.severity, h.clients = fail, stopsAll
			h.why = "Clients do not start signing in after this refusal, so nobody gets in."
		}
	case c.Renamed:
		h.message = "a gateway renamed the WWW-Authenticate header, as in x-amzn-remapped-www-authenticate; the well-known URL works"
	case !c.Present:
		h.message = "the 401 has no WWW-Authenticate challenge; the well-known URL works"
	case !c.Bearer && !c.HasMetadata:
		h.message = "the 401's challenge does not offer the Bearer scheme; the well-known URL works"
	default:
		return nil
	}
	return []hit{h}
}
