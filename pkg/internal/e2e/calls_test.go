package e2e

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"mcplumb/pkg/internal/testkit"
)

const (
	forecastTool = `{"name":"forecast","annotations":{"readOnlyHint":true},` +
		`"inputSchema":{"type":"object","properties":{"city":{"type":"string","x-mcp-header":"City"},"days":{"type":"integer","x-mcp-header":"Days"},"unit":{"type":"string","x-mcp-header":"Unit"}}},` +
		`"outputSchema":{"type":"object","required":["high"],"properties":{"high":{"type":"number"}}}}`
	forecast = `"content":[{"type":"text","text":"RESULT-MARKER"}],"structuredContent":{"high":12,"RESULT-MARKER":1}`
)

func callsFile(t *testing.T, calls ...string) string {
	path := filepath.Join(t.TempDir(), "calls.yaml")
	if err := os.WriteFile(path, []byte("calls:\n- {"+strings.Join(calls, "}\n- {")+"}\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

var forecaster = all(quick, listsTool(forecastTool), returns("tools/call", forecast))

// withProgress answers after three notifications. A buffering proxy would pass them on only at the end.
func withProgress(buffered bool) func(*fake) {
	return answers("tools/call", func(x *exchange) {
		events := ""
		for step := range 3 {
			events += fmt.Sprintf(`data: {"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":%s,"progress":%d}}`+"\n\n",
				x.body.Get("params._meta.progressToken").Raw, step)
			if !buffered {
				x.events(events)
				events = ""
			}
			time.Sleep(300 * time.Millisecond)
		}
		x.events(events + "data: " + x.response(forecast) + "\n\n")
	})
}

type callCase struct {
	name, call, flags, level string
	change                   func(*fake)
	want                     []string
	says                     string
	// sent is how many tools/call the server must get.
	sent int
}

func callCases() []callCase {
	const oslo = `tool: forecast, arguments: {city: Oslo}`
	result := func(members string) func(*fake) { return returns("tools/call", members) }
	slow := answers("tools/call", func(x *exchange) {
		time.Sleep(200 * time.Millisecond)
		x.reply(forecast)
	})
	failed, unexpected, badOutput := fails("mcp.call.failed"), fails("mcp.call.unexpected_result"), fails("mcp.call.output_invalid")
	return []callCase{
		{name: "it works", call: oslo + `, expect: .structuredContent.high > -60, within: 30s`, sent: 1},
		{name: "at the basic level", call: oslo, level: "basic", sent: 1},
		{name: "in each era", call: oslo, change: dualEra, sent: 2},
		{name: "without consent", call: oslo, flags: "--retries 2", want: fails("mcp.call.not_allowed"), says: "--allow-calls"},
		{name: "a missing tool", call: `tool: gone`, want: fails("mcp.call.tool_missing"), says: "gone"},
		{name: "a tool that may write", call: `tool: search`, want: fails("mcp.call.not_read_only"), says: "mutates"},
		{name: "one of two with its name may write", call: oslo, change: listsTool(`{"name":"forecast","inputSchema":{"type":"object"}},` + forecastTool),
			want: append(fails("mcp.call.not_read_only"), warns("mcp.tool.name_invalid")...)},
		{name: "a call that mutates", call: `tool: search, mutates: true`, sent: 1},
		{name: "which is never repeated", call: `tool: search, mutates: true`, change: firstOnly("tools/call", status(502)), want: failed, says: "not repeated", sent: 1},
		{name: "not after a reset either", call: `tool: search, mutates: true`, change: firstOnly("tools/call", (*exchange).reset), want: failed, sent: 1},
		{name: "an error", call: oslo, change: answers("tools/call", rpcError(-32602)), want: failed, says: "-32602", sent: 1},
		{name: "isError", call: oslo, change: result(`"isError":true,"content":[{"type":"text","text":"RESULT-MARKER"}]`), want: failed, says: "isError", sent: 1},
		{name: "an expected isError", call: oslo + `, expectError: true`, change: result(`"isError":true,"content":[]`), sent: 1},
		{name: "no error where one is expected", call: oslo + `, expectError: true`, want: unexpected, sent: 1},
		{name: "a malformed result", call: oslo, change: result(`"content":[{"type":"image","data":"RESULT-MARKER!","mimeType":"image/png"}]`),
			want: fails("mcp.call.result_invalid"), says: "/result/content/0/data", sent: 1},
		{name: "no structuredContent", call: oslo, change: result(`"content":[]`), want: badOutput, says: "no structuredContent", sent: 1},
		{name: "the wrong structuredContent", call: oslo, change: result(`"content":[],"structuredContent":{"high":"RESULT-MARKER"}`), want: badOutput, says: "/properties/#0/type", sent: 1},
		{name: "expect is false", call: oslo + `, expect: .structuredContent.high > 60`, want: unexpected, says: "false", sent: 1},
		{name: "expect is no boolean", call: oslo + `, expect: .content`, want: unexpected, says: "other than true", sent: 1},
		{name: "expect raises the result", call: oslo + `, expect: 'error(.content[0].text)'`, want: unexpected, sent: 1},
		{name: "late", call: oslo + `, within: 50ms`, change: slow, want: fails("mcp.call.late"), says: "within 50ms", sent: 1},
		{name: "slower than other requests may be", call: oslo, flags: "--allow-calls --timeout 2s", sent: 1, change: answers("tools/call", func(x *exchange) {
			time.Sleep(2500 * time.Millisecond)
			x.reply(forecast)
		})},
		{name: "no answer, which is not asked for again", call: oslo + `, within: 1s`, change: answers("tools/call", (*exchange).hang), want: fails("mcp.call.late"), says: "no answer", sent: 1},
		{name: "a blip", call: oslo, change: firstOnly("tools/call", status(502)), want: advises("mcp.deployment.recovered"), sent: 2},
		{name: "progress", call: oslo + `, within: 30s`, change: withProgress(false), sent: 1},
		{name: "buffered progress", call: oslo + `, within: 30s`, change: withProgress(true), want: warns("mcp.call.progress_buffered"), sent: 1},
		{name: "a resource that fails", call: `resource: "note://a"`, want: failed, says: "resources/read"},
	}
}

func TestPlannedCalls(t *testing.T) {
	concurrently(t, callCases(), func(c callCase) string { return c.name }, func(t *testing.T, c callCase) {
		f, _ := startFake(t, nil, forecaster, c.change)
		planArgs := []string{"--calls", callsFile(t, c.call), "--checks", cmp.Or(c.level, "standard"), f.url}
		server := onlyServer(t, runPipeline(t, planArgs, consented+" "+cmp.Or(c.flags, "--allow-calls"), consented))
		expect(t, server, c.want, c.says, "")
		sent("tools/call", c.sent)(t, f, server)
	})
}

func TestCallsCarryTheModernHeaders(t *testing.T) {
	f, _ := startFake(t, nil, modernOnly, listsTool(forecastTool), returns("tools/call", forecast), returns("resources/read", `"contents":[]`))
	calls := callsFile(t, `tool: forecast, arguments: {city: Tromsø, days: 3, unit: null}`, `resource: "note://a"`)
	expect(t, onlyServer(t, runPipeline(t, []string{"--calls", calls, f.url}, consented+" --allow-calls", consented)), nil, "", "")
	call, read := f.requests("tools/call")[0], f.requests("resources/read")[0]
	got := fmt.Sprint(call.header("Mcp-Name"), " ", call.header("Mcp-Param-City"), " ", call.header("Mcp-Param-Days"), " ", call.Request.Header["Mcp-Param-Unit"], " ", read.header("Mcp-Name"))
	if want := "forecast =?base64?VHJvbXPDuA==?= 3 [] note://a"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCallsNeedThePlanTheConsentAndTheApproval(t *testing.T) {
	f, _ := startFake(t, nil, forecaster)
	env := []string{"URL=" + f.url, "CALLS=" + callsFile(t, `tool: forecast, arguments: {city: Oslo}`), "DIR=" + t.TempDir()}
	probe := " | probe " + consented + " --allow-calls "
	const approve = `plan --calls "$CALLS" "$URL" > "$DIR/plan"; `
	const digest = `--runtime-approval-digest "$(jq -r 'select(.kind == "end").planDigest' "$DIR/plan")"`
	for script, wantCode := range map[string]int{
		`plan "$URL"` + probe: 0,
		approve + `sed s/Oslo/Rome/ "$DIR/plan"` + probe + `--approved-plan "$DIR/plan"`:                                   2,
		approve + `sed s/Oslo/Rome/ "$DIR/plan"` + probe + digest:                                                          2,
		`plan "$URL" > "$DIR/plan"; plan --calls "$CALLS" "$URL"` + probe + digest:                                         2,
		`echo '- {tool: forecast, server: other}' | cat "$CALLS" - > "$DIR/more"; plan --calls "$DIR/more" "$URL"` + probe: 2,
	} {
		if result := testkit.Shell(t, script, env...); result.Code != wantCode || len(f.requests("tools/call")) > 0 {
			t.Fatalf("%s: %d calls, %v", script, len(f.requests("tools/call")), result)
		}
	}
	result := testkit.Shell(t, approve+`cat "$DIR/plan"`+probe+digest+` --record-catalog --verbose-runtime | score > "$DIR/scored"
		for format in text markdown html json junit sarif prometheus; do render --format $format "$DIR/scored"; done; cat "$DIR/scored"`, env...)
	if calls := f.requests("tools/call"); len(calls) != 1 || calls[0].body.Get("params.arguments").Raw != `{"city":"Oslo"}` || strings.Contains(result.String(), "RESULT-MARKER") {
		t.Errorf("%d calls, %v", len(calls), result)
	}
}

func TestCallsReachARealServerOnEveryTransport(t *testing.T) {
	calls := callsFile(t,
		`tool: greet, arguments: {name: Ada}, expect: '.content[0].text == "Hello, Ada"'`,
		`tool: greet, arguments: {name: 7}, expectError: true`,
		`resource: "notes://by-id/7", expect: '.contents[0].text == "A note."'`,
		`prompt: summarize, arguments: {topic: 1}, expect: '.messages[0].content.text == "Summarize 1"'`)
	checkCalls(t, calls, testkit.GoServer(t, "gosdk-stateful"), testkit.GoServer(t, "gosdk-stateless"), testkit.GoServer(t, "gosdk-sse"),
		"-- '"+testkit.GoServerPath(t)+"' gosdk-stdio")
}

// checkCalls expects every call in the file to succeed on each target.
func checkCalls(t *testing.T, file string, targets ...string) {
	for _, target := range targets {
		server, code := shellServer(t, `plan --calls "$CALLS" `+target+" | probe --allow-exec --allow-calls "+consented+" | score", "CALLS="+file)
		if passed := server.Get(`probe.calls.#(outcome=="ok")#|#`).Int(); passed == 0 || passed != server.Get("plan.calls.#").Int() || code != 0 {
			t.Errorf("%s: exit %d, %s, %s", target, code, server.Get("probe.calls"), server.Get("score.findings.#.message"))
		}
	}
}

func TestTheCatalogIsKeptOnlyOnRequestAndWithoutTheCredential(t *testing.T) {
	f, _ := startFake(t, nil, answers("tools/list", func(x *exchange) {
		x.reply(`"tools":[` + goodTool + `,{"name":"echo","description":"Sent: ` + token + ` in ` + x.session() + `","inputSchema":{"type":"object"}}]`)
	}))
	for flag, want := range map[string]string{"--record-names": "", "--record-catalog": "Sent: *** in ***"} {
		consent := consented + " --allow-env TEST_TOKEN"
		server := onlyServer(t, runPipeline(t, []string{"--header", "Authorization: Bearer ${TEST_TOKEN}", f.url}, consent+" "+flag, consent))
		if got := server.Get("probe.catalog.tools.1.description").Str; got != want || server.Get("probe.tools.1.name").Str != "echo" {
			t.Errorf("%s: got %q in %s", flag, got, server.Get("probe.tools"))
		}
	}
}
