//go:build interop

package loadertest

import (
	"context"
	"errors"
	"flag"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"mcplumb/pkg/internal/testkit"
)

var update = flag.Bool("update", false, "run the cases that have no outcome yet, and write it into testdata/loaders")

// loadCommand is the cheapest command with which a client starts its servers, after the variables that it needs.
func loadCommand(client, model string) (env, argv []string) {
	switch client {
	case "claude-code":
		return []string{"ANTHROPIC_BASE_URL=" + model, "ANTHROPIC_API_KEY=none", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"}, []string{"claude", "-p", "go"}
	case "codex":
		return nil, []string{"codex", "exec", "--skip-git-repo-check", "-c", `model_provider="m"`, "-c", "analytics.enabled=false", "-c", "features.plugins=false",
			"-c", `model_providers.m={name="m",wire_api="responses",base_url="` + model + `"}`, "go"}
	case "gemini":
		return []string{"GEMINI_CLI_TRUST_WORKSPACE=true", "GEMINI_CLI_NO_RELAUNCH=true"}, []string{"gemini", "mcp", "list"}
	case "copilot-cli":
		return []string{"COPILOT_OFFLINE=true", "COPILOT_PROVIDER_BASE_URL=" + model, "COPILOT_MODEL=m", "GITHUB_COPILOT_PROMPT_MODE_WORKSPACE_MCP=true"},
			[]string{"copilot", "-p", "go", "--disable-builtin-mcps"}
	}
	return []string{"OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1"}, []string{"opencode", "mcp", "list", "--pure"}
}

// listener stands for the model and for every remote server. It refuses each request, and notes those to a server.
type listener struct {
	*httptest.Server
	mu      sync.Mutex
	reached []string
}

func listen(t *testing.T) *listener {
	l := new(listener)
	l.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/model") {
			time.Sleep(time.Second) // the client exits on the answer, and starts its servers meanwhile
		} else if line := r.URL.Path; strings.Count(line, "/") == 1 {
			if value := r.Header.Get("X"); value != "" {
				line += " X=" + value
			}
			l.mu.Lock()
			l.reached = append(l.reached, line)
			l.mu.Unlock()
		}
		w.WriteHeader(http.StatusBadRequest)
	}))
	t.Cleanup(l.Close)
	return l
}

// realClients are the pinned programs. Copilot CLI unpacks itself into the cache, so the runs share one.
type realClients struct{ bin, cache string }

func installClients(t *testing.T) realClients {
	t.Helper()
	bin, err := exec.Command(filepath.Join(testkit.Root(), "scripts/install-clients")).Output()
	if err != nil {
		t.Fatal(err)
	}
	return realClients{strings.TrimSpace(string(bin)), t.TempDir()}
}

// load runs the client, and tells which servers it reached.
func (c realClients) load(t *testing.T, client string, m machine, l *listener) []string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	env, argv := loadCommand(client, l.URL+"/model")
	cmd := exec.CommandContext(ctx, filepath.Join(c.bin, argv[0]), argv[1:]...)
	cmd.Dir, cmd.WaitDelay = m.project, time.Second
	cmd.Env = append(env, "V=v", "HOME="+m.home, "XDG_CACHE_HOME="+c.cache, "PATH="+m.bin+":"+c.bin)
	said, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); ctx.Err() != nil || err != nil && !exited && !errors.Is(err, exec.ErrWaitDelay) {
		t.Fatalf("%s: %v\n%s", client, err, said)
	}
	t.Logf("%s said: %s", client, said)
	log, _ := os.ReadFile(m.log) // there is none if nothing was started
	l.mu.Lock()
	defer l.mu.Unlock()
	return m.tidy(append(strings.FieldsFunc(string(log), func(r rune) bool { return r == '\n' }), l.reached...))
}

// TestRealLoaders checks that the clients still do what the cases say. ACCURACY=all runs every case.
func TestRealLoaders(t *testing.T) {
	real := installClients(t)
	for _, client := range clientNames {
		t.Run(client, func(t *testing.T) {
			t.Parallel()
			cases := readCases(t, client)
			for _, c := range cases {
				if !c.Quick && os.Getenv("ACCURACY") != "all" || *update && c.Reached != nil {
					continue
				}
				t.Run(c.Name, func(t *testing.T) {
					l := listen(t)
					got := real.load(t, client, newMachine(t, c.Files, l.URL), l)
					if *update {
						c.Reached = got
					} else if !slices.Equal(got, c.Reached) {
						t.Errorf("the client reached %q, and the case says %q", got, c.Reached)
					}
				})
			}
			if *update {
				data, err := yaml.Marshal(cases)
				if err := errors.Join(err, os.WriteFile(casesFile(client), data, 0o644)); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}
