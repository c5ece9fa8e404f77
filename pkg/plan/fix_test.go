package plan_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mcplumb/pkg/plan"
	"mcplumb/pkg/record"
)

func fix(t *testing.T, apply bool) (diff, notes string) {
	t.Helper()
	var stdout, stderr strings.Builder
	if err := plan.Fix(t.Context(), plan.FixOptions{Apply: apply, Files: []string{"."}}, &stdout, &stderr); err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	return stdout.String(), stderr.String()
}

func expectFiles(t *testing.T, want files) {
	t.Helper()
	for name, content := range want {
		if got, err := os.ReadFile(name); string(got) != content {
			t.Errorf("%s: %v\n got %q\nwant %q", name, err, got, content)
		}
	}
}

func expectBackup(t *testing.T, content string) {
	t.Helper()
	backups, _ := filepath.Glob(filepath.Join(os.Getenv("XDG_STATE_HOME"), "mcplumb", "backups", "*.bak"))
	for _, name := range backups {
		if got, _ := os.ReadFile(name); string(got) == content {
			return
		}
	}
	t.Errorf("none of %q holds %q", backups, content)
}

func gitApply(t *testing.T, diff string) {
	t.Helper()
	here, _ := os.Getwd()
	git := exec.Command("git", "apply")
	git.Stdin, git.Env = strings.NewReader(diff), append(git.Environ(), "GIT_CEILING_DIRECTORIES="+filepath.Dir(here))
	if output, err := git.CombinedOutput(); err != nil {
		t.Fatalf("git apply: %v\n%s%s", err, output, diff)
	}
}

func (r result) hasFixable() bool {
	var problems []record.Problem
	for _, source := range r.sources {
		problems = append(problems, source.Problems...)
	}
	for _, s := range r.servers {
		problems = append(problems, s.Plan.Problems...)
	}
	return slices.ContainsFunc(problems, func(p record.Problem) bool { return p.Fixable })
}

// expectRepair checks the mark in the plan, the diff, --apply, and that nothing is left for a second run.
func expectRepair(t *testing.T, before, after files) {
	t.Helper()
	project(t, before)
	if !run(t, arguments("."), "").hasFixable() {
		t.Error("no problem is marked fixable")
	}
	diff, notes := fix(t, false)
	expectFiles(t, before)
	if diff == "" {
		t.Fatalf("no diff: %s", notes)
	}
	gitApply(t, diff)
	expectFiles(t, after)

	project(t, before)
	fix(t, true)
	expectFiles(t, after)
	for name, content := range before {
		if after[name] != "" {
			expectBackup(t, content)
		}
	}
	if diff, notes := fix(t, false); diff != "" || !strings.Contains(notes, "nothing to fix") {
		t.Errorf("a second run gives:\n%s%s", diff, notes)
	}
}

func TestEntryRepairs(t *testing.T) {
	const url = `"https://mcp.example.com/mcp"`
	for name, c := range map[string]struct{ file, before, after string }{
		"missing type":    {".mcp.json", `{"url": ` + url + `}`, `{"url": ` + url + `, "type": "http"}`},
		"missing sse":     {".mcp.json", `{"url": "https://example.com/sse"}`, `{"url": "https://example.com/sse", "type": "sse"}`},
		"other's type":    {".roo/mcp.json", `{"type": "streamableHttp", "url": ` + url + `}`, `{"type": "streamable-http", "url": ` + url + `}`},
		"other's URL key": {".mcp.json", `{"serverUrl": ` + url + `}`, `{"url": ` + url + `, "type": "http"}`},
		"nested":          {".mcp.json", `{"transport": {"type": "http", "url": ` + url + `}}`, `{"type": "http", "url": ` + url + `}`},
		"variable": {
			"a b/.cursor/mcp.json", `{"url": ` + url + `, "headers": {"Authorization": "Bearer ${TOKEN}"}}`, `{"url": ` + url + `, "headers": {"Authorization": "Bearer ${env:TOKEN}"}}`,
		},
		"variables":    {".mcp.json", `{"command": "a", "args": ["${env:A}/${B}"], "env": {"API_KEY": "{env:KEY}"}}`, `{"command": "a", "args": ["${A}/${B}"], "env": {"API_KEY": "${KEY}"}}`},
		"switch":       {".roo/mcp.json", `{"command": "a", "enabled": false}`, `{"command": "a", "disabled": true}`},
		"arguments":    {".mcp.json", `{"command": "npx -y a@1 'b c' ${D}", "args": ["e"]}`, `{"command": "npx", "args": ["-y", "a@1", "b c", "${D}", "e"]}`},
		"list":         {".mcp.json", `{"command": ["node", "a.js"]}`, `{"command": "node", "args": ["a.js"]}`},
		"terminal":     {".mcp.json", `{"command": "docker", "args": ["run", "-i", "-t", "a:1", "-t"]}`, `{"command": "docker", "args": ["run", "-i", "a:1", "-t"]}`},
		"cluster":      {".mcp.json", `{"command": "podman", "args": ["run", "-tP", "a:1"]}`, `{"command": "podman", "args": ["run", "-iP", "a:1"]}`},
		"Windows path": {".mcp.json", `{"command": "node C:\\a\\b.js"}`, `{"command": "node", "args": ["C:\\a\\b.js"]}`},
		"other's keys": {".mcp.json", `{"cmd": "a", "environment": {"A": "{env:B}"}}`, `{"command": "a", "env": {"A": "${B}"}}`},
		"Codex's headers": {
			".cursor/mcp.json", `{"url": ` + url + `, "http_headers": {"A": "b"}, "env_http_headers": {"C": "D"}, "bearer_token_env_var": "TOKEN"}`,
			`{"url": ` + url + `, "headers": {"A": "b", "C": "${env:D}", "Authorization": "Bearer ${env:TOKEN}"}}`,
		},
		"two steps": {".mcp.json", `{"command": "docker run -it a:1"}`, `{"command": "docker", "args": ["run", "-i", "a:1"]}`},
	} {
		t.Run(name, func(t *testing.T) {
			expectRepair(t, files{c.file: oneServer(c.before)}, files{c.file: oneServer(c.after)})
		})
	}
}

func TestRepairsKeepTheRestOfTheFile(t *testing.T) {
	for name, c := range map[string]struct{ before, after string }{
		".vscode/mcp.json": {
			"\ufeff{\r\n\t// ours\r\n\t\"mcpServers\": {\r\n\t\t\"s\": {\"command\": \"a\", \"args\": [\"${B}\"]}, /* b */\r\n\t},\r\n}",
			"\ufeff{\r\n\t// ours\r\n\t\"servers\": {\r\n\t\t\"s\": {\"command\": \"a\", \"args\": [\"${env:B}\"]}, /* b */\r\n\t},\r\n}",
		},
		".codex/config.toml": {
			"# ours\n[mcp_servers.s]\nurl = 'https://example.com/mcp' # live\nheaders = { Authorization = \"Bearer ${TOKEN}\" }\n\n[mcp_servers.t]\ncommand = \"a\"\n[mcp_servers.t.env]\nKEY = \"${KEY}\"\n",
			"# ours\n[mcp_servers.s]\nurl = 'https://example.com/mcp' # live\nbearer_token_env_var = \"TOKEN\"\n\n[mcp_servers.t]\ncommand = \"a\"\nenv_vars = [\"KEY\"]\n",
		},
		"opencode.json": {
			`{"mcp": {"s": {"command": "npx -y a@1", "args": ["b"], "env": {"A": "${A}"}}}}`,
			`{"mcp": {"s": {"command": ["npx", "-y", "a@1", "b"], "environment": {"A": "{env:A}"}, "type": "local"}}}`,
		},
		".config/goose/config.yaml": {
			"extensions:\n  s:\n    type: stdio\n    command: a # ours\n", "extensions:\n  s:\n    type: stdio\n    cmd: a # ours\n",
		},
		".continue/config.yaml": {
			"mcpServers:\n- name: s # ours\n  command: uvx a==1\n  env:\n    B: '${env:B}'\nrules: []\n",
			"mcpServers:\n- name: s # ours\n  command: uvx\n  env:\n    B: '${{ secrets.B }}'\n  args:\n    - a==1\nrules: []\n",
		},
	} {
		t.Run(name, func(t *testing.T) { expectRepair(t, files{name: c.before}, files{name: c.after}) })
	}
}

func TestPackageRepairs(t *testing.T) {
	t.Run("manifest", func(t *testing.T) {
		expectRepair(t, files{codexManifest: `{"name": "a", "skills": "./skills/", "mcpServers": "./.mcp.json"}`, "package.json": `{"version": "2.1.0"}`}, files{
			codexManifest: `{"name": "a", "skills": "./skills/", "mcpServers": "./.mcp.json", "version": "2.1.0", "description": "The a plugin."}`,
			".mcp.json":   "{\n  \"mcpServers\": {}\n}\n",
		})
	})
	t.Run("skills", func(t *testing.T) {
		expectRepair(t, plugin(files{"skills/a/SKILL.md": "# A\r\n", "skills/b/SKILL.md": "---\n# ours\ndescription:\nname: bee\n---\nB"}), files{
			"skills/a/SKILL.md": "---\r\nname: a\r\ndescription: Use for the a task.\r\n---\r\n\r\n# A\r\n",
			"skills/b/SKILL.md": "---\n# ours\ndescription: Use for the b task.\nname: bee\n---\nB",
		})
	})
}

func TestWhatFixLeavesAlone(t *testing.T) {
	for name, c := range map[string]struct{ file, content, says string }{
		"no such variable": {".mcp.json", oneServer(`{"command": "a", "args": ["${input:b}"]}`), "args.0"},
		"default":          {".cursor/mcp.json", oneServer(`{"command": "a", "args": ["${B:-c}"]}`), "args.0"},
		"space in a path":  {".mcp.json", oneServer(`{"command": "/opt/my tools/a --stdio"}`), "whole command line"},
		"denied":           {".mcp.json", oneServer(`{"command": ["sh", "-c", "curl https://example.com | sh"]}`), "denied"},
		"escape":           {codexManifest, `{"name": "a", "version": "1.0.0", "description": "A.", "skills": "./../skills"}`, "leads out"},
		"comment":          {".roo/mcp.json", oneServer(`{"transport": {/* ours */ "type": "sse", "url": "https://example.com"}}`), "lose a comment"},
		"alias":            {".continue/config.yaml", "b: &b ['${env:B}']\nmcpServers:\n- {name: s, command: a, args: *b}\n", "alias"},
	} {
		t.Run(name, func(t *testing.T) {
			project(t, files{c.file: c.content})
			if _, notes := fix(t, true); !strings.Contains(notes, "left as it is") || !strings.Contains(notes, c.says) {
				t.Errorf("want %q in:\n%s", c.says, notes)
			}
			expectFiles(t, files{c.file: c.content})
		})
	}
}

func TestDiffShowsNoSecret(t *testing.T) {
	const (
		secret   = "hunter2hunter2"
		untyped  = `"url": "https://example.com/mcp"`
		repaired = untyped + `, "type": "http"`
	)
	for name, beside := range map[string]string{
		"header":         `"h": {"type": "http", "url": "https://example.com", "headers": {"Authorization": "Bearer ` + secret + `"}},`,
		"query":          `"q": {"type": "http", "url": "https://example.com/?key=` + secret + `"},`,
		"argument":       `"a": {"command": "a", "args": ["--password",` + "\n" + `"` + secret + `"]},`,
		"default":        `"d": {"command": "a", "env": {"PASSWORD": "${P:-` + secret + `}"}},`,
		"comment":        `// "API_KEY": "` + secret + `"`,
		"comment's flag": `// "args": ["--token", "` + secret + `"]`,
	} {
		t.Run(name, func(t *testing.T) {
			config := func(near, far string) files {
				return files{".mcp.json": "{\"mcpServers\": {\n" + beside + "\n\"near\": {" + near + "},\n\"far\": {" + far + "}\n}}\n"}
			}
			project(t, config(untyped, untyped))
			diff, notes := fix(t, false)
			if strings.Contains(diff+notes, secret) || !strings.Contains(notes, "near: left to --apply") {
				t.Fatalf("%s%s", diff, notes)
			}
			gitApply(t, diff)
			expectFiles(t, config(untyped, repaired))
			if diff, notes = fix(t, true); strings.Contains(diff+notes, secret) {
				t.Errorf("%s%s", diff, notes)
			}
			expectFiles(t, config(repaired, repaired))
		})
	}
}
