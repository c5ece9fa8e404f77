package e2e

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/testkit"
)

const (
	statusTool = `{"name":"status","annotations":{"readOnlyHint":true},"inputSchema":{"type":"object","properties":{"region":{"type":"string"}}}}`
	findTool   = `{"name":"find","annotations":{"readOnlyHint":true},"outputSchema":{"type":"object","properties":{"at":{"prefixItems":[{"type":"number"}]},"on":{"format":"date"}}},` +
		`"inputSchema":{"type":"object","required":["q"],"properties":{"q":{"type":"string","examples":["milk"]}}}}`
)

// threeTools has two that declare readOnlyHint, and one that does not.
var threeTools = all(quick, returns("tools/list", `"tools":[`+statusTool+","+findTool+","+goodTool+"]"), returns("tools/call", forecast))

func toolAnswers(name string, answer func(*exchange)) func(*fake) {
	return func(f *fake) {
		f.onIf("tools/call", func(x *exchange) bool { return x.body.Get("params.name").Str == name }, answer)
	}
}

func replying(members string) func(*exchange) { return func(x *exchange) { x.reply(members) } }

func toolError(text string) func(*exchange) {
	return replying(fmt.Sprintf(`"isError":true,"content":[{"type":"text","text":%q}]`, text+" MARKER"))
}

func calledTools(f *fake) (names string) {
	for _, x := range f.requests("tools/call") {
		names += " " + x.body.Get("params.name").Str
	}
	return strings.TrimSpace(names)
}

type readOnlyCase struct {
	name, flags, level string
	change             func(*fake)
	want               []string
	says, fix, called  string
}

func readOnlyCases() []readOnlyCase {
	find := func(answer func(*exchange)) func(*fake) { return toolAnswers("find", answer) }
	sized := func(n int) func(*fake) {
		return find(replying(`"structuredContent":{},"content":[{"type":"text","text":"` + strings.Repeat("é", n) + `"}]`))
	}
	refused, failed, badOutput, toolErr := advises("mcp.call.refused"), fails("mcp.call.failed"), fails("mcp.call.output_invalid"), warns("mcp.call.tool_error")
	return []readOnlyCase{
		{name: "they work"},
		{name: "at the basic level", level: "basic"},
		{name: "in each era", change: dualEra, called: "status find status find"},
		{name: "without consent", flags: "--retries 2", want: fails("mcp.call.not_allowed"), called: "none"},
		{name: "with the consent to another call", flags: "--call find", want: fails("mcp.call.not_allowed"), called: "none"},
		{name: "a name that may also write", change: returns("tools/list", `"tools":[`+statusTool+`,{"name":"status","inputSchema":{"type":"object"}}]`),
			want: slices.Concat(fails(mostBlocked), warns("mcp.call.not_made"), warns("mcp.tool.name_invalid")), called: "none"},
		{name: "a guess is refused", change: find(toolError("No such item")), want: refused},
		{name: "with an error", change: find(rpcError(-32602)), want: refused},
		{name: "a scope is missing", change: find(status(403)), want: refused, fix: "credential"},
		{name: "nothing was guessed", change: toolAnswers("status", toolError("The database is down")), want: toolErr, says: "nothing was guessed"},
		{name: "an optional argument is asked for", change: toolAnswers("status", toolError("Give a region")), want: refused},
		{name: "an exception", change: find(toolError("Cannot read properties of undefined (reading 'id')")), want: toolErr, says: "exception"},
		{name: "the SDK refuses the result", change: find(toolError("Output validation error: 'many' is not of type 'number'")), want: badOutput, says: "own SDK"},
		{name: "a wrong result", change: find(replying(`"content":[],"structuredContent":{"on":"MARKER"}`)), want: badOutput, says: "/format"},
		{name: "wrong in a newer draft", change: find(replying(`"content":[],"structuredContent":{"at":["MARKER"]}`)), want: warns("mcp.call.output_draft"), says: "prefixItems"},
		{name: "a malformed result", change: find(replying(`"content":"MARKER"`)), want: fails("mcp.call.result_invalid"), says: "index 1"},
		{name: "too large", change: sized(150_001), want: fails("mcp.call.too_large")},
		{name: "too large for one client", change: sized(100_001), want: warns("mcp.call.too_large")},
		{name: "large enough", change: sized(100_000)},
		{name: "plain text", change: find(func(x *exchange) { x.send(200, "text/plain", x.response(forecast)) }), want: failed, fix: "Content-Type"},
		{name: "HTTP 500", change: toolAnswers("status", status(500)), want: failed, fix: "logs"},
		{name: "a gateway's error, which is not repeated", change: find(status(502)), want: warns("mcp.call.failed")},
		{name: "a hang, which the second era is spared", flags: "--allow-calls --timeout 1s", change: all(dualEra, toolAnswers("status", (*exchange).hang)),
			want: failed, says: "no answer", called: "status find find"},
		{name: "a fault of the second era alone", want: fails("mcp.call.result_invalid"), says: "in 2026-07-28", called: "status find status find",
			change: all(dualEra, func(f *fake) {
				f.onIf("tools/call", (*exchange).isModern, replying(`"resultType":"complete","content":7`))
			})},
		{name: "it takes the server down", want: fails("mcp.call.ended_server"), called: "status", change: func(f *fake) {
			var down atomic.Bool
			f.on("tools/call", func(x *exchange) { down.Store(true); x.reset() })
			f.onIf("*", func(*exchange) bool { return down.Load() }, (*exchange).reset)
		}},
	}
}

func TestReadOnlyCalls(t *testing.T) {
	concurrently(t, readOnlyCases(), func(c readOnlyCase) string { return c.name }, func(t *testing.T, c readOnlyCase) {
		f, _ := startFake(t, nil, threeTools, c.change)
		planArgs := []string{"--call-read-only", "--checks", cmp.Or(c.level, "standard"), f.url}
		server := onlyServer(t, runPipeline(t, planArgs, consented+" "+cmp.Or(c.flags, "--allow-calls"), consented))
		if got := slices.Compact(findings(server)); !slices.Equal(got, slices.Sorted(slices.Values(c.want))) ||
			!strings.Contains(server.Get("score.findings.#.message").Raw, c.says) || !strings.Contains(server.Get("score.findings.#.suggestedFix").Raw, c.fix) {
			t.Errorf("got %q, want %q: %s", got, c.want, server.Get("score.findings.#.[message,suggestedFix]"))
		}
		if got := cmp.Or(calledTools(f), "none"); got != cmp.Or(c.called, "status find") {
			t.Errorf("these were called: %s", got)
		}
	})
}

// checkFaultyTools expects the findings that the faulty servers in testdata earn, as "id tool".
func checkFaultyTools(t *testing.T, target string, want ...string) gjson.Result {
	server, _ := shellServer(t, "plan --call-read-only "+target+" | probe --timeout 1s --record-names --allow-exec --allow-calls "+consented+" | score")
	var got []string
	for _, finding := range server.Get(`score.findings.#(id%"mcp.call.*")#`).Array() {
		_, name, _ := strings.Cut(finding.Get("message").Str, `"`)
		name, _, _ = strings.Cut(name, `"`)
		got = append(got, strings.TrimPrefix(finding.Get("id").Str, "mcp.call.")+" "+name)
	}
	if slices.Sort(got); !slices.Equal(got, want) || server.Get(`probe.readOnlyCalls.#(name=="writes")`).Exists() {
		t.Errorf("%s: got %q, want %q: %s", target, got, want, server.Get("probe.readOnlyCalls"))
	}
	return server
}

var eachToolFault = []string{"ended_server crashes", "failed hangs", "output_invalid wrong", "refused refuses"}

func TestReadOnlyCallsGoOnAfterACrashAndAHang(t *testing.T) {
	t.Parallel()
	server := checkFaultyTools(t, "-- '"+testkit.GoServerPath(t)+"' gosdk-faulty", eachToolFault...)
	if got := server.Get(`probe.readOnlyCalls.#(outcome=="ok")#.name`).Raw; got != `["last","works","last","works"]` {
		t.Errorf("these worked: %s", got)
	}
}

func TestTheFirstLineCountsTheToolsThatWereCalled(t *testing.T) {
	f, _ := startFake(t, nil, threeTools)
	for flags, want := range map[string]string{
		"":                                "no tool was called (0 of 3)",
		"--call search":                   "1 of 3 tools called",
		"--call-read-only --allow-calls ": "2 of 3 tools called",
	} {
		result := testkit.Shell(t, "mcplumb "+consented+" "+flags+` "$URL"`, "URL="+f.url)
		if first, _, _ := strings.Cut(result.Stdout, "\n"); !strings.Contains(first, want) {
			t.Errorf("%s: %v", flags, result)
		}
	}
}

func TestATypedCallIsMadeOnceAndShownMasked(t *testing.T) {
	f, _ := startFake(t, nil, threeTools, dualEra, answers("tools/call", func(x *exchange) {
		x.reply(`"content":[{"type":"text","text":"SHOWN \u001b[2J ` + token + " " + x.session() + ` {\"password\": \"hunter2-MARKER\"}"}],"structuredContent":{"apiKey":"k3y-MARKER-0123456789"}`)
	}))
	check := "mcplumb " + consented + ` -H 'Authorization: Bearer ${TEST_TOKEN}' --allow-env TEST_TOKEN `
	env := []string{"URL=" + f.url, "TEST_TOKEN=" + token, "DIR=" + t.TempDir(), "CALLS=" + callsFile(t, "tool: status")}
	result := testkit.Shell(t, check+`--output-dir "$DIR" --calls "$CALLS" --call search '{"q": "milk"}' "$URL"; cat "$DIR"/*`, env...)
	if calledTools(f) != "search" || f.requests("tools/call")[0].body.Get("params.arguments").Raw != `{"q":"milk"}` {
		t.Fatalf("%s was called: %v", calledTools(f), result)
	}
	if !strings.Contains(result.Stderr, `SHOWN \u001b[2J`) || strings.Contains(result.Stdout, "SHOWN") || strings.Contains(result.Stderr, "MARKER") ||
		strings.Contains(result.Stderr, "\x1b") || !strings.Contains(result.Stdout, "mcp.call.not_allowed") {
		t.Error(result)
	}
	for arguments, want := range map[string]string{
		`--call search '{q: milk}' "$URL"`:                     "one JSON object",
		`--call '{"q":1}' "$URL"`:                              "a tool's name",
		`--call search '{"password":"hunter2-MARKER"}' "$URL"`: "looks like a credential",
		`--call search "$URL" "$URL/other"`:                    "for one server",
	} {
		if result := testkit.Shell(t, check+arguments, env...); result.Code != 2 || !strings.Contains(result.Stderr, want) || calledTools(f) != "search" || strings.Contains(result.String(), "MARKER") {
			t.Errorf("%s: %v", arguments, result)
		}
	}
}

func TestAnUnmetExpectShowsItsValueOnRequest(t *testing.T) {
	f, _ := startFake(t, nil, threeTools, returns("tools/call", `"content":[{"type":"text","text":"Hi"}],"structuredContent":{"count":0,"password":"hunter2-MARKER"}`))
	calls := callsFile(t, `tool: status, expect: '.content[0].text == "Hi" and .structuredContent.count > 0'`, `tool: status, expect: '.structuredContent.password == null'`,
		`tool: status, expect: '.content[0].text | test("^H.$") | not'`)
	script := `plan --calls "$CALLS" "$URL" | probe --allow-calls ` + consented
	shown, quiet := testkit.Shell(t, script+" --show-errors", "URL="+f.url, "CALLS="+calls), testkit.Shell(t, script, "URL="+f.url, "CALLS="+calls)
	for _, want := range []string{"met .structuredContent.count: 0\n", `password: "***"`, `met .content[0].text: "Hi"`} {
		if !strings.Contains(shown.Stderr, want) || quiet.Stderr != "" {
			t.Errorf("want %s in %s; unasked: %s", want, shown.Stderr, quiet.Stderr)
		}
	}
}

func TestAStartingCallsFileRunsAsItIs(t *testing.T) {
	const odd = `a\n- tool: search # \u2028\u0085\"😀 ${HOME} ##[error]`
	oddTool := `{"name":"` + odd + `","inputSchema":{"type":"object","required":["` + odd + `","n"],"properties":{"` + odd + `":{"default":"` + odd + `"},"n":{"default":{"no":[1e3,null]}}}}`
	f, _ := startFake(t, nil, threeTools, returns("tools/list", `"tools":[`+findTool+","+oddTool+`,"annotations":{"readOnlyHint":true}},`+strings.Replace(oddTool, `"a`, `"b`, 1)+"}]"))
	env := []string{"URL=" + f.url, "FILE=" + t.TempDir() + "/calls.yaml"}
	result := testkit.Shell(t, "mcplumb "+consented+` --record-catalog -f calls -o "$FILE" "$URL"; cat "$FILE"; mcplumb `+consented+` --calls "$FILE" --allow-calls "$URL" >/dev/null`, env...)
	calls, text := f.requests("tools/call"), gjson.Parse(`"`+odd+`"`).Str
	if len(calls) != 2 || calls[0].body.Get("params.arguments.q").Str != "milk" || calls[1].body.Get("params.name").Str != text ||
		calls[1].body.Get("params.arguments").Map()[text].Str != text || !strings.Contains(result.Stdout, "#   mutates: true") {
		t.Errorf("%d calls: %v", len(calls), result)
	}
	if result := testkit.Shell(t, "mcplumb "+consented+` -f calls "$URL"`, env...); result.Code != 2 || !strings.Contains(result.Stderr, "--record-catalog") {
		t.Error(result)
	}
}
