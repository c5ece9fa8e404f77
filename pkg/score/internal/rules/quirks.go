package rules

import (
	"fmt"
	"slices"
	"strings"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

const redirectFollowedID ID = "mcp.http.redirect_followed"

const httpFraming = "https://www.rfc-editor.org/rfc/rfc9112#section-6"

// quirkRules are about HTTP replies that the checks got past.
func quirkRules() []Rule {
	return []Rule{{
		ID: redirectFollowedID, Severity: warn, Clients: harmless, parts: parts{spec.PartTransport},
		Summary:  "The endpoint redirects within its origin",
		Why:      "Every request is sent twice, and a client that follows no redirect cannot connect. The official SDKs follow this one.",
		Fix:      "Serve MCP at this URL, or configure the final one.",
		Example:  "/mcp answers 307 with Location: /mcp/",
		Citation: httpSemantics + "#section-15.4.8",
		seen:     followedRedirect,
	}, {
		ID: "mcp.http.framing_refused", Severity: fail, Clients: unsure.blocks(ts1, ts2), parts: parts{spec.PartTransport},
		Summary:  "Node's fetch refuses the server's HTTP",
		Why:      "Clients built on the TypeScript SDKs get \"fetch failed\" in place of the reply, though curl reads it.",
		Fix:      "Correct the reply's headers, in the server or in the proxy that adds them.",
		Example:  "20 KB of cookies, or Content-Length twice",
		Citation: httpFraming,
		seen:     refusedFraming,
	}, {
		ID: "mcp.http.framing_unusual", Severity: warn, Clients: harmless.blocks(goSDK), parts: parts{spec.PartTransport},
		Summary:  "Not every HTTP client reads the server's replies",
		Why:      "Node's fetch reads them, and Go's client does not.",
		Fix:      "Send each body as it is, or as plain gzip, with a Content-Length or in chunks.",
		Example:  "Content-Encoding: br, to a client that offered only gzip",
		Citation: httpFraming,
		seen:     unusualFraming,
	}}
}

// quirkTexts says what a reply with a sign has, and how to mend that.
type quirkTexts map[record.Sign]struct{ has, fix string }

// Each of these was run against the fetch of Node 20 and 22.
var (
	nodeRefuses = quirkTexts{
		record.SignLargeHeaders:      {"16 KiB of headers or more", "Keep a reply's headers under 16 KiB. Cookies and a Content-Security-Policy are the usual bulk."},
		record.SignRepeatedLength:    {"more than one Content-Length", "Set Content-Length once: in the server or in the proxy, not in both."},
		record.SignLengthAndEncoding: {"both Content-Length and Transfer-Encoding", "Send one of the two. A proxy must not copy either from the server behind it."},
		record.SignBareLineFeed:      {"header lines that end in LF alone", "End every header line with CR LF."},
		record.SignUnaskedContinue:   {"a 100 Continue that was not asked for", "Send 100 Continue only after Expect: 100-continue."},
	}
	nodeReads = quirkTexts{
		record.SignTransferEncoding: {"a Transfer-Encoding other than a single chunked", "Send Transfer-Encoding: chunked once, or a Content-Length."},
		record.SignContentEncoding:  {"a Content-Encoding that was not offered", "Compress once, and only as Accept-Encoding allows."},
		record.SignRaggedEnd:        {"a compressed body that is padded or unfinished", "Close the compressor, and send exactly what it wrote."},
		record.SignLargeTrailer:     {"a trailer of 4 KiB or more", "Shorten the trailer, or leave it out."},
	}
)

func (v *view) quirks() (all []record.Quirk) {
	for _, visit := range v.visits {
		all = append(all, visit.Quirks...)
	}
	return all
}

// eachQuirk gives one hit for each of the signs that was seen, about a needed request if there is one.
func (v *view) eachQuirk(texts quirkTexts, otherwise record.Severity) (hits []hit) {
	quirks := v.quirks()
	quirks = append(slices.DeleteFunc(slices.Clone(quirks), func(q record.Quirk) bool { return !v.needed(q) }), quirks...)
	for _, q := range quirks {
		text, listed := texts[q.Sign]
		if !listed || slices.ContainsFunc(hits, func(h hit) bool { return h.subject == string(q.Sign) }) {
			continue
		}
		h := about(q.Request, &record.Exchange{Status: q.Status}, "the reply to "+q.Request+" has "+text.has)
		if h.subject, h.fix = string(q.Sign), text.fix; !v.needed(q) {
			h.severity, h.clients = otherwise, harmless
			h.why = "Some HTTP clients refuse such a reply, but none needs this one in order to work."
		} else if q.Sign == record.SignTransferEncoding {
			h.clients = harmless.blocks(goSDK, python)
		} else if q.Sign == record.SignContentEncoding { // Python reads deflate, and br only with an extra package
			h.clients = harmless.blocks(goSDK).but(unknown, python)
		}
		hits = append(hits, h)
	}
	return hits
}

// needed is false for a reply that clients can connect, list and call without.
func (v *view) needed(q record.Quirk) bool {
	switch q.Request {
	case "GET stream":
		return v.speaksOldSSE()
	case "server/discover":
		return !v.probe.Legacy.Ready() && !v.stream.Legacy.Ready() && q.Status == statusOK
	case "GET resume", "DELETE session", "OPTIONS CORS preflight", "subscriptions/listen":
		return false
	}
	return q.Status < statusBadRequest || q.Status == statusUnauthorized && !v.probe.Connected()
}

func refusedFraming(v *view) []hit { return v.eachQuirk(nodeRefuses, warn) }

// unusualFraming is silent where a refused framing is the cause, as with Content-Length beside identity.
func unusualFraming(v *view) []hit {
	if refusedFraming(v) != nil {
		return nil
	}
	return v.eachQuirk(nodeReads, info)
}

func followedRedirect(v *view) []hit {
	redirects := slices.DeleteFunc(v.quirks(), func(q record.Quirk) bool {
		return q.Sign != record.SignRedirectSlash && q.Sign != record.SignRedirectPath
	})
	if len(redirects) == 0 {
		return nil
	}
	q := redirects[0]
	h := about(q.Request, &record.Exchange{Status: q.Status}, fmt.Sprintf("%s got HTTP %d, a redirect to ", q.Request, q.Status))
	switch {
	case v.speaksOldSSE() && q.Request != "GET stream":
		h.message, h.fix = h.message+"another path than the endpoint event names", "Name the final path in the endpoint event, with its trailing slash if it has one."
	case q.Sign == record.SignRedirectSlash:
		final := withOtherSlash(v.Plan.URL)
		h.message, h.fix = h.message+final, "Use "+final+", or serve both spellings of the path."
	default:
		// The path is the server's text, so no record holds it.
		h.message, h.fix = h.message+"another path", "Use the URL in the Location header, which curl -i -X POST shows. Or serve MCP at this one."
	}
	h.message += "; it was followed"
	return []hit{h}
}

// withOtherSlash adds the path's trailing slash, or takes it away.
func withOtherSlash(url string) string {
	path, _, _ := strings.Cut(url, "?")
	other, hadSlash := strings.CutSuffix(path, "/")
	if !hadSlash {
		other += "/"
	}
	return other + url[len(path):]
}
