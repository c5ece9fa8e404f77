package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"mcplumb/pkg/record"
)

func TestWrongOnPurpose(t *testing.T) { checkVerdicts(t, record.LevelFull, wrongCases()) }

// tampering changes each request before the fake sees it, so that the fake lets a fault through.
func tampering(change func(*exchange)) func(*fake) {
	return func(f *fake) { f.hook(func(x *exchange) bool { change(x); return false }) }
}

func cors(allow, expose string) func(*fake) {
	return func(f *fake) {
		f.hook(func(x *exchange) bool {
			x.set("Access-Control-Allow-Origin", "https://app.example.test")
			x.set("Access-Control-Allow-Headers", allow)
			x.set("Access-Control-Expose-Headers", expose)
			return x.what == http.MethodOptions
		})
	}
}

func primed(replay func(*exchange)) func(*fake) {
	return all(answers("resume", replay), answers("tools/list", func(x *exchange) {
		x.events("id: EVENT-MARKER-" + x.id() + "\ndata:\n\ndata: " + x.response(`"tools":[]`) + "\n\n")
	}))
}

func wrongCases() []verdict {
	anyOrigin := tampering(func(x *exchange) { x.Request.Header.Del("Origin") })
	const origin = "mcp.security.foreign_origin_served"
	misshapen, contradiction := warns("mcp.rpc.refusal_malformed"), "mcp.modern.contradiction_accepted"
	replays := func(x *exchange) {
		id := strings.TrimPrefix(x.header("Last-Event-ID"), "EVENT-MARKER-")
		x.events(`data: {"jsonrpc":"2.0","id":` + id + `,"result":{"tools":[]}}` + "\n\n")
	}
	whenHeader := func(name, value string, answer func(*exchange)) func(*fake) {
		return func(f *fake) {
			f.onIf("*", func(x *exchange) bool { return x.header(name) == value && x.Method == http.MethodPost }, answer)
		}
	}
	served := func(x *exchange) { x.reply(`"tools":[],` + cacheHints) }
	withoutMeta := func(key string, answer func(*exchange)) func(*fake) {
		return func(f *fake) {
			f.onIf("tools/list", func(x *exchange) bool { return !strings.Contains(x.body.Raw, key) }, answer)
		}
	}
	return []verdict{
		{name: "healthy", base: all(dualEra, withTasks), card: "overall=pass"},
		{name: "healthy, in 2025-03-26", base: negotiates("2025-03-26")},
		{name: "a foreign Origin, local", fault: anyOrigin, want: fails(origin), says: "without authentication"},
		{name: "a foreign Origin, remote", tls: trusted, fault: anyOrigin, want: warns(origin)},
		{name: "a foreign Origin, signed in", base: protection{}.apply, plan: withToken, flags: tokenAllowed, fault: anyOrigin, want: warns(origin)},
		{name: "a foreign Origin gets 400", fault: whenHeader("Origin", "https://mcplumb.invalid", status(400)), want: misshapen, says: "403"},
		{name: "any version header", fault: whenHeader("Mcp-Protocol-Version", "1999-01-01", served), want: warns("mcp.http.version_header_ignored")},
		{name: "any version", want: warns("mcp.version.no_counter_offer"), says: "made-up", fault: func(f *fake) {
			f.onIf("initialize", func(x *exchange) bool { return strings.Contains(x.body.Raw, "1999") }, func(x *exchange) { x.reply(`"protocolVersion":"1999-01-01"`) })
		}},
		{name: "a deleted session lives on", fault: answers("DELETE", status(200)), want: fails("mcp.session.deleted_not_404"), card: "termination=fail"},
		{name: "without consent nothing is deleted", base: answers("DELETE", status(200)), flags: local, check: sent("DELETE", 0)},
		{name: "any token", base: protection{}.apply, want: fails("mcp.security.made_up_token_accepted"), fault: func(f *fake) {
			f.hooks = append([]func(*exchange) bool{func(x *exchange) bool {
				if x.header("Authorization") != "" {
					x.Request.Header.Set("Authorization", "Bearer "+token)
				}
				return false
			}}, f.hooks...)
		}},
		{name: "a replay", base: primed(replays), check: sent("resume", 1)},
		{name: "a replay refused", fault: primed(status(400)), want: warns("mcp.stream.replay_refused")},
		{name: "a replay of another stream", fault: primed(closedStream("data: {\"jsonrpc\":\"2.0\",\"id\":999,\"result\":{}}\n\n")), want: warns("mcp.rpc.message_invalid"), says: "another stream"},
		{name: "one event id for all", fault: answers("ping", func(x *exchange) {
			if x.nth <= 2 {
				x.events("id: 1\ndata: " + x.response("") + "\n\n")
			} else {
				x.serve()
			}
		}), flags: local, want: warns("mcp.rpc.message_invalid"), says: "event id repeats"},
		{name: "CORS", base: cors("Content-Type, Mcp-Session-Id, MCP-Protocol-Version", "Mcp-Session-Id")},
		{name: "CORS hides the session", fault: cors("*", ""), want: warns("mcp.http.cors_incomplete"), says: "hides Mcp-Session-Id"},
		{name: "CORS refuses the headers", fault: cors("Content-Type", "*"), want: warns("mcp.http.cors_incomplete"), says: "refuses"},

		{name: "Mcp-Method ignored", base: modernOnly, fault: tampering(func(x *exchange) { x.Request.Header.Set("Mcp-Method", x.what) }),
			want: fails(contradiction), says: "Mcp-Method that contradicts"},
		{name: "no version header needed", base: modernOnly, fault: whenHeader("Mcp-Protocol-Version", "", func(x *exchange) {
			if x.isModern() {
				served(x)
			} else {
				x.serve()
			}
		}), want: fails(contradiction), says: "without MCP-Protocol-Version"},
		{name: "an unknown version", base: modernOnly, fault: whenHeader("Mcp-Protocol-Version", "2099-01-01", served), want: warns(contradiction), says: "unknown version"},
		{name: "an unknown version, as text", base: modernOnly, fault: whenHeader("Mcp-Protocol-Version", "2099-01-01", status(400)), want: misshapen, says: "-32022"},
		{name: "no _meta needed", base: modernOnly, fault: withoutMeta("clientCapabilities", served), want: warns(contradiction), says: "_meta"},
		{name: "clientInfo needed", base: modernOnly, fault: withoutMeta("clientInfo", func(x *exchange) { x.refuse(400, -32602, "") }), want: warns("mcp.rpc.valid_request_refused")},
		{name: "a list that varies", base: modernOnly, want: warns("mcp.catalog.replicas_differ"), fault: answers("prompts/list", func(x *exchange) {
			x.reply(fmt.Sprintf(`"prompts":[{"name":"p%d"}],%s`, x.nth, cacheHints))
		})},
		{name: "no batches", base: negotiates("2025-03-26"), want: warns("mcp.rpc.valid_request_refused"), says: "batch", fault: func(f *fake) {
			f.onIf("ping", func(x *exchange) bool { return x.body.IsArray() }, status(400))
		}},

		{name: "an unknown method, as text", fault: answers("mcplumb/unknown", status(400)), want: misshapen, says: "-32601"},
		{name: "an unknown method, with another code", fault: answers("mcplumb/unknown", rpcError(-32602)), want: misshapen, says: "-32601"},
		{name: "an error without a message", fault: answers("mcplumb/unknown", jsonBody(`{"jsonrpc":"2.0","id":$ID,"error":{"code":-32601}}`)), want: misshapen, says: "well-formed"},
		{name: "an error without the id", fault: answers("mcplumb/unknown", jsonBody(`{"jsonrpc":"2.0","id":null,"error":{"code":-32601,"message":""}}`)), want: misshapen, says: "well-formed"},
		{name: "an unknown method, with 200", base: modernOnly, fault: answers("mcplumb/unknown", rpcError(-32601)), want: misshapen, says: "HTTP 404"},
		{name: "an unknown method, served", fault: answers("mcplumb/unknown", served), want: warns("mcp.rpc.nonsense_accepted")},
		{name: "bad JSON gets a page", base: answers("POST", page(400, "STACK-MARKER"))},
		{name: "bad JSON gets 500", fault: answers("POST", status(500)), want: append(misshapen, misshapen...), says: "bad JSON"},
		{name: "an unknown notification gets 200", fault: answers("notifications/mcplumb/unknown", jsonBody("{}")), want: misshapen},
		{name: "any task", base: withTasks, fault: answers("tasks/get", rpcError(-32603)), want: misshapen, says: "tasks/get"},
		{name: "any cursor", base: withTasks, fault: answers("tasks/list", func(x *exchange) { x.reply(`"tasks":[]`) }), want: misshapen, says: "cursor"},
		{name: "undeclared lists", base: declares("{}"), says: "prompts are listed", want: slices.Repeat(fails("mcp.capabilities.invalid"), 3),
			fault: all(returns("tools/list", `"tools":[`+goodTool+`]`), returns("prompts/list", `"prompts":[{}]`), returns("resources/list", `"resources":[{}]`))},
		{name: "405 without Allow", fault: answers("GET", status(405)), want: advises("mcp.http.allow_missing")},
	}
}
