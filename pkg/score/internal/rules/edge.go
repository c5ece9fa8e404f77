package rules

import (
	"fmt"
	"slices"
	"strings"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

const httpSemantics = "https://www.rfc-editor.org/rfc/rfc9110"

const filteredID ID = "mcp.deployment.filtered"

// expiringDays is how close to its end a certificate is reported.
const expiringDays = 14

// edgeRules are about what stands between a client and the MCP server.
func edgeRules() []Rule {
	notMCP := []ID{badStatusID, badContentTypeID}
	return []Rule{{
		ID: "mcp.http.redirect", Severity: fail, Clients: stopsAll, Blocking: true, parts: parts{spec.PartTransport}, explains: append(notMCP, redirectFollowedID),
		Summary:  "The endpoint redirects",
		Why:      "Clients refuse a redirect to another origin, or drop the credential. After 301, 302 or 303 they drop the request's body.",
		Fix:      "Serve MCP at this URL, or configure the final one.",
		Example:  "/mcp answers 301 with Location: /mcp/",
		Citation: httpSemantics + "#section-15.4",
		seen:     func(v *view) []hit { return v.eachOpening(v.redirect) },
	}, {
		ID: "mcp.deployment.host_rejected", Severity: fail, Clients: stopsAll, Blocking: true, parts: parts{spec.PartTransport}, explains: notMCP,
		Summary:  "The server's Host allow-list refuses its own name",
		Why:      "The SDKs' protection against DNS rebinding admits only localhost until it is told the public name.",
		Fix:      "Add the host name to the server's allowed hosts, or have the proxy send a Host that is on the list.",
		Example:  "421 Invalid Host header, behind a reverse proxy",
		Citation: legacySpec + "basic/transports#security-warning",
		seen:     signed(record.SignHostRejected, "the Host header is not on the server's allow-list"),
	}, {
		ID: "mcp.deployment.bot_protection", Severity: fail, Clients: stopsAll, Blocking: true, parts: parts{spec.PartTransport}, explains: notMCP,
		Summary:  "Bot protection at the edge blocks MCP clients",
		Why:      "An MCP client cannot solve a browser challenge. This is not an authorization failure.",
		Fix:      "Exempt the MCP path and /.well-known/ from the challenge in the CDN or firewall.",
		Example:  "403 with a \"Just a moment\" page",
		Citation: httpSemantics + "#section-15.5.4",
		seen:     signed(record.SignBotChallenge, "bot protection at the edge sent a challenge page"),
	}, {
		ID: filteredID, Severity: fail, Clients: stopsAll, Blocking: true, parts: parts{spec.PartTransport},
		explains: slices.Concat(notMCP, invalidListIDs(), []ID{initializedFailedID, terminationFailedID}),
		Summary:  "A firewall or filter refuses signed-in requests",
		Why:      "The request probably never reaches the server, so another credential will not help.",
		Fix:      "Look in the log of the firewall or gateway for the rule that matched: an address list, a country, or a pattern in the body or a header.",
		Example:  "403 with an HTML page, and no WWW-Authenticate",
		Citation: httpSemantics + "#section-15.5.4",
		seen: func(v *view) (hits []hit) {
			v.eachRequest(func(method string, e *record.Exchange) {
				// A refused GET alone costs only the stream, and has a rule of its own.
				if v.signedIn() && filtered(e) && !strings.HasPrefix(method, "GET") {
					hits = append(hits, about(method, e, method+" got HTTP 403 with an HTML page and no challenge, probably from a firewall or filter"))
				}
			})
			return hits
		},
	}, {
		ID: "mcp.http.rate_limited", Severity: warn, Clients: unsure, Blocking: true,
		Summary:  "The server rate-limited the checks",
		Why:      "A client that meets the limit gets an error. What stays refused with 429 is not checked, and fails the gate.",
		Fix:      "Exempt this machine from the limit, run again later, or use --checks basic.",
		Example:  "initialize answers 429",
		Citation: "https://www.rfc-editor.org/rfc/rfc6585#section-4",
		seen:     rateLimited,
	}, {
		ID: "mcp.check.out_of_budget", Severity: fail, Clients: unsure, Blocking: true, parts: parts{spec.PartTransport},
		Summary:  "The checks ran out of time or requests",
		Why:      "Each server has one deadline and one request ceiling. What did not fit was not checked.",
		Fix:      "Raise --timeout, which also extends the deadline, or make the server answer faster.",
		Example:  "A hundred pages of tools at a second each",
		Citation: legacySpec + "basic/lifecycle#timeouts",
		seen: func(v *view) []hit {
			if slices.ContainsFunc(v.visits, func(visit *record.Visit) bool { return visit.OutOfBudget }) {
				return []hit{{message: "the server's deadline or request ceiling was reached before every check had run"}}
			}
			return nil
		},
	}, {
		ID: "mcp.tls.certificate_expiring", Severity: warn, Clients: harmless, parts: parts{spec.PartTransport},
		Summary:  "The TLS certificate expires within 14 days",
		Why:      "Every client will refuse the server once it has expired.",
		Fix:      "Renew the certificate, and check that automatic renewal works.",
		Example:  "A certificate with 5 days left",
		Citation: "https://www.rfc-editor.org/rfc/rfc5280#section-4.1.2.5",
		seen: func(v *view) []hit {
			if c := v.probe.Connection; c != nil && c.CertificateDays != nil && *c.CertificateDays < expiringDays {
				return []hit{{message: "the certificate expires in " + text.Plural(*c.CertificateDays, "day"), evidence: record.Evidence{Count: *c.CertificateDays}}}
			}
			return nil
		},
	}}
}

func signed(sign record.Sign, cause string) func(*view) []hit {
	return func(v *view) []hit {
		return v.eachOpening(func(o opening) []hit {
			return when(o.Sign == sign, o.method, o.Exchange, fmt.Sprintf("%s got HTTP %d: %s", o.method, o.Status, cause))
		})
	}
}

func (v *view) redirect(o opening) []hit {
	if o.Status/100 != 3 {
		return nil
	}
	target, fix := "another path", ""
	switch o.Sign {
	case record.SignRedirectSlash:
		target, fix = "the same path with or without a trailing slash", "Use "+withOtherSlash(v.Plan.URL)+", or serve both spellings of the path."
	case record.SignRedirectDowngrade:
		target, fix = "plain http, a downgrade from https", "Make the server trust X-Forwarded-Proto from its proxy, and serve MCP at this exact path, trailing slash included."
	case record.SignRedirectUpgrade:
		target, fix = "https", "Use the https URL."
	case record.SignRedirectOrigin:
		target = "another origin"
	}
	which := "a redirect"
	if followedRedirect(v) != nil {
		if which = "a second redirect"; o.Sign == record.SignRedirectSlash {
			fix = "Look for two rules that redirect to each other, as when a proxy strips the slash that the server adds."
		}
	}
	h := about(o.method, o.Exchange, fmt.Sprintf("%s got HTTP %d, %s to %s; it was not followed", o.method, o.Status, which, target))
	h.fix = fix
	return []hit{h}
}

func rateLimited(v *view) []hit {
	count, all := 0, 0
	for _, visit := range v.visits {
		count, all = count+visit.RateLimited(), all+visit.Throttled
	}
	if all == 0 {
		return nil
	}
	if count == 0 {
		return []hit{{
			severity: info, clients: hampersAll, message: text.Plural(all, "request") + " got HTTP 429 and had to be sent again; everything was checked",
			why:      "A client that meets the limit gets an error, and most do not try again.",
			fix:      "Allow a burst of at least ten requests: a client sends several at once when it connects.",
			evidence: record.Evidence{Status: statusTooManyRequests, Count: all},
		}}
	}
	h := hit{message: text.Plural(count, "request") + " got HTTP 429 that could not be waited out, so the result is inconclusive", evidence: record.Evidence{Status: statusTooManyRequests, Count: count}}
	mark := func(e *record.Exchange, part *spec.Part) {
		if e != nil && e.Status == statusTooManyRequests {
			h.parts = append(h.parts, part)
		}
	}
	for _, o := range v.openings {
		mark(o.Exchange, spec.PartInitialize)
		mark(o.era.Initialized, spec.PartProtocolHeaders)
	}
	for _, w := range v.streams {
		mark(&w.Exchange, spec.PartGetSSE)
		mark(w.After, spec.PartDisconnectSafety)
	}
	if v.stream.Resume != nil {
		mark(&v.stream.Resume.Exchange, spec.PartResumability)
	}
	if v.stream.Restart != nil && v.stream.Restart.Legacy != nil {
		mark(&v.stream.Restart.Legacy.Handshake, spec.PartSessionRestart)
	}
	for _, visit := range v.visits {
		if visit.Sessions != nil {
			mark(visit.Sessions.Delete, spec.PartTermination)
		}
	}
	if h.parts == nil {
		h.parts = parts{spec.PartTransport}
	}
	return []hit{h}
}
