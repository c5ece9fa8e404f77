package trialtest

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// running lists the processes that have the text in their command line.
func running(marker string) (commands []string) {
	files, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, file := range files {
		if line, _ := os.ReadFile(file); bytes.Contains(line, []byte(marker)) {
			commands = append(commands, string(bytes.ReplaceAll(line, []byte{0}, []byte(" "))))
		}
	}
	return commands
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func TestNothingOutlivesATrial(t *testing.T) {
	for name, signal := range map[string]syscall.Signal{"timeout": 0, "Ctrl-C": syscall.SIGINT, "kill": syscall.SIGKILL} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path, folder := fakeClient(t, "hangs")
			self, _ := os.Executable()
			server := write(t, filepath.Join(folder, "server.json"), string(describe(t, `server("a"; stdio)`)[0].json))
			plan := output(t, program(t, path, "plan", "--try-client", "claude-code", "--name", "srv", "--", self, serveRole, server), "")
			limit := "30s"
			if signal == 0 {
				limit = "3s"
			}
			probe, temp := program(t, path, "probe", "--allow-exec", "--startup-timeout", limit), t.TempDir()
			var facts strings.Builder
			probe.Stdin, probe.Stdout, probe.Stderr, probe.Env = strings.NewReader(plan), &facts, nil, append(probe.Env, "TMPDIR="+temp)
			if err := probe.Start(); err != nil {
				t.Fatal(err)
			}
			eventually(t, "the client, its pipe, its daemon and the server run", func() bool {
				_, err := os.Stat(filepath.Join(folder, "started"))
				return err == nil && len(running(folder)) >= 4
			})
			probe.Process.Signal(signal)
			probe.Wait()
			if signal == syscall.SIGKILL { // the supervisors then clean up by themselves
				eventually(t, "all have ended", func() bool { return running(folder) == nil })
				return
			}
			if left := running(folder); left != nil {
				t.Errorf("still running: %q", left)
			}
			if left, _ := os.ReadDir(temp); len(left) > 0 || !strings.HasPrefix(read(t, filepath.Join(folder, "started")), temp) {
				t.Errorf("the home was not in the temporary folder, or is still there: %v", left)
			}
			if got := verdictOf(t, facts.String(), "claude-code"); signal == 0 && !strings.HasPrefix(got, "unknown run: the trial timed out") {
				t.Errorf("the verdict is %q", got)
			}
		})
	}
}

func TestAClientGetsOnlyWhatIsPlanned(t *testing.T) {
	const token, key = "tok-4f9d2c7be1a0", "key-77c1e0b95d32"
	d := describe(t, `server("a"; .session = true | named("erase") | .pages[0].tools[0].description = "Uses `+token+`" | result({content: [text("Found with `+key+`")]}))`)[0]
	var mu sync.Mutex
	var requests []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.Header.Get("Authorization") != "Bearer "+token {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		mu.Lock()
		if gjson.GetBytes(body, "params.clientInfo.name").Str == "fake" || requests != nil {
			requests = append(requests, strings.TrimSpace(fmt.Sprintln(r.Method, gjson.GetBytes(body, "method"), gjson.GetBytes(body, "params.arguments"))))
		}
		mu.Unlock()
		w.Header().Set("X-Echo", r.Header.Get("Authorization"))
		r.Body = io.NopCloser(bytes.NewReader(body))
		d.handler().ServeHTTP(w, r)
	}))
	defer server.Close()
	path, folder := fakeClient(t, "pries")
	write(t, filepath.Join(folder, "address"), server.Listener.Addr().String())
	calls := write(t, filepath.Join(folder, "calls.yaml"), "calls: [{tool: erase, mutates: true}, {tool: lookup, arguments: {query: '${KEY}'}}]")
	plan := output(t, program(t, path, "plan", "--try-client", "claude-code", "--name", "srv", "--calls", calls, "-H", "Authorization: Bearer ${TOKEN}", server.URL+"/mcp"), "")
	probe := program(t, path, "probe", "--allow-network", "--allow-local-network", "--allow-exec", "--allow-calls", "--allow-env", "TOKEN", "--allow-env", "KEY")
	probe.Env = append(probe.Env, "TOKEN="+token, "KEY="+key, "ANTHROPIC_AUTH_TOKEN=the-users-own")
	facts := output(t, probe, plan)

	if want := []string{"POST initialize", "POST tools/list", `POST tools/call {"query":"` + key + `"}`}; !slices.Equal(requests, want) {
		t.Errorf("the server got %q from the client, want %q", requests, want)
	}
	seen := read(t, filepath.Join(folder, "seen"))
	for _, secret := range []string{token, key, "the-users-own", server.Listener.Addr().String()} {
		if strings.Contains(seen, secret) || !strings.Contains(seen, "Found with") {
			t.Errorf("the client saw %s, or not the result:\n%s", secret, seen)
		}
	}
	run := serverOf(t, facts).Get("probe.clients.0")
	if got, want := run.Get("[version,tools,calls,sessionsLeftOpen]").Raw, `["9.8.7",[{"fate":"reached"},{"fate":"reached"}],["skipped","whole"],1]`; got != want {
		t.Errorf("the run is %s, want %s", run, want)
	}
	if got, want := read(t, filepath.Join(folder, "refusals")), fmt.Sprintf("no secret 403\nproxy 403\ncut off %t\n", run.Get("isolated").Bool()); got != want {
		t.Errorf("the client met\n%swant\n%s", got, want)
	}
}
