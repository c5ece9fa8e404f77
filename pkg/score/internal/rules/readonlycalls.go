package rules

import (
	"cmp"
	"fmt"
	"slices"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
)

func readOnlyCallRules() []Rule {
	return []Rule{{
		ID: "mcp.call.ended_server", Severity: fail, Clients: stopsAll, parts: methodPart("tools/call"),
		explains: slices.Concat([]ID{wentDownID, singleClientID, badStatusID}, transportFaults(), sessionEffects()),
		Summary:  "A call brings the server down",
		Why:      "One call by a model takes every tool away, and on a remote server from every user.",
		Fix:      "Catch errors in the tool's handler, and in any work that it leaves running. Return isError instead of exiting.",
		Example:  "A promise that the handler does not await is rejected",
		Citation: legacySpec + "server/tools#error-handling",
		seen:     func(v *view) []hit { return eachReadOnlyCall(v.describeEnding)(v) },
	}, {
		ID: "mcp.call.tool_error", Severity: warn, Clients: hampersAll, parts: methodPart("tools/call"),
		Summary:  "A tool gives an error that made-up arguments do not explain",
		Why:      "It was given none, or its error reads like a bug, so a model probably gets the same error.",
		Fix:      "Add --show-errors to see the error, and mend the tool or what it depends on. If it needs an argument, list that as required.",
		Example:  "A tool without arguments cannot reach its database",
		Citation: legacySpec + "server/tools#error-handling",
		seen: together(
			eachCall(func(c *record.Call) string { return unexplainedError(sampleError(c), c.Error, c.NoArguments) }, "tools/call"),
			eachReadOnlyCall(func(c record.ReadOnlyCall) hit {
				return hit{message: unexplainedError(readOnlyError(c), c.Error, c.NoArguments)}
			})),
	}}
}

// together joins the checks of one rule.
func together(checks ...func(*view) []hit) func(*view) []hit {
	return func(v *view) (hits []hit) {
		for _, check := range checks {
			hits = append(hits, check(v)...)
		}
		return hits
	}
}

// eachReadOnlyCall reports the calls for which describe gives a message, which completes a sentence about the tool.
func eachReadOnlyCall(describe func(record.ReadOnlyCall) hit) func(*view) []hit {
	return func(v *view) (hits []hit) {
		for _, call := range v.probe.ReadOnlyCalls {
			call.Exchange = cmp.Or(call.Exchange, new(record.Exchange))
			h := describe(call)
			if h.message == "" {
				continue
			}
			label := fmt.Sprintf("tools/call for %q", call.Name)
			if call.Name == "" {
				label = fmt.Sprint("tools/call for the tool at index ", call.Position)
			}
			v.completeCallHit(&h, label, "tools/call", call.CallReport, call.Name == "")
			h.subject, h.evidence.Tool = call.Tool, call.Tool
			hits = append(hits, h)
		}
		return hits
	}
}

// eachMadeCall applies what holds for a planned call and a read-only one alike.
func eachMadeCall(describe func(record.CallReport) hit) func(*view) []hit {
	return together(
		eachPlannedCall(func(_ record.PlannedCall, report record.CallReport) hit { return describe(report) }),
		eachReadOnlyCall(func(c record.ReadOnlyCall) hit { return describe(c.CallReport) }))
}

func (v *view) describeEnding(c record.ReadOnlyCall) (h hit) {
	switch e := c.Exchange; {
	case !c.ServerGone:
	case c.Ended != nil:
		h.message = "ended the process"
		if e.Failure == "" {
			h.message = "was answered, and then the process ended"
		}
		if code := c.Ended.ExitCode; code != nil && *code >= 0 {
			h.message += fmt.Sprintf(", with code %d", *code)
		}
	case e.Failure == record.FailureTimeout:
		h.message = fmt.Sprintf("had no answer after %v, and the server then answered no ping either", elapsed(e))
		h.fix = "Do not block the server's event loop or only worker: run slow work apart, and give it a timeout."
	case e.Status == statusNotFound:
		h.message, h.fix = outcome(e)+", and so did a ping: the session was lost, perhaps before the call", keepSessions
		h.why = "A client's calls fail until it connects again."
	default:
		h.message = outcome(e) + ", and after that the server was gone"
	}
	return h
}

// describeBreakdown reports a call that got neither a result nor a well-formed error.
func describeBreakdown(c record.ReadOnlyCall) hit {
	switch e := c.Exchange; {
	case c.Outcome == record.CallEndless:
		return describeFailure(record.PlannedCall{}, c.CallReport)
	case c.Outcome != record.CallFailed, c.ServerGone, refusedCall(e), notAdmitted(e), stillWorking(c), e.Failure == record.FailureTooLarge:
		return hit{}
	}
	h := describeFailure(record.PlannedCall{}, c.CallReport)
	if c.Exchange.Failure == record.FailureTimeout {
		h.fix = "Answer every call, with an error if need be. A call gets five times --timeout: raise that for work that is merely slow."
	} else if c.Exchange.Status > statusInternalServerError {
		h.message, h.severity, h.clients = h.message+"; it was not repeated, so this may be a passing fault", warn, unsure
		h.why = "If the fault lasts, the same call fails for clients."
	}
	return h
}

// notAdmitted reports a call that a credential, a rate limit or the deadline kept from its tool.
func notAdmitted(e *record.Exchange) bool { return !conclusive(e) || e.Status == statusForbidden }

// stillWorking reports a call that outlasted the wait, but showed signs of life.
func stillWorking(c record.ReadOnlyCall) bool {
	return c.Outcome == record.CallTaskUnfinished || c.Exchange.Failure == record.FailureTimeout && (c.Task || c.Progress != nil)
}

// readOnlyError and sampleError word a well-formed error, and are empty for any other reply.
func readOnlyError(c record.ReadOnlyCall) string {
	switch {
	case c.ServerGone:
	case c.Outcome == record.CallIsError:
		return "returned isError"
	case c.Outcome == record.CallTaskFailed:
		return "became a task that failed"
	case c.Outcome == record.CallFailed && refusedCall(c.Exchange) && !notAdmitted(c.Exchange):
		return outcome(c.Exchange)
	}
	return ""
}

func sampleError(c *record.Call) string {
	if c.IsError {
		return "returned isError"
	} else if refusedCall(c.Exchange) && c.Exchange.Code != spec.CodeMissingCapability {
		return outcome(c.Exchange)
	}
	return ""
}

func unexplainedError(what string, class record.CallError, noArguments bool) string {
	switch {
	case what == "" || class == record.CallErrorOutput:
		return ""
	case class == record.CallErrorException:
		return what + ", with a text that reads like an uncaught exception"
	case noArguments:
		return what + ", although nothing was guessed: it needs no arguments, and got none"
	}
	return ""
}

// describeUnproven reports a call that showed no fault, and no successful result either.
func describeUnproven(c record.ReadOnlyCall) hit {
	const ownCall = "Write a call of your own for plan --calls, with "
	switch what := readOnlyError(c); {
	case c.ServerGone:
	case what != "" && c.Error == "" && !c.NoArguments:
		return hit{message: what + ", so no successful call was seen"}
	case c.Outcome == record.CallInputRequired:
		return hit{message: "asked for input, so no successful call was seen", fix: ownCall + "answers."}
	case stillWorking(c):
		return hit{message: fmt.Sprintf("was still at work after %v, so no result was seen", elapsed(c.Exchange)), fix: ownCall + "a within that is long enough."}
	case c.Outcome == record.CallFailed && notAdmitted(c.Exchange):
		return hit{message: outcome(c.Exchange) + ", so the tool was not reached", fix: "Run again with a credential that may make this call, and within the server's rate limit."}
	}
	return hit{}
}

func untriedTools(v *view) []hit {
	lost := !v.stdio() && slices.ContainsFunc(v.probe.ReadOnlyCalls, func(c record.ReadOnlyCall) bool { return c.ServerGone })
	n := verdict.CountTools(v.Server).Untried
	if !v.probe.CallsAllowed || n == 0 || lost {
		return nil
	}
	return []hit{{
		message: fmt.Sprintf("--call-read-only left out %s with readOnlyHint", text.Plural(n, "tool")), subject: "read-only", severity: warn, clients: harmless,
		why: "Nothing is known about how those tools answer.",
		fix: fmt.Sprintf("Mend any tool that hangs or ends the server, and any name that is listed twice. Calls stop at a rate limit, and after %d tools.", spec.MaxReadOnlyTools),
	}}
}

// describeSize goes by the documented limits of Claude Code, 25,000 tokens, and of Claude's connectors.
func describeSize(report record.CallReport) hit {
	const codeCharacters, connectorCharacters = 100_000, 150_000
	size := fmt.Sprintf("returned %d characters", report.Characters)
	switch {
	case report.Characters > connectorCharacters:
		return hit{message: size + ", more than Claude's connectors and Claude Code pass to the model"}
	case report.Characters > codeCharacters:
		return hit{message: size + ", probably more than Claude Code passes to the model", why: "Claude Code may cut it short, or put it in a file.", severity: warn, clients: harmless.but(degraded, clients.ClaudeCode)}
	}
	return hit{}
}
