package rules

import (
	"cmp"
	"fmt"
	"slices"

	"mcplumb/pkg/internal/planning"
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

const (
	credentialRefusedID ID = "mcp.auth.credential_refused"

	proxyLoginFix = "Give the proxy's login as --proxy 'http://user:${PASSWORD}@host:port', with --allow-env PASSWORD."
)

// signInRules are about the operator's own credential: getting it, and what the server makes of it.
func signInRules() []Rule {
	authorization := parts{spec.PartAuthorization}
	return []Rule{{
		ID: credentialRefusedID, Severity: fail, Clients: unsure, Blocking: true, parts: authorization, explains: []ID{terminationFailedID},
		Summary:  "The server refused the supplied credential",
		Why:      "Nothing behind the sign-in could be checked.",
		Fix:      "Check that the credential is current, is meant for this server, and has the scopes that it needs.",
		Example:  "An expired token gets 401",
		Citation: authSpec + "#token-handling",
		seen:     credentialRefused,
	}, {
		ID: "mcp.network.proxy_login_required", Severity: fail, Clients: unsure, Blocking: true, parts: parts{spec.PartNetworkSafety}, explains: []ID{transportFailedID, badStatusID},
		Summary:  "A proxy on the way wants a login",
		Why:      "The server was not reached, so nothing is known about it.",
		Fix:      proxyLoginFix,
		Example:  "The office proxy answers 407",
		Citation: "https://www.rfc-editor.org/rfc/rfc9110#section-15.5.8",
		seen: func(v *view) []hit {
			for _, o := range v.openings {
				if o.Status == 407 || o.Failure == record.FailureProxyLogin {
					return []hit{about(o.method, o.Exchange, "a proxy answered HTTP 407: it wants a login of its own, or refused the one that was given")}
				}
			}
			return nil
		},
	}, {
		ID: "mcp.auth.sign_in_failed", Severity: fail, Clients: unsure, Blocking: true, parts: authorization,
		Summary:  "The issuer gave no token for the client credentials",
		Why:      "Nothing behind the sign-in could be checked.",
		Fix:      "Run probe with --show-errors to see the issuer's own words.",
		Example:  "The token endpoint answers invalid_client",
		Citation: "https://www.rfc-editor.org/rfc/rfc6749#section-4.4",
		seen: func(v *view) (hits []hit) {
			for _, visit := range v.visits {
				if c := visit.Credential; c != nil && c.SignIn != nil && !c.Sent && v.Plan.OAuth != nil {
					hits = append(hits, signInFailure(c.SignIn, v.Plan.OAuth))
				}
			}
			return hits
		},
	}, {
		ID: "mcp.auth.issuer_unlisted", Severity: fail, Clients: unsure, parts: authorization,
		Summary:  "The server takes the tokens of an issuer that it does not name",
		Why:      "Real clients go to the issuer that is named, so this sign-in says nothing about theirs.",
		Fix:      "List the issuer whose tokens the server verifies in authorization_servers.",
		Example:  "The production server's metadata still names the staging issuer",
		Citation: resourceSpec,
		seen: func(v *view) []hit {
			if c := v.probe.Credential; c == nil || c.SignIn == nil || !c.SignIn.Unlisted || !c.Sent || !v.probe.Connected() || credentialRefused(v) != nil {
				return nil
			}
			return []hit{{
				message:  "the server took a token of the planned issuer, but its authorization_servers names only others",
				evidence: record.Evidence{Document: resourceDocument, Member: "authorization_servers"},
			}}
		},
	}, {
		ID: "mcp.security.foreign_token_accepted", Severity: fail, Clients: harmless, parts: authorization,
		Summary:  "A token that was made for another resource is accepted",
		Why:      "Any server that shares the issuer can replay its users' tokens here.",
		Fix:      "Verify that each token's audience is this server's resource, and answer 401 otherwise.",
		Example:  "The middleware checks the signature and the issuer, but not aud",
		Citation: authSpec + "#token-handling",
		seen: func(v *view) []hit {
			// A server that takes a made-up token has that finding, from which this one follows.
			if a := v.probe.Auth; a != nil && a.ForeignToken != nil && a.ForeignToken.Reply.Admitted() && !a.ForeignToken.Opaque && !a.MadeUpToken.Admitted() {
				return []hit{about("POST", a.ForeignToken.Reply, "the server accepted a token that the issuer made for "+spec.ForeignResource+", so it does not check the audience")}
			}
			return nil
		},
	}, {
		ID: "mcp.auth.audience_unchecked", Severity: info, Clients: harmless,
		Summary:  "The server could not be tried with a token for another resource",
		Why:      "It is unknown whether the server checks a token's audience.",
		Fix:      "To have it checked, let this client get tokens for the resource " + spec.ForeignResource + " too.",
		Example:  "The issuer answers invalid_target to any resource that it does not know",
		Citation: authSpec + "#token-handling",
		seen:     audienceUnchecked,
	}}
}

func (v *view) signedIn() bool { return v.probe.Credential != nil && v.probe.Credential.Sent }

// refusedUnduly reports a 401 that signing in would not cure: the credential was sent, or nothing else asks for one.
func (v *view) refusedUnduly(e *record.Exchange) bool {
	return e.Unauthorized() && (v.signedIn() || v.probe.Auth == nil)
}

// filtered reports a page of refusal, with no challenge. A server that checks credentials sends neither that way.
func filtered(e *record.Exchange) bool {
	return e != nil && e.Status == statusForbidden && e.Media == record.MediaHTML && e.Sign == ""
}

// keyRefused also counts a plain 403, which is how gateways refuse a key.
func (v *view) keyRefused(e *record.Exchange) bool {
	return v.signedIn() && e != nil && (e.Unauthorized() || e.Status == statusForbidden && e.Sign == "" && !filtered(e) && (v.probe.Auth != nil || !v.probe.Connected()))
}

func credentialRefused(v *view) (hits []hit) {
	var credential *record.Credential
	var login *record.Login
	for _, visit := range v.visits {
		if c := visit.Credential; c != nil && c.Sent && (credential == nil || credential.Error == "") {
			credential, login = c, visit.Login
		}
	}
	if credential == nil {
		return nil
	}
	check := func(method string, e *record.Exchange) {
		if e.Unauthorized() || v.keyRefused(e) {
			h := about(method, e, fmt.Sprintf("%s got HTTP %d although the credential was sent", method, e.Status))
			explainRefusal(&h, credential)
			if login != nil && login.SignedIn {
				explainLoginRefusal(&h, credential, cmp.Or(v.probe.Login, login))
			}
			hits = append(hits, h)
		}
	}
	v.eachRequest(check)
	return hits
}

func explainRefusal(h *hit, credential *record.Credential) {
	if credential.Error != "" {
		h.message += ": " + string(credential.Error)
	}
	switch signIn := credential.SignIn; {
	case credential.Error == record.OAuthInsufficientScope && signIn != nil:
		h.fix = "Ask for the scope that the server needs with plan --oauth-scope, and grant it to this client at the issuer."
	case credential.Error == record.OAuthInsufficientScope:
		h.fix = "Use a token that has the scopes which the server's challenge names."
	case signIn == nil:
	case signIn.Unlisted:
		h.message += "; the server does not list the planned issuer"
		h.fix = "Give --oauth-issuer one of the authorization_servers in the server's protected-resource metadata."
	case signIn.Renewal != nil && !signIn.Renewal.Issued:
		renewal := tokenFailure(signIn.Renewal, nil)
		h.message, h.fix = h.message+"; to renew the token, "+renewal.message, renewal.fix
	default:
		h.fix = "The token is new, so check that the server trusts this issuer's keys, expects its own URL as the audience, and has the right time."
	}
}

func signInFailure(signIn *record.SignIn, client *record.OAuthClient) hit {
	const exactIssuer = "Give --oauth-issuer the issuer's identifier, exactly as its metadata spells it."
	switch issuer := signIn.Issuer; {
	case signIn.Refusal != nil:
		return issuerRefusal(signIn.Refusal.Reason)
	case signIn.Token != nil:
		return tokenFailure(signIn.Token, issuer.Offers)
	case slices.Contains(issuer.Flaws, record.Flaw{Member: "token_endpoint", Kind: record.FlawOtherOrigin}):
		return hit{
			message: "the issuer's token_endpoint lies on another origin, so the client's credential was not sent", evidence: record.Evidence{Flag: "--allow-env"},
			fix: "If that origin is your issuer's too, add --allow-env " + planning.SignInVariable(client) + "=THAT_ORIGIN.",
		}
	case len(issuer.Flaws) > 0:
		flaw := issuer.Flaws[0]
		_, words := classifyFlaw(flaw)
		h := hit{message: "in the planned issuer's metadata, " + flaw.Member + " " + words, fix: exactIssuer}
		if flaw.Member != "issuer" {
			h.fix = "Publish the token endpoint's https URL in the issuer's metadata."
		}
		return h
	case len(issuer.Tried) > 0:
		first := &issuer.Tried[0]
		h := about("GET", first, "the planned issuer's metadata was not found; the first request "+outcome(first))
		if _, h.fix = explainFailure(first.Failure); h.fix == "" {
			h.fix = exactIssuer
		}
		return h
	}
	return hit{message: "no token was asked for"}
}

func issuerRefusal(reason record.RefusalReason) hit {
	switch reason {
	case record.RefusedLoopback:
		return needs("--allow-local-network", "the issuer, at a loopback address,")
	case record.RefusedPrivate, record.RefusedURLLiteral:
		return needs("--allow-cidr", "the issuer, at a private address or an IP literal,")
	}
	return hit{message: "the issuer's URL may not be contacted: " + string(reason), fix: "Give --oauth-issuer the issuer's public https URL."}
}

func tokenFailure(token *record.TokenRequest, offers *record.Offers) hit {
	h := answered("POST", "the token request", &token.Exchange, token.Error)
	switch token.Error {
	case record.OAuthInvalidClient:
		h.fix = "Check the client id and the secret; it may have been rotated."
		if token.Method == record.AuthPrivateKey {
			h.fix = "Check the client id, and that the issuer has this key's public half. Where it needs a key id, give the key as a JWK with kid; for Entra ID, put the certificate after the key."
		}
		if offers != nil && !slices.Contains(offers.AuthMethods, token.Method) {
			h.message += ", and the issuer does not list " + string(token.Method)
		}
	case record.OAuthUnauthorizedClient, record.OAuthUnsupportedGrant:
		h.fix = "Enable the client_credentials grant for this client at the issuer."
	case record.OAuthInvalidScope:
		h.fix = "Give --oauth-scope only scopes that the issuer grants this client."
	case record.OAuthInvalidRequest:
		h.fix = "Run probe with --show-errors to see the issuer's own words. Entra ID needs --oauth-scope APPLICATION_ID_URI/.default."
	case record.OAuthInvalidTarget, record.OAuthAccessDenied:
		h.fix = "Register the server's URL as a resource at the issuer, and let this client use it."
	case "":
		if token.Failure == "" && token.Accepted() {
			h.message, h.fix = "the token endpoint's reply holds no bearer token", "Have the issuer give this client a JSON reply with access_token, and the token_type Bearer."
		} else if token.Failure == "" && token.Status/100 == 3 {
			h.message, h.fix = h.message+", a redirect, which the client's credential never follows", "Publish the final URL as token_endpoint."
		}
	}
	return h
}

func audienceUnchecked(v *view) []hit {
	if v.probe.Auth == nil || v.probe.Auth.ForeignToken == nil {
		return nil
	}
	switch trial := v.probe.Auth.ForeignToken; {
	case trial.Request == nil:
		return []hit{{
			message: "no request that a token could be tried on was refused without one",
			fix:     "Check by other means that the server verifies each token's audience.",
		}}
	case trial.SameAudience:
		return []hit{{
			severity: warn, message: "the issuer ignores the resource parameter: its token for another resource has this server's audience",
			why: "Any server that shares the issuer gets tokens that are good here too.",
			fix: "Have the issuer make each token for the resource that was asked for (RFC 8707).",
		}}
	case trial.Reply == nil:
		return []hit{{message: "the issuer gave no token for another resource: " + tokenFailure(trial.Request, nil).message}}
	case trial.Opaque && !v.probe.Auth.MadeUpToken.Admitted():
		return []hit{{
			severity: warn, message: "the server accepted a token that was asked for another resource, but the token shows no audience, so the issuer may have ignored the resource",
			why: "If that token was made for the other resource, any server that shares the issuer can replay its users' tokens here.",
			fix: "Have the issuer make each token for the resource that was asked for (RFC 8707), and the server verify that audience.",
		}}
	case !trial.Reply.Admitted() && !v.turnedAway(trial.Reply):
		return []hit{{severity: warn, message: "the request with a token for another resource " + outcome(trial.Reply), fix: "Answer 401 to such a token."}}
	}
	return nil
}
