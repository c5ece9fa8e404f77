package e2e

import (
	"crypto/rand"
	"net/http"
	"strings"
	"testing"

	"mcplumb/pkg/record"
)

func TestMessages(t *testing.T) { checkVerdicts(t, record.LevelStandard, messageCases()) }

func TestUnusualRequests(t *testing.T) { checkVerdicts(t, record.LevelFull, unusualCases()) }

func greets(revision, serverInfo string) func(*fake) {
	return returns("initialize", `"protocolVersion":"`+revision+`","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"`+serverInfo+`}`)
}

func refusesCapabilities(answer func(*exchange)) func(*fake) {
	return func(f *fake) {
		f.onIf("initialize", func(x *exchange) bool { return x.body.Get("params.capabilities.elicitation.form").Exists() }, answer)
	}
}

func hasIDZero(x *exchange) bool { return x.id() == "0" }

func messageCases() []verdict {
	badMember, dropped, badStatus := fails("mcp.handshake.member_invalid"), fails("mcp.rpc.response_dropped"), fails(remote+"http_status.invalid")
	refused := fails("mcp.handshake.capabilities_refused")
	const noTools = `{"jsonrpc":"2.0","id":$ID,"result":{"tools":[]}`
	forbids := func(text string, want []string) verdict {
		return verdict{name: "403 with " + text, fault: answers("*", func(x *exchange) { x.send(http.StatusForbidden, "text/plain", text) }), want: want}
	}
	before := func(event string) func(*fake) {
		return answers("tools/list", func(x *exchange) { x.events(event + "\n\ndata: " + x.response(`"tools":[]`) + "\n\n") })
	}
	badMessage := warns("mcp.rpc.message_invalid")
	hostRejected := fails("mcp.deployment.host_rejected")
	return []verdict{
		{name: "a null title", fault: greets("2025-11-25", `,"title":null`), want: badMember, says: "/result/serverInfo/title"},
		{name: "the same in an old revision", fault: greets("2024-11-05", `,"title":null`), want: badMember},
		{name: "an icon as a string", fault: greets("2025-11-25", `,"icons":["a:b"]`), want: badMember, says: "/icons/0"},
		{name: "an unknown member", base: greets("2025-11-25", `,"vendor":null`)},
		{name: "a boolean in experimental", fault: declares(`{"experimental":{"x":true}}`), want: fails("mcp.capabilities.invalid")},
		{name: "2026-07-28 in initialize", fault: negotiates(modernRevision), want: fails(remote + "initialize.invalid"), says: "2026-07-28", check: sent("notifications/initialized", 0)},

		{name: "an extra member", fault: answers("tools/list", jsonBody(noTools+`,"KEY-MARKER":1}`)), want: dropped, says: "beside jsonrpc, id and result"},
		{name: "a null _meta", fault: returns("tools/list", `"tools":[],"_meta":null`), want: dropped, says: "/result/_meta"},
		{name: "a byte order mark", fault: answers("tools/list", jsonBody("\ufeff"+noTools+`}`)), want: dropped, says: "byte order mark"},
		{name: "a null progressToken", fault: returns("tools/list", `"tools":[],"_meta":{"progressToken":null}`), want: dropped, says: "progressToken"},
		{name: "an unasked batch", base: negotiates("2025-03-26"), fault: answers("tools/list", jsonBody("["+noTools+`}]`)), want: dropped, says: "array"},
		{name: "a member twice", fault: returns("tools/list", `"tools":[],"tools":[]`), want: badMessage, says: "two members"},
		{name: "half an emoji", fault: returns("tools/list", `"tools":[],"note":"\ud83d"`), want: badMessage, says: "surrogate"},
		{name: "text before the response", fault: before("data: hello"), want: badMessage, says: "not a JSON-RPC message"},
		{name: "the same under its own type", base: before("event: ping\ndata: hello")},
		{name: "a notification without jsonrpc", fault: before(`data: {"method":"notifications/tools/list_changed"}`), want: badMessage, says: "lacks"},

		{name: "the draft of 2024", fault: negotiates("2024-10-07"), want: fails("mcp.version.unpublished")},
		{name: "discover gets a page", fault: answers("server/discover", page(200, "")), want: fails("mcp.discover.ignored"), says: "HTML"},
		{name: "discover gets 202", fault: answers("server/discover", func(x *exchange) { x.WriteHeader(http.StatusAccepted) }), want: fails("mcp.discover.ignored")},
		{name: "discover gets 500", fault: answers("server/discover", status(500)), want: warns("mcp.discover.ignored")},

		{name: "capabilities get 400", fault: refusesCapabilities(status(400)), want: refused, says: "elicitation", check: fact("probe.tools.#", "1")},
		{name: "capabilities get an error", fault: refusesCapabilities(rpcError(-32602)), want: refused},
		{name: "capabilities get 500", fault: refusesCapabilities(status(500)), want: refused},
		{name: "one 500 is not about capabilities", fault: firstOnly("initialize", status(500)), want: badStatus},
		{name: "id 0 gets an error", fault: whenever(hasIDZero, rpcError(-32600)), want: fails("mcp.handshake.id_zero_refused")},
		{name: "id 0 comes back as null", fault: whenever(hasIDZero, jsonBody(`{"jsonrpc":"2.0","id":null,"result":{}}`)), want: fails("mcp.handshake.id_zero_refused")},
		{name: "only 2024-11-05, and no offer", want: fails("mcp.version.no_counter_offer"), says: "2024-11-05",
			fault: whenever(func(x *exchange) bool { return x.body.Get("params.protocolVersion").Str > "2025" }, rpcError(-32602))},
		{name: "a new session id on every reply", base: stateless, want: badMessage, says: "Mcp-Session-Id",
			fault: tampering(func(x *exchange) { x.set("Mcp-Session-Id", rand.Text()) })},
		{name: "JSON labelled as a stream", fault: answers("tools/list", func(x *exchange) { x.events(x.response(`"tools":[]`) + "\n\n") }),
			want: fails(runtime + "tools_list.invalid"), says: "no event"},
		{name: "a request for roots", base: all(quick, beforeTools(`"id":1,"method":"roots/list"`)), check: sent("POST", 1)},

		{name: "204, and a broken tool", fault: all(answers("notifications/initialized", noContent), listsTool(`{"name":"a"}`)),
			want: append(advises(remote+"initialized.failed"), fails(runtime+"tools_list.invalid")...)},
		{name: "406", fault: answers("*", status(406)), want: badStatus, says: "Accept"},
		forbids("a key is required for the hosted plan", badStatus),
		forbids("ask your host for access", badStatus),
		forbids("invalid hosted plan", badStatus),
		forbids(`Blocked request. This host ("a.test") is not allowed.`, hostRejected),
		forbids("Host validation failed", hostRejected),
		{name: "403 with a robots tag", fault: answers("*", page(403, `<meta name="robots">Forbidden`)), want: badStatus},
	}
}

func unusualCases() []verdict {
	brokenList := fails(runtime + "tools_list.invalid")
	listGets := func(answer func(*exchange)) func(*fake) {
		return func(f *fake) {
			f.onIf("tools/list", func(x *exchange) bool { return x.header("Origin") == "" }, answer)
		}
	}
	needsLength := func(f *fake) {
		f.onIf("*", func(x *exchange) bool { return strings.Join(x.TransferEncoding, "") == "chunked" }, status(http.StatusLengthRequired))
	}
	return []verdict{
		{name: "no chunked POST", fault: needsLength, want: warns("mcp.http.chunked_refused"), says: "411"},
		{name: "no chunked POST, in 2026-07-28", base: modernOnly, fault: needsLength, want: warns("mcp.http.chunked_refused")},
		{name: "every list gets an error", base: modernOnly, fault: listGets(rpcError(-32603)), want: brokenList},
		{name: "every list gets 500", base: modernOnly, fault: listGets(status(500)), want: brokenList},
	}
}
