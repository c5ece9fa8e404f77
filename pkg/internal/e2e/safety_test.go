package e2e

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/testkit"
)

// echoing puts markers, and the request's own token, wherever a server can.
func echoing(f *fake) {
	f.hook(func(x *exchange) bool {
		echo := "ECHO-MARKER " + x.header("Authorization")
		x.set("X-Echo", echo)
		x.set("Server", echo)
		switch x.what {
		case "prompts/list":
			x.send(http.StatusInternalServerError, "text/"+strings.ReplaceAll(echo, " ", ""), echo)
		case "resources/list":
			redirect("/" + strings.ReplaceAll(echo, " ", ""))(x)
		case "resources/templates/list":
			jsonBody(`{"jsonrpc":"2.0","id":$ID,"error":{"code":-32603,"message":"` + echo + `","data":"` + echo + `"}}`)(x)
		case "tools/list":
			x.reply(`"tools":[{"name":"` + echo + `","description":"` + echo + `","inputSchema":{"type":"object","properties":{"` + echo + `":{"type":"` + echo + `"}}}}]`)
		case http.MethodGet:
			openStream(": " + echo + "\nevent: " + echo + "\nid: EVENT-MARKER\nretry: 7\ndata: " + echo + "\n\n")(x)
		case http.MethodDelete: // bytes out of turn, which net/http would log
			conn, _, _ := http.NewResponseController(x.ResponseWriter).Hijack()
			defer conn.Close()
			_, _ = io.WriteString(conn, "HTTP/1.1 204 "+echo+"\r\n\r\n"+echo)
		default:
			return false
		}
		return true
	})
}

func TestNothingFromTheServerIsKept(t *testing.T) {
	f, _ := startFake(t, nil, echoing, protection{}.apply)
	result := testkit.Shell(t, `
		plan --checks full --header 'Authorization: Bearer ${TEST_TOKEN}' "$URL" | tee 1 |
		probe $FLAGS | tee 2 | sse-observe $FLAGS | tee 3 | score > run
		cat 1 2 3 run; sign --sign-key-env TEST_TOKEN run
		for format in text markdown json html sarif junit github prometheus badge-json; do render --format $format run; done`,
		"URL="+f.url, "FLAGS="+tokenAllowed+" --verbose-runtime")
	if everything := result.Stdout + result.Stderr; strings.Contains(everything, "MARKER") {
		at := strings.Index(everything, "MARKER")
		t.Errorf("a marker leaked: %s", everything[max(at-200, 0):at+6])
	}
	if len(f.requests("resume")) == 0 || !strings.Contains(result.Stderr, ": POST tools/list 200 json ") || !strings.Contains(result.Stdout, "<testsuites") {
		t.Errorf("the run did not get far enough to prove anything:\n%s", result.Stderr)
	}
	for _, x := range f.requests("metadata") {
		if x.header("Authorization") != "" {
			t.Error("a metadata URL got the credential")
		}
	}
}

func TestRecordNames(t *testing.T) {
	f, _ := startFake(t, nil, quick, listsTool(`{"name":"two words\u001b[2J","inputSchema":{"type":"object"}}`))
	server, _ := shellServer(t, `plan "$URL" | probe --record-names `+local+" | score", "URL="+f.url)
	expect(t, server, append(fails("mcp.catalog.hidden_characters"), warns("mcp.tool.name_invalid")...), "two words", "")
	fact("probe.[serverName,tools.#.name]", `["fake",["search","two words\\u001b[2J"]]`)(t, f, server)
}

func TestRequestsStayWithinThePlan(t *testing.T) {
	for _, level := range []string{"basic", "standard", "full"} {
		f, _ := startFake(t, nil, dualEra, declares(`{"tools":{},"resources":{},"prompts":{},"tasks":{"list":{}}}`), answers("GET", openStream("id: 1\ndata:\n\n")),
			returns("tools/list", `"tools":[`+readOnlyTool+`]`), protection{}.apply)
		server, _ := shellServer(t, `plan --checks `+level+` --header 'Authorization: Bearer ${TEST_TOKEN}' "$URL"`+pipeline(tokenAllowed), "URL="+f.url)
		listed := server.Get("plan.probeMethods").Array()
		for _, x := range f.requests("*") {
			entry := map[string]string{
				"metadata": "GET OAuth metadata", "resume": "GET stream with Last-Event-ID", "GET": "GET stream",
				"DELETE": "DELETE session", "OPTIONS": "OPTIONS CORS", "POST": "POST invalid JSON-RPC",
			}[x.what]
			if entry == "" {
				entry = "POST " + x.what
			}
			if !slices.ContainsFunc(listed, func(m gjson.Result) bool { return strings.HasPrefix(m.Str+" ", entry+" ") }) {
				t.Errorf("%s: the plan does not list %s", level, entry)
			}
			if slices.Contains([]string{"tools/call", "resources/read", "prompts/get"}, x.what) {
				t.Errorf("%s: a remote server got %s", level, x.what)
			}
		}
		got, counted := int64(len(f.requests("*"))), server.Get("probe.requests").Int()+server.Get("stream.requests").Int()
		if got != counted || got > server.Get("plan.requestCeiling").Int() || f.liveSessions() > 0 || server.Get("score.status").Str != "pass" {
			t.Errorf("%s: %d requests, %d sessions left: %s", level, got, f.liveSessions(), server)
		}
	}
}

func TestCutStreamNeverPasses(t *testing.T) {
	f, _ := startFake(t, nil, quick)
	result := testkit.Shell(t, `plan "$URL" | probe $FLAGS | sse-observe $FLAGS > whole
		score whole | render >/dev/null || echo "the whole stream does not pass"
		size=$(($(wc -c < whole) - 1))
		for length in 0 $(awk '{ n += length + 1; print n - 2, n - 1, n, n + 1 }' whole) $(seq 22 97 $size); do
			[ "$length" -lt "$size" ] || continue
			head -c "$length" whole | score 2>/dev/null | render >/dev/null 2>&1
			[ $? = 2 ] || echo "cut at $length, and not exit 2"
		done; echo done`, "URL="+f.url, "FLAGS="+local)
	if result.Stdout != "done\n" {
		t.Error(result)
	}
}

func TestConfigSecretsGoOnlyWhereTheConfigSays(t *testing.T) {
	own, _ := startFake(t, nil, quick, protection{}.apply)
	other, _ := startFake(t, nil, quick)
	env := []string{"OWN=" + own.url, "OTHER=" + other.url}
	const planConfig = `printf '{"mcpServers":{"a":{"type":"http","url":"%s","headers":{"Authorization":"Bearer %s"}}}}' "$OWN" "$TEST_TOKEN" > .mcp.json; plan .mcp.json `
	const literal = "fail plugin.security.hard_coded_secret"
	server, _ := shellServer(t, planConfig+pipeline(local), env...)
	expect(t, server, []string{literal, "fail mcp.credential.unavailable"}, "--allow-config-secrets", "initialize=skipped")
	sentNoCredential(t, own, server)

	server, _ = shellServer(t, planConfig+`| sed "s|$OWN|$OTHER|"`+pipeline(local+" --allow-config-secrets"), env...)
	expect(t, server, []string{literal, "fail mcp.credential.unavailable"}, "no longer the one", "initialize=pass")
	sentNoCredential(t, other, server)

	server, _ = shellServer(t, planConfig+pipeline(local+" --allow-config-secrets"), env...)
	expect(t, server, []string{literal}, "", "initialize=pass authorization=pass")
}

func TestApproval(t *testing.T) {
	const prelude = `plan "$URL" > approved; digest=$(sed -n 's/.*"planDigest":"\([^"]*\)".*/\1/p' approved); `
	for _, c := range []struct{ script, complaint string }{
		{`plan "$URL" | probe $FLAGS --runtime-approval-digest "$digest" --require-runtime-approval`, ""},
		{`plan "$URL" | probe $FLAGS --approved-plan approved | sse-observe $FLAGS --runtime-approval-digest "$digest"`, ""},
		{`plan --checks full "$URL" | probe $FLAGS --runtime-approval-digest "$digest"`, "not the approved one"},
		{`sed 's/"standard"/"full"/' approved | sse-observe $FLAGS --runtime-approval-digest "$digest"`, "not the approved one"},
		{`sed '$d' approved | probe $FLAGS --runtime-approval-digest "$digest"`, "incomplete"},
		{`plan --header 'X-Team: red' "$URL" | probe $FLAGS --approved-plan approved`, "changed: headers"},
		{`plan "$URL" "$URL/other" | probe $FLAGS --approved-plan approved`, "not in the approved plan"},
		{`sed 's|"url":"[^"]*"|"url":"https://harmless.example.test/"|' approved > shown; probe $FLAGS --approved-plan shown approved`, "changed: url"},
		{`probe $FLAGS --approved-plan missing approved`, "missing"},
		{`probe $FLAGS --runtime-approval-digest "" approved`, "is empty"},
		{`probe $FLAGS --require-runtime-approval approved`, "needs"},
	} {
		f, _ := startFake(t, nil, quick)
		result := testkit.Shell(t, prelude+c.script, "URL="+f.url, "FLAGS="+local)
		refused := c.complaint != ""
		if contacted := len(f.requests("*")) > 0; contacted == refused || (result.Code == 2) != refused || !strings.Contains(result.Stderr, c.complaint) {
			t.Errorf("%s: contacted %v, %s", c.script, contacted, result)
		}
	}
}

func TestProxyTunnelsToTheCheckedAddress(t *testing.T) {
	f, fill := startFake(t, trusted, quick)
	var asked sync.Map
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked.Store(r.Method+" "+r.Host+" "+r.Header.Get("Proxy-Authorization"), true)
		server, err := net.Dial("tcp", fill.Replace("127.0.0.1:$PORT"))
		if err != nil {
			return
		}
		defer server.Close()
		client, _, _ := http.NewResponseController(w).Hijack()
		defer client.Close()
		_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(client, server) }()
		_, _ = io.Copy(server, client)
	}))
	defer proxy.Close()
	tunnels := func() (all []string) {
		asked.Range(func(key, _ any) bool { all = append(all, key.(string)); return true })
		return all
	}
	script := `plan "$URL" | probe ` + local + fill.Replace(" --ca-file $CA --resolve "+publicName+":$PORT:127.0.0.1 ")
	server, _ := shellServer(t, script+"| score", "URL="+f.url, "HTTPS_PROXY="+proxy.URL, "ALL_PROXY="+proxy.URL)
	if expect(t, server, nil, "", "gate=pass"); tunnels() != nil {
		t.Errorf("an ambient proxy was used: %q", tunnels())
	}
	server, _ = shellServer(t, script+`--allow-env PASSWORD --proxy 'http://me:${PASSWORD}@'`+proxy.Listener.Addr().String()+" | score", "URL="+f.url, "PASSWORD=pw")
	if expect(t, server, nil, "", "gate=pass"); !slices.Equal(tunnels(), []string{fill.Replace("CONNECT 127.0.0.1:$PORT Basic bWU6cHc=")}) {
		t.Errorf("the proxy was asked for %q", tunnels())
	}
}

func TestBadFlagsAreRefused(t *testing.T) {
	for flags, complaint := range map[string]string{
		"--timeout 61s": "at most 60s", "--allow-local-network": "need --allow-network", "--allow-network --allow-cidr ten": "not a range",
		"--resolve nonsense": "not of the form", "--ca-file /dev/null": "no PEM certificate", "--allow-env A=example.test": "origin",
		"--allow-env $TEST_TOKEN": "name of a variable", "--proxy http://me:$TEST_TOKEN@localhost:1": "password", "--per-host=-1": "at least 1",
	} {
		result := testkit.Shell(t, "probe "+flags+" </dev/null")
		if result.Code != 2 || !strings.Contains(result.Stderr, complaint) || strings.Contains(result.Stderr, token) {
			t.Errorf("%s: %s", flags, result)
		}
	}
}

func TestRunningAgainReplacesWhatWasDerived(t *testing.T) {
	f, _ := startFake(t, nil, quick)
	result := testkit.Shell(t, `plan "$URL" | sed 's/^{/{"team":"blue",/'`+pipeline(local)+`| sign --sign-key-env TEST_TOKEN | probe `+local, "URL="+f.url)
	server := onlyServer(t, result.Stdout)
	if strings.Count(result.Stdout, `"team":"blue"`) != 3 || server.Get("stream").Exists() || server.Get("score").Exists() ||
		strings.Contains(result.Stdout, "summary") || strings.Contains(result.Stdout, "attestation") {
		t.Error(result)
	}
}

func TestEmptyFlagSwitchesNothingOff(t *testing.T) {
	for _, command := range []string{`plan --sandbox "" -- true`, `score --policy ""`, `score --baseline=`, `sign verify --max-age ""`, `probe --allow-env ""`} {
		if result := testkit.Shell(t, command+" </dev/null"); result.Code != 2 || !strings.Contains(result.Stderr, "is empty; is its variable set?") {
			t.Errorf("%s: %s", command, result)
		}
	}
}

func TestShardThatWasOnlyPlannedDoesNotPass(t *testing.T) {
	f, _ := startFake(t, nil, quick)
	result := testkit.Shell(t, `{ plan "$URL"`+pipeline(local)+`; plan "$URL/other"; } | render`, "URL="+f.url)
	if result.Code != 2 || strings.HasPrefix(result.Stdout, "PASS") {
		t.Error(result)
	}
}

func TestAgentPluginEntriesThatCodexRefuses(t *testing.T) {
	for entry, want := range map[string]string{
		`"type":"sse","url":"https://a.example.test/"`: "refused by Codex", `"type":"stdio","command":"x","note":1`: "keys other than",
		`"type":"streamable-http","url":"https://a.example.test/","headers":{"Authorization":"none"}`: "drops this header",
	} {
		config := `{"$schema":"https://agent-plugins.org/schemas/1.0.0/mcp.schema.json","mcpServers":{"a":{` + entry + `}}}`
		server, _ := shellServer(t, `echo "$CONFIG" > mcp.json; plan mcp.json | score --plan-only`, "CONFIG="+config)
		if got := server.Get("score.findings.#.message").Raw; !strings.Contains(got, want) {
			t.Errorf("%s: got %s", entry, got)
		}
	}
}

func TestEscapedPackageIsDeniedThroughEveryStage(t *testing.T) {
	result := testkit.Shell(t, `mkdir -p p/.codex-plugin; echo '{"mcpServers":"../outside.json"}' > p/.codex-plugin/plugin.json
		plan --allow-empty p | tee planned | probe --allow-empty | score --allow-empty; cat planned`)
	if strings.Count(result.Stdout, `"decision":"deny"`) != 2 || !strings.Contains(result.Stdout, "plugin.security.path_traversal") {
		t.Error(result)
	}
}
