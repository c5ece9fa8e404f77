package shiptest

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// paddedConfig is a config that plan fix repairs, and the repaired one.
func paddedConfig(size int) (before, after string) {
	const form = `{"note": %q,` + "\n" + `"mcpServers": {"s": {"url": "https://mcp.example.com/mcp"%s}}}`
	padding := strings.Repeat("a ", size/2)
	return fmt.Sprintf(form, padding, ""), fmt.Sprintf(form, padding, `, "type": "http"`)
}

func TestAFullDiskLeavesTheFileWhole(t *testing.T) {
	if err := exec.Command("unshare", "--map-root-user", "--mount", "true").Run(); err != nil {
		t.Skip("a private tmpfs needs user namespaces:", err)
	}
	before, _ := paddedConfig(40 << 10)
	original := filepath.Join(t.TempDir(), "original")
	write(t, original, before)
	for _, command := range []string{"plan fix --apply .", "plan export --into .mcp.json --name new https://mcp.example.com/new"} {
		got := run(t, 0, `mkdir disk; unshare --map-root-user --mount sh -ec '
				mount -t tmpfs -o size=64k tmpfs disk; cd disk; cp "$ORIGINAL" .mcp.json
				$COMMAND || echo "exit $?"; cmp "$ORIGINAL" .mcp.json; ls -A'`, "ORIGINAL="+original, "COMMAND="+command)
		contains(t, got.Stderr, "cannot write .mcp.json: no space left on device")
		if got.Stdout != "exit 2\n.mcp.json\n" {
			t.Errorf("%s: %s", command, got)
		}
	}
}
