//go:build interop

package e2e

import (
	"path"
	"testing"

	"mcplumb/pkg/internal/testkit"
)

// The SDK refuses a call whose Mcp-Name and Mcp-Param headers differ from its body.
func TestCallsReachAModernTypeScriptServer(t *testing.T) {
	checkCalls(t, callsFile(t,
		`tool: forecast, arguments: {city: Oslo}, expect: .structuredContent.high > -60`,
		`tool: forecast, arguments: {city: " Tromsø\n", days: 1.0, unit: {metric: false}}`,
		`tool: forecast, arguments: {city: ""}`,
		`tool: forecast, arguments: {city: "=?base64?T3Nsbw==?="}`,
		`tool: forecast, expectError: true`,
	), testkit.NodeServer(t, "weather-http"), "-- node '"+testkit.NodeServerPath(t)+"' weather-stdio")
}

func TestCallsReachTheReferenceServerOnEveryTransport(t *testing.T) {
	checkCalls(t, callsFile(t,
		`tool: get-structured-content, arguments: {location: Chicago}, expect: .structuredContent.temperature > -60`,
		`tool: get-annotated-message, arguments: {messageType: error, includeImage: true}`,
		`tool: get-resource-links`,
		`tool: trigger-long-running-operation, arguments: {duration: 0.1, steps: 2}`,
		`tool: toggle-subscriber-updates, mutates: true`,
		`resource: "demo://resource/dynamic/blob/1"`,
		`prompt: args-prompt, arguments: {city: Oslo}`,
	), testkit.NodeServer(t, "everything-http"), testkit.NodeServer(t, "everything-sse"), "-- node '"+testkit.NodeServerPath(t)+"' everything-stdio")
}

func TestProgressShowsThatNginxBuffers(t *testing.T) {
	backend := testkit.NodeServer(t, "weather-http")
	calls := callsFile(t, `tool: forecast, arguments: {city: Oslo, days: 3}`)
	for directives, want := range map[string][]string{
		"proxy_http_version 1.1; proxy_buffering off;": nil,
		"proxy_ignore_headers X-Accel-Buffering;":      warns("mcp.call.progress_buffered"),
	} {
		server, _ := shellServer(t, `plan --calls "$CALLS" "$URL" | probe --allow-calls `+consented+" | score", "CALLS="+calls, "URL="+startNginx(t, directives, backend))
		expect(t, server, want, "", "")
	}
}

func TestReplicasThatDifferBehindNginx(t *testing.T) {
	notes, weather := testkit.NodeServer(t, "ts2-modern"), testkit.NodeServer(t, "weather-http")
	for other, want := range map[string]bool{notes: false, weather: true} {
		server, _ := shellServer(t, `plan "$URL" | probe `+consented+" | score", "URL="+startNginx(t, "proxy_http_version 1.1;", notes, other))
		if found := server.Get(`score.findings.#(id=="mcp.catalog.replicas_differ")`).Exists(); found != want {
			t.Errorf("got %v, want %v: %s", found, want, server.Get("score.findings.#.message"))
		}
	}
}

func TestReadOnlyCallsFindTheFaultsOfTypeScriptServers(t *testing.T) {
	node := "-- node '" + testkit.NodeServerPath(t) + "' "
	targets := []string{node + "faulty1-stdio", node + "faulty2-stdio", testkit.NodeServer(t, "faulty1-http"), testkit.NodeServer(t, "faulty2-http")}
	concurrently(t, targets, path.Base, func(t *testing.T, target string) { checkFaultyTools(t, target, eachToolFault...) })
}

func TestTypeScriptServersGetTheirAnswers(t *testing.T) {
	const hello = `tool: hello, answers: {name: Ada}, expect: '.content[0].text == "Hello, Ada"'`
	node := "-- node '" + testkit.NodeServerPath(t) + "' "
	checkCalls(t, callsFile(t, hello, `tool: later, expect: '.content[0].text == "Hello, later"'`), testkit.NodeServer(t, "asking1-http"), node+"asking1-stdio")
	checkCalls(t, callsFile(t, hello), testkit.NodeServer(t, "asking2-http"), node+"asking2-stdio")
}
