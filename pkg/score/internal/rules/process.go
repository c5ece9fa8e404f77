package rules

import (
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

const (
	stdioSpec    = legacySpec + "basic/transports#stdio"
	shutdownSpec = legacySpec + "basic/lifecycle#shutdown"
)

// The rules that others refer to.
const (
	exitedEarlyID     ID = runtime + "exited_early"
	discoverCrashedID ID = "mcp.discover.crashed"
	ignoresEOFID      ID = "mcp.shutdown.ignores_eof"
)

func processRules() []Rule {
	return []Rule{{
		ID: runtime + "startup.failed", Severity: fail, Clients: stopsAll, Blocking: true, parts: parts{spec.PartInitialize}, explains: []ID{exitedEarlyID},
		Summary:  "The command could not be started",
		Why:      "No client can use the server.",
		Fix:      "Check the command and its working folder.",
		Example:  "The command is not on PATH",
		Citation: stdioSpec,
		seen:     startupFailed,
	}, {
		ID: exitedEarlyID, Severity: fail, Clients: stopsAll, Blocking: true, parts: parts{spec.PartInitialize}, explains: []ID{discoverCrashedID, ignoresEOFID},
		Summary:  "The server exited while it was in use",
		Why:      "Clients show only that the connection closed.",
		Fix:      "Add --show-stderr to see why.",
		Example:  "The server exits at once, for lack of an API key",
		Citation: shutdownSpec,
		seen:     exitedEarly,
	}, {
		ID: runtime + "initialize.timeout", Severity: fail, Clients: stopsAll, Blocking: true, parts: parts{spec.PartInitialize}, explains: []ID{ignoresEOFID},
		Summary:  "The server never answered the handshake",
		Why:      "Clients hang and then give up.",
		Fix:      "Check that the command serves stdio, and flushes a newline after each message. For a cold start, raise --startup-timeout.",
		Example:  "The command starts an HTTP server instead",
		Citation: lifecycleSpec,
		seen:     handshakeTimedOut,
	}, {
		ID: runtime + "initialize.invalid", Severity: fail, Clients: stopsAll, Blocking: true, parts: parts{spec.PartInitialize},
		Summary:  "The stdio handshake's response is invalid",
		Why:      "Clients stop at the first message.",
		Fix:      "Answer with the request's id, and a result that has protocolVersion, capabilities and serverInfo.",
		Example:  "A result without capabilities",
		Citation: lifecycleSpec,
		seen: stdioOpenings(func(o opening) []hit {
			return append(invalidHandshake(o), when(o.Failure == record.FailureTooLarge, o.method, o.Exchange, o.sentence())...)
		}),
	}, {
		ID: runtime + "protocol.invalid_message", Severity: warn, Clients: harmless.blocks(goSDK), parts: parts{spec.PartInitialize},
		Summary:  "The server writes something other than messages on stdout",
		Why:      "Clients parse every line as JSON-RPC, and the Go client disconnects at the first that is not. Text in front of a message loses that for every client.",
		Fix:      "Send banners and logs to stderr, and write each message on one line.",
		Example:  `console.log("Server started")`,
		Citation: stdioSpec, Requirements: []string{spec.StdioOneLine.Name, spec.StdioOnlyMessages.Name},
		seen: strayOutput,
	}, {
		ID: discoverCrashedID, Severity: warn, Clients: harmless.blocks(goSDK), parts: parts{spec.PartInitialize},
		Summary:  "The server exits on server/discover",
		Why:      "Clients that know 2026-07-28 ask this first. The Go client then loses the process before it can fall back to initialize.",
		Fix:      "Answer any unknown method with error -32601, even before initialize.",
		Example:  "An unknown first request raises an uncaught exception",
		Citation: modernSpec + "basic/transports/stdio#backward-compatibility",
		seen: func(v *view) []hit {
			e := v.probe.Discover
			return when(e != nil && e.Failure == record.FailureExited, "server/discover", e, "the process exited when it was sent server/discover")
		},
	}, {
		ID: "mcp.shutdown.left_running", Severity: warn, Clients: harmless, explains: []ID{ignoresEOFID},
		Summary:  "The server needs SIGKILL, or leaves a child behind",
		Why:      "Each restart of a client leaks a process. The probe killed these.",
		Fix:      "Exit when stdin closes or SIGTERM comes, and end child processes first.",
		Example:  "A helper process outlives the server",
		Citation: shutdownSpec,
		seen: eachProcess(func(p record.Process) string {
			switch {
			case p.Stopped == record.StopKill:
				return "the process ignored both the end of stdin and SIGTERM, and needed SIGKILL"
			case p.LeftChildren:
				return "a child process outlived the server"
			}
			return ""
		}),
	}, {
		ID: ignoresEOFID, Severity: warn, Clients: harmless,
		Summary:  "The server keeps running after stdin closes",
		Why:      "A client that crashes sends no signal, and leaves the server running.",
		Fix:      "Exit at the end of stdin.",
		Example:  "A timer keeps Node's event loop alive",
		Citation: shutdownSpec,
		seen: eachProcess(func(p record.Process) string {
			if p.Stopped == record.StopTerm && !p.AskedLate {
				return "the process was still running 2 s after stdin closed, and needed SIGTERM"
			}
			return ""
		}),
	}, {
		ID: runtime + "sandbox.cleanup_failed", Severity: fail, Clients: harmless,
		Summary:  "The server's container could not be removed",
		Why:      "It may still be running.",
		Fix:      "Find it with docker ps --all --filter name=mcplumb- (or podman ps), and remove it.",
		Example:  "docker rm fails because the engine stopped answering",
		Citation: "https://docs.docker.com/reference/cli/docker/container/rm/",
		seen: eachProcess(func(p record.Process) string {
			if p.CleanupFailed {
				return "the engine's rm --force failed"
			}
			return ""
		}),
	}}
}

func stdioOpenings(check func(opening) []hit) func(*view) []hit {
	return func(v *view) []hit {
		if !v.stdio() || v.speaksOnlyNewer() {
			return nil
		}
		return v.eachOpening(check)
	}
}

func eachProcess(describe func(record.Process) string) func(*view) []hit {
	return func(v *view) (hits []hit) {
		for _, p := range v.probe.Processes {
			if message := describe(p); message != "" {
				hits = append(hits, hit{message: message})
			}
		}
		return hits
	}
}
