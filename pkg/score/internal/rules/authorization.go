package rules

import (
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

const challengeMissingID ID = "mcp.auth.challenge_missing"

func authorizationRules() []Rule {
	rules := []Rule{{
		ID: "mcp.auth.credential_refused", Severity: fail, Blocking: true,
		Summary:  "The server refused the supplied credential",
		Why:      "Nothing behind the sign-in could be checked.",
		Fix:      "Check that the credential is current, is meant for this server, and has the scopes that it needs.",
		Example:  "An expired token gets 401",
		Citation: authSpec + "#token-handling",
		seen:     credentialRefused,
	}, {
		ID: remote + "authorization.metadata.invalid", Severity: fail,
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
		ID: remote + "authorization.metadata.unavailable", Severity: fail, Blocking: true,
		Summary:  "An OAuth metadata document cannot be found",
		Why:      "Clients get a 401 and cannot learn where to sign in.",
		Fix:      "Serve the document without authentication at its well-known URL. If the server takes a static key instead, pass that with --header.",
		Example:  "/.well-known/oauth-protected-resource answers 404",
		Citation: resourceSpec, Requirements: []string{"auth.prm-discoverable", "auth.prm-published", "auth.prm-tls", "auth.as-discoverable"},
		seen: func(v *view) []hit { return v.missingDocuments(false) },
	}, {
		ID: "mcp.auth.pkce_missing", Severity: fail,
		Summary:  "The authorization server does not advertise PKCE with S256",
		Why:      "Clients must refuse to sign in without it.",
		Fix:      `Support S256, and list it in code_challenge_methods_supported.`,
		Example:  `"code_challenge_methods_supported": ["plain"]`,
		Citation: authSpec + "#authorization-code-protection", Requirements: []string{"auth.as-pkce-advertised", "auth.as-pkce-s256"},
		seen: func(v *view) []hit { return v.flaws(flawPKCE) },
	}, {
		ID: "mcp.auth.identifier_near_miss", Severity: warn,
		Summary:  "resource or issuer is almost the expected identifier",
		Why:      "The RFCs compare these character by character, so strict clients refuse what lenient ones accept.",
		Fix:      "Spell the identifier identically everywhere.",
		Example:  "issuer has a final slash that authorization_servers lacks",
		Citation: "https://www.rfc-editor.org/rfc/rfc8414#section-3.3",
		seen:     func(v *view) []hit { return v.flaws(flawNearMiss) },
	}, {
		ID: "mcp.auth.registration_missing", Severity: warn,
		Summary:  "Clients cannot register or sign in by themselves",
		Why:      "Each user must obtain a client id by hand, and some clients have no place to enter one.",
		Fix:      "Support the authorization code grant, with client-id metadata documents or dynamic registration.",
		Example:  "No registration_endpoint and no client_id_metadata_document_supported",
		Citation: authSpec + "#client-registration-approaches",
		seen:     func(v *view) []hit { return v.flaws(flawManual) },
	}, {
		ID: "mcp.auth.issuer_broken", Severity: warn,
		Summary:  "One of several authorization servers is broken",
		Why:      "Most clients take the first issuer, and do not try another.",
		Fix:      "Repair that authorization server, or remove it from authorization_servers.",
		Example:  "The second of two issuers publishes no metadata",
		Citation: issuerSpec,
		seen:     brokenIssuers,
	}, {
		ID: "mcp.auth.legacy_layout", Severity: warn, explains: []ID{challengeMissingID},
		Summary:  "Only the OAuth layout of 2025-03-26 is served",
		Why:      "Clients of later revisions start from the protected-resource document, and may not fall back.",
		Fix:      "Also serve /.well-known/oauth-protected-resource.",
		Example:  "Only /.well-known/oauth-authorization-server exists",
		Citation: resourceSpec,
		seen: func(v *view) []hit {
			if a := v.oauth(); a != nil && a.OriginLayout {
				return []hit{{message: "there is no protected-resource document, only authorization server metadata at the origin, as in 2025-03-26"}}
			}
			return nil
		},
	}, {
		ID: challengeMissingID, Severity: warn,
		Summary:  "The refusal carries no Bearer challenge",
		Why:      "Some clients start signing in only after a 401 with WWW-Authenticate.",
		Fix:      `Answer 401 with WWW-Authenticate: Bearer resource_metadata="…", and stop any gateway from renaming it.`,
		Example:  "The header arrives as x-amzn-remapped-www-authenticate",
		Citation: resourceSpec, Requirements: []string{"auth.required-401", "auth.challenge-present", "auth.challenge-bearer"},
		seen: challengeMissing,
	}, {
		ID: "mcp.auth.metadata_nonconforming", Severity: info,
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
	return rules
}

func (v *view) signedIn() bool { return v.probe.Credential != nil && v.probe.Credential.Sent }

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
	return a != nil && (a.OriginLayout || ready(a.Resource)) && slices.ContainsFunc(a.Issuers, ready)
}

// ready reports whether a client can use the document.
func ready(d record.Document) bool {
	return d.Found != "" && !slices.ContainsFunc(d.Flaws, preventsSignIn)
}

// IssuerReady reports whether a client can sign in at an authorization server.
func IssuerReady(d record.Document) bool { return ready(d) }

func preventsSignIn(f record.Flaw) bool {
	class, _ := classifyFlaw(f)
	return class <= flawPKCE
}

// keyRefused also counts a plain 403, which is how gateways refuse a key.
func (v *view) keyRefused(e *record.Exchange) bool {
	return v.signedIn() && e != nil && (e.Unauthorized() || e.Status == statusForbidden && e.Sign == "" && (v.probe.Auth != nil || !v.probe.Connected()))
}

func credentialRefused(v *view) (hits []hit) {
	signedIn := slices.ContainsFunc(v.visits, func(visit *record.Visit) bool { return visit.Credential != nil && visit.Credential.Sent })
	check := func(method string, e *record.Exchange) {
		hits = append(hits, when(signedIn && (e.Unauthorized() || v.keyRefused(e)), method, e, func() string {
			return fmt.Sprintf("%s got HTTP %d although the credential was sent", method, e.Status)
		})...)
	}
	for _, o := range v.openings {
		check(o.method, o.Exchange)
		check("notifications/initialized", o.era.Initialized)
	}
	for _, era := range v.eras {
		for _, method := range listMethods {
			if list := era.Lists[method]; list != nil {
				check(method, &list.Last)
			}
		}
	}
	for _, w := range v.streams {
		check(v.streamMethod(w), &w.Exchange)
	}
	return hits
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
			cause = issuer.Flaws[at].Member + " " + words
		}
		hits = append(hits, hit{
			subject: fmt.Sprint(i), evidence: record.Evidence{Document: issuerDocument, Position: i + 1},
			message: fmt.Sprintf("issuer %d of %d is not ready: %s", i+1, len(a.Issuers), cause),
		})
	}
	return hits
}

func challengeMissing(v *view) []hit {
	a := v.oauth()
	if a == nil || a.Resource.Found == "" {
		return nil
	}
	message := ""
	switch c := a.Challenge; {
	case a.Stranger.Status != statusUnauthorized:
		message = fmt.Sprintf("a request without a credential got HTTP %d, and not 401", a.Stranger.Status)
	case c.Renamed:
		message = "a gateway renamed the WWW-Authenticate header, as in x-amzn-remapped-www-authenticate; the well-known URL works"
	case !c.Present:
		message = "the 401 has no WWW-Authenticate challenge; the well-known URL works"
	case !c.Bearer && !c.HasMetadata:
		message = "the 401's challenge does not offer the Bearer scheme; the well-known URL works"
	default:
		return nil
	}
	return []hit{{message: message, evidence: record.Evidence{Status: a.Stranger.Status, Member: "WWW-Authenticate"}}}
}
