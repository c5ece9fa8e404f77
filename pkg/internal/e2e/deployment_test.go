package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"mcplumb/pkg/record"
)

func TestDeployments(t *testing.T) { checkVerdicts(t, record.LevelStandard, deploymentCases()) }

// oldSSE turns the fake into an HTTP+SSE server that announces the given endpoint.
func oldSSE(endpoint string) func(*fake) {
	return func(f *fake) {
		var current atomic.Pointer[chan string]
		f.hooks = []func(*exchange) bool{func(x *exchange) bool {
			switch {
			case x.what == http.MethodGet:
				messages := make(chan string, 16)
				current.Store(&messages)
				for x.events("event: endpoint\ndata: " + endpoint + "\n\n"); x.Context().Err() == nil; {
					select {
					case message := <-messages:
						x.events("event: message\ndata: " + message + "\n\n")
					case <-x.Context().Done():
					}
				}
			case x.URL.Path != "/messages":
				status(http.StatusNotFound)(x)
			default:
				result, known := f.resultOf(x.what)
				response := x.response(result)
				if x.what == "initialize" {
					response = x.response(`"protocolVersion":"2024-11-05","capabilities":` + f.declared() + `,"serverInfo":{"name":"s","version":"1"}`)
				} else if !known {
					response = `{"jsonrpc":"2.0","id":` + x.id() + `,"error":{"code":-32601,"message":"no"}}`
				} else if x.body.Get("params.cursor").Exists() {
					response = `{"jsonrpc":"2.0","id":` + x.id() + `,"error":{"code":-32602,"message":"no"}}`
				}
				if status(http.StatusAccepted)(x); x.id() != "null" {
					*current.Load() <- response
				}
			}
			return true
		}}
	}
}

// replicas sends every other connection to a replica that knows no session. Pings and lists
// connect side by side, so the number of refused pings varies; strayConnection gives an exact one.
func replicas(f *fake) {
	var connections sync.Map
	var count atomic.Int32
	f.onIf("*", func(x *exchange) bool {
		replica, known := connections.Load(x.RemoteAddr)
		if !known {
			replica = count.Add(1) % 2
			connections.Store(x.RemoteAddr, replica)
		}
		return replica == int32(0) && x.session() != ""
	}, status(http.StatusNotFound))
}

func oneRequestAtATime(f *fake) {
	var turn sync.Mutex
	f.on("*", func(x *exchange) {
		turn.Lock()
		defer turn.Unlock()
		x.serve()
	})
}

func crashing(afterwards func(*exchange)) func(*fake) {
	return func(f *fake) {
		f.onIf("*", func(*exchange) bool { return len(f.requests("tools/list")) > 0 }, afterwards)
	}
}

func deploymentCases() []verdict {
	workingSSE := oldSSE("/messages?session=SESSION-MARKER")
	return []verdict{
		{name: "healthy", card: "sessionPropagation=pass disconnectSafety=pass overall=pass",
			check: fact("probe.revisions.#.accepted", "[true,true,true,true,false]")},
		{name: "both eras", base: dualEra, check: fact("probe.revisions.#.accepted", "[true,true,true,true,true]")},
		{name: "modern only", base: modernOnly, card: "disconnectSafety=pass", check: fact("probe.revisions.#.accepted", "[false,false,false,false,true]")},
		{name: "one revision", base: negotiates("2025-06-18"), check: fact("probe.revisions.#.accepted", "[false,false,true,false,false]")},
		{name: "no stream", base: answers("GET", status(405)), card: "sessionPropagation=pass disconnectSafety=skipped"},
		{name: "resumed", base: answers("GET", openStream("id: 1\ndata:\n\n")), card: "resumability=pass disconnectSafety=pass"},
		{name: "restarted", base: firstOnly("GET", expired), want: advises("mcp.deployment.recovered"), card: "sessionRestart=pass disconnectSafety=pass"},
		{name: "the downgrade", tls: trusted, fault: answers("*", redirect("http://"+publicName+"/mcp/")), want: fails("mcp.http.redirect"), says: "downgrade"},
		{name: "421", fault: answers("*", status(421)), want: fails("mcp.deployment.host_rejected"), says: "allow-list"},
		{name: "403 about Host", want: fails("mcp.deployment.host_rejected"), fault: answers("*", func(x *exchange) {
			x.send(403, "application/json", `{"error":{"code":-32000,"message":"Invalid Host: HOST-MARKER"}}`)
		})},
		{name: "a challenge page", fault: answers("*", page(403, "Just a moment...")), want: fails("mcp.deployment.bot_protection"), card: "authorization=skipped"},
		{name: "a plain 403", fault: answers("*", status(403)), want: fails(remote + "http_status.invalid")},
		{name: "one client only", want: fails("mcp.deployment.single_client"), fault: func(f *fake) {
			f.onIf("initialize", func(x *exchange) bool { return x.nth > 1 }, func(x *exchange) { x.refuse(400, -32600, "") })
		}},
		{name: "the newest client only", want: fails("mcp.deployment.single_client"), fault: answers("initialize", func(x *exchange) {
			x.fake.forget(fmt.Sprint("SESSION-MARKER-", x.nth-1))
			x.initialize()
		})},
		{name: "a crash", fault: crashing((*exchange).reset), want: fails("mcp.deployment.went_down")},
		{name: "a crash behind a proxy", fault: crashing(status(502)), want: fails("mcp.deployment.went_down"), says: "502"},
		{name: "replicas", fault: replicas, want: fails("mcp.deployment.no_session_affinity"), says: " of 8 new connections", card: "sessionPropagation=fail"},
		{name: "sessions forgotten", fault: all(answers("GET", status(405)), answers("ping", status(404))), want: fails("mcp.session.refused"), card: "sessionPropagation=fail"},
		{name: "POST waits for GET", fault: oneRequestAtATime, want: fails("mcp.stream.blocks_requests")},
		{name: "the session dies with the stream", want: fails(reliability + "disconnect.failed"), card: "disconnectSafety=fail", fault: func(f *fake) {
			var dropped atomic.Pointer[exchange]
			f.on("GET", func(x *exchange) { dropped.Store(x); x.serve() })
			f.onIf("*", func(*exchange) bool { x := dropped.Load(); return x != nil && x.Context().Err() != nil }, status(404))
		}},
		{name: "gzip holds the stream", want: fails("mcp.deployment.compressed_stream"), card: "getSse=fail", fault: func(f *fake) {
			f.onIf("GET", func(x *exchange) bool { return strings.Contains(x.header("Accept-Encoding"), "gzip") }, (*exchange).hang)
		}},
		{name: "headers held back", fault: answers("GET", (*exchange).hang), want: fails(reliability + "get.failed"), says: "buffering"},
		{name: "a response on GET", fault: answers("GET", openStream("data: {\"jsonrpc\":\"2.0\",\"id\":2,\"result\":{}}\n\n")), want: warns("mcp.stream.response_on_get")},
		{name: "HTTP+SSE", fault: workingSSE, want: warns("mcp.transport.deprecated_sse"), card: "gate=pass getSse=pass", check: fact("probe.tools.#", "1")},
		{name: "an endpoint elsewhere", base: workingSSE, fault: oldSSE("http://localhost:1/messages"), want: fails("mcp.transport.endpoint_invalid"), says: "another origin", check: sent("initialize", 1)},
		{name: "an endpoint that is gone", base: workingSSE, fault: oldSSE("/gone"), want: fails("mcp.transport.endpoint_invalid"), says: "404"},
		{name: "no ping", fault: answers("ping", rpcError(-32601)), want: warns("mcp.ping.failed"), card: "sessionPropagation=pass"},
	}
}

func TestDeclaredTransport(t *testing.T) {
	for _, c := range declaredTransportCases() {
		f, _ := startFake(t, nil, c.base)
		server, _ := shellServer(t, `mkdir .vscode; printf '`+c.url+`' "$URL" > `+c.plan+`; plan `+c.plan+pipeline(consented), "URL="+f.url)
		expect(t, server, c.want, c.says, "")
	}
}

// In these cases url is a config, and plan its path.
func declaredTransportCases() []verdict {
	old := oldSSE("/messages")
	return []verdict{
		{base: old, plan: ".mcp.json", url: `{"mcpServers":{"a":{"type":"http","url":"%s"}}}`, want: fails("mcp.transport.mismatch"), says: "no fallback"},
		{base: old, plan: ".mcp.json", url: `{"mcpServers":{"a":{"type":"sse","url":"%s"}}}`, want: warns("mcp.transport.deprecated_sse")},
		{base: old, plan: ".vscode/mcp.json", url: `{"servers":{"a":{"type":"http","url":"%s"}}}`, want: warns("mcp.transport.deprecated_sse")},
		{plan: ".mcp.json", url: `{"mcpServers":{"a":{"type":"sse","url":"%s"}}}`, want: fails("mcp.transport.mismatch"), says: "only Streamable"},
	}
}
