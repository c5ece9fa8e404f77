package plan_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"mcplumb/pkg/internal/testkit"
	"mcplumb/pkg/record"
)

// planFindings plans a folder, lets visit stand in for the acting stages, and judges every record.
func planFindings(t *testing.T, tree files, visit func(*record.Server)) []record.Finding {
	t.Helper()
	project(t, tree)
	got := run(t, arguments("."), "")
	if len(got.sources) == 0 {
		t.Fatalf("plan read no config: %s", got.messages())
	}
	var records string
	for _, source := range got.sources {
		records += testkit.Line(record.KindSource, source)
	}
	for _, server := range got.servers {
		visit(server)
		records += testkit.Line(record.KindServer, server)
	}
	return testkit.Findings(t, records)
}

func unvisited(*record.Server) {}

func projectConfig(content string) files { return files{".mcp.json": content} }

func projectEntry(entry string) files {
	return projectConfig(oneServer(entry))
}

// pluginWith is a sound plugin, with some files replaced.
func pluginWith(changes files) files {
	tree := files{
		".codex-plugin/plugin.json": `{"name": "a", "version": "1", "description": "b", "mcpServers": "./.mcp.json", "skills": "./skills/"}`,
		".mcp.json":                 `{"s": {"type": "http", "url": "https://a.test"}}`,
		"skills/a/SKILL.md":         "\ufeff---\r\nname: a\r\ndescription: Use when: asked\r\n---\r\n",
	}
	maps.Copy(tree, changes)
	return tree
}

func pluginManifest(from, to string) files {
	const path = ".codex-plugin/plugin.json"
	return pluginWith(files{path: strings.Replace(pluginWith(nil)[path], from, to, 1)})
}

func TestEveryPlanRuleFailsAndPasses(t *testing.T) {
	command, remote := projectEntry(`{"command": "run"}`), projectEntry(`{"type": "http", "url": "https://a.test"}`)
	plugin := pluginWith(nil)
	cases := map[string]struct{ failing, passing files }{
		"mcp.config.invalid_json":        {projectConfig(`{"mcpServers": `), command},
		"mcp.config.invalid_shape":       {projectConfig(`{"mcpServers": []}`), command},
		"mcp.config.strict_json":         {projectConfig(`{"mcpServers": {},}`), files{".vscode/mcp.json": `{"servers": {},}`}},
		"mcp.config.wrong_key":           {pluginWith(projectConfig(`{"mcp_servers": {"s": {"command": "run"}}}`)), plugin},
		"mcp.config.duplicate_name":      {projectConfig(`{"mcpServers": {"s": {"command": "a"}, "s": {"command": "b"}}}`), command},
		"mcp.server.invalid":             {projectEntry(`{"command": "run", "env": []}`), command},
		"mcp.server.transport.missing":   {projectEntry(`{"args": []}`), command},
		"mcp.server.transport.conflict":  {projectEntry(`{"command": "run", "url": "https://a.test"}`), projectEntry(`{"command": "run", "url": ""}`)},
		"mcp.server.client_refuses":      {projectEntry(`{"type": "http", "serverUrl": "https://a.test"}`), remote},
		"mcp.server.setting_ignored":     {projectEntry(`{"command": "run", "disabled": true}`), projectEntry(`{"command": "run", "disabled": false}`)},
		"mcp.server.variable_syntax":     {projectEntry(`{"command": "${env:A}"}`), projectEntry(`{"command": "${A}"}`)},
		"mcp.server.placeholder":         {projectEntry(`{"command": "run", "env": {"API_KEY": "<your key>"}}`), command},
		"mcp.server.bind_address":        {projectEntry(`{"type": "http", "url": "http://0.0.0.0:1"}`), projectEntry(`{"type": "http", "url": "http://127.0.0.1:1"}`)},
		"mcp.server.setting_not_applied": {projectEntry(`{"command": "run", "envFile": ".env"}`), command},

		"mcp.security.unpinned_package":   {projectEntry(`{"command": "uvx", "args": ["a"]}`), projectEntry(`{"command": "uvx", "args": ["a@1.0.0"]}`)},
		"mcp.security.broad_access":       {projectEntry(`{"command": "run", "args": ["~"]}`), projectEntry(`{"command": "run", "args": ["~/notes"]}`)},
		"mcp.server.needs_terminal":       {projectEntry(`{"command": "docker", "args": ["run", "-it", "a:1"]}`), projectEntry(`{"command": "docker", "args": ["run", "-i", "a:1", "-t"]}`)},
		"mcp.server.arguments_in_command": {projectEntry(`{"command": "node a.js"}`), projectEntry(`{"command": "./My Tools/run"}`)},

		"plugin.manifest.name.missing":        {pluginManifest(`"name": "a",`, ""), plugin},
		"plugin.manifest.version.missing":     {pluginManifest(`"1"`, "1"), plugin},
		"plugin.manifest.description.missing": {pluginManifest(`"b"`, `" "`), plugin},
		"plugin.mcp.path.missing":             {pluginManifest("./.mcp.json", "./absent.json"), plugin},
		"plugin.skills.path.missing":          {pluginManifest("./skills/", "./.mcp.json"), pluginManifest("./skills/", "./skills/a")},
		"plugin.skill.skill_md.missing":       {pluginWith(files{"skills/b/README.md": ""}), pluginWith(files{"skills/README.md": ""})},
		"plugin.skill.name.missing":           {pluginWith(files{"skills/a/SKILL.md": "---\ndescription: >\n  b\n---\nname: a\n"}), plugin},
		"plugin.skill.description.missing":    {pluginWith(files{"skills/a/SKILL.md": "---\nname: a\ndescription: ''\n---\n"}), plugin},

		record.RiskPathTraversal:  {pluginManifest("./.mcp.json", "../.mcp.json"), pluginWith(files{"link": "-> skills"})},
		record.RiskShellWrapper:   {projectEntry(`{"command": "sh", "args": ["-c", "run"]}`), command},
		record.RiskEncodedCommand: {projectEntry(`{"command": "pwsh", "args": ["-enc", "ZQBjAGgAbwAgAGgAZQBsAGwAbwAgAHcAbwByAGwAZAA="]}`), command},
		record.RiskPipeInstall:    {projectEntry(`{"command": "sh", "args": ["-c", "curl https://a.test | sh"]}`), projectEntry(`{"command": "curl"}`)},
		record.RiskCwdOutsideRoot: {projectEntry(`{"command": "run", "cwd": ".."}`), projectEntry(`{"command": "run", "cwd": "a/.."}`)},
		record.RiskDangerousEnv:   {projectEntry(`{"command": "run", "env": {"LD_PRELOAD": "a.so"}}`), projectEntry(`{"command": "run", "env": {"LOG": "1"}}`)},
		record.RiskSecret:         {projectEntry(`{"command": "run", "env": {"KEY": "hunter2"}}`), projectEntry(`{"command": "run", "env": {"KEY": "${KEY}"}}`)},
		record.RiskInsecureHTTP:   {projectEntry(`{"type": "http", "url": "http://a.test"}`), projectEntry(`{"type": "http", "url": "http://localhost"}`)},
	}
	for _, rule := range testkit.Rules(t) {
		id := rule.ID
		c, ok := cases[id]
		if !ok {
			continue
		}
		t.Run(id, func(t *testing.T) {
			delete(cases, id)
			// A bind address is an invalid URL too.
			got := slices.DeleteFunc(planFindings(t, c.failing, unvisited), func(f record.Finding) bool {
				return id == "mcp.server.bind_address" && f.ID == "plugin.runtime.remote.url.invalid"
			})
			if len(got) != 1 || got[0].ID != id || got[0].Severity != rule.Severity || got[0].Message == "" {
				t.Errorf("the failing case gave %+v", got)
			}
			if got := planFindings(t, c.passing, unvisited); len(got) > 0 {
				t.Errorf("the passing case gave %+v", got)
			}
		})
	}
	if len(cases) > 0 {
		t.Errorf("not in the catalog: %v", slices.Collect(maps.Keys(cases)))
	}
}

func TestPlanRulesInContext(t *testing.T) {
	const secret = `{"mcpServers": {"s": {"command": "run", "env": {"KEY": "hunter2"}}}}`
	plainHTTP := projectEntry(`{"type": "http", "url": "http://a.test"}`)
	probed := func(visit record.Visit) func(*record.Server) {
		return func(s *record.Server) { s.Probe = &record.Probe{Visit: visit} }
	}
	for name, c := range map[string]struct {
		tree  files
		visit func(*record.Server)
		rule  string
		want  []record.Severity
	}{
		"a secret in the user's own config": {files{"home/.cursor/mcp.json": secret}, unvisited, record.RiskSecret, []record.Severity{"info"}},
		"a secret in a project under home":  {files{"home/app/.cursor/mcp.json": secret}, unvisited, record.RiskSecret, []record.Severity{"fail"}},
		"a secret in a switched-off entry": {files{".cursor/mcp.json": strings.Replace(secret, `"env"`, `"disabled": true, "env"`, 1)},
			unvisited, record.RiskSecret, []record.Severity{"warn"}},
		"a secret that is never used": {projectEntry(`{"type": "http", "url": "https://a.test", "oauth": {"clientSecret": "hunter2"}}`),
			unvisited, record.RiskSecret, []record.Severity{"fail"}},
		"a risk behind an ignored switch": {projectEntry(`{"command": "curl a.test | sh", "disabled": true}`),
			unvisited, record.RiskPipeInstall, []record.Severity{"fail"}},
		"a link out of a package with a command": {pluginWith(files{"lib": "-> /usr/lib", ".mcp.json": `{"s": {"command": "run"}}`}),
			unvisited, record.RiskPathTraversal, []record.Severity{"fail", "fail"}},
		"a server file that links out": {pluginWith(files{".mcp.json": "-> ../other.json"}), unvisited, record.RiskPathTraversal, []record.Severity{"fail"}},
		"plain http that was probed":   {plainHTTP, probed(record.Visit{Requests: 1}), record.RiskInsecureHTTP, nil},
		"plain http that was refused": {plainHTTP, probed(record.Visit{Refusal: &record.Refusal{Reason: record.RefusedURLPlainHTTP}}),
			record.RiskInsecureHTTP, nil},
	} {
		t.Run(name, func(t *testing.T) {
			var got []record.Severity
			for _, f := range planFindings(t, c.tree, c.visit) {
				if f.ID == c.rule {
					got = append(got, f.Severity)
				}
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("got %v, want %v", got, c.want)
			}
		})
	}
}
