package testkit

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// GoServer starts an HTTP mode of testdata/servers/go until the test ends, and returns its endpoint.
func GoServer(t testing.TB, mode string, env ...string) (url string) {
	t.Helper()
	return start(t, exec.Command(GoServerPath(t), mode), env)
}

// GoServerPath is the static program built from testdata/servers/go. Its one argument is the mode.
func GoServerPath(t testing.TB) string {
	t.Helper()
	return filepath.Join(must(t, goServers), "servers")
}

var goServers = sync.OnceValues(func() (string, error) {
	const module = "testdata/servers/go"
	dependOn(module)
	return inOutputDir("servers", func(dir string) error {
		return goBuild(filepath.Join(root, module), dir, []string{"CGO_ENABLED=0"}, ".")
	})
})

// NodeServer starts an HTTP mode of testdata/servers/node until the test ends, and returns its endpoint.
func NodeServer(t testing.TB, mode string, env ...string) (url string) {
	t.Helper()
	return start(t, exec.Command("node", NodeServerPath(t), mode), env)
}

// NodeServerPath is the script to give to node, followed by the mode.
func NodeServerPath(t testing.TB) string {
	t.Helper()
	const project = "testdata/servers/node"
	dependOn(project)
	if _, err := os.Stat(filepath.Join(root, project, "node_modules")); err != nil {
		t.Fatalf("%v; make interop installs the packages", err)
	}
	return filepath.Join(root, project, "server.mjs")
}

// start holds the server's standard input open, so that it also ends when the test binary dies.
func start(t testing.TB, cmd *exec.Cmd, env []string) (url string) {
	t.Helper()
	var stderr strings.Builder
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), &stderr
	if _, err := cmd.StdinPipe(); err != nil {
		t.Fatal(err)
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	stop := sync.OnceFunc(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	t.Cleanup(stop)

	defer time.AfterFunc(time.Minute, stop).Stop()
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		stop()
		t.Fatalf("%s printed no endpoint: %v\n%s", cmd, err, &stderr)
	}
	return strings.TrimSpace(line)
}
