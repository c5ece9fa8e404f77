package e2e

import (
	"compress/gzip"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"mcplumb/pkg/record"
)

func TestBeforeConnecting(t *testing.T) { checkVerdicts(t, record.LevelBasic, connectingCases()) }

func TestHandshake(t *testing.T) { checkVerdicts(t, record.LevelBasic, handshakeCases()) }

// connectingCases never lead anywhere but to the test's own server: a refused
// URL is refused before any lookup, and other names go through --resolve.
// Which addresses are dialled is tested in netguard, with a recording dialer.
func connectingCases() []verdict {
	const refused = "networkSafety=fail transport=skipped gate=fail"
	badURL := func(url, says string) verdict {
		return verdict{name: url, url: url, want: fails(remote + "url.invalid"), says: says, card: refused, check: sent("*", 0)}
	}
	const named = "http://" + publicName + ":$PORT/mcp"
	return []verdict{
		{name: "no consent", flags: "--timeout=3s", want: fails(remote + "network_not_approved"), says: "--allow-network", card: refused, check: sent("*", 0)},
		{name: "loopback without consent", flags: "--allow-network", want: fails(remote + "network_not_approved"), says: "--allow-local-network", card: refused, check: sent("*", 0)},
		{name: "a public name for loopback", tls: trusted, flags: "--allow-network", want: fails(remote + "network_not_approved"), says: "--allow-local-network", check: sent("*", 0)},
		{name: "the same with consent", tls: trusted, card: "networkSafety=pass", check: fact("probe.connection.http", `"HTTP/2"`)},
		{name: "localhost", url: "http://localhost:$PORT/mcp", card: "networkSafety=pass overall=pass"},
		badURL("ftp://127.0.0.1:$PORT/mcp", "not an absolute http"),
		badURL("http://user:MARKER@127.0.0.1:$PORT/mcp", "credentials"),
		badURL("http://127.0.0.1:$PORT/mcp?key=MARKER", "--keep-url"),
		badURL("http://127.0.0.1:$PORT/mcp#top", "fragment"),
		badURL("http://2130706433:$PORT/mcp", "IP literal"),
		badURL("http://0x7f.1:$PORT/mcp", "IP literal"),
		{name: "plain http", url: named, flags: local + " --resolve " + publicName + ":$PORT:127.0.0.1", want: fails(remote + "url.invalid"), says: "--allow-cidr", card: refused, check: sent("*", 0)},
		{name: "plain http in a range", url: named, flags: consented + " --allow-cidr 127.0.0.0/8 --resolve " + publicName + ":$PORT:127.0.0.1", card: "gate=pass"},
		{name: "a public query", url: "http://127.0.0.1:$PORT/mcp?team=blue", plan: "--keep-url", card: "gate=pass"},
		{name: "a query by reference", url: "http://127.0.0.1:$PORT/mcp?key=${TEST_TOKEN}", flags: consented + " --allow-env TEST_TOKEN",
			base: func(f *fake) {
				f.onIf("*", func(x *exchange) bool { return x.URL.Query().Get("key") != token }, status(http.StatusForbidden))
			}, card: "gate=pass"},
	}
}

var zippedSpaces = sync.OnceValue(func() string {
	var zipped strings.Builder
	zipper := gzip.NewWriter(&zipped)
	_, _ = zipper.Write([]byte(strings.Repeat(" ", 4<<20)))
	_ = zipper.Close()
	return zipped.String()
})

func gzipBomb(x *exchange) {
	x.set("Content-Encoding", "gzip")
	x.send(http.StatusOK, "application/json", zippedSpaces())
}

func noContent(x *exchange) { x.WriteHeader(http.StatusNoContent) }

func answersCreated(f *fake) { f.replyStatus = http.StatusCreated }

func quotesIDs(f *fake) {
	f.onIf("*", func(x *exchange) bool { return x.body.Get("id").Type == gjson.Number }, func(x *exchange) {
		quoted := *x // the fake's log of requests is read meanwhile
		body, _ := sjson.Set(x.sent, "id", x.id())
		quoted.body = gjson.Parse(body)
		quoted.serve()
	})
}

func handshakeCases() []verdict {
	const result = `"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"}`
	streamed := func(name, before, lineEnd string) verdict {
		return verdict{name: name, card: "contentType=pass initialize=pass", base: all(stateless, answers("initialize", func(x *exchange) {
			openStream(before + "data: " + x.response(result) + lineEnd + lineEnd)(x)
		}))}
	}
	broken := func(name string, answer func(*exchange), id, says, card string) verdict {
		return verdict{name: name, fault: answers("*", answer), want: fails(id), says: says, card: card + " gate=fail"}
	}
	invalid := func(name, body, says string) verdict {
		return verdict{name: name, fault: answers("initialize", jsonBody(body)), want: fails(remote + "initialize.invalid"), says: says, card: "initialize=fail contentType=pass protocolHeaders=skipped"}
	}
	badSession := func(name, id string) verdict {
		return verdict{name: name, want: fails(remote + "session.invalid"), card: "session=present-invalid", check: sent("notifications/initialized", 0),
			fault: answers("initialize", func(x *exchange) { x.set("Mcp-Session-Id", id); x.initialize() })}
	}
	initialized := func(name string, answer func(*exchange), want func(string) []string, card string) verdict {
		return verdict{name: name, fault: answers("notifications/initialized", answer), want: want(remote + "initialized.failed"), card: "initialize=pass " + card}
	}
	return []verdict{
		{name: "JSON", card: "transport=pass networkSafety=pass initialize=pass contentType=pass session=present-valid protocolHeaders=pass authorization=skipped overall=pass gate=pass"},
		{name: "stateless", base: stateless, card: "session=absent sessionPropagation=skipped termination=skipped"},
		{name: "JSON with 201", base: answersCreated, card: "transport=pass status=pass"},
		{name: "SSE with 201", base: all(func(f *fake) { f.eventStream = true }, answersCreated), card: "transport=pass status=pass", check: fact("probe.legacy.handshake.[status,media]", `[201,"sse"]`)},
		{name: "ids as strings", fault: quotesIDs, want: warns("mcp.rpc.message_invalid"), says: "as a string", card: "initialize=pass gate=pass clients.sdk-go.verdict=blocked"},
		streamed("SSE left open", "", "\n"),
		streamed("SSE primed, CRLF", "id: EVENT-MARKER\r\ndata:\r\n\r\n", "\r\n"),
		streamed("SSE with a BOM", "\ufeff: hi\n\n", "\n"),
		{name: "SSE with CR alone", want: fails("mcp.rpc.response_dropped"), says: "CR alone", base: stateless, fault: answers("initialize", func(x *exchange) {
			x.events("data: " + x.response(result) + "\r\r")
		})},
		streamed("SSE after the server's own ping", "data: {\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}\n\n", "\n"),
		{name: "SSE closed early, for polling", card: "initialize=pass", base: all(stateless,
			answers("initialize", func(x *exchange) { x.events("id: " + x.id() + "\nretry: 10\ndata:\n\n") }),
			answers("resume", func(x *exchange) {
				x.events(`data: {"jsonrpc":"2.0","id":` + x.header("Last-Event-ID") + `,"result":{` + result + "}}\n\n")
			}))},
		{name: "an older revision", base: negotiates("2025-03-26"), check: fact("probe.legacy.revision", `"2025-03-26"`)},
		{name: "modern only", base: modernOnly, says: "Codex (2026-07-28 only)", card: "initialize=pass getSse=pass status=warn gate=pass", check: fact("probe.legacy", "")},
		{name: "both eras", base: dualEra, check: fact("[probe.legacy.complete,probe.modern.complete]", "[true,true]")},
		{name: "both eras, one broken", base: dualEra, fault: returns("initialize", `"protocolVersion":"2025-11-25"`), want: fails(remote + "initialize.invalid")},
		{name: "discover lists legacy revisions", base: answers("server/discover", jsonBody(`{"jsonrpc":"2.0","id":$ID,"result":{"supportedVersions":["2025-11-25"]}}`)), check: fact("probe.modern", "")},
		{name: "discover without capabilities", base: modernOnly, fault: returns("server/discover", `"supportedVersions":["2026-07-28"]`), want: fails(remote + "initialize.invalid"), says: "/result/capabilities"},
		{name: "modern without discover", base: modernOnly, fault: answers("server/discover", func(x *exchange) { x.refuse(404, -32601, "") }), want: fails(remote + "http_status.invalid"), says: "server/discover"},
		{name: "discover ignored", fault: answers("server/discover", (*exchange).hang), want: fails("mcp.discover.ignored")},
		{name: "a newer revision", fault: negotiates("2031-01-01"), want: fails("mcp.conformance.protocol.unknown_newer")},
		{name: "only newer revisions", fault: answers("*", func(x *exchange) { x.refuse(400, -32022, `{"supported":["2031-01-01"]}`) }), want: append(warns("mcp.conformance.protocol.unknown_newer"), fails(mostBlocked)...), card: "gate=fail"},
		{name: "no counter-offer", want: fails("mcp.version.no_counter_offer"), fault: func(f *fake) {
			f.onIf("initialize", func(x *exchange) bool { return x.body.Get("params.protocolVersion").Str != "2025-06-18" },
				func(x *exchange) { x.refuse(200, -32602, `{"supported":["2025-06-18"]}`) })
		}},

		broken("silent", (*exchange).hang, remote+"transport.timeout", "in time", "transport=fail initialize=skipped"),
		{name: "silent after the headers", fault: answers("*", openStream("")), want: fails(remote + "transport.timeout"), check: fact("probe.legacy.handshake.[status,media]", `[200,"sse"]`)},
		broken("endless body", endless("application/json", " "), remote+"transport.response_too_large", "size limit", "transport=fail"),
		broken("endless line", endless("text/event-stream", "x"), remote+"transport.response_too_large", "size limit", ""),
		broken("huge headers", func(x *exchange) { x.set("X-Filler", strings.Repeat("x", 100<<10)) }, remote+"transport.response_too_large", "", ""),
		broken("gzip bomb", gzipBomb, remote+"transport.response_too_large", "", ""),
		broken("reset", (*exchange).reset, remote+"transport.failed", "reset", "transport=fail"),
		{name: "TLS to a plain port", url: "https://127.0.0.1:$PORT/mcp", want: fails(remote + "transport.failed"), says: "TLS"},
		{name: "endless redirects", fault: answers("*", redirect("/elsewhere")), want: fails("mcp.http.redirect"), says: "second redirect", check: sent("*", 4)},
		{name: "429", fault: answers("*", status(429)), flags: consented + " --retries=0", want: warns("mcp.http.rate_limited"), card: "initialize=warn gate=fail", check: sent("*", 1)},
		{name: "429 later", fault: answers("GET", status(429)), flags: consented + " --retries=0", want: warns("mcp.http.rate_limited"), card: "getSse=warn gate=fail"},
		broken("404", status(404), remote+"http_status.invalid", "HTTP 404", "transport=fail"),
		broken("502", page(502, "Bad Gateway"), remote+"http_status.invalid", "HTTP 502", "contentType=skipped"),
		broken("202", status(202), remote+"http_status.invalid", "HTTP 202", ""),
		broken("a web page", page(200, "BODY-MARKER"), remote+"content_type.invalid", "HTML", "contentType=fail transport=pass"),

		invalid("wrong id", `{"jsonrpc":"2.0","id":"other","result":{`+result+`}}`, "another id"),
		invalid("an error", `{"jsonrpc":"2.0","id":$ID,"error":{"code":-32603,"message":"ERROR-MARKER"}}`, "error -32603"),
		invalid("no serverInfo", `{"jsonrpc":"2.0","id":$ID,"result":{"protocolVersion":"2025-11-25","capabilities":{}}}`, "/result/serverInfo"),
		invalid("no server version", `{"jsonrpc":"2.0","id":$ID,"result":{`+strings.Replace(result, `,"version":"1"`, "", 1)+`}}`, "/result/serverInfo/version"),
		invalid("a made-up version", `{"jsonrpc":"2.0","id":$ID,"result":{`+strings.Replace(result, "2025-11-25", "VERSION-MARKER", 1)+`}}`, "/result/protocolVersion"),
		invalid("no jsonrpc", `{"id":$ID,"result":{`+result+`}}`, "jsonrpc"),
		invalid("result and error", `{"jsonrpc":"2.0","id":$ID,"result":{},"error":{}}`, "exactly one"),
		invalid("a null result", `{"jsonrpc":"2.0","id":$ID,"result":null}`, "not an object"),
		invalid("a batch", `[{"jsonrpc":"2.0","id":$ID,"result":{`+result+`}}]`, "array"),
		invalid("two objects", `{}{}`, "one JSON object"),
		invalid("Latin-1", `{"jsonrpc":"2.0","id":$ID,"result":{"x":"`+"\xe9"+`"}}`, "UTF-8"),
		invalid("deep nesting", strings.Repeat("[", 900<<10), "nested"),
		{name: "an unfinished event", fault: answers("initialize", closedStream("data: {}\n")), want: fails(remote + "initialize.invalid"), says: "blank line"},

		badSession("a session id with a space", "SESSION MARKER"),
		badSession("a session id outside ASCII", "séance"),
		badSession("a session id with a control byte", "a\x01b"),
		initialized("initialized gets 200", jsonBody("{}"), warns, "getSse=pass gate=pass clients.codex.verdict=blocked"),
		initialized("initialized gets 204", noContent, advises, "getSse=pass status=pass"),
		initialized("initialized gets 202 with a body", status(202), advises, "getSse=pass"),
		initialized("initialized gets 400", status(400), fails, "protocolHeaders=fail getSse=skipped"),
	}
}
