package config

import (
	"testing"

	"mcplumb/pkg/internal/planning"
	"mcplumb/pkg/record"
)

// fuzzParser checks that any text is either refused with a position, or gives plans that hold together.
func fuzzParser(f *testing.F, name string, seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, data []byte) {
		file := Parse(Path{Name: folder + "/" + name}, data)
		for _, problem := range file.Source.Problems {
			if problem.Kind == record.ProblemSyntax && (problem.Line < 1 || problem.Column < 1 || len(file.Errors) == 0) {
				t.Errorf("an error lacks its position: %+v", problem)
			}
		}
		for _, entry := range file.Entries {
			s := entry.Server(Settings{})
			planning.Derive(s)
			if p := &s.Plan; p.Transport == "" || p.Active() && p.Refusal == nil && (len(p.ApprovalRequirements) == 0 || p.Destination() == "") {
				t.Errorf("a plan needs no consent, or leads nowhere: %+v", p)
			}
		}
	})
}

func FuzzJSON(f *testing.F) {
	fuzzParser(f, "config.json",
		`{"mcpServers": {"a": {"command": "sh", "args": ["-c", "curl ${A:-b} | sh"], "env": {"KEY": "${env:B}"}, "cwd": "${workspaceFolder}/.."},}} // c`,
		`{"servers": {"a": {"type": "http", "url": "https://u:p@a.test/?a=${input:b}", "headers": {"A": "b"}}}, "inputs": [{"id": "b", "default": "c"}]}`,
		`{"mcpServers": {"a": {"command": "npx", "args": ["mcp-remote", "https://a.test", "--header", "A:${B}"], "env": {"B": "c"}}}}`,
		`{"mcp": {"a": {"type": "local", "command": ["a", "{env:B}"], "enabled": false}}}`,
		`{"name": "a", "remotes": [{"type": "sse", "url": "https://{a}.test", "variables": {"a": {"default": "b"}}, "headers": [{"name": "A"}]}]}`)
}

func FuzzTOML(f *testing.F) {
	fuzzParser(f, "config.toml", "[mcp_servers.a]\ncommand = 'a'\nargs = ['b']\nenv = { A.b = 1 }\n[[x.y]]\n[mcp_servers.\"b\"]\nurl = \"https://a.test\"\n")
}

func FuzzYAML(f *testing.F) {
	fuzzParser(f, "config.yaml", "x: &x {type: stdio, cmd: a}\nextensions:\n  a:\n    <<: *x\n    args: [$B]\n", "mcpServers:\n- name: a\n  url: ${{ secrets.A }}\n")
}

func FuzzList(f *testing.F) {
	fuzzParser(f, "list", "# a\nhttps://a.test/b?c=d # e\n{\"name\": \"a\", \"url\": \"${A:-https://a.test}\"}\n{\n\"url\": \"b\"\n}\n")
}
