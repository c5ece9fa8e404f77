package plan_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mcplumb/pkg/internal/config"
	"mcplumb/pkg/plan"
)

var clientCases = []struct {
	client, path, content string
	want                  []string
}{
	{"claude-code", ".mcp.json", `{"mcpServers": {
		"a": {"type": "http", "url": "${BASE:-https://a.test}/mcp", "headers": {"Authorization": "Bearer ${T}", "X-Price": "$T"}},
		"b": {"url": "https://b.test", "headersHelper": "print"},
		"c": {"command": "run", "disabled": true},
		"d": {"type": "ws", "url": "wss://d.test"}}}`, []string{
		"a http https://a.test/mcp [Authorization=Bearer ${T}] [X-Price=$T]",
		"b auto https://b.test !client_refuses !setting_not_applied",
		"c stdio run skipped !setting_ignored",
		"d none skipped"}},
	{"claude-code", "plugin/.mcp.json", `{"a": {"command": "${CLAUDE_PLUGIN_ROOT}/run"}}`, []string{"a stdio ./run"}},
	{"claude-code", ".claude.json", `{"mcpServers": {"a": {"command": "user"}}, "projects": {
		"/work/one": {"mcpServers": {"a": {"command": "one"}}, "disabledMcpServers": ["a"]},
		"/work/two": {"mcpServers": {"a": {"command": "two"}}}}}`, []string{"a stdio user", "a stdio one off", "a stdio two"}},
	{"copilot-cli", ".github/mcp.json", `{"mcpServers": {"a": {"type": "local", "command": "a", "args": ["$V"], "tools": ["*"]}}}`, []string{"a stdio a ${V}"}},
	{"qwen", ".qwen/settings.json", `{"mcpServers": {"a": {"httpUrl": "https://a.test"}}}`, []string{"a http https://a.test"}},
	{"claude-desktop", "claude_desktop_config.json", `{"mcpServers": {
		"a": {"command": "npx", "args": ["-y", "mcp-remote@1.2.0", "https://a.test/mcp", "--header", "X-Who:${KEY}", "--header", "X-Team: ${TEAM}"],
			"env": {"KEY": "hunter2"}},
		"b": {"command": "cmd", "args": ["/c", "npx", "mcp-remote", "https://b.test/sse", "--transport", "sse-only"]},
		"c": {"command": "npx", "args": ["-p", "other", "mcp-remote", "https://c.test"]},
		"d": {"url": "https://d.test"}}}`, []string{
		"a auto https://a.test/mcp [X-Team=${TEAM}] [X-Who=***] !literal_secret",
		"b sse https://b.test/sse !unpinned_package",
		"c stdio npx -p other mcp-remote https://c.test !unpinned_package",
		"d auto https://d.test !client_refuses"}},
	{"cursor", ".cursor/mcp.json", `{"mcpServers": {
		"a": {"url": "https://a.test", "headers": {"X-Key": "${env:T}", "X-Other": "${T}"}},
		"b": {"command": "run", "args": ["${workspaceFolder}${pathSeparator}lib"]}}}`, []string{
		"a auto https://a.test [X-Key=${T}] [X-Other=$${T}] !variable_syntax", "b stdio run ./lib"}},
	{"vscode", ".vscode/mcp.json", `{"inputs": [{"id": "zone", "default": "eu"}, {"id": "api-key", "password": true, "default": "x"}], "servers": {
		"a": {"type": "http", "url": "https://a.test/${input:zone}", "headers": {"X-Key": "${input:api-key}"}}, // a comment
		"b": {"type": "http", "url": "unix:///run/b.sock#/mcp"},}}`, []string{
		"a http https://a.test/${INPUT_ZONE:-eu} [X-Key=${INPUT_API_KEY}]", "b http unix:///run/b.sock#/mcp skipped"}},
	{"vscode", ".vscode/settings.json", `{"mcp": {"servers": {"a": {"command": "run"}}}, "mcp.servers": {"b": {"command": "run"}}}`,
		[]string{"a stdio run", "b stdio run"}},
	{"codex", ".codex/config.toml", "[mcp_servers.a]\nurl = 'https://a.test'\nbearer_token_env_var = 'T'\nhttp_headers.X-Team = 'red'\n" +
		"[mcp_servers.a.env_http_headers]\nX-Zone = 'ZONE'\n[mcp_servers.a.tools.x]\nenabled = false\n" +
		"[mcp_servers.\"b.c\"]\ncommand = 'run'\nargs = [\n  '-v',\n]\nenv = { PORT = 80 }\nenv_vars = ['A', { name = 'B' }]\nenabled = false\n" +
		"[[profiles]]\nname = 1\n[[profiles]]\nname = 2\n", []string{
		"a http https://a.test [Authorization=Bearer ${T}] [X-Team=red] [X-Zone=${ZONE}]", "b.c stdio run -v [A=${A}] [B=${B}] [PORT=80] off !client_refuses"}},
	{"codex-plugin", ".codex-plugin/plugin.json", `{"mcpServers": {"a": {"type": "sse", "url": "https://a.test", "headers": {"X-Team": "red"}}}}`,
		[]string{"a http https://a.test !setting_ignored !setting_ignored"}},
	{"agent-plugin", "mcp.json", `{"$schema": "https://agent-plugins.org/x.json", "mcpServers": {
		"a": {"type": "stdio", "command": "run", "args": ["${PLUGIN_ROOT}/a.js", "${PLUGIN_DATA}"]}}}`, []string{"a stdio run ./a.js ${PLUGIN_DATA}"}},
	{"gemini", ".gemini/settings.json", `{"mcp": {"excluded": ["b"]}, "mcpServers": {
		"a": {"url": "https://a.test/sse", "httpUrl": "https://a.test/mcp", "headers": {"X-Key": "$T"}}, "b": {"url": "https://b.test"}}}`,
		[]string{"a http https://a.test/mcp [X-Key=${T}]", "b auto https://b.test off"}},
	{"windsurf", "mcp_config.json", `{"mcpServers": {"a": {"serverUrl": "https://a.test", "headers": {"X-Key": "${file:~/a.key}"}, "disabled": true}}}`,
		[]string{"a auto https://a.test [X-Key=${FILE_A_KEY}] off"}},
	{"windsurf", ".devin/mcp_config.json", `{"mcpServers": {"a": {"url": "https://a.test", "transport": "sse"}}}`, []string{"a sse https://a.test"}},
	{"cline", "cline_mcp_settings.json", `{"mcpServers": {"a": {"url": "https://a.test", "transportType": "http"},
		"b": {"type": "streamableHttp", "url": "https://b.test"}}}`, []string{"a sse https://a.test", "b http https://b.test"}},
	{"roo", ".roo/mcp.json", `{"mcpServers": {"a": {"type": "streamable-http", "url": "https://a.test"},
		"b": {"type": "streamableHttp", "url": "https://b.test"}, "c": {"url": "https://c.test"}}}`,
		[]string{"a http https://a.test", "b http https://b.test !client_refuses", "c auto https://c.test !client_refuses"}},
	{"zed", ".zed/settings.json", `{"context_servers": {"a": {"command": {"path": "run", "args": ["x"], "env": {"A": "b"}}},
		"b": {"url": "https://b.test", "enabled": false}, "c": {"settings": {}}}}`,
		[]string{"a stdio run x [A=b]", "b http https://b.test off", "c none skipped"}},
	{"opencode", "opencode.json", `{"mcp": {"servers": {"type": "local", "command": ["run", "x"], "environment": {"A": "{env:B}"}}}}`,
		[]string{"servers stdio run x [A=${B}]"}},
	{"opencode", ".opencode/opencode.jsonc", `{"mcp": {"servers": {"a": {"type": "remote", "url": "https://a.test", "disabled": true}}}}`,
		[]string{"a auto https://a.test off"}},
	{"continue", ".continue/config.yaml", "mcpServers:\n- name: My tools\n  url: https://a.test\n  requestOptions:\n    headers:\n" +
		"      X-Key: ${{ secrets.T }}\n      X-Zone: ${{ inputs.zone }}\n- uses: team/search\n",
		[]string{"My tools auto https://a.test [X-Key=${T}] [X-Zone=${INPUT_ZONE}]", "team/search none skipped"}},
	{"goose", "goose/config.yaml", "base: &base\n  type: stdio\n  cmd: other\nextensions:\n  a: {type: builtin}\n" +
		"  b:\n    <<: *base\n    cmd: run\n    args: [2025-06-18, 1.10]\n    env_keys: [T]\n  c: {type: streamable_http, uri: 'https://c.test', enabled: False}\n",
		[]string{"a none skipped", "b stdio run 2025-06-18 1.10 [T=${T}]", "c http https://c.test off"}},
	{"registry", "server.json", `{"name": "test/a", "packages": [{"registryType": "npm"}], "remotes": [
		{"type": "sse", "url": "https://{tenant}.a.test/sse", "variables": {"tenant": {}}},
		{"type": "streamable-http", "url": "https://a.test/{zone}", "variables": {"zone": {"default": "eu"}},
			"headers": [{"name": "X-Key", "isRequired": true}, {"name": "X-Optional"}, {"name": "Authorization", "value": "Bearer {token}"}]}]}`, []string{
		"test/a sse https://${tenant}.a.test/sse refused:url_variable",
		"test/a http https://a.test/eu [Authorization=Bearer ${token}] [X-Key=${X_KEY}]",
		"test/a stdio refused:no_command"}},
	{"registry", "page.json", `{"metadata": {}, "servers": [
		{"server": {"name": "a", "version": "1", "remotes": [{"type": "sse", "url": "https://a.test"}]},
			"_meta": {"io.modelcontextprotocol.registry/official": {"isLatest": false}}},
		{"server": {"name": "a", "version": "2", "remotes": [{"type": "sse", "url": "https://a.test"}]}}]}`,
		[]string{"a sse https://a.test off", "a sse https://a.test"}},
	{"generic", "amp/settings.json", `{"amp.mcpServers": {"a": {"transport": {"type": "sse", "url": "https://a.test"}}}}`, []string{"a sse https://a.test"}},
	{"generic", "any.json", `{"mcpServers": {"a": 1, "b": {}, "c": {"command": "x", "url": "https://c.test"}, "d": {"command": "x", "args": "y"},
		"e": {"type": "builtin", "command": "x"}, "f": {"command": "", "url": "https://f.test"}}}`, []string{
		"a auto !entry_invalid refused:url_syntax", "b auto !transport_missing refused:url_syntax", "c auto !transport_conflict refused:url_syntax",
		"d auto !entry_invalid refused:url_syntax", "e auto !transport_conflict refused:url_syntax", "f auto https://f.test"}},
	{"claude-code", ".claude-plugin/plugin.json", `{"name": "a", "userConfig": {"zone": {"default": "eu"}, "key": {"default": "x", "sensitive": true}},
		"mcpServers": [{"a": {"command": "${CLAUDE_PLUGIN_ROOT}/run", "args": ["${user_config.zone}", "${user_config.key}"]}}, "https://a.test/b.mcpb"]}`,
		[]string{"a stdio ./run ${USER_CONFIG_ZONE:-eu} ${USER_CONFIG_KEY}", "a none skipped"}},
	{"claude-code", ".claude-plugin/marketplace.json", `{"plugins": [{"name": "kit", "source": "./kit", "mcpServers": {"a": {"command": "${CLAUDE_PLUGIN_ROOT}/run"}}}]}`,
		[]string{"a stdio ./run"}},
	{"claude-code", ".claude/agents/team/a.md", "---\ndescription: Use when: asked\nmcpServers:\n- shared\n- a:\n    command: run\n---\nText", []string{"a stdio run"}},
	{"cursor-plugin", ".cursor-plugin/plugin.json", oneServer(`{"command": "${CURSOR_PLUGIN_ROOT}/run"}`), []string{"s stdio ./run"}},
	{"copilot-plugin", ".github/plugin/plugin.json", oneServer(`{"command": "${PLUGIN_ROOT}/run"}`), []string{"s stdio ./run"}},
	{"copilot-plugin", "kit/plugin.json", oneServer(`{"command": "run"}`), []string{"s stdio run"}},
	{"copilot-agent", ".github/agents/a.md", "---\nmcp-servers:\n  a:\n    type: local\n    command: run\n    env:\n      KEY: ${{ secrets.K }}\n      B: $B\n---\n",
		[]string{"a stdio run [B=${B}] [KEY=${K}]"}},
	{"gemini-agent", ".gemini/agents/a.md", "---\nname: a\nmcp_servers:\n  a:\n    command: run\n---\n", []string{"a stdio run"}},
	{"kiro", ".kiro/agents/a.json", oneServer(`{"command": "run", "disabled": true}`), []string{"s stdio run off"}},
	{"devcontainer", ".devcontainer/go/devcontainer.json", `{"customizations": {"vscode": {"mcp": {"servers": {
		"a": {"command": "${containerWorkspaceFolder}/run", "args": ["${localEnv:A:b}"], "cwd": "/workspaces/app"}}}}}}`,
		[]string{"a stdio ./run ${A:-b} !setting_not_applied"}},
	{"vscode", "app.code-workspace", `{"settings": {"mcp": {"servers": {"a": {"command": "run"}}}}}`, []string{"a stdio run"}},
	{"gemini-extension", "gemini-extension.json", oneServer(`{"command": "node", "args": ["${extensionPath}${/}a.js"], "cwd": "${extensionPath}"}`),
		[]string{"s stdio node ./a.js"}},
	{"mcpb", "manifest.json", `{"name": "a", "user_config": {"port": {"default": 80}},
		"server": {"mcp_config": {"command": "node", "args": ["${__dirname}/a.js", "${user_config.port}"], "platform_overrides": {"win32": {"command": "a.exe"}}}}}`,
		[]string{"a stdio node ./a.js ${USER_CONFIG_PORT:-80}"}},
	{"cline", "cline_mcp_settings.json", oneServer(`{"transport": {"type": "streamableHttp", "url": "https://a.test"}}`), []string{"s http https://a.test"}},
	{"registry", "seed.json", `[{"name": "a", "remotes": [{"type": "sse", "url": "https://a.test/{b}"}]}]`, []string{"a sse https://a.test/{b} !placeholder"}},
	{"list", "fleet.csv", "Name,URL,Token\n\"a, b\",https://a.test,hunter2\n", []string{"a, b auto https://a.test"}},
	{"list", "fleet.txt", "# the fleet\nhttps://a.test/mcp?key=hunter2 # first\n\n{\"name\": \"b\", \"url\": \"https://b.test\"}\n",
		[]string{"a.test/mcp auto https://a.test/mcp?key=*** !literal_secret", "b auto https://b.test"}},
}

func TestEveryClient(t *testing.T) {
	untested := config.Clients()
	for _, c := range clientCases {
		untested = slices.DeleteFunc(untested, func(name string) bool { return name == c.client })
		t.Run(c.path, func(t *testing.T) {
			project(t, files{c.path: c.content})
			got := mustRun(t, arguments(c.path), "")
			got.expect(t, c.want...)
			for _, s := range got.servers {
				if s.Source.Client != c.client || s.Source.Path != c.path || s.Source.Line == 0 {
					t.Errorf("%s has the source %+v", s.Name, s.Source)
				}
			}
			if filepath.Ext(c.path) != ".md" && !strings.HasPrefix(c.path, ".claude-plugin") { // these need their path
				mustRun(t, plan.Options{Client: c.client}, c.content).expectCount(t, len(c.want))
			}
		})
	}
	if len(untested) > 0 {
		t.Errorf("no case for %v", untested)
	}
}

func (r result) expectCount(t *testing.T, want int) {
	t.Helper()
	if len(r.servers) != want {
		t.Errorf("got %d servers, want %d", len(r.servers), want)
	}
}

func TestClientIsToldFromTheShape(t *testing.T) {
	project(t, nil)
	for client, content := range map[string]string{
		"codex":    "[mcp_servers.a]\ncommand = 'x'",
		"continue": "mcpServers:\n- {name: a, command: x}",
		"gemini":   oneServer(`{"httpUrl": "https://a.test"}`),
		"goose":    "extensions:\n  a: {type: stdio, cmd: x}",
		"opencode": `{"mcp": {"servers": {"a": {"type": "local", "command": ["x"]}}}}`,
		"vscode":   `{"mcp": {"servers": {"a": {"command": "x"}}}}`,
		"windsurf": oneServer(`{"serverUrl": "https://a.test"}`),
		"zed":      `{"context_servers": {"a": {"command": "x"}}}`,
	} {
		if got := mustRun(t, plan.Options{}, content).servers[0].Source.Client; got != client {
			t.Errorf("%s was taken for %s", client, got)
		}
	}
}

func TestClientFlagOverridesThePath(t *testing.T) {
	project(t, files{".mcp.json": oneServer(`{"url": "https://a.test"}`)})
	mustRun(t, plan.Options{Client: "cline", Files: []string{".mcp.json"}}, "").expect(t, "s sse https://a.test")
}

func TestLinesOfEntries(t *testing.T) {
	project(t, files{
		"a.json": "\n/* x\n*/ {\"mcpServers\":\n{\"a\":\n{\"command\": \"x\"}}}",
		"b.toml": "x = '''\n'''\n\n[mcp_servers.b]\ncommand = 'x'",
		"c.yaml": "# x\nmcpServers:\n\n  c:\n    command: x",
	})
	for _, s := range mustRun(t, arguments("a.json", "b.toml", "c.yaml"), "").servers {
		if s.Source.Line != 4 {
			t.Errorf("%s is on line 4, not %d", s.Name, s.Source.Line)
		}
	}
}

func TestFolderCountsNoServerTwice(t *testing.T) {
	project(t, files{
		".mcp.json":                     `{"mcpServers": {"a": {"command": "a"}, "b": {"command": "b"}}}`,
		".claude/settings.json":         `{"disabledMcpjsonServers": ["b"]}`,
		"tools/.cursor/mcp.json":        "-> ../../.mcp.json",
		".vscode/settings.json":         `{"editor.tabSize": 2}`,
		"server.json":                   `{"url": "https://not-mcp.test", "port": 80}`,
		"node_modules/x/.mcp.json":      oneServer(`{"command": "installed"}`),
		"kit/.codex-plugin/plugin.json": `{"mcpServers": "./.mcp.json"}`,
		"kit/.mcp.json":                 `{"c": {"command": "c"}}`,
	})
	got := mustRun(t, arguments(".", ".mcp.json", "kit"), "")
	got.expect(t, "c stdio c", "a stdio a", "b stdio b off")
	if len(got.sources) != 3 || got.stderr != "" {
		t.Errorf("got %d sources and %q", len(got.sources), got.stderr)
	}
}

func TestInstalled(t *testing.T) {
	project(t, files{
		"home/.cursor/mcp.json": `{"mcpServers": {"a": {"command": "a", "cwd": "/"}}}`,
		"home/Library/Application Support/Claude/claude_desktop_config.json": `{"mcpServers": {"b": {"command": "b"}}}`,
		"home/.config/Code/User/mcp.json":                                    `{"servers": {"c": {"command": "c"}}}`,
		"home/.codex/plugins/cache/shop/kit/1.0/.codex-plugin/plugin.json":   `{}`,
		"home/.codex/plugins/cache/shop/kit/1.0/.mcp.json":                   `{"d": {"command": "d"}}`,
		"home/src/app/.mcp.json":                                             oneServer(`{"command": "project"}`),
	})
	withPrograms(t, t.TempDir())
	got := mustRun(t, plan.Options{Installed: true}, "")
	got.expect(t, "b stdio b !path_missing", "c stdio c !path_missing", "a stdio a !path_missing", "d stdio d !path_missing")
	for _, s := range got.servers {
		if s.Source.Personal != (s.Name != "d") {
			t.Errorf("%s: personal is %t", s.Name, s.Source.Personal)
		}
	}
}
