package plan_test

import (
	"strings"
	"testing"

	"mcplumb/pkg/internal/testkit"
	"mcplumb/pkg/record"
)

func TestMistakesInAnEntry(t *testing.T) {
	const (
		key                    = "k7Qm2Zx9Lw4Rt8Vb3Nc6Hd1Js5"
		claude, cursor, gemini = ".mcp.json", ".cursor/mcp.json", ".gemini/settings.json"
		variable, personal     = "warn mcp.server.variable_syntax", "warn mcp.server.personal_path"
		secret                 = "fail plugin.security.hard_coded_secret"
	)
	for _, c := range []struct{ path, entry, want string }{
		{cursor, `"url": "https://a.test", "apiKey": "` + key + `"`, secret},
		{cursor, `"url": "https://a.test", "env": {"TOKEN": "` + key + `"}`, secret},
		{cursor, `"command": "a", "config": {"login": {"password": "` + key + `"}}`, secret},
		{cursor, `"command": "a", "apiKey": "${KEY}", "tokenVariable": "NOTES_TOKEN", "maxTokens": 4000, "auth": "oauth"`, ""},

		{claude, `"command": "a", "args": ["${workspaceFolder}/a"]`, variable},
		{gemini, `"command": "a", "args": ["${projectRoot}/a"]`, variable},
		{gemini, `"command": "a", "env": {"API_KEY": "${process.env.KEY}"}`, variable},
		{claude, `"command": "a", "env": {"API_KEY": "${env.KEY}"}`, variable},
		{cursor, `"command": "a", "env": {"API_KEY": "$env:KEY"}`, variable},
		{cursor, `"url": "https://a.test", "headers": {"Authorization": "Bearer $input:notes-key"}`, variable},
		{claude, `"command": "a", "args": ["${PROJECT_ROOT}/a", "${workspaceFolder:-.}", "${CLAUDE_PROJECT_DIR}"]`, ""},
		{cursor, `"command": "a", "args": ["${workspaceFolder}/a"]`, ""},

		{gemini, `"command": "/Users/kim/bin/a", "args": ["/Users/kim/a.json"]`, personal},
		{cursor, `"command": "a", "args": ["--config=C:\\Users\\kim\\a.json"]`, personal},
		{cursor, `"command": "a", "env": {"DATA": "/home/kim/data"}`, personal},
		{cursor, `"command": "/home/linuxbrew/bin/a", "args": ["data:/home/kim/data"]`, ""},
		{"claude_desktop_config.json", `"command": "a", "env": {"DATA": "/home/kim/data"}`, ""},

		{claude, `"command": "a", "env": {"PYTHONPATH": "src"}`, ""},
		{claude, `"command": "a", "env": {"PYTHONPATH": "/opt/lib"}`, "warn plugin.security.dangerous_env_usage"},
		{claude, `"command": "a", "env": {"PYTHONPATH": "/tmp/lib"}`, "fail plugin.security.dangerous_env_usage"},
		{claude, `"command": "bash", "args": ["./a.sh"]`, ""},
		{claude, `"command": "bash", "args": ["-c", ". ./a.sh && exec a"]`, ""},
		{claude, `"command": "bash", "args": ["-c", "a"]`, "warn plugin.security.command_shell_wrapper"},
		{gemini, `"command": "a", "cwd": "/Users/kim/notes", "env": {"PYTHONPATH": "/Users/kim/notes"}`, personal},
		{gemini, `"command": "a", "cwd": "/etc"`, "fail plugin.security.cwd_outside_root"},
		{cursor, `"command": "a", "env": {"API_KEY": "YOUR_API_KEY"}`, "warn mcp.server.placeholder"},
		{"examples/" + cursor, `"command": "a", "env": {"API_KEY": "YOUR_API_KEY", "DATA": "/home/kim/data"}`, ""},
		{cursor, `"command": "a", "env": {"NODE_OPTIONS": "--require ./a"}`, "warn plugin.security.dangerous_env_usage"},
		{cursor, `"command": "a", "env": {"NODE_OPTIONS": "--require ./a --require /tmp/b"}`, "fail plugin.security.dangerous_env_usage"},
		{claude, `"url": "https://a.test"`, "warn mcp.server.client_refuses"},
		{cursor, `"url": "http://notes:8080/mcp"`, "warn plugin.security.insecure_http_url"},
	} {
		var got []string
		for _, f := range planFindings(t, files{c.path: oneServer("{" + c.entry + "}"), "a": "", "a.sh": ""}, unvisited) {
			if f.Severity != record.SeverityInfo {
				got = append(got, string(f.Severity)+" "+f.ID)
			}
			if strings.Contains(f.Message, key) {
				t.Errorf("%s: the key is in a finding", c.entry)
			}
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s in %s: got %q, want %q", c.entry, c.path, got, c.want)
		}
	}
}

func TestMistakenVariablesAreRepairedOrLeft(t *testing.T) {
	entry := func(value string) files {
		return files{".cursor/mcp.json": oneServer(`{"command": "a", "args": ["` + value + `"]}`)}
	}
	expectRepair(t, entry("${workspacePath}/a"), entry("${workspaceFolder}/a"))
	expectRepair(t, entry("${process.env.KEY}"), entry("${env:KEY}"))
	project(t, entry("${fileDirname}/a"))
	if problems := mustRun(t, arguments("."), "").servers[0].Plan.Problems; len(problems) != 1 || problems[0].Fixable {
		t.Errorf("an editor's value is no environment variable, but got %+v", problems)
	}
}

func TestFixturesAreNoConfigs(t *testing.T) {
	project(t, files{".mcp.json": oneServer(`{"command": "a"}`), "tests/fixtures/broken/.mcp.json": "{"})
	if got := mustRun(t, arguments("."), ""); len(got.sources) != 1 {
		t.Errorf("got %d sources", len(got.sources))
	}
}

func TestFolders(t *testing.T) {
	for script, want := range map[string]string{
		`mcplumb . 2>/dev/null`: "SKIPPED  no MCP config",
		`mkdir fix; echo '` + oneServer(`{"url": "https://a.test"}`) + `' > .mcp.json; plan fix .`:                                                   "--- ",
		`mkdir .codex-plugin; echo '` + manifestWith(`, "skills": "./skills/"`) + `' > ` + codexManifest + `; plan fix --apply . >&2; ls; mcplumb .`: "WARN",
	} {
		if got := testkit.Shell(t, script); !strings.HasPrefix(got.Stdout, want) {
			t.Errorf("%s: got\n%s%s", script, got.Stdout, got.Stderr)
		}
	}
}
