package plan_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"mcplumb/pkg/internal/testkit"
	"mcplumb/pkg/plan"
	"mcplumb/pkg/record"
)

const desktopConfig = "home/.config/Claude/claude_desktop_config.json"

func nodeServer(args ...string) string {
	return oneServer(`{"command": "node", "args": ["` + strings.Join(args, `", "`) + `"]}`)
}

// withPrograms makes a folder of the project the whole PATH.
func withPrograms(t *testing.T, folder string, names ...string) {
	t.Helper()
	err := os.MkdirAll(folder, 0o755)
	for _, name := range names {
		err = errors.Join(err, os.WriteFile(folder+"/"+name, nil, 0o755))
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", folder)
}

func TestWhyAServerDoesNotShowUp(t *testing.T) {
	testkit.Bin(t) // before the cases take go off the PATH
	const entry, number = `{"command": "node"}`, `{"command": "node", "args": [8123]}`
	installed := plan.Options{Installed: true}
	for name, c := range map[string]struct {
		tree files
		opts plan.Options
		// want has the severity, the rule and a part of the message of each finding.
		want []string
	}{
		"misplaced in a project": {files{".claude/mcp.json": oneServer(entry), ".claude/settings.json": `{"permissions": {}}`}, arguments("."),
			[]string{"warn mcp.config.never_read it reads .mcp.json in the project and ~/.claude.json"}},
		"misplaced at home":         {files{"home/.claude/settings.json": oneServer(entry)}, installed, []string{"warn mcp.config.never_read Claude Code never reads"}},
		"a copy of the user's file": {files{".copilot/mcp-config.json": oneServer(entry)}, arguments("."), []string{"info mcp.config.never_read ~/.copilot/mcp-config.json"}},
		"named by a manifest":       {files{".claude/mcp.json": oneServer(entry), ".claude-plugin/plugin.json": `{"name": "a", "mcpServers": "./.claude/mcp.json"}`}, arguments("."), nil},
		"untrusted":                 {files{".codex/config.toml": "[mcp_servers.s]\ncommand = 'node'"}, installed, []string{"warn mcp.config.never_read trust"}},
		"refused":                   {files{".mcp.json": oneServer(number)}, arguments("."), []string{"fail mcp.server.client_refuses args.0"}},
		"refused in a sample":       {files{"examples/a/.mcp.json": oneServer(number)}, arguments("."), []string{"warn mcp.server.client_refuses args.0"}},
		"accepted elsewhere":        {files{".gemini/settings.json": "// a, }\n" + oneServer(number)}, arguments("."), nil},
		"trailing comma":            {files{".gemini/settings.json": `{"mcpServers": {"s": ` + entry + `,}}`}, arguments("."), []string{"fail mcp.config.strict_json trailing comma"}},
		"ignored cwd":               {files{".mcp.json": oneServer(`{"command": "node", "cwd": "srv"}`)}, arguments("."), []string{"warn mcp.server.setting_ignored cwd"}},
		"overridden":                {files{"home/.claude.json": oneServer(entry), ".mcp.json": nodeServer("--other")}, installed, []string{"warn mcp.server.overridden in .mcp.json wins"}},
		"the same twice":            {files{"home/.claude.json": oneServer(entry), ".mcp.json": oneServer(entry)}, installed, nil},
		"tilde":                     {files{".mcp.json": nodeServer("~/x.js")}, arguments("."), []string{"warn mcp.server.path_missing only a shell expands ~"}},
		"tilde for the server":      {files{".mcp.json": nodeServer("x.js", "~/notes")}, arguments("."), nil},
		"missing":                   {files{"home/.claude.json": nodeServer("/no/x.js")}, installed, []string{"warn mcp.server.path_missing /no/x.js does not exist"}},
		"missing in a named file":   {files{".mcp.json": nodeServer("/no/x.js")}, arguments(".mcp.json"), []string{"warn mcp.server.path_missing /no/x.js"}},
		"on another machine":        {files{".mcp.json": nodeServer("/no/x.js")}, arguments("."), []string{"info mcp.server.path_missing /no/x.js"}},
		"not built yet":             {files{".mcp.json": nodeServer("dist/x.js")}, arguments(".mcp.json"), nil},
		"in the working folder":     {files{"home/.claude.json": nodeServer("x.js"), "x.js": ""}, installed, nil},
		"not installed":             {files{"home/.claude.json": oneServer(`{"command": "absent"}`)}, installed, []string{"warn mcp.server.path_missing absent is not on the PATH"}},
		"relative on a desktop": {files{desktopConfig: oneServer(`{"command": "/bin/sh", "args": ["x.sh"]}`), "x.sh": ""}, installed,
			[]string{"warn mcp.server.relative_path Claude Desktop"}},
		"version manager":            {files{desktopConfig: oneServer(`{"command": "managed"}`)}, installed, []string{"warn mcp.server.shell_path /.nvm/bin/managed"}},
		"version manager in a shell": {files{"home/.claude.json": oneServer(`{"command": "managed"}`)}, installed, nil},
		"npx on Windows":             {files{".mcp.json": oneServer(`{"command": "npx", "args": ["a@1.0.0", "C:\\data"]}`)}, arguments("."), []string{"warn mcp.server.windows_start cmd /c"}},
		"script in a project":        {files{".mcp.json": oneServer(`{"command": "./run.sh"}`)}, arguments("."), []string{"info mcp.server.windows_start shell script"}},
	} {
		t.Run(name, func(t *testing.T) {
			withPrograms(t, project(t, c.tree)+"/home/.nvm/bin", "node", "managed")
			found := slices.DeleteFunc(testkit.Findings(t, mustRun(t, c.opts, "").stdout), func(f record.Finding) bool { return !strings.HasPrefix(f.ID, "mcp.") })
			matches := func(f record.Finding, want string) bool {
				message, ok := strings.CutPrefix(want, fmt.Sprint(f.Severity, " ", f.ID, " "))
				return ok && strings.Contains(f.Message, message)
			}
			if !slices.EqualFunc(found, c.want, matches) {
				t.Errorf("got %+v, want %q", found, c.want)
			}
		})
	}
}

func TestInstalledStartsOnlyWhatIsLoadedHere(t *testing.T) {
	root := project(t, files{
		".mcp.json":               `{"mcpServers": {"ours": {"command": "node"}, "declined": {"command": "node"}}}`,
		"home/.codex/config.toml": "[mcp_servers.codex]\ncommand = 'node'",
	})
	withPrograms(t, root+"/bin", "node")
	user := fmt.Sprintf(`{"mcpServers": {"mine": {"command": "node"}}, "projects": {%q: {"disabledMcpjsonServers": ["declined"]},
		"/other": {"mcpServers": {"theirs": {"command": "node"}}}}}`, root)
	if err := os.WriteFile("home/.claude.json", []byte(user), 0o644); err != nil {
		t.Fatal(err)
	}
	mustRun(t, plan.Options{Installed: true, Client: "claude-code"}, "").
		expect(t, "ours stdio node skipped", "declined stdio node off", "mine stdio node", "theirs stdio node skipped")
	mustRun(t, plan.Options{Installed: true, Files: []string{".mcp.json"}}, "").
		expect(t, "ours stdio node", "declined stdio node off", "mine stdio node", "theirs stdio node skipped", "codex stdio node")
}

func TestKiroStartsInTheProject(t *testing.T) {
	root := project(t, files{".kiro/settings/mcp.json": nodeServer("server.js")})
	if cwd := mustRun(t, arguments("."), "").servers[0].Plan.Cwd; cwd != root {
		t.Errorf("it starts in %s", cwd)
	}
}

func TestExportAnchorsPathsForDesktop(t *testing.T) {
	root := project(t, files{"built.js": "", ".mcp.json": `{"mcpServers": {"a": {"command": "node", "args": ["built.js"]}, "b": {"command": "node", "args": ["dist/b.js"]}}}`})
	got := export(t, plan.ExportOptions{Client: "claude-desktop"}, ".mcp.json")
	if !strings.Contains(got.stdout, root+"/built.js") || strings.Contains(got.stdout, "b.js") || !strings.Contains(got.stderr, "dist/b.js does not exist") {
		t.Errorf("got %s%s", got.stdout, got.messages())
	}
}
