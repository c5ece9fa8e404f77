package e2e

import (
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/testkit"
)

const widgetScript = `"text":"<p>HTML-MARKER\n<script src=https://cdn.host-marker.example/a.js></script>"`

func checkWidgets(t *testing.T, url string, planArgs ...string) gjson.Result {
	return onlyServer(t, runPipeline(t, append(planArgs, "--call-read-only", url), consented+" --allow-calls", consented))
}

func appFindings(server gjson.Result) []string {
	return slices.DeleteFunc(findings(server), func(f string) bool { return !strings.Contains(f, "mcp.app.") })
}

func TestWidgetsOnTheGoSDK(t *testing.T) {
	type widgetCase struct {
		name, change string
		want         []string
		// renders is the rendering in Claude connectors, and then in ChatGPT.
		renders, says string
	}
	const (
		policy       = `"_meta":{"ui":{"csp":{"resourceDomains":["https://*.host-marker.example"]}}}`
		both, blank  = "renders renders", "blank blank"
		content      = "WIDGET_CONTENT="
		originFailed = "mcp.app.origin_blocked"
	)
	malformed := fails("mcp.app.metadata_invalid")
	concurrently(t, []widgetCase{
		{"healthy", content + `{}`, nil, both, ""},
		{"as a blob", content + `{"text":"","blob":"PHA+aGk="}`, nil, both, ""},
		{"a listed origin", content + `{` + widgetScript + `,` + policy + `}`, nil, both, ""},
		{"missing", `WIDGET_LISTED={"uri":"ui://chart/other.html"}`, fails("mcp.app.resource_missing"), blank, "cannot be read"},
		{"an https address", `WIDGET_TOOL={"_meta":{"ui":{"resourceUri":"https://host-marker.example/view"}}}`, fails("mcp.app.resource_missing"), blank, "ui://"},
		{"plain HTML", content + `{"mimeType":"text/html"}`, fails("mcp.app.mime_type"), blank, ""},
		{"a path for HTML", content + `{"text":"dist/view.html"}`, fails("mcp.app.content_invalid"), blank, ""},
		{"a string for a list", content + `{` + widgetScript + `,"_meta":{"ui":{"csp":{"resourceDomains":"https://a.example"}}}}`, malformed, blank, "resourceDomains"},
		{"a domain with a path", content + `{"_meta":{"ui":{"domain":"host-marker.example/app"}}}`, malformed, blank, "ui.domain"},
		{"a border that is a string", content + `{"_meta":{"ui":{"prefersBorder":"yes"}}}`, warns("mcp.app.metadata_invalid"), both, "prefersBorder"},
		{"an unknown audience", `WIDGET_TOOL={"_meta":{"ui":{"resourceUri":"ui://chart/view.html","visibility":["user"]}}}`, malformed, blank, "visibility"},
		{"an unlisted script", content + `{` + widgetScript + `}`, fails(originFailed), blank, "line 2"},
		{"an unlisted image", content + `{"text":"<img src=https://host-marker.example/a.png>"}`, warns(originFailed), both, ""},
		{"a domain for ChatGPT", content + `{"_meta":{"ui":{"domain":"https://host-marker.example"}}}`, nil, "blank renders", ""},
		{"the flat key", `WIDGET_TOOL={"_meta":{"ui":null,"ui/resourceUri":"ui://chart/view.html"}}`, warns("mcp.app.key_outdated"), both, ""},
		{"OpenAI's key", `WIDGET_TOOL={"_meta":{"ui":null,"openai/outputTemplate":"ui://chart/view.html"}}`, warns("mcp.app.key_outdated"), "blank renders", ""},
	}, func(c widgetCase) string { return c.name }, func(t *testing.T, c widgetCase) {
		server := checkWidgets(t, testkit.GoServer(t, "widgets", c.change))
		renders := server.Get("score.clients.claude-connectors.widgets").Str + " " + server.Get("score.clients.chatgpt.widgets").Str
		if got := appFindings(server); !slices.Equal(got, c.want) || renders != c.renders || !strings.Contains(server.Get("score.findings").Raw, c.says) {
			t.Errorf("got %q, %s; want %q, %s, saying %q\n%s", got, renders, c.want, c.renders, c.says, server.Get("score.findings.#.message"))
		}
		if got := server.Get("score.clients.claude-code.widgets").Str; got != "unsupported" {
			t.Errorf("in Claude Code: %s", got)
		}
		if strings.Contains(strings.ToLower(server.Raw), "-marker") || strings.Contains(server.Get("probe").Raw, "ui://") {
			t.Errorf("the server's text was kept: %s", server.Raw)
		}
	})
}

func TestAWidgetsPolicyMayStandInTheList(t *testing.T) {
	url := testkit.GoServer(t, "widgets", `WIDGET_CONTENT={`+widgetScript+`}`,
		`WIDGET_LISTED={"_meta":{"ui":{"csp":{"resourceDomains":["https://cdn.host-marker.example"]}}}}`)
	for _, level := range []string{"basic", "standard"} {
		if server := checkWidgets(t, url, "--checks="+level); len(appFindings(server)) > 0 || server.Get("probe.legacy.widgets.0.read.reply").Str != "result" {
			t.Errorf("at %s: %q %s", level, findings(server), server.Get("probe.legacy.widgets"))
		}
	}
}

func TestWidgetsAreReadOnlyWithConsent(t *testing.T) {
	const tool = `{"name":"chart","inputSchema":{"type":"object"},"_meta":{"ui":{"resourceUri":"ui://chart"}}}`
	for planFlag, probeFlag := range map[string]string{"--call-read-only": "", "--checks=full": "--allow-calls"} {
		f, _ := startFake(t, nil, quick, listsTool(tool))
		server := onlyServer(t, runPipeline(t, []string{planFlag, f.url}, consented+" "+probeFlag, consented))
		sent("resources/read", 0)(t, f, server)
		fact("score.unexamined.widgets", "1")(t, f, server)
		fact("score.clients.vscode.widgets", `"unknown"`)(t, f, server)
	}
}

func TestWidgetsAreDeclaredOnlyWhenRead(t *testing.T) {
	var declared atomic.Bool
	f, _ := startFake(t, nil, quick, func(f *fake) {
		f.hooks = append(f.hooks, func(x *exchange) bool {
			if strings.Contains(x.body.Get("params.capabilities.extensions").Raw, "text/html;profile=mcp-app") {
				declared.Store(true)
			}
			return false
		})
	})
	if runStages(t, []string{f.url}, consented, ""); declared.Load() {
		t.Error("MCP Apps was declared without --call-read-only")
	}
	if checkWidgets(t, f.url); !declared.Load() {
		t.Error("MCP Apps was not declared")
	}
}

func TestAnAppsOwnToolsDoNotCount(t *testing.T) {
	for meta, want := range map[string]bool{`{}`: true, `{"ui":{"visibility":["app"]}}`: false} {
		tools := []string{goodTool}
		for i := range 130 {
			tools = append(tools, `{"name":"`+strings.Repeat("a", 1+i/26)+string(rune('a'+i%26))+`","inputSchema":{"type":"object"},"_meta":`+meta+`}`)
		}
		f, _ := startFake(t, nil, quick, returns("tools/list", `"tools":[`+strings.Join(tools, ",")+`]`))
		reasons := onlyServer(t, runStages(t, []string{f.url}, consented, "")).Get("score.clients.vscode.reasons.#.message").Raw
		if strings.Contains(reasons, "131") != want {
			t.Errorf("with %s: %s", meta, reasons)
		}
	}
}

func TestUnexaminedExtensionsAreNamed(t *testing.T) {
	f, _ := startFake(t, nil, quick, declares(`{"tools":{},"extensions":{"io.modelcontextprotocol/skills":{},"com.example/NAME-MARKER":{}}}`))
	for flag, want := range map[string]string{
		"":               "Not checked: the extension io.modelcontextprotocol/skills; 1 other extension",
		"--record-names": "Not checked: the extensions com.example/NAME-MARKER and io.modelcontextprotocol/skills.",
	} {
		scored := runPipeline(t, []string{f.url}, consented+" "+flag, consented)
		if report := reportOf(t, scored, "text"); !strings.Contains(report, want) || flag == "" && strings.Contains(scored, "NAME-MARKER") {
			t.Errorf("with %q:\n%s", flag, report)
		}
	}
}
