package shiptest

import (
	"strings"
	"testing"
)

func TestInstalledAnswersForEachClient(t *testing.T) {
	got := run(t, 0, `mkdir -p home/.codex app
		echo 'echo "API_KEY must be set" >&2; exit 1' > app/server
		echo '{"mcpServers": {"docs": {"command": "true"}, "notes": {"command": "sh", "args": ["server"]}}}' > home/.claude.json
		printf '[mcp_servers.a]\ncommand = "true"\nargs = [1]\n[mcp_servers.b]\ncommand = "true"\n' > home/.codex/config.toml
		echo '{"mcpServers": {"docs": {"command": "touch", "args": ["started"]}}}' > app/.mcp.json
		home=$PWD/home; cd app
		env -i HOME="$home" PATH="$PATH" mcplumb --installed --allow-exec | sed "s|$home|~|g"
		ls`).Stdout
	contains(t, got,
		"Claude Code loads 2 of 3 servers\n  loads docs (.mcp.json:1)\n  not loaded docs (~/.claude.json:1): the entry of this name in .mcp.json wins\n  fails notes ",
		"Its client passes on variables of your shell",
		"Codex loads 0 of 2 servers", `not loaded b (~/.codex/config.toml:4): Codex does not start, because it refuses the entry "a"`)
	if strings.HasSuffix(got, "started\n") {
		t.Error("the project's server was started, though nobody named the project")
	}
}

func TestInstalledJudgesAProjectThatItDoesNotStart(t *testing.T) {
	got := run(t, 1, `mkdir home app; home=$PWD/home; cd app
		echo '{"mcpServers": {"typo": {"command": "nodee"}, "unbuilt": {"command": "node", "args": ["dist/x.js"]}, "refused": {"command": "true", "args": [1]}}}' > .mcp.json
		env -i HOME="$home" PATH="$PATH" mcplumb --installed`).Stdout
	contains(t, got, "nodee is not on the PATH", "dist/x.js does not exist", "FAIL The config's own client would skip")
}

func TestInstalledReadsAClientsFilesTogether(t *testing.T) {
	const setUp = `mkdir -p home/.codex home/.config/opencode app/.codex; home=$PWD/home; cd app
		printf '[mcp_servers.a]\ncommand = "true"\n[projects."%s"]\ntrust_level = "trusted"\n' "$PWD" > "$home/.codex/config.toml"
		installed() { env -i HOME="$home" PATH="$PATH" mcplumb --installed; }
		`
	contains(t, run(t, 0, setUp+`printf '[mcp_servers.a]\nargs = ["-v"]\n' > .codex/config.toml; installed`).Stdout, "Codex loads 1 of 1 server")
	contains(t, run(t, 1, setUp+`printf '[mcp_servers.b]\nargs = ["-v"]\n' > .codex/config.toml; installed`).Stdout, "Codex does not start")
	contains(t, run(t, 2, setUp+`echo '{"model": "x" "a": 1}' > opencode.json; installed`).Stderr, "opencode.json:1:")
}
