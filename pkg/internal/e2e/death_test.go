package e2e

import (
	"cmp"
	"net"
	"os/exec"
	goruntime "runtime"
	"strings"
	"testing"

	"mcplumb/pkg/internal/testkit"
	"mcplumb/pkg/record"
)

// handshakeScript answers initialize, and reads the notification that follows.
const handshakeScript = `read -r line
case $line in *server/discover*) exit;; esac
echo '{"jsonrpc":"2.0","id":0,"result":{"protocolVersion":"2025-11-25","capabilities":{},"serverInfo":{"name":"s","version":"1"}}}'
read -r line
`

func TestDeathIsNamed(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	_, port, _ := net.SplitHostPort(taken.Addr().String())
	type death struct {
		runtime, code string
		cause         record.Cause
		says, flags   string
	}
	concurrently(t, []death{
		{runtime: "node", code: `require("MARKER")`, cause: record.CauseNoModule, says: "imports was not found"},
		{runtime: "node", code: `require("/MARKER.js")`, cause: record.CauseNoFile},
		{runtime: "node", code: `if (!process.env.MARKER_KEY) throw new Error("MARKER_KEY must be set")`, cause: record.CauseNoVariable, says: "variable"},
		{runtime: "node", code: `require("util").parseArgs({args: ["--MARKER"]})`, cause: record.CauseBadArgument, says: "arguments"},
		{runtime: "node", code: `require("net").createServer().listen(` + port + `, "127.0.0.1")`, cause: record.CausePortInUse, says: "port"},
		{runtime: "node", code: `if (!process) throw new Error("MARKER_KEY must be set"); null.MARKER`, cause: record.CauseException},
		{runtime: "node", code: `if (require.main !== module) serve()`, cause: record.CauseSilent, says: "code 0, and wrote nothing"},
		{runtime: "python3", code: `import MARKER`, cause: record.CauseNoModule},
		{runtime: "python3", code: `import os; os.environ["MARKER_KEY"]`, cause: record.CauseNoVariable},
		{runtime: "python3", code: `import argparse; argparse.ArgumentParser().parse_args(["--MARKER"])`, cause: record.CauseBadArgument},
		{runtime: "python3", code: `import socket; socket.socket().bind(("127.0.0.1", ` + port + `))`, cause: record.CausePortInUse},
		{runtime: "python3", code: `print("Set MARKER_KEY first"); exit(1)`, cause: record.CauseNoVariable},
		{runtime: "sh", code: `exec MARKER`, cause: record.CauseNoProgram, says: "code 127"},
		{runtime: "sh", code: `: > MARKER; ./MARKER`, cause: record.CauseNoPermission, says: "permission"},
		{runtime: "sh", code: `set -u; echo "$MARKER"`, cause: record.CauseNoVariable},
		{runtime: "sh", code: `kill -KILL $$`, cause: record.CauseSilent, says: "signal"},
		{runtime: "sh", code: handshakeScript + `sleep 1; echo "MARKER: Connection refused" >&2; exit 1`, cause: record.CauseNoService,
			says: "after the handshake, with code 1", flags: "--window 20s"},
	}, func(d death) string { return d.runtime + " " + string(d.cause) }, func(t *testing.T, d death) {
		if _, err := exec.LookPath(d.runtime); err != nil {
			t.Skip(err)
		}
		result := testkit.Shell(t, `printf '#!/usr/bin/env %s\n%s\n' `+d.runtime+` "$CODE" > server; chmod +x server
			plan --checks basic -- ./server | probe --allow-exec `+d.flags+` | score`, "CODE="+d.code)
		server := onlyServer(t, result.Stdout)
		expect(t, server, fails(runtime+"exited_early"), d.says, "")
		if got := server.Get("probe.processes.0.cause").Str; got != string(d.cause) {
			t.Errorf("the cause is %q", got)
		}
		if strings.Contains(result.Stdout+result.Stderr, "MARKER") {
			t.Errorf("the server's text was kept:\n%s%s", result.Stdout, result.Stderr)
		}
	})
}

func TestSilenceIsNamed(t *testing.T) {
	type silence struct{ name, code, says, command, flags string }
	const short = "--startup-timeout 2s --timeout 1s"
	cases := []silence{
		{name: "a download", code: `echo "Downloading numpy" >&2; cat >/dev/null`, says: "it was still downloading", flags: short},
		{name: "a quiet download", code: `cat >/dev/null`, command: "./npx -y notes@1.0.0", says: "probably still downloading", flags: short},
	}
	if _, err := exec.LookPath("node"); err == nil && goruntime.GOOS == "linux" {
		cases = append(cases, silence{name: "an HTTP server", says: "listens on port",
			code: `exec node -e 'require("http").createServer().listen(0, "127.0.0.1", () => console.log("MCP server listening on http://localhost/mcp"))'`})
	}
	concurrently(t, cases, func(s silence) string { return s.name }, func(t *testing.T, s silence) {
		server, _ := shellServer(t, `printf '#!/bin/sh\n%s\n' "$CODE" | tee npx > server; chmod +x npx server
			plan -- `+cmp.Or(s.command, "./server")+` | probe --allow-exec `+s.flags+` | score`, "CODE="+s.code)
		expect(t, server, fails(runtime+"initialize.timeout"), s.says, "initialize=fail")
	})
}

func TestLastLinesAreShownOnATerminal(t *testing.T) {
	if _, err := exec.LookPath("script"); err != nil || goruntime.GOOS != "linux" {
		t.Skip("it needs util-linux's script")
	}
	const key = "k3y-0f-the-operat0r"
	result := testkit.Shell(t, `printf '%s\n' 'echo BANNER; printf "refused $KEY for postgres://me:hunter2pw@db/a \033[2J\n" >&2' > server
		echo '{"mcpServers": {"s": {"command": "sh", "args": ["server"]}}}' > .mcp.json
		script -qec 'mcplumb --allow-exec --allow-env KEY --output-dir out -- sh server' /dev/null > typed
		script -qec 'mcplumb --allow-exec .mcp.json' /dev/null | grep -h postgres
		grep -rh 'postgres\|BANNER' out
		grep -a 'probe: sh: std' typed`, "KEY="+key)
	lines := strings.Split(strings.TrimSpace(result.Stdout), "\n")
	if len(lines) != 2 || !strings.Contains(lines[0], `stderr: refused *** for postgres://`) || !strings.Contains(lines[0], `\u001b[2J`) ||
		strings.Contains(lines[0], "hunter2") || !strings.Contains(lines[1], "stdout: BANNER") {
		t.Errorf("got:\n%s%s", result.Stdout, result.Stderr)
	}
}

func TestAllowedVariableReachesOnlyALoneCommand(t *testing.T) {
	for arguments, want := range map[string]string{
		`--allow-env KEY -- server`:                             `{"KEY":"${KEY}"}`,
		`--allow-env KEY --env 'OTHER=${KEY}' -- server`:        `{"OTHER":"${KEY}"}`,
		`--allow-env 'K*' --allow-env "$KEY" -- server`:         ``,
		`--allow-env KEY https://mcp.example.com/mcp -- server`: ``,
	} {
		found := servers(t, testkit.Shell(t, "plan "+arguments, "KEY=s3cretOfMine").Stdout)
		if got := found[len(found)-1].Get("plan.env").Raw; got != want {
			t.Errorf("%s: got %s", arguments, got)
		}
	}
}
