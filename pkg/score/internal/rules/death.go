package rules

import (
	"fmt"
	"slices"
	"time"

	"mcplumb/pkg/internal/launch"
	"mcplumb/pkg/record"
)

type causeText struct{ what, fix string }

// causeTexts word what a server's output points to. They cannot name the module or variable, which is the server's text.
var causeTexts = map[record.Cause]causeText{
	record.CauseNoModule: {"a module or package that it imports was not found",
		"Install the server's dependencies, and build it. For Python, start the interpreter of the environment that holds them. --show-stderr names the module."},
	record.CauseNoPackage: {"the package or image, or that version of it, was not found in the registry", "Check its name and version, and the login if it is private."},
	record.CauseNoProgram: {"a program that it runs was not found", "Install that program or interpreter, or give its absolute path. --show-stderr names it."},
	record.CauseNoFile: {"its script, a module or another file that it opens was not found",
		"Check the paths in the command, and build the server. A relative path starts at the working folder, so prefer an absolute one."},
	record.CauseOldRuntime: {"the runtime is probably too old for it", "Start it with a newer version of Node, Python or whatever runs it, by its absolute path."},
	record.CauseWrongBuild: {"it, or a native module, was built for another system or runtime version", "Install or rebuild it on this machine, with the runtime that starts it."},
	record.CauseNoVariable: {"an environment variable or setting that it needs is probably missing",
		"Set the variable in the config's env, or pass it to a command after -- with --allow-env NAME. --show-stderr names it."},
	record.CauseBadArgument:  {"it refused its arguments: a flag is unknown, or an argument is missing", "Compare the arguments with the command's --help. Each must be an item of its own."},
	record.CausePortInUse:    {"a port that it listens on is already in use", "Stop the other copy, or give this one another port. Each client starts its own copy of a stdio server."},
	record.CauseNoPermission: {"it was denied permission to a file, a socket or a port", "Give your user that access, or choose a path that it has. --show-stderr names it."},
	record.CauseDownloading:  {"it was still downloading", downloadFix},
	record.CauseNoDownload:   {"its download failed", "Check the network, and the package manager's proxy, registry and login. Or install the server first, and start the installed program."},
	record.CauseNoEngine:     {"the container engine is not running", "Start Docker or Podman."},
	record.CauseNoService:    {"it could not connect to a service that it depends on", "Start that database or API, and check the address that the server is given."},
	record.CauseNoMemory:     {"it ran out of memory", "Give it more memory, or less to load at the start."},
	record.CauseLineEnds:     {"its script has Windows line ends", "Save the script with LF line ends."},
	record.CauseSyntax:       {"its code has a syntax error, or is not in the runtime's language", "Build the server, and start the built file. --show-stderr shows the line."},
	record.CauseException:    {"it raised an error that nothing caught", "Add --show-stderr to see the error."},
	record.CausePrompt:       {"it seems to wait for a person to answer or sign in", "Run the command once in a terminal, or give it the flag that skips the question, such as npx -y."},
	record.CauseServesHTTP:   {"it seems to start an HTTP server instead", httpFix},
}

const (
	downloadFix = "Clients wait about 30 s. Run the command once to fill its cache, or install a pinned version and start the installed program."
	httpFix     = "Give the command its flag for stdio. Or start it yourself, and check its URL."
)

// firstProcess is that of the legacy era, which every client speaks.
func (v *view) firstProcess() record.Process {
	if len(v.probe.Processes) == 0 {
		return record.Process{}
	}
	return v.probe.Processes[0]
}

func exitedEarly(v *view) []hit {
	if !v.stdio() {
		return nil
	}
	h, found := v.requestNotOutlived()
	ended := slices.IndexFunc(v.probe.Processes, func(p record.Process) bool { return p.DiedAfterMillis > 0 })
	if !found && (ended < 0 || v.plannedCallEndedIt()) {
		return nil
	}
	if !found {
		lived := record.Duration(v.probe.Processes[ended].DiedAfterMillis).Round(10 * time.Millisecond)
		h.message = fmt.Sprintf("the process exited %v after the handshake", lived)
	} else if ended < 0 {
		ended = slices.IndexFunc(v.probe.Processes, func(p record.Process) bool { return p.ExitCode != nil || p.Cause != "" })
	}
	if ended >= 0 {
		v.explainExit(&h, v.probe.Processes[ended])
	}
	return []hit{h}
}

func (v *view) plannedCallEndedIt() bool {
	return slices.ContainsFunc(v.probe.Calls, func(c record.CallReport) bool { return c.Exchange != nil && c.Exchange.Failure == record.FailureExited })
}

// requestNotOutlived names the first request that the process left unanswered by ending.
func (v *view) requestNotOutlived() (h hit, found bool) {
	check := func(method string, e *record.Exchange, affected parts) {
		if !found && e != nil && e.Failure == record.FailureExited {
			h, found = about(method, e, "the process exited, or closed stdout, before it answered "+method), true
			h.parts = affected
		}
	}
	for _, o := range v.openings {
		check(o.method, o.Exchange, nil)
		check("notifications/initialized", o.era.Initialized, nil)
		for _, method := range listMethods {
			if list := o.era.Lists[method]; list != nil {
				check(method, &list.Last, methodPart(method))
			}
		}
		check("ping", o.era.Trials[record.TrialPing], nil)
		for _, method := range callMethods {
			if call := o.era.Calls[method]; call != nil {
				check(method, call.Exchange, methodPart(method))
			}
		}
		check("an unknown method", o.era.Trials[record.TrialUnknownMethod], nil)
	}
	return h, found
}

func (v *view) explainExit(h *hit, p record.Process) {
	code, killed := -1, p.ExitCode != nil && *p.ExitCode < 0
	if p.ExitCode != nil && !killed {
		code = *p.ExitCode
		h.message += fmt.Sprintf(", with code %d", code)
	}
	switch text := causeTexts[p.Cause]; {
	case v.Plan.Sandbox != nil && p.Cause == record.CauseNoProgram:
		h.message += ": " + text.what
		h.fix = "A program is missing inside the sandbox, such as an interpreter in the home folder. Add --show-stderr to see which."
	case p.Cause == record.CauseNoVariable && passesEnvironment(v.Source):
		h.message += ": " + text.what
		h.fix = "Its client passes on variables of your shell, and mcplumb does not. Refer to the variable in the entry's env, and add --allow-env NAME. --show-stderr names it."
	case text.what != "":
		h.message, h.fix = h.message+": "+text.what, text.fix
	case killed:
		h.message, h.fix = h.message+": a signal killed it", "Look for a crash in native code, or a limit on memory."
	case p.Cause != record.CauseSilent:
	case code == 0 && !v.probe.Connected():
		h.message += ", and wrote nothing: it probably never started its server"
		h.fix = `Check that the script connects its stdio transport. A test for "am I the main script" fails when a link starts it, as npx does: compare real paths. docker run needs -i.`
	default:
		h.message, h.fix = h.message+", and wrote no error", "Find what ends the process, such as a call to exit or an idle timer. It must run until stdin closes."
	}
}

// explainSilence adds the cause to a handshake that got no answer.
func (v *view) explainSilence(h *hit) {
	p := v.firstProcess()
	switch text := causeTexts[p.Cause]; {
	case p.Port != 0:
		h.message = fmt.Sprintf("the command starts an HTTP server, not a stdio one: it listens on port %d, and does not read stdin", p.Port)
		h.fix = fmt.Sprintf("%s That is probably http://localhost:%d/mcp. If it is only slow to start, raise --startup-timeout, which is then waited out.", httpFix, p.Port)
	case text.what != "":
		h.message, h.fix = h.message+": "+text.what, text.fix
	case p.Cause == record.CauseSilent && launch.Downloads(append([]string{v.Plan.Command}, v.Plan.Args...)):
		h.message, h.fix = h.message+", and nothing was written: it was probably still downloading", downloadFix
	}
}
