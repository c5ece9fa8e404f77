package rules

import (
	"cmp"
	"fmt"
	"slices"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

const (
	oauthSpec  = "https://www.rfc-editor.org/rfc/rfc6749"
	scopeSpec  = authSpec + "#scope-challenge-handling"
	signInAnew = "Run with --login, where there is a browser."
)

// ownSignIn lists the applications that embed the TypeScript SDK, and do not sign in with it.
var ownSignIn = []record.ClientName{clients.Gemini, clients.ClaudeDesktop}

// loginRules are about a person's sign-in, in the order of its steps.
func loginRules() []Rule {
	rules := slices.Concat([]Rule{{
		ID: "mcp.login.incomplete", Severity: fail, Clients: unsure, Blocking: true,
		Summary:  "The sign-in was not completed",
		Why:      "Nothing behind it could be checked. The server may not be at fault.",
		Fix:      "Run again, and finish signing in on the page that opens.",
		Example:  "Consent was denied, or nobody came in time",
		Citation: authSpec + "#authorization-flow-steps",
		seen:     eachLogin(loginIncomplete),
	}}, loginRefusalRules(), []Rule{{
		ID: "mcp.login.port_fixed", Severity: warn, Clients: harmless,
		Summary:  "The port of a loopback redirect address must be the registered one",
		Why:      "Native clients choose a port each time, so one that keeps its registration cannot sign in again.",
		Fix:      "Ignore the port when you compare a loopback redirect address with the registered one.",
		Example:  "Registered with 127.0.0.1:50001, and refused with 127.0.0.1:50002",
		Citation: "https://www.rfc-editor.org/rfc/rfc8252#section-7.3",
		seen: eachLogin(func(_ *view, l *record.Login) []hit {
			if !l.OtherPort.Refused() {
				return nil
			}
			return []hit{about("GET", &l.OtherPort.Exchange, "the authorization endpoint refused the registered loopback address with another port")}
		}),
	}, {
		ID: "mcp.login.callback_invalid", Severity: fail, Clients: unsure, Blocking: true,
		Summary:  "The callback has the wrong state or iss",
		Why:      "A client cannot tell it from a forged one, and must not use its code.",
		Fix:      "Send the client's state back unchanged. A proxy to another issuer must restore it.",
		Example:  "The redirect back holds only the code",
		Citation: oauthSpec + "#section-4.1.2",
		seen:     eachLogin(callbackInvalid),
	}, {
		ID: "mcp.login.token_refused", Severity: fail, Clients: stopsAll, Blocking: true,
		Summary:  "The token endpoint gives no token for the code",
		Why:      "Users sign in, and the client then reports an error.",
		Fix:      "Run with --show-errors to see the issuer's own words.",
		Example:  "The endpoint reads only JSON",
		Citation: oauthSpec + "#section-4.1.3",
		seen:     eachLogin(codeRefused),
	}, {
		ID: "mcp.login.reply_invalid", Severity: fail, Clients: stopsStrict.blocks(clients.ClaudeCode, "opencode").but(unknown, ownSignIn...),
		Summary:  "The reply to a registration or token request is invalid",
		Why:      "Clients that validate it, as the TypeScript SDK does, give up the sign-in.",
		Fix:      "Send the member, with the type that the RFC gives it.",
		Example:  `"refresh_token": null`,
		Citation: oauthSpec + "#section-5.1",
		seen:     eachLogin(loginReplyFlaws),
	}, {
		ID: "mcp.login.scope_insufficient", Severity: fail, Clients: stopsAll, explains: []ID{credentialRefusedID},
		Summary:  "A request needs more scope, and the challenge does not say which",
		Why:      "Clients cannot ask for it, so the request fails for every user.",
		Fix:      `Name what the request needs in the 403: Bearer error="insufficient_scope", scope="…".`,
		Example:  "tools/list gets 403 with only error=insufficient_scope",
		Citation: scopeSpec,
		seen:     eachLogin(scopeInsufficient),
	}, {
		ID: "mcp.login.scope_added", Severity: warn, Clients: harmless,
		Summary:  "Users must sign in a second time, for more scope",
		Why:      "The TypeScript SDK 1 refreshes its token in place of asking again, if it can, and so never gets the scope.",
		Fix:      "Name every scope that ordinary use needs in the first challenge.",
		Example:  "The 401 names read, and tools/list then wants tools",
		Citation: scopeSpec,
		seen: eachLogin(func(v *view, l *record.Login) []hit {
			if l.StepUp != record.StepUpAsked || l.Stopped != "" || credentialRefused(v) != nil {
				return nil
			}
			h := hit{message: "a request got 403 insufficient_scope, and worked after a second sign-in with the challenge's scope"}
			if l.Token != nil && l.Token.Refreshable {
				h.clients = harmless.blocks(ts1).but(unknown, ownSignIn...)
			}
			return []hit{h}
		}),
	}}, refreshRules(), wrongLoginRules())
	for i := range rules {
		rules[i].parts = parts{spec.PartAuthorization}
	}
	return rules
}

// wrongLoginRules are about the requests of the full level, which an issuer must refuse.
func wrongLoginRules() []Rule {
	issued := func(request func(*record.Login) *record.TokenRequest, message string) func(*view) []hit {
		return eachLogin(func(_ *view, l *record.Login) []hit {
			if r := request(l); r != nil && r.Issued {
				return []hit{about("POST", &r.Exchange, message)}
			}
			return nil
		})
	}
	return []Rule{{
		ID: "mcp.security.wrong_verifier_accepted", Severity: fail, Clients: harmless,
		Summary:  "A code is exchanged with the wrong PKCE verifier",
		Why:      "Whoever intercepts a code gets the user's token.",
		Fix:      "Keep code_challenge with each code, and compare it with the SHA-256 of code_verifier.",
		Example:  "An OAuth proxy checks only its own upstream verifier",
		Citation: authSpec + "#authorization-code-protection",
		seen:     issued(func(l *record.Login) *record.TokenRequest { return l.WrongVerifier }, "the token endpoint gave a token for a made-up PKCE verifier"),
	}, {
		ID: "mcp.security.code_reuse_accepted", Severity: fail, Clients: harmless,
		Summary:  "A code can be exchanged twice",
		Why:      "A code in a log or a browser's history stays good for a token.",
		Fix:      "Forget each code when it is first exchanged.",
		Example:  "Codes are signed values, and nothing records their use",
		Citation: oauthSpec + "#section-4.1.2",
		seen:     issued(func(l *record.Login) *record.TokenRequest { return l.ReusedCode }, "the token endpoint gave a second token for a code that was used twice"),
	}, {
		ID: "mcp.security.unregistered_redirect_accepted", Severity: fail, Clients: harmless,
		Summary:  "A redirect address that was not registered is accepted",
		Why:      "A link can send a user's code to someone else's site.",
		Fix:      "Compare redirect_uri with the client's registered ones first, and show an error page when none matches.",
		Example:  "The endpoint redirects to whatever redirect_uri says",
		Citation: authSpec + "#open-redirection",
		seen: eachLogin(func(_ *view, l *record.Login) []hit {
			switch r := l.Unregistered; {
			case r == nil || r.Accepted == nil, r.Refused() && !r.SentBack:
				return nil
			case r.SentBack:
				return []hit{about("GET", &r.Exchange, "the authorization endpoint redirected to "+spec.UnknownRedirect+", which was not registered")}
			}
			return []hit{{severity: warn, why: "If the address is accepted after signing in, a link can send a user's code to someone else's site.", message: "a redirect address that was not registered led to a page and not to an error; it may be refused only after signing in"}}
		}),
	}, {
		ID: "mcp.login.untried", Severity: info, Clients: harmless,
		Summary:  "Part of the sign-in could not be tried",
		Why:      "A fault there would have gone unseen.",
		Fix:      "Run with --login and without --token-file.",
		Example:  "--checks full, with the tokens of an earlier run",
		Citation: authSpec + "#authorization-flow-steps",
		seen:     loginUntried,
	}}
}

func loginUntried(v *view) (hits []hit) {
	l := v.probe.Login
	if l == nil {
		return nil
	}
	if l.SignedIn && l.ReusedCode == nil && v.Plan.Checks.Includes(record.LevelFull) {
		hits = append(hits, hit{subject: "codes", message: "the requests that are wrong on purpose need a new code, and the token came from an earlier sign-in"})
	}
	if l.Refresh != nil && l.Refresh.Issued && (l.Refreshed == nil || !l.Refreshed.Admitted() && !v.turnedAway(l.Refreshed)) {
		hits = append(hits, hit{
			subject: "refreshed", message: "no request showed whether the server takes the refreshed token",
			fix: "Plan a call that needs the token, and run twice with one --token-file.",
		})
	}
	limited := Effect{otherClients: works}
	for _, tried := range l.Clients {
		if !tried.Older && (cutShort(&tried.Registration.Exchange) || tried.Authorization != nil && tried.Authorization.Accepted == nil) {
			limited = limited.but(unknown, tried.Clients...)
		}
	}
	if len(limited) > 1 {
		hits = append(hits, hit{
			subject: "clients", clients: limited, message: "a rate limit or a firewall kept some clients' registration or authorization request from being judged",
			fix: "Run again later. A full check registers about ten clients.",
		})
	}
	return hits
}

func eachLogin(check func(*view, *record.Login) []hit) func(*view) []hit {
	return func(v *view) (hits []hit) {
		for _, visit := range v.visits {
			if visit.Login != nil && v.Plan.OAuth != nil {
				hits = append(hits, check(v, visit.Login)...)
			}
		}
		return hits
	}
}

// answered words a request to an issuer, with its error code.
func answered(method, request string, e *record.Exchange, code record.OAuthError) hit {
	h := about(method, e, request+" "+outcome(e))
	if code != "" {
		h.message = fmt.Sprintf("%s got HTTP %d: %s", request, e.Status, code)
	}
	if e.Failure != "" {
		_, h.fix = explainFailure(e.Failure)
	}
	return h
}

// cutShort reports a request that a rate limit or a deadline kept from being judged.
func cutShort(e *record.Exchange) bool {
	return e.Status == statusTooManyRequests || e.Failure == record.FailureOutOfBudget
}

func loginIncomplete(v *view, l *record.Login) []hit {
	one := func(message, fix string) []hit { return []hit{{message: message, fix: fix}} }
	callback := cmp.Or(l.Callback, new(record.Callback))
	switch l.Stopped {
	case record.StepDiscovery:
		// Otherwise the findings of discovery say why, or the server takes the key that was sent.
		if v.discovered() || v.probe.Connected() && !v.signedIn() {
			return []hit{loginNotBegun(l.Issuer)}
		}
	case record.StepRegistration:
		if l.Registration == nil {
			return one("the issuer has no dynamic registration, and no client id was given",
				"Register a client by hand, or publish a client-id document, and give its id or URL with --oauth-client-id.")
		} else if cutShort(&l.Registration.Exchange) {
			return one("registration "+outcome(&l.Registration.Exchange), "Run again later, or give a client that is already registered with --oauth-client-id.")
		}
	case record.StepCallback:
		switch {
		case callback.Outcome == record.CallbackTimeout:
			return one("the browser did not come back in time", "Finish signing in on the page that opens, or raise --login-timeout. If the page showed an error, mend that.")
		case callback.Outcome == record.CallbackSkipped:
			return one("the sign-in page was skipped, or earlier ones went unanswered", "")
		case callback.Outcome == record.CallbackNoPort:
			return one("the port that the browser comes back to could not be opened", "Stop what listens on the port of --oauth-redirect, or name another.")
		case callback.Error == record.OAuthAccessDenied:
			return one("the sign-in ended with access_denied: consent was denied, or this account may not use the server", "Run again and give consent, with an account that has access.")
		}
	case record.StepRefresh:
		if l.Refresh == nil {
			return one("the token in the token file has expired, and came without a refresh token", signInAnew)
		} else if storedSignInOver(l) {
			return one("the sign-in in the token file is over: "+answered("POST", "the refresh", &l.Refresh.Exchange, l.Refresh.Error).message,
				signInAnew+" Keep the file that each run leaves, since a refresh token may work only once.")
		}
	}
	if l.StepUp == record.StepUpNotAllowed {
		return one("a request needs more scope than the sign-in in the token file has", signInAnew)
	}
	return nil
}

func loginNotBegun(issuer record.Document) hit {
	if len(issuer.Flaws) == 0 {
		return hit{message: "the sign-in could not begin: the issuer's metadata was not found", fix: "List a working issuer first in authorization_servers."}
	}
	flaw := issuer.Flaws[0]
	if flaw.Kind == record.FlawLacksValue {
		return hit{message: "the server does not list the issuer of --oauth-issuer", fix: "Give one of its authorization_servers, or leave the flag out."}
	}
	_, words := classifyFlaw(flaw)
	return hit{
		message: "the sign-in could not begin: in the metadata, " + flaw.Member + " " + words,
		fix:     "Publish an issuer with the authorization code grant, and https endpoints that the address policy permits.",
	}
}

func callbackInvalid(_ *view, l *record.Login) []hit {
	const issuerFix = "Send iss exactly as the metadata spells issuer. A proxy to another issuer must replace it."
	if l.Callback == nil {
		return nil
	}
	h := hit{evidence: record.Evidence{Member: "state"}}
	switch l.Callback.Outcome {
	case record.CallbackNoState:
		h.message, h.clients = "the callback lacks state", stopsAll
	case record.CallbackWrongState:
		h.message, h.clients = "the callback's state is not the one that was sent", stopsAll
	case record.CallbackWrongIssuer:
		h = hit{message: "the callback's iss is not the issuer", fix: issuerFix, clients: unsure.blocks(ts2), evidence: record.Evidence{Member: "iss"}}
	case record.CallbackNoIssuer:
		h = hit{message: "the callback lacks iss, which the metadata promises", fix: issuerFix, clients: unsure.blocks(ts2), evidence: record.Evidence{Member: "iss"}}
	default:
		return nil
	}
	h.message += ", so its code was not used"
	return []hit{h}
}

func codeRefused(v *view, l *record.Login) []hit {
	if l.Stopped != record.StepToken || l.Token == nil {
		return nil
	}
	h := answered("POST", "the token request", &l.Token.Exchange, l.Token.Error)
	switch token := l.Token; {
	case cutShort(&token.Exchange):
		h.fix, h.clients = "Run again later.", unsure
	case token.Cause == record.CauseEncoding:
		h.message += "; the endpoint does not take the form encoding, and seems to want JSON"
		h.fix = "Read token requests as application/x-www-form-urlencoded, which is all that clients send."
	case token.Error == record.OAuthInvalidClient && v.Plan.OAuth.ClientID != "":
		h.fix, h.clients = "Check --oauth-client-id, and give --oauth-client-secret if the client has a secret.", unsure
	case token.Error == record.OAuthInvalidClient:
		h.fix = "Let a client that registered with the method none exchange its code without a secret."
	case token.Error == record.OAuthInvalidTarget || token.Cause == record.CauseResource:
		h.message, h.fix = h.message+"; it refuses the resource parameter", resourceFix
	case token.Error == record.OAuthInvalidGrant:
		h.fix = "Check that every replica knows each code, and compares the verifier by S256, and redirect_uri with the authorization request's."
	case token.Accepted() && token.Error == "":
		h.message, h.fix = "the token endpoint's reply holds no access token that can be read", "Answer with JSON that has access_token and token_type as strings, and expires_in as a whole number."
	case token.Status/100 == 3:
		h.fix = "Publish the final URL as token_endpoint."
	}
	return []hit{h}
}

func loginReplyFlaws(_ *view, l *record.Login) (hits []hit) {
	report := func(reply string, flaws []record.Flaw) {
		for _, flaw := range flaws {
			_, words := classifyFlaw(flaw)
			h := hit{subject: reply + flaw.Member, evidence: record.Evidence{Document: reply, Member: flaw.Member}}
			switch h.message = fmt.Sprintf("in the %s, %s %s", reply, flaw.Member, words); flaw.Kind {
			case record.FlawMediaType:
				h.message, h.fix = "the "+reply+" has the form encoding, and not JSON", "Answer token requests with application/json."
			case record.FlawNull:
				h.fix = flawFix(flaw)
			case record.FlawStrictType:
				h.message, h.fix = fmt.Sprintf("in the %s, %s has a fraction", reply, flaw.Member), "Send a whole number of seconds."
				h.why = "The TypeScript clients take it, but those that read an integer, as the Go SDK does, give up the sign-in."
				h.severity, h.clients = warn, unsure.blocks(goSDK).spares(ts1, ts2)
			}
			hits = append(hits, h)
		}
	}
	if l.Registration != nil {
		report("registration reply", l.Registration.Flaws)
	}
	for _, request := range []*record.TokenRequest{l.Token, l.Refresh} {
		if request != nil && request.Issued {
			report("token reply", request.Flaws)
		}
	}
	return hits
}

func scopeInsufficient(_ *view, l *record.Login) []hit {
	switch l.StepUp {
	case record.StepUpNoScope:
		return []hit{{message: "a request got 403 insufficient_scope, and the challenge names no scope to ask for"}}
	case record.StepUpSameScope:
		return []hit{{
			message: "a request got 403 insufficient_scope, for a scope that had been asked for",
			fix:     "Have the issuer grant that scope to this account and put it in the token, or name the scope that is truly lacking.",
		}}
	}
	return nil
}

// explainLoginRefusal says why a server may refuse the token of a sign-in that it asked for.
func explainLoginRefusal(h *hit, credential *record.Credential, l *record.Login) {
	cause := credential.Cause
	if token := cmp.Or(l.Refresh, l.Token); cause == "" && token != nil && token.Issued {
		cause = token.Cause
	}
	switch {
	case l.Stored && l.Refresh == nil, l.Stopped != "":
		h.fix = "The token is from an earlier sign-in, or lacks a scope that was not granted. " + signInAnew
		return
	case credential.Error == record.OAuthInsufficientScope || cause == record.CauseScope:
		h.message, h.fix = h.message+"; the new token lacks a scope", "Name the scope that the server needs in its challenge, and have the issuer grant it."
	case cause == record.CauseAudience || cause == record.CauseResource:
		h.message, h.fix = h.message+"; the new token has the wrong audience", "Have the issuer make the resource parameter the token's audience, and the server expect exactly that URL."
	case cause == record.CauseIssuer:
		h.message, h.fix = h.message+"; the server does not trust the new token's issuer", "Have the server expect the issuer that it lists, spelt exactly as in the token's iss."
	case cause == record.CauseExpired:
		h.message, h.fix = h.message+"; it takes the token for expired", "Check the clocks of the server and the issuer, and the token's lifetime."
	default:
		h.fix = "The token is new, so check that the server expects its audience and its issuer, and trusts the issuer's keys. Clients sign in over and over."
	}
	h.clients = stopsAll
}
