package e2e

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	goruntime "runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"mcplumb/pkg/internal/testkit"
)

func dripping(x *exchange) {
	for x.events("d"); x.Context().Err() == nil; x.events("a") {
		time.Sleep(time.Second)
	}
}

func endlessHeaders(x *exchange) {
	conn, _, _ := http.NewResponseController(x.ResponseWriter).Hijack()
	defer conn.Close()
	for line := "HTTP/1.1 200 OK\r\n"; ; line = strings.Repeat("X-Filler: x\r\n", 1000) {
		if _, err := conn.Write([]byte(line)); err != nil {
			return
		}
	}
}

// stalledTLS accepts connections in the kernel, and never says a word.
func stalledTLS(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	return "https://" + listener.Addr().String() + "/mcp"
}

func fleet(t *testing.T, name func(i int) (name, url string), count int) string {
	var list strings.Builder
	for i := range count {
		name, url := name(i)
		fmt.Fprintf(&list, `{"name":"%s %d","url":%q}`+"\n", name, i, url)
	}
	path := filepath.Join(t.TempDir(), "fleet.ndjson")
	if err := os.WriteFile(path, []byte(list.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// stageGoroutines gives the stacks of the goroutines that carry the label, which a goroutine hands down to those it starts.
func stageGoroutines(label string) []string {
	var profile strings.Builder
	_ = pprof.Lookup("goroutine").WriteTo(&profile, 1)
	return slices.DeleteFunc(strings.Split(profile.String(), "\n\n"), func(stack string) bool { return !strings.Contains(stack, label) })
}

func TestHostileFleet(t *testing.T) {
	slowSchema := schemaOf(strings.Repeat(`"allOf":[{"$ref":"#"},{`, 60) + `"pattern":"(a+)+$"` + strings.Repeat("}]", 60))
	var hostile []string
	for _, fault := range []func(*fake){
		answers("*", endless("application/json", " ")), answers("*", endless("text/event-stream", "x")), answers("*", endlessHeaders),
		answers("*", dripping), answers("*", gzipBomb), answers("*", jsonBody(strings.Repeat("[", 100<<10))),
		answers("*", brokenStream), answers("*", (*exchange).hang), listsTool(slowSchema),
	} {
		f, _ := startFake(t, nil, quick, fault)
		hostile = append(hostile, f.url)
	}
	hostile = append(hostile, stalledTLS(t))
	healthy, _ := startFake(t, nil, quick)
	list := fleet(t, func(i int) (string, string) {
		if i%11 == 10 {
			return "healthy", healthy.url
		}
		return "hostile", hostile[i%11]
	}, 1100)

	// The hostile servers share this process and its cores, so the timeout is generous.
	const label = "hostile fleet"
	var scored string
	pprof.Do(t.Context(), pprof.Labels("test", label), func(context.Context) {
		scored = runStages(t, []string{list}, local+" --concurrency 300 --per-host 50 --timeout 10s --retries 0", "")
	})
	results := servers(t, scored)
	for _, server := range results {
		if status := server.Get("score.status").Str; (status == "pass") != strings.HasPrefix(server.Get("name").Str, "healthy") || status == "skipped" {
			t.Fatalf("%s: %s", server.Get("name"), server.Get("score"))
		}
	}
	// An open connection keeps a goroutine, so this finds those too.
	for deadline := time.Now().Add(10 * time.Second); len(stageGoroutines(label)) > 0 && time.Now().Before(deadline); {
		time.Sleep(100 * time.Millisecond)
	}
	if left := stageGoroutines(label); len(results) != 1100 || len(left) > 0 {
		t.Errorf("%d servers, and these goroutines are left:\n%s", len(results), left)
	}
}

func TestLowDescriptorLimit(t *testing.T) {
	f, _ := startFake(t, nil, dualEra, answers("GET", status(405)))
	list := fleet(t, func(int) (string, string) { return "a", f.url }, 20)
	result := testkit.Shell(t, "ulimit -n 32; plan "+list+pipeline(consented+" --per-host 100")+"--fail-on warn")
	if len(servers(t, result.Stdout)) != 20 || result.Code != 0 {
		t.Error(result)
	}
}

// gauge notes the most requests that were in flight at once.
type gauge struct {
	mu        sync.Mutex
	now, most int
}

func (g *gauge) attach(f *fake) {
	f.hook(func(x *exchange) bool {
		// The first request waits for a second, so that they overlap however slow the machine is.
		for g.move(1); g.move(0) < 2 && x.Context().Err() == nil; {
			time.Sleep(time.Millisecond)
		}
		time.Sleep(10 * time.Millisecond)
		g.move(-1)
		return false
	})
}

func (g *gauge) move(by int) (most int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.now += by
	g.most = max(g.most, g.now)
	return g.most
}

func TestLimitsOnConcurrency(t *testing.T) {
	var one, both gauge
	a, _ := startFake(t, nil, both.attach, quick)
	b, _ := startFake(t, nil, both.attach, quick)
	c, _ := startFake(t, nil, one.attach, quick)
	list := fleet(t, func(i int) (string, string) { return "s", []string{a.url, b.url}[i%2] }, 24)
	testkit.Shell(t, "plan --checks basic "+list+" | probe --concurrency 3 "+local)
	if most := both.move(0); most < 2 || most > 3 {
		t.Errorf("--concurrency 3 allowed %d requests at once", most)
	}
	list = fleet(t, func(int) (string, string) { return "s", c.url }, 12)
	testkit.Shell(t, "plan "+list+" | probe --per-host 3 "+local)
	if most := one.move(0); most < 2 || most > 3 {
		t.Errorf("--per-host 3 allowed %d requests at once", most)
	}
}

func TestStalledServersHoldUpNoOthers(t *testing.T) {
	var finished atomic.Bool
	healthy, _ := startFake(t, nil, quick, tampering(func(*exchange) { finished.Store(true) }))
	stalled, _ := startFake(t, nil, quick, tampering(func(x *exchange) {
		for !finished.Load() && x.Context().Err() == nil {
			time.Sleep(10 * time.Millisecond)
		}
	}))
	list := fleet(t, func(i int) (string, string) { return "s", []string{stalled.url, healthy.url}[i/20] }, 21)
	if result := testkit.Shell(t, "plan "+list+" | probe --concurrency 3 --per-host 2 "+local+" | score"); result.Code != 0 {
		t.Errorf("the last server had to wait for the first twenty: %s", result)
	}
}

// interrupted starts a pipeline in a group of its own, and signals the group once ready says so.
func interrupted(t *testing.T, sig syscall.Signal, ready func() bool, script string, env ...string) (output string) {
	var stdout strings.Builder
	shell := exec.Command("sh", "-c", script)
	shell.Dir, shell.Stdout, shell.SysProcAttr = t.TempDir(), &stdout, &syscall.SysProcAttr{Setpgid: true}
	shell.Env = append(append(os.Environ(), "PATH="+testkit.Bin(t)+":"+os.Getenv("PATH")), env...)
	if err := shell.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); !ready() && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	_ = syscall.Kill(-shell.Process.Pid, sig)
	_ = shell.Wait() // it also waits for every stage to close its output
	if status := shell.ProcessState.Sys().(syscall.WaitStatus); status.Signal() != sig {
		t.Errorf("ended by %v, want %v", shell.ProcessState, sig)
	}
	return stdout.String()
}

func TestInterrupt(t *testing.T) {
	for _, sig := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		done, _ := startFake(t, nil, quick)
		stuck, _ := startFake(t, nil, answers("tools/list", (*exchange).hang))
		ready := func() bool { return len(stuck.requests("tools/list")) > 0 && len(done.requests("GET")) > 0 }
		report := interrupted(t, sig, ready, `plan "$DONE" "$STUCK"`+pipeline(consented+" --timeout 60s")+"| render --format json", "DONE="+done.url, "STUCK="+stuck.url)
		if stuck.liveSessions() != 0 || !strings.Contains(report, "incomplete") || strings.Count(report, `"probe":{`) != 1 {
			t.Errorf("%d sessions are left, and the report is:\n%s", stuck.liveSessions(), report)
		}

		env, journal := fakeEnv(t, "silent on tools/list")
		stream := interrupted(t, sig, func() bool { return strings.Contains(journal(), "tools/list") }, planFake+" > plan; exec probe --allow-exec --timeout 60s plan", env...)
		if requireAllEnded(t, journal()); !strings.Contains(stream, `"complete":false`) {
			t.Errorf("the stream is:\n%s", stream)
		}
	}
}

func TestClosedPipeAndFullDisk(t *testing.T) {
	f, _ := startFake(t, nil, tampering(func(*exchange) { time.Sleep(20 * time.Millisecond) }))
	list := fleet(t, func(int) (string, string) { return "s", f.url }, 400)
	result := testkit.Shell(t, "plan --checks basic "+list+" > plan; { probe --per-host 1 "+consented+" plan; echo $? >&2; } | head -n 1")
	if result.Stderr != "141\n" || f.liveSessions() > 0 || len(f.requests("initialize")) > 200 {
		t.Errorf("%d sessions are left after %d handshakes: %s", f.liveSessions(), len(f.requests("initialize")), result)
	}
	if goruntime.GOOS != "linux" { // only Linux has /dev/full
		return
	}
	result = testkit.Shell(t, `plan "$URL" > plan; plan "$URL" > /dev/full; echo $?
		for stage in probe sse-observe "score --plan-only" render "sign --sign-key-env URL"; do $stage plan > /dev/full; echo $?; done`, "URL="+f.url)
	if result.Stdout != strings.Repeat("2\n", 6) {
		t.Error(result)
	}
}

func TestInputPastTheLimits(t *testing.T) {
	result := testkit.Shell(t, `{ printf '{"v":1,"kind":"x","a":'; head -c 300 /dev/zero | tr '\0' '['; } > deep
		for stage in plan probe sse-observe score render "sign --sign-key-env TEST_TOKEN"; do
			$stage deep >/dev/null; echo $?
			{ printf '{"v":1,"kind":"x","a":"'; yes | tr -d '\n'; } | $stage >/dev/null; echo $?
		done`)
	if result.Stdout != strings.Repeat("2\n", 12) || strings.Count(result.Stderr, "limit") < 12 {
		t.Error(result)
	}
}

func TestWaitingIsNotChargedToAHealthyServer(t *testing.T) {
	large := listsTool(`{"name":"a","inputSchema":{"type":"object"},"description":"` + strings.Repeat("x", 200<<10) + `"}`)
	healthy, _ := startFake(t, nil, quick, large)
	stalling, _ := startFake(t, nil, quick, answers("tools/list", openStream("data: "+strings.Repeat("x", 80<<10))))
	// Servers whose lists hang share the origin of a protected one, and take all its turns.
	shared, _ := startFake(t, nil, quick, protection{}.apply, func(f *fake) {
		f.hooks = append([]func(*exchange) bool{func(x *exchange) bool {
			if x.URL.Path != "/hanging" {
				time.Sleep(100 * time.Millisecond)
				return false
			}
			if x.URL.Path = "/mcp"; strings.HasSuffix(x.what, "/list") {
				x.hang()
			}
			x.serve()
			return true
		}}, f.hooks...)
	})
	list := fleet(t, func(i int) (string, string) {
		switch {
		case i < 72:
			return "broken", stalling.url
		case i < 72+40:
			return "broken", strings.Replace(shared.url, "/mcp", "/hanging", 1)
		}
		return "healthy", []string{healthy.url, shared.url}[i%2]
	}, 72+40+2)
	for _, server := range servers(t, runStages(t, []string{list}, local+" --per-host 72", "")) {
		if (server.Get("score.gate").Str == "pass") != strings.HasPrefix(server.Get("name").Str, "healthy") {
			t.Errorf("%s: %s", server.Get("name"), server.Get("score.findings"))
		}
	}
}
