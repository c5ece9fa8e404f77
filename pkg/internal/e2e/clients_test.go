//go:build interop

package e2e

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"mcplumb/pkg/internal/testkit"
)

// job asks a client to use one server: to connect, read every declared list and,
// over stdio, call a read-only tool, read a resource and get a prompt.
type job struct {
	ID       int `json:"id"`
	Seconds  int `json:"seconds"`
	MaxPages int `json:"maxPages"`

	// Tools is how many the server has. The TypeScript clients fail when they see fewer.
	Tools int `json:"tools"`

	URL string `json:"url,omitempty"`
	// Without a Token, a client that gets a 401 goes through OAuth discovery.
	Token  string `json:"token,omitempty"`
	OldSSE bool   `json:"oldSSE,omitempty"`
	// Twice connects a second client, and then lists again with the first.
	Twice bool `json:"twice,omitempty"`

	Command []string          `json:"command,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
}

type jobAnswer struct {
	ID    int
	Error string
	// SignIn is the URL that the client would open in a browser.
	SignIn string
}

// failure is "" when the client could use the server, or reached its sign-in page.
func (a jobAnswer) failure() string {
	page, _, _ := strings.Cut(a.SignIn, "?")
	switch {
	case strings.HasSuffix(page, "/authorize"):
		return "found no metadata, and guessed /authorize"
	case page != "":
		return ""
	}
	return strings.Join(strings.Fields(a.Error), " ")
}

// officialClient is a running program of testdata/servers, which works on several jobs at once.
type officialClient struct {
	name string
	// modern says that it speaks 2026-07-28.
	modern bool

	mu      sync.Mutex
	jobs    *json.Encoder
	answers []chan jobAnswer
}

const typeScript1, typeScript2 = "typescript-1", "typescript-2"

// startClients starts the four clients, which trust the authority in caFile.
func startClients(t *testing.T, caFile string) []*officialClient {
	script := filepath.Join(filepath.Dir(testkit.NodeServerPath(t)), "client.mjs")
	python := cmp.Or(os.Getenv("MCP_PYTHON"), "python3")
	start := func(c *officialClient, cmd *exec.Cmd) *officialClient {
		cmd.Env = append(os.Environ(), "CA_FILE="+caFile, "NODE_EXTRA_CA_CERTS="+caFile)
		c.start(t, cmd)
		return c
	}
	return []*officialClient{
		start(&officialClient{name: typeScript1}, exec.Command("node", script, "1")),
		start(&officialClient{name: typeScript2, modern: true}, exec.Command("node", script, "2")),
		start(&officialClient{name: "go", modern: true}, exec.Command(testkit.GoServerPath(t), "client")),
		start(&officialClient{name: "python"}, exec.Command(python, filepath.Join(testkit.Root(), "testdata/servers/python/client.py"))),
	}
}

func (c *officialClient) start(t *testing.T, cmd *exec.Cmd) {
	var stderr strings.Builder
	cmd.Stderr, cmd.WaitDelay = &stderr, time.Second
	stdin, stdinErr := cmd.StdinPipe()
	stdout, stdoutErr := cmd.StdoutPipe()
	if err := cmp.Or(stdinErr, stdoutErr, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	c.jobs = json.NewEncoder(stdin)
	go func() {
		for answers := json.NewDecoder(stdout); ; {
			var answer jobAnswer
			if answers.Decode(&answer) != nil {
				return
			}
			c.mu.Lock()
			c.answers[answer.ID] <- answer
			c.mu.Unlock()
		}
	}()
	t.Cleanup(func() {
		stdin.Close()
		defer time.AfterFunc(10*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
		if err := cmd.Wait(); err != nil && t.Failed() {
			t.Logf("%s: %v\n%.2000s", c.name, err, stderr.String())
		}
	})
}

// use returns why the client could not use the server, or "".
func (c *officialClient) use(t *testing.T, j job) string {
	answered := make(chan jobAnswer, 1)
	c.mu.Lock()
	j.ID, j.MaxPages = len(c.answers), 500
	c.answers = append(c.answers, answered)
	err := c.jobs.Encode(j)
	c.mu.Unlock()
	if err != nil {
		t.Errorf("the %s client has ended: %v", c.name, err)
		return "ended"
	}
	select {
	case answer := <-answered:
		return answer.failure()
	case <-time.After(time.Duration(j.Seconds)*time.Second + 20*time.Second):
		return "hung past its own deadline"
	}
}
