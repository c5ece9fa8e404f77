package shiptest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mcplumb/pkg/internal/testkit"
)

func TestTwelveEditorsAtOnceAllLand(t *testing.T) {
	for file, command := range map[string]string{
		"team.yaml":        `mcplumb suppress add --policy team.yaml --server "server-$i-" --reason Later --expires 2099-01-01`,
		".cursor/mcp.json": `mcplumb export --into .cursor/mcp.json --name "server-$i-" https://mcp.example.com/mcp`,
	} {
		folder, cd := inFolder(t)
		got := run(t, 0, cd+`for i in 1 2 3 4 5 6 7 8 9 10 11 12; do { `+command+` >/dev/null 2>&1 || echo failed; } & done; wait`)
		for i := range 12 {
			contains(t, read(t, folder, file), fmt.Sprintf("server-%d-", i+1))
		}
		if got.Stdout != "" {
			t.Errorf("%s: %s", file, got)
		}
	}
}

func TestABackupIsFoundByNeitherGitNorOtherUsers(t *testing.T) {
	const config = `{"mcpServers": {"s": {"url": "https://mcp.example.com/mcp", "headers": {"Authorization": "Bearer hunter2"}}}}`
	// The home folder is the repository here, as with dotfiles.
	_, cd := inFolder(t, "private/real.json", config, ".gitignore", "/.mcp.json\n/private\n")
	got := run(t, 0, cd+`export HOME="$PWD"; unset XDG_STATE_HOME
		git init -q; chmod 700 private; ln -s private/real.json .mcp.json
		mcplumb fix --apply .mcp.json; test -L .mcp.json; grep -q '"type"' private/real.json
		git status --porcelain --untracked-files=all; find . -name '*.bak' -perm 600 -exec cat {} +`)
	if got.Stdout != "?? .gitignore\n"+config {
		t.Error(got)
	}
}

func TestAnExportIsNoMoreOpenThanItsSource(t *testing.T) {
	_, cd := inFolder(t, "in.json", config("s", "https://mcp.example.com/mcp"))
	got := run(t, 0, cd+`umask 022; chmod 600 in.json
		plan export --into .cursor/mcp.json in.json; plan export --into .vscode/mcp.json <in.json
		find .cursor .vscode -type f -perm 600`)
	contains(t, got.Stdout, ".cursor/mcp.json", ".vscode/mcp.json")
	contains(t, run(t, 2, cd+"plan export --into .cursor/mcp.json --name again .cursor/mcp.json").Stderr, "also an input")
}

// largeEdit is a command that changes every entry of a file, and a word that it writes or prints once for each.
type largeEdit struct{ name, file, head, entry, tail, command, word string }

var largeEdits = []largeEdit{
	{"fix", ".mcp.json", "{\"mcpServers\": {\n", "  \"s%d\": {\"url\": \"https://a.test/mcp\"},\n", "}}\n", "plan fix --apply .mcp.json 2>/dev/null; cat .mcp.json", `"type"`},
	{"diff", ".mcp.json", "{\"mcpServers\": {\n", "  \"s%d\": {\n    \"url\": \"https://a.test/mcp\"\n  },\n", "}}\n", "plan fix .mcp.json 2>/dev/null | git apply; cat .mcp.json", `"type"`},
	{"fix-toml", ".codex/config.toml", "", "[mcp_servers.s%d]\ncommand = \"node a.js\"\n", "", "plan fix --apply . 2>/dev/null; cat .codex/config.toml", "args"},
	{"export", "in.json", "{\"mcpServers\": {\n", "  \"s%d\": {\"type\": \"http\", \"url\": \"https://a.test/mcp\"},\n", "}}\n", "plan export --client codex in.json", "[mcp_servers."},
	{"prune", "team.yaml", "suppressions:\n", "  - server: s%d\n    reason: Old\n    expires: 2020-01-01\n", "", "score suppress prune --policy team.yaml", "expired"},
}

func (e largeEdit) run(t testing.TB, entries int) {
	var content strings.Builder
	for i := range entries {
		fmt.Fprintf(&content, e.entry, i)
	}
	input := filepath.Join(t.TempDir(), "input")
	if err := os.WriteFile(input, []byte(e.head+content.String()+e.tail), 0o644); err != nil {
		t.Fatal(err)
	}
	got := testkit.Shell(t, `mkdir -p "$(dirname "$FILE")"; cp "$INPUT" "$FILE"; `+e.command, "FILE="+e.file, "INPUT="+input)
	if n := strings.Count(got.Stdout, e.word); n != entries {
		t.Errorf("%s changed %d of %d entries: %.500s", e.name, n, entries, got.Stderr)
	}
}

func TestEditorsChangeEveryEntryOfALargeFile(t *testing.T) {
	for _, e := range largeEdits {
		e.run(t, 300)
	}
}

func TestOneEntryThatCannotBeRepairedHoldsUpNoOther(t *testing.T) {
	const entry = "  %q: {\n    \"a\": 1,\n    %s,\n    \"url\": \"https://a.test/mcp\"\n  }"
	entries := []string{
		fmt.Sprintf(entry, "first", `"b": 1`), fmt.Sprintf(entry, "secret", `"headers": {"Authorization": "Bearer hunter2"}`),
		`  "comment": {"transport": {/* why */ "type": "http", "url": "https://a.test/mcp"}}`, fmt.Sprintf(entry, "last", `"b": 2`),
	}
	folder, cd := inFolder(t, ".mcp.json", "{\"mcpServers\": {\n"+strings.Join(entries, ",\n")+"\n}}\n")
	got := run(t, 0, cd+"plan fix . >repairs.diff; cat repairs.diff; git apply repairs.diff")
	contains(t, got.Stderr, `:2: first: set type`, `:7: secret: left to --apply`, ":12: comment: left as it is", `:13: last: set type`)
	contains(t, read(t, folder, ".mcp.json"), entries[1], entries[2])
	keepsSecret(t, got.String(), "hunter2")
}

// BenchmarkEditors shows that the time for an entry does not grow with the file.
func BenchmarkEditors(b *testing.B) {
	testkit.Bin(b)
	for _, e := range largeEdits {
		for _, entries := range []int{2000, 5000} {
			b.Run(fmt.Sprintf("%s/%d", e.name, entries), func(b *testing.B) {
				for b.Loop() {
					e.run(b, entries)
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*entries), "µs/entry")
			})
		}
	}
}
