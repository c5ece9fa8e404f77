package shiptest

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"mcplumb/pkg/internal/testkit"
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
	// The smaller disk has no room for the backup, and the larger none for the new file beside it.
	for _, size := range []string{"64k", "100k"} {
		for _, command := range []string{"plan fix --apply .", "plan export --into .mcp.json --name new https://mcp.example.com/new"} {
			got := run(t, 0, `mkdir disk; unshare --map-root-user --mount sh -ec '
				mount -t tmpfs -o size=$SIZE tmpfs disk; cd disk; cp "$ORIGINAL" .mcp.json
				$COMMAND || echo "exit $?"; cmp "$ORIGINAL" .mcp.json; ls -A'`, "SIZE="+size, "ORIGINAL="+original, "COMMAND="+command)
			contains(t, got.Stderr, ".mcp.json was left as it is: no space left on device")
			if got.Stdout != "exit 2\n.mcp.json\n" {
				t.Errorf("%s on %s: %s", command, size, got)
			}
		}
	}
}

func TestAKilledWriteLeavesTheFileWhole(t *testing.T) {
	before, after := paddedConfig(2 << 20)
	// The first pattern catches the writing of the backup, and the second that of the file.
	for _, patterns := range [][]string{{".mcplumb-*"}, {"*.bak", ".mcplumb-*"}} {
		dir := t.TempDir()
		write(t, filepath.Join(dir, ".mcp.json"), before)
		fix := exec.Command(filepath.Join(testkit.Bin(t), "plan"), "fix", "--apply", dir)
		if err := fix.Start(); err != nil {
			t.Fatal(err)
		}
		ended := make(chan error, 1)
		go func() { ended <- fix.Wait() }()
		for _, pattern := range patterns {
			for found := []string(nil); found == nil && len(ended) == 0; time.Sleep(50 * time.Microsecond) {
				found, _ = filepath.Glob(filepath.Join(dir, pattern))
			}
		}
		_ = fix.Process.Kill() // on a loaded machine it may have finished
		outcome := <-ended
		t.Logf("after %v: %v", patterns, outcome)
		if got := read(t, dir, ".mcp.json"); got != after && (got != before || outcome == nil) {
			t.Errorf("after %v the file has %d bytes, and is not what it should be", patterns, len(got))
		}
	}
}
