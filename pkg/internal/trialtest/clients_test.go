//go:build interop

package trialtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"mcplumb/pkg/internal/testkit"
)

var install = sync.OnceValues(func() ([]byte, error) {
	cmd := exec.Command(filepath.Join(testkit.Root(), "scripts", "install-clients"))
	cmd.Stderr = os.Stderr
	return cmd.Output()
})

// installed is a PATH with the pinned clients alone, so that no test meets one of the machine's own.
func installed(t *testing.T) string {
	t.Helper()
	path, err := install()
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(path))
}
