package rules

import (
	"fmt"
	"time"

	"mcplumb/pkg/record"
)

// refreshRules are about what happens when a person's first token ends.
func refreshRules() []Rule {
	return []Rule{{
		ID: "mcp.login.refresh_missing", Severity: warn, Clients: harmless,
		Summary:  "A short-lived token comes without a refresh token",
		Why:      "Users must sign in again each time that it expires.",
		Fix:      "Issue refresh tokens to public clients, and rotate them.",
		Example:  "An access token of one hour, and nothing else",
		Citation: oauthSpec + "#section-6",
		seen: eachLogin(func(_ *view, l *record.Login) []hit {
			const day = 24 * 60 * 60
			if t := l.Token; !l.SignedIn || t == nil || t.Refreshable || t.Seconds <= 0 || t.Seconds > day {
				return nil
			}
			h := hit{message: fmt.Sprintf("no refresh token was issued, so users must sign in again every %v", time.Duration(l.Token.Seconds)*time.Second)}
			if l.OffersOffline {
				h.message += "; the issuer offers offline_access, which only some clients ask for unprompted"
				h.fix = "Issue refresh tokens without offline_access, or name it in the challenge's scope. To try the refresh now, add --oauth-scope offline_access."
			}
			return []hit{h}
		}),
	}, {
		ID: "mcp.login.refresh_failed", Severity: fail, Clients: stopsAll, explains: []ID{credentialRefusedID},
		Summary:  "The refresh gives no token that works",
		Why:      "The connector stops when the first token expires.",
		Fix:      "Enable the refresh_token grant for registered clients, and take the resource parameter with it.",
		Example:  "The refreshed token has lost its audience",
		Citation: oauthSpec + "#section-6",
		seen:     eachLogin(refreshFailed),
	}, {
		ID: "mcp.login.expired_not_401", Severity: fail, Clients: stopsAll,
		Summary:  "A token that is no longer valid does not get 401",
		Why:      "Clients refresh only after a 401, so the connector stops when the first token expires.",
		Fix:      `Answer every token that fails verification with 401 and Bearer error="invalid_token".`,
		Example:  "The verifier throws, and the framework answers 500",
		Citation: authSpec + "#token-handling",
		seen: eachLogin(func(_ *view, l *record.Login) []hit {
			e := l.OldToken
			// Only beside a token that works does the answer say anything about the old one.
			if e == nil || e.Status == 0 || e.Status == statusUnauthorized || e.Admitted() || e.Transient() || cutShort(e) || l.Refreshed != nil && !l.Refreshed.Admitted() {
				return nil
			}
			which := "the token that the refresh replaced"
			if l.OldTokenExpired {
				which = "an expired token"
			}
			return []hit{about("POST", e, "a request with "+which+" "+outcome(e)+", and not 401")}
		}),
	}}
}

// storedSignInOver reports a refusal that any sign-in gets in the end, when it expires or is revoked.
func storedSignInOver(l *record.Login) bool {
	return l.Stored && l.Stopped == record.StepRefresh && mayBeRevoked(l.Refresh.Error)
}

func mayBeRevoked(code record.OAuthError) bool {
	return code == record.OAuthInvalidGrant || code == record.OAuthInvalidClient
}

func refreshFailed(v *view, l *record.Login) []hit {
	switch refresh := l.Refresh; {
	case refresh == nil || storedSignInOver(l):
	case !refresh.Issued:
		h := answered("POST", "the refresh", &refresh.Exchange, refresh.Error)
		switch {
		case cutShort(&refresh.Exchange):
			h.why = "It is not known whether the connector outlives its first token."
			if h.fix, h.clients = "Run again later.", unsure; l.SignedIn {
				h.severity = warn
			}
		case refresh.Cause == record.CauseAudience || refresh.Cause == record.CauseResource || refresh.Error == record.OAuthInvalidTarget:
			h.message, h.fix = h.message+"; the refusal is about the audience", "Let each client have the server's URL as its audience in a refresh too."
		case l.Stored && l != v.stream.Login && mayBeRevoked(refresh.Error):
			h.fix, h.clients = "The sign-in in the token file may have been revoked, or its client forgotten. Run with --login to see whether a new one can be refreshed.", unsure
		}
		return []hit{h}
	case l.Refreshed != nil && !l.Refreshed.Admitted() && v.turnedAway(l.Refreshed) && (l.Stored || v.probe.Connected()):
		h := about("POST", l.Refreshed, "a request with the refreshed token "+outcome(l.Refreshed))
		if refresh.Cause == record.CauseAudience {
			h.message += "; that token has lost the audience"
		}
		h.fix = "Give a refreshed token the audience and the scope of the first one."
		return []hit{h}
	}
	return nil
}
