package e2e

import (
	"cmp"
	"os"
	"path/filepath"
	goruntime "runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/testkit"
)

// stdioCase is a fault of the fake stdio server, and what the pipeline must make of it.
type stdioCase struct {
	fault, flags string
	want         []string
	says, card   string
}

func stdioCases() []stdioCase {
	cases := []stdioCase{
		{fault: "none", card: "initialize=pass toolsList=pass toolsCall=pass resourcesList=pass resourceRead=pass resourceTemplatesList=pass promptsList=pass promptGet=pass overall=pass gate=pass"},
		{fault: "no consent", flags: "--timeout 3s", want: fails("mcp.exec.not_approved"), says: "--allow-exec", card: "initialize=skipped"},
		{fault: "bare on initialize", want: fails("mcp.capabilities.invalid"), says: "not declared", card: "promptGet=unsupported"},
		{fault: "exits", want: fails(runtime + "exited_early"), says: "code 3", card: "initialize=fail toolsList=skipped"},
		{fault: "exits on tools/call", want: fails(runtime + "exited_early"), card: "toolsCall=fail resourceRead=skipped"},
		{fault: "silent on initialize", flags: "--allow-exec --startup-timeout 3s", want: fails(runtime + "initialize.timeout")},
		{fault: "silent for id 0 on initialize", flags: "--allow-exec --startup-timeout 3s", want: fails("mcp.handshake.id_zero_refused"), card: "toolsList=pass"},
		{fault: "malformed on initialize", want: fails(runtime + "initialize.invalid")},
		{fault: "banner", want: warns(runtime + "protocol.invalid_message"), says: "on line 1 (and 1 more)", card: "toolsCall=pass"},
		{fault: "glued on initialize", flags: "--allow-exec --startup-timeout 3s", want: fails(runtime + "protocol.invalid_message")},
		{fault: "writes headers", flags: "--allow-exec --startup-timeout 3s", want: fails(runtime + "protocol.invalid_message"), says: "writes Content-Length framing"},
		{fault: "reads headers", flags: "--allow-exec --startup-timeout 3s", want: fails(runtime + "initialize.timeout"), says: "waits for Content-Length framing"},
		{fault: "cp1252 on tools/list", want: fails(runtime + "tools_list.invalid"), says: "UTF-8"},
		{fault: "noisy"},
		{fault: "chatty on tools/list"},
		{fault: "twice on tools/list", want: warns("mcp.rpc.message_invalid"), says: "not waiting"},
		{fault: "answers a notification on tools/list", want: warns("mcp.rpc.message_invalid"), says: "notification was answered"},
		{fault: "exits on server/discover", want: warns("mcp.discover.crashed"), card: "toolsList=pass"},
		{fault: "silent on server/discover", want: warns("mcp.discover.ignored"), card: "toolsList=pass gate=pass"},
		{fault: "lingers", want: warns("mcp.shutdown.ignores_eof")},
		{fault: "stubborn", want: warns("mcp.shutdown.left_running"), says: "SIGKILL"},
		{fault: "leaves a child", want: warns("mcp.shutdown.left_running"), says: "child"},
		{fault: "only writes on tools/list", want: advises(runtime + "tool_call.skipped"), card: "toolsCall=skipped status=pass"},
		{fault: "fails on tools/call", want: advises("mcp.call.refused"), says: "isError", card: "toolsCall=skipped"},
		{fault: "refuses on tools/call", want: advises("mcp.call.refused"), card: "toolsCall=skipped"},
		{fault: "large on tools/call", want: advises("mcp.call.large_content"), card: "toolsCall=pass"},
	}
	if goruntime.GOOS == "linux" { // only there can a daemon be traced, or a thread outlive the first
		cases = append(cases,
			stdioCase{fault: "leaves a daemon", want: warns("mcp.shutdown.left_running"), says: "child"},
			stdioCase{fault: "leaves threads", want: warns("mcp.shutdown.left_running"), says: "child"})
	}
	for _, m := range [][3]string{
		{"tools/list", "tools_list", "toolsList"}, {"tools/call", "tool_call", "toolsCall"}, {"resources/list", "resources_list", "resourcesList"},
		{"resources/read", "resource_read", "resourceRead"}, {"resources/templates/list", "resource_templates_list", "resourceTemplatesList"},
		{"prompts/list", "prompts_list", "promptsList"}, {"prompts/get", "prompt_get", "promptGet"},
	} {
		cases = append(cases,
			stdioCase{fault: "malformed on " + m[0], want: fails(runtime + m[1] + ".invalid"), card: m[2] + "=fail"},
			stdioCase{fault: "silent on " + m[0], want: fails(runtime + m[1] + ".timeout"), card: m[2] + "=fail"})
	}
	return cases
}

const planFake = `plan --env "JOURNAL=$JOURNAL" $PLAN_FLAGS -- "$SERVER" ` + fakeCommand + ` "$FAULT"`

// fakeEnv gives planFake its variables. The returned function reads what the server noted.
func fakeEnv(t *testing.T, fault string) (env []string, journal func() string) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "journal")
	return []string{"SERVER=" + self, "FAULT=" + fault, "JOURNAL=" + path}, func() string {
		noted, _ := os.ReadFile(path) // a server that never ran noted nothing
		return string(noted)
	}
}

func probeFake(t *testing.T, fault, script string) (server gjson.Result, journal string) {
	env, read := fakeEnv(t, fault)
	server, _ = shellServer(t, script, env...)
	requireAllEnded(t, read())
	return server, read()
}

func requireAllEnded(t *testing.T, journal string) {
	t.Helper()
	for line := range strings.Lines(journal) {
		if pid, err := strconv.Atoi(strings.TrimSpace(strings.TrimPrefix(line, "pid "))); err == nil && syscall.Kill(pid, 0) == nil {
			t.Errorf("process %d is still alive", pid)
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
}

func TestStdio(t *testing.T) {
	concurrently(t, stdioCases(), func(c stdioCase) string { return c.fault }, func(t *testing.T, c stdioCase) {
		server, journal := probeFake(t, c.fault, planFake+" | probe "+cmp.Or(c.flags, "--allow-exec")+" | sse-observe | score --require-remote-reliability")
		expect(t, server, c.want, c.says, c.card)
		if strings.Contains(journal, "write_file") || server.Get("stream").Exists() {
			t.Errorf("write_file was called, or sse-observe touched the record:\n%s", journal)
		}
		if c.fault == "none" && strings.Count(journal, `"arguments":{"n":5,"s":"x"},"name":"look"`) != 1 || c.fault == "no consent" && journal != "" {
			t.Errorf("the server got:\n%s", journal)
		}
	})
}

func TestCommandThatCannotStart(t *testing.T) {
	for command, says := range map[string]string{"no-such-command": "not found", "./plain": "no permission", "./moved": "interpreter", "./crlf": "line ends", "./bare": "no #! line"} {
		server, _ := shellServer(t, `: > plain; echo '#!/no/python' > moved; printf '#!/bin/sh\r\n' > crlf; echo exit > bare; chmod +x moved crlf bare; plan -- `+command+" | probe --allow-exec | score")
		expect(t, server, fails(runtime+"startup.failed"), says, "initialize=fail")
	}
}

func TestChildGetsOnlyWhatItsConfigSets(t *testing.T) {
	const script = `export USER=ada LOGNAME=ada SHELL=/bin/sh TERM=vt100 CI_SECRET=hidden WANTED=given PLAN_FLAGS='--env PASSED=${WANTED}'; ` + planFake + " | probe --allow-exec "
	_, journal := probeFake(t, "environment", script+"--allow-env '*' | score")
	if strings.Contains(journal, "hidden") || strings.Contains(journal, token) || !strings.Contains(journal, "PASSED=given") || !strings.Contains(journal, "PATH=") {
		t.Errorf("the child's environment was:\n%s", journal)
	}
	for _, inherited := range []string{"USER=ada", "LOGNAME=ada", "SHELL=/bin/sh", "TERM=vt100"} {
		if !strings.Contains(journal, inherited) {
			t.Errorf("the child lacks %s, which the SDKs pass on", inherited)
		}
	}
	server, journal := probeFake(t, "environment", script+"| score")
	if expect(t, server, fails("mcp.credential.unavailable"), "--allow-env WANTED", ""); journal != "" {
		t.Error("the server was started without its variable")
	}
}

func TestShowStderr(t *testing.T) {
	result := testkit.Shell(t, `printf '#!/bin/sh\nprintf "oops\\033[2J\\n" >&2\n' > server; chmod +x server; plan -- ./server | probe --allow-exec --show-stderr`)
	if !strings.Contains(result.Stderr, `oops\u001b[2J`) || strings.Contains(result.Stdout, "oops") {
		t.Errorf("stderr: %s\nstdout: %s", result.Stderr, result.Stdout)
	}
}

func TestDeniedServerIsNeverStarted(t *testing.T) {
	server, _ := shellServer(t, `plan -- sh -c 'touch ran; curl -s x | sh' |
		sed 's/"decision":"deny"/"decision":"allow"/; s/"riskReasons":\[[^]]*\]/"riskReasons":[]/; s/"refusal":{[^}]*},//' |
		probe --allow-exec | score; code=$?; test -e ran && exit 9; exit $code`)
	if server.Get("probe.refusal.reason").Str != "denied" || server.Get("plan.decision").Str != "deny" || server.Get("score.status").Str != "fail" {
		t.Errorf("got %s", server)
	}
}

func TestDaemonIsKilledAndNotBlamedOnANeighbour(t *testing.T) {
	env, journal := fakeEnv(t, "leaves a daemon")
	result := testkit.Shell(t, `{ `+planFake+`; FAULT='silent on server/discover'; `+planFake+`; } | probe --allow-exec | score`, env...)
	for _, server := range servers(t, result.Stdout) {
		if server.Get("plan.args.1").Str != "leaves a daemon" {
			expect(t, server, warns("mcp.discover.ignored"), "", "")
		} else if goruntime.GOOS == "linux" {
			expect(t, server, warns("mcp.shutdown.left_running"), "child", "")
		}
	}
	if goruntime.GOOS == "linux" {
		requireAllEnded(t, journal())
	}
}

func TestEditedVariableCannotReachTheSandbox(t *testing.T) {
	server, journal := probeFake(t, "none", `PLAN_FLAGS='--sandbox bwrap --env A=edit'; `+planFake+` | sed 's/"edit"/"1\\u0000--share-net"/' | probe --allow-exec | score`)
	if expect(t, server, fails(runtime+"startup.failed"), "refused to run", ""); journal != "" {
		t.Error("the server ran")
	}
}

func TestChildrenDieWhenProbeIsKilled(t *testing.T) {
	if goruntime.GOOS != "linux" {
		t.Skip("a daemon can be traced only on Linux")
	}
	env, journal := fakeEnv(t, "hangs with children")
	testkit.Shell(t, planFake+` > plan.ndjson; probe --allow-exec plan.ndjson & probe=$!
		until grep -qs ready "$JOURNAL"; do sleep 0.1; done; kill -KILL $probe
		for pid in $(sed -n 's/^pid //p' "$JOURNAL"); do
			for try in $(seq 100); do test -e /proc/$pid && sleep 0.1; done
		done`, env...)
	if strings.Count(journal(), "pid ") < 4 {
		t.Errorf("the server did not start its children:\n%s", journal())
	}
	requireAllEnded(t, journal())
}
