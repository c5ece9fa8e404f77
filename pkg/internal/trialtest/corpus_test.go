package trialtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/itchyny/gojq"

	"mcplumb/pkg/internal/testkit"
	"mcplumb/pkg/record"
)

func testdata(name string) string { return filepath.Join(testkit.Root(), "testdata", "clients", name) }

func read(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func write(t testing.TB, path, content string) string {
	t.Helper()
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o755)); err != nil {
		t.Fatal(err)
	}
	return path
}

// described is a server with the JSON that describes it.
type described struct {
	odd
	json []byte
}

// digest tells whether a kept run was of this very server.
func (d *described) digest() string { return record.Digest(d.json)[len("sha256:"):][:12] }

// alias is the name in a client's config. It has five characters, unless the server sets another.
func (d *described) alias() string {
	return cmp.Or(d.Alias, "s"+record.Digest([]byte(d.Name))[len("sha256:"):][:4])
}

// describe runs a jq program, with the functions of healthy.jq, that yields servers.
func describe(t testing.TB, program string) (servers []*described) {
	t.Helper()
	query, err := gojq.Parse(read(t, testdata("healthy.jq")) + program)
	if err != nil {
		t.Fatal(err)
	}
	for results := query.Run(nil); ; {
		value, more := results.Next()
		if !more {
			return servers
		} else if err, failed := value.(error); failed {
			t.Fatal(err)
		}
		d := new(described)
		d.json, _ = gojq.Marshal(value)
		if err := json.Unmarshal(d.json, &d.odd); err != nil {
			t.Fatal(err)
		}
		servers = append(servers, d)
	}
}

// start returns the arguments with which plan finds the server, and its call.
func (d *described) start(t testing.TB) []string {
	t.Helper()
	folder := t.TempDir()
	args := []string{"--name", d.alias()}
	if d.Call {
		args = append(args, "--calls", write(t, filepath.Join(folder, "calls.yaml"), "calls: [{tool: lookup, arguments: {query: tea}}]"))
	}
	if d.Transport == "stdio" {
		self, _ := os.Executable()
		return append(args, "--", self, serveRole, write(t, filepath.Join(folder, "server.json"), string(d.json)))
	}
	server := httptest.NewServer(d.handler())
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return append(args, server.URL+"/mcp")
}

var consent = []string{"--allow-network", "--allow-local-network", "--allow-session-lifecycle"}

// program prepares one of the stages, with nothing in its environment but this PATH.
func program(t testing.TB, path, name string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(testkit.Bin(t), name), args...)
	cmd.Env, cmd.Stderr = []string{"PATH=" + path}, os.Stderr
	return cmd
}

// output fails for an exit code above 1, which only says that a server failed.
func output(t testing.TB, cmd *exec.Cmd, stdin string) string {
	t.Helper()
	cmd.Stdin = strings.NewReader(stdin)
	out, err := cmd.Output()
	if err != nil && cmd.ProcessState.ExitCode() != 1 {
		t.Fatal(fmt.Errorf("%s: %w", cmd, err))
	}
	return string(out)
}
