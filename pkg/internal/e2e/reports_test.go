package e2e

import (
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/record"
)

// TestReports rebuilds servers from public bug reports. Each case is named for its GitHub issue or pull request.
func TestReports(t *testing.T) { checkVerdicts(t, record.LevelStandard, reportedCases()) }

const unusualRefused = "mcp.rpc.valid_request_refused"

func whenever(applies func(*exchange) bool, answer func(*exchange)) func(*fake) {
	return func(f *fake) { f.onIf("*", applies, answer) }
}

// servesInTurn holds one lock for as long as each request lasts.
func servesInTurn(f *fake) {
	var turn sync.Mutex
	f.on("*", func(x *exchange) {
		turn.Lock()
		defer turn.Unlock()
		x.serve()
	})
}

func reportedCases() []verdict {
	const tools = `"tools":[` + goodTool + `]`
	badList := fails(runtime + "tools_list.invalid")
	hasStringID := func(x *exchange) bool { return x.body.Get("method").Exists() && x.body.Get("id").Type == gjson.String }
	// lacksOnModern lists 2026-07-28, and leaves a member out of that revision's tools/list.
	lacksOnModern := func(members string) func(*fake) {
		return whenever(func(x *exchange) bool { return x.what == "tools/list" && x.isModern() }, func(x *exchange) { x.reply(tools + members) })
	}
	return []verdict{
		{name: "python-sdk 1218: id 0 is taken for none", want: fails("mcp.handshake.id_zero_refused"), says: "id 0",
			fault: whenever(hasIDZero, func(x *exchange) { x.WriteHeader(http.StatusAccepted) })},
		{name: "radare2-mcp 68: every response has id 0", want: badList, says: "another id", base: declares(`{"tools":{}}`),
			fault: answers("tools/list", jsonBody(`{"jsonrpc":"2.0","id":0,"result":{`+tools+`}}`))},
		{name: "mcp-adapter 157: a string id gets 500", fault: whenever(hasStringID, status(500)), want: warns(unusualRefused), says: "is a string"},
		{name: "materialize 38558: params on a list get 422", want: warns(unusualRefused), says: "_meta",
			fault: whenever(func(x *exchange) bool { return x.what == "tools/list" && x.body.Get("params._meta").Exists() }, status(422))},
		{name: "github-mcp-server 2333: a charset gets 415", want: warns(unusualRefused), says: "charset",
			fault: whenever(func(x *exchange) bool { return strings.Contains(x.header("Content-Type"), "charset") }, status(415))},

		{name: "litellm 23688: 307 to the trailing slash", fault: moved(http.StatusTemporaryRedirect, "/mcp/"), want: warns(followed), says: "/mcp/"},
		{name: "WikidataMCP 3: 301 to the trailing slash", fault: moved(http.StatusMovedPermanently, "/mcp/"), want: fails("mcp.http.redirect"), says: "slash"},
		{name: "xiaohongshu-mcp 697: 2025-11-25 gets a plain 400", want: fails("mcp.version.no_counter_offer"), says: "2025-06-18",
			fault: whenever(func(x *exchange) bool { return x.body.Get("params.protocolVersion").Str > "2025-06-18" }, status(400))},
		{name: "harper 1611: initialize needs the version header", want: fails(remote + "http_status.invalid"), says: "MCP-Protocol-Version",
			fault: whenever(func(x *exchange) bool { return x.header("Mcp-Protocol-Version") == "" }, status(400))},
		{name: "effect 7388: an unknown version header gets a bare 400", base: all(negotiates("2025-06-18"),
			whenever(func(x *exchange) bool { return x.header("Mcp-Protocol-Version") > "2025-06-18" }, status(400)))},

		{name: "csharp-sdk 1765: discover gets 404", base: answers("server/discover", status(404))},
		{name: "adcp-client 2408: discover gets an error without its id", want: warns("mcp.discover.ignored"), says: "id",
			fault: answers("server/discover", jsonBody(`{"jsonrpc":"2.0","id":null,"error":{"code":-32600,"message":"no"}}`))},
		{name: "adcp-client 2434: discover gets 403", fault: answers("server/discover", status(403)), want: warns("mcp.discover.ignored")},
		{name: "memorix 257: 2026-07-28 without resultType", base: dualEra, fault: lacksOnModern(`,"ttlMs":0,"cacheScope":"public"`), want: fails("mcp.modern.result_invalid")},
		{name: "zenmoney-mcp 16: 2026-07-28 without cache hints", base: dualEra, fault: lacksOnModern(`,"resultType":"complete"`),
			want: append(fails("mcp.modern.result_invalid"), fails("mcp.modern.result_invalid")...)},

		{name: "helidon-mcp 97: no Content-Type", want: fails(remote + "content_type.invalid"), says: "no Content-Type", fault: answers("initialize", func(x *exchange) {
			x.ResponseWriter.Header()["Content-Type"] = nil
			_, _ = x.ResponseWriter.Write([]byte(x.response("")))
		})},
		{name: "agent-platform 224: plain JSON labelled gzip", want: fails(remote + "transport.failed"), says: "Content-Encoding",
			fault: tampering(func(x *exchange) { x.set("Content-Encoding", "gzip") })},
		{name: "cloud-sdk-python 348: plain text as a stream", fault: answers("tools/list", closedStream("Jwt issuer is not configured")), want: badList, says: "no event"},
		{name: "quarkus-mcp-server 317: a POST gets an endpoint event", fault: answers("*", openStream("event: endpoint\ndata: /messages\n\n")),
			want: fails(remote + "initialize.invalid"), says: "endpoint event"},
		{name: "python-sdk 1514: a response in an event of another type", want: badList, says: "another type",
			fault: answers("tools/list", func(x *exchange) { x.events("event: error\ndata: " + x.response(tools) + "\n\n") })},
		{name: "sh1pt 705: a response on several data lines", base: answers("tools/list", func(x *exchange) {
			x.events("data: " + strings.Replace(x.response(tools), ",", ",\ndata: ", 2) + "\n\n")
		})},
		{name: "mache 86: a request for roots before the handshake's response", base: all(stateless, answers("initialize", func(x *exchange) {
			x.events(`data: {"jsonrpc":"2.0","id":"r","method":"roots/list"}` + "\n\n")
			x.events("data: " + x.response(`"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"}`) + "\n\n")
		}))},

		{name: "Wazuh-MCP-Server 75: a null cursor", fault: returns("tools/list", tools+`,"nextCursor":null`), want: fails("mcp.catalog.pagination_invalid")},
		{name: "java-sdk 575: an empty cursor", fault: returns("tools/list", tools+`,"nextCursor":""`), want: fails(mostBlocked), says: "Codex (an empty nextCursor)"},
		{name: "codebase-memory-mcp 1247: a cursor that never moves", want: fails("mcp.catalog.pagination_invalid"),
			fault: answers("tools/list", func(x *exchange) { x.reply(tools + `,"nextCursor":"1"`) })},
		{name: "drawio-mcp-server 13: resources declared and not served", fault: answers("resources/list", rpcError(-32601)), want: fails(runtime + "resources_list.invalid")},
		{name: "opendigitalproductfactory 4208: booleans under tasks", fault: declares(`{"tasks":{"list":true}}`), want: fails("mcp.conformance.tasks.capability_invalid")},
		{name: "mcp-server-circleci 142: an unknown member under tools", base: declares(`{"tools":{"list":true}}`)},
		{name: "fast-mcp-scala 56: logging without setLevel", base: all(declares(`{"tools":{},"logging":{}}`), answers("logging/setLevel", status(400)))},

		{name: "cap-js mcp 36: GET gets 404", base: stateless, fault: answers("GET", status(404)), want: warns(reliability + "get.status")},
		{name: "webtrees-API 27: GET gets JSON", base: stateless, fault: answers("GET", rpcError(-32601)), want: warns(reliability + "get.content_type")},
		{name: "mcp-arr 24: the stream holds a lock", base: stateless, fault: servesInTurn, want: fails("mcp.stream.blocks_requests")},
		{name: "n8n 34835: GET gets no headers", base: stateless, fault: answers("GET", (*exchange).hang), want: fails(reliability + "get.failed"), says: "buffering"},
	}
}
