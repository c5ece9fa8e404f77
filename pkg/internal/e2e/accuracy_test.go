//go:build interop

package e2e

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/record"
)

// accuracyCase is one server: an HTTP fake, or a fault of the stdio one.
type accuracyCase struct {
	name string
	// seconds is how long a client may take.
	seconds int

	remote *verdict
	level  record.Level
	twice  bool

	stdio  string
	script script
}

// TestAccuracy runs servers past mcplumb and past the official clients, and compares. scripts/accuracy starts it.
func TestAccuracy(t *testing.T) {
	if accuracyMode == "" {
		t.Skip("make accuracy runs this")
	}
	t.Parallel() // waits until the other tests have handed over their tables
	cases := slices.Concat(faultServers(), mutatedServers())
	if accuracyMode == "quick" {
		cases = slices.DeleteFunc(cases, func(c accuracyCase) bool { return hash(c.name)%10 != 0 })
	}
	slices.SortFunc(cases, func(a, b accuracyCase) int { return cmp.Compare(a.name, b.name) })

	config, caFile := trusted.issue(t)
	run := &accuracyRun{tls: config, clients: startClients(t, caFile), probes: make(chan struct{}, 3), earlier: readReport(t, os.Getenv("ACCURACY_REUSE"))}
	exceptions := readExceptions(t)
	var mu sync.Mutex
	var results []comparison
	concurrently(t, cases, func(c accuracyCase) string { return strings.ReplaceAll(c.name, "/", " ") }, func(t *testing.T, c accuracyCase) {
		result := run.compare(t, c, run.earlier[c.name])
		// A busy machine, or a race within a client, can do that once.
		if result.Disagreement != "" && exceptions.reasonFor(result) == "" || result.timedOut() && result.falselyWorks() {
			c.seconds *= 2
			result = run.compare(t, c, nil)
		}
		result.Reason = exceptions.reasonFor(result)
		if result.Disagreement != "" && result.Reason == "" {
			t.Errorf("%s: mcplumb gives %q\n%q", result.Disagreement, result.Findings, result.Failures)
		}
		mu.Lock()
		defer mu.Unlock()
		results = append(results, result)
	})
	if len(results) > len(cases)*9/10 && accuracyMode != "quick" {
		exceptions.checkAllUsed(t, results)
		checkVerdictsAreRight(t, results)
	}
	writeReport(t, os.Getenv("ACCURACY_REPORT"), results)
	fmt.Print(summarize(results))
}

// faultServers are the cases of the other tests, apart from those about mcplumb's own flags or TLS.
func faultServers() (servers []accuracyCase) {
	for _, table := range verdictTables {
		for _, c := range table.cases {
			if c.url != "" || c.plan != "" && c.plan != withToken || c.tls != nil && c.tls != trusted || c.base == nil && c.fault == nil {
				continue
			}
			c.flags = strings.Replace(c.flags, " --retries 0", "", 1)
			level := table.level
			if level == record.LevelBasic { // which reads no lists
				level = record.LevelStandard
			}
			servers = append(servers, accuracyCase{name: table.name + "/" + c.name, seconds: 10, remote: &c, level: level, twice: true})
		}
	}
	for _, c := range stdioCases() {
		if !slices.Contains(c.want, "fail mcp.exec.not_approved") {
			servers = append(servers, accuracyCase{name: "Stdio/" + c.fault, seconds: 10, stdio: c.fault})
		}
	}
	for _, c := range reportedCommands() {
		servers = append(servers, accuracyCase{name: "Reports/" + c.fault, seconds: 10, stdio: c.fault})
	}
	return servers
}

type accuracyRun struct {
	tls     *tls.Config
	clients []*officialClient
	// probes limits how many run at once, so that their timeouts hold.
	probes chan struct{}
	// earlier has the clients' failures in an earlier report, by case.
	earlier map[string]map[string]string
}

// compare runs the clients only when their failures are not given.
func (r *accuracyRun) compare(t *testing.T, c accuracyCase, failures map[string]string) comparison {
	server := r.probe(t, c)
	if server.Get("probe.refusal").Exists() || slices.Contains(findings(server), "fail mcp.credential.unavailable") {
		t.Skip("mcplumb was not allowed to contact it, or to sign in")
	}
	if failures == nil {
		failures = r.useWithClients(t, c, server)
	}
	return compare(c.name, server, failures)
}

func (r *accuracyRun) probe(t *testing.T, c accuracyCase) gjson.Result {
	r.probes <- struct{}{}
	defer func() { <-r.probes }()
	if c.remote != nil {
		_, server := c.remote.run(t, c.level, c.remote.base, c.remote.fault)
		return server
	}
	j := c.stdioJob(t)
	var args []string
	for name, value := range j.Env {
		args = append(args, "--env="+name+"="+value)
	}
	args = append(append(args, "--"), j.Command...)
	return onlyServer(t, runPipeline(t, args, "--allow-exec --startup-timeout=10s", ""))
}

func (c accuracyCase) stdioJob(t *testing.T) job {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	journal := filepath.Join(t.TempDir(), "journal")
	t.Cleanup(func() { killJournaled(journal) })
	j := job{Command: []string{self, fakeCommand, c.stdio}, Env: map[string]string{"JOURNAL": journal}, Seconds: c.seconds}
	if c.script != nil {
		j.Env["SCRIPT"] = filepath.Join(filepath.Dir(journal), "script")
		text, _ := json.Marshal(c.script)
		if err := os.WriteFile(j.Env["SCRIPT"], text, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return j
}

// killJournaled ends the processes that a stdio server noted, since clients leave its children behind.
func killJournaled(path string) {
	noted, _ := os.ReadFile(path)
	for line := range strings.Lines(string(noted)) {
		var pid int
		if _, err := fmt.Sscanf(line, "pid %d", &pid); err != nil {
			continue
		}
		if command, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid)); bytes.Contains(command, []byte(fakeCommand)) {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
}

// useWithClients gives each client a server of its own. One that lacks the server's only revision has no entry.
func (r *accuracyRun) useWithClients(t *testing.T, c accuracyCase, server gjson.Result) map[string]string {
	oldSSE := server.Get("probe.transport").Str == string(record.TransportSSE)
	tools := int(server.Get("probe.tools.#").Int())
	if server.Get(`probe.legacy.deviations.#(requirement=="cap.tools-declared")`).Exists() {
		tools = max(tools, 1)
	}
	var mu sync.Mutex
	var running sync.WaitGroup
	failures := map[string]string{}
	for _, client := range r.clients {
		var j job
		if c.remote == nil {
			j = c.stdioJob(t)
		} else {
			var config *tls.Config
			if c.remote.tls != nil {
				config = r.tls
			}
			f, _ := listenFake(t, config, c.remote.base, c.remote.fault)
			if f.modernOnly && !client.modern {
				continue
			}
			// The fake of the old transport serves one client at a time.
			j = job{URL: f.url, Seconds: c.seconds, OldSSE: oldSSE, Twice: c.twice && !oldSSE}
			if c.remote.plan == withToken {
				j.Token = token
			}
		}
		j.Tools = tools
		running.Go(func() {
			failure := client.use(t, j)
			// People have no token until they have signed in.
			if failure == "" && j.Token != "" && server.Get("probe.auth.resource.found").Exists() {
				j.Token = ""
				failure = client.use(t, j)
			}
			mu.Lock()
			defer mu.Unlock()
			failures[client.name] = fmt.Sprintf("%.300s", failure)
		})
	}
	running.Wait()
	return failures
}

func readReport(t *testing.T, path string) map[string]map[string]string {
	if path == "" {
		return nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	failures := map[string]map[string]string{}
	for line := range bytes.Lines(text) {
		var result comparison
		if err := json.Unmarshal(line, &result); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		failures[result.Name] = result.Failures
	}
	return failures
}

func writeReport(t *testing.T, path string, results []comparison) {
	slices.SortFunc(results, func(a, b comparison) int { return cmp.Compare(a.Name, b.Name) })
	var text bytes.Buffer
	for _, result := range results {
		_ = json.NewEncoder(&text).Encode(result)
	}
	if err := os.WriteFile(path, text.Bytes(), 0o644); err != nil {
		t.Error(err)
	}
}
