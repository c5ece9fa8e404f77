package rules

import (
	"fmt"
	"slices"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

const framingFix = "MCP over stdio has no Content-Length headers, unlike the Language Server Protocol. Read and write one JSON message on each line."

func startupFailed(v *view) []hit {
	failures := []record.Failure{record.FailureNotFound, record.FailureNotStarted, record.FailureNoWorkingDir, record.FailureNoSandbox}
	return stdioOpenings(func(o opening) []hit {
		if !slices.Contains(failures, o.Failure) {
			return nil
		}
		h := about("", o.Exchange, "")
		h.message, h.fix = explainFailure(o.Failure)
		if sandbox := v.Plan.Sandbox; sandbox != nil && len(v.probe.Processes) > 0 && o.Failure == record.FailureNoSandbox {
			cause, fix := explainSandboxFault(v.probe.Processes[0].SandboxFault, string(sandbox.Kind))
			h.message, h.fix = h.message+": "+cause, fix
		}
		if text := refusalTexts[v.firstProcess().Cause]; text.what != "" && o.Failure == record.FailureNotStarted {
			h.message, h.fix = h.message+": "+text.what, text.fix
		}
		return []hit{h}
	})(v)
}

// refusalTexts word why the system would not run a file.
var refusalTexts = map[record.Cause]causeText{
	record.CauseNoPermission: {"there is no permission to execute it", "Run chmod +x on it, or start it through its interpreter."},
	record.CauseNoProgram:    {"the interpreter in its #! line was not found", "Install that interpreter, or correct the line. A Python environment that was moved must be made again."},
	record.CauseSyntax:       {"it has no #! line", "Add one, or start it through its interpreter."},
	record.CauseWrongBuild:   {"it was built for another system", "Install the build for this system and processor."},
	record.CauseLineEnds:     causeTexts[record.CauseLineEnds],
}

func explainSandboxFault(fault record.SandboxFault, program string) (cause, fix string) {
	switch fault {
	case record.SandboxNotInstalled:
		return program + " is not on PATH", "Install it, or choose another sandbox with plan --sandbox. Nothing falls back to running natively."
	case record.SandboxTooOld:
		return "this bubblewrap is too old for one of the options", "Install bubblewrap 0.7.0 or later, or plan with --sandbox podman."
	case record.SandboxAppArmor:
		return "bubblewrap was denied the use of its user namespace, as AppArmor does on Ubuntu 24.04",
			"Load an AppArmor profile that allows bwrap user namespaces. On a throwaway CI machine, run sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0."
	case record.SandboxNoNamespaces:
		return "this system does not let bubblewrap create user namespaces",
			"Allow unprivileged user namespaces, which a container's seccomp profile often forbids, or choose another sandbox with plan --sandbox."
	case record.SandboxBadPackage:
		return "the package folder is missing, or is the root of the file system", "Run plan from the folder that holds the server."
	case record.SandboxNoImage:
		return "the image is not on this machine", "Fetch it first with " + program + " pull, or give probe --allow-network so that it may be pulled."
	case record.SandboxNoContainer:
		return program + " made no container", "Check that " + program + " info works and that the image exists. probe --show-stderr shows the engine's message."
	case record.SandboxNoCommand:
		return "the command, or its interpreter, cannot be run inside it",
			"A sandbox sees only the package folder, and the system folders or the image. Put the command and its interpreter there."
	}
	return program + " failed before it ran the server", "Run probe with --show-stderr to see its message."
}

func handshakeTimedOut(v *view) []hit {
	return stdioOpenings(func(o opening) []hit {
		if o.Failure != record.FailureTimeout {
			return nil
		}
		h := about(o.method, o.Exchange, o.method+" got no answer within the startup timeout")
		garbled := slices.ContainsFunc(o.era.Deviations, func(d record.Deviation) bool { return d.Requirement == spec.StdioOneLine.Name })
		switch {
		case slices.ContainsFunc(v.probe.Processes, func(p record.Process) bool { return p.NeedsHeaders }):
			h.message, h.fix = "the server waits for Content-Length framing: it answered "+o.method+" only when that header came first", framingFix
		case o.Sign == record.SignAnsweredAtEnd:
			h.message += ", and got one once stdin closed, so the server probably does not flush its output"
			h.fix = "Flush stdout after each message (in Python, print with flush=True, or set PYTHONUNBUFFERED=1), and answer each line as it comes."
		case garbled || v.wroteHeaders():
			return nil // the output is at fault, and has its own finding
		default:
			v.explainSilence(&h)
		}
		return []hit{h}
	})(v)
}

// wroteHeaders ignores those that were written in answer to a header of probe's own.
func (v *view) wroteHeaders() bool {
	return slices.ContainsFunc(v.probe.Processes, func(p record.Process) bool { return p.WroteHeaders && !p.NeedsHeaders })
}

func strayOutput(v *view) (hits []hit) {
	if p := v.firstProcess(); !v.probe.Connected() && causeTexts[p.Cause].what != "" {
		return nil // the output is its complaint or its banner, from which another finding names the cause
	}
	for _, d := range v.deviations {
		if d.Requirement != spec.StdioOnlyMessages.Name {
			continue
		}
		h := deviationHit(d, "stdout holds a line that is not a JSON-RPC message")
		if d.More > 0 {
			h.message += fmt.Sprintf(" (and %d more)", d.More)
		}
		if d.Tool != "" && d.ToolName == "" {
			h.message = "during a tool's call, " + h.message + namesHint
		} else if d.Tool != "" {
			h.message = fmt.Sprintf("during the call of %q, stdout held a line that is not a JSON-RPC message", d.ToolName)
		}
		if v.wroteHeaders() || !v.probe.Connected() {
			h.severity, h.clients = fail, stopsAll
			h.why = "Clients parse every line as JSON-RPC, so they never get the answer that they wait for."
		}
		if v.wroteHeaders() {
			h.message, h.fix = "the server writes Content-Length framing on stdout", framingFix
		}
		hits = append(hits, h)
	}
	return hits
}
