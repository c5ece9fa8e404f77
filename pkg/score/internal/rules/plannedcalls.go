package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
)

const callNotMadeID ID = "mcp.call.not_made"

func plannedCallRules() []Rule {
	const citation = legacySpec + "server/tools#calling-tools"
	return []Rule{{
		ID: "mcp.call.not_allowed", Severity: fail, Clients: unsure, Blocking: true,
		Summary:  "The plan's calls were not allowed",
		Why:      "A call runs the server's own code, so it needs consent as well as a plan. A gate must not pass without the calls that it was given.",
		Fix:      "Review the calls, and pass --allow-calls to probe.",
		Example:  "plan --calls smoke.yaml, and probe without --allow-calls",
		Citation: legacySpec + "server/tools#security-considerations",
		seen: func(v *view) []hit {
			if n := v.countCalls(record.CallNotAllowed); n > 0 {
				message := fmt.Sprintf("the plan has %s, which probe makes only under --allow-calls", text.Plural(n, "call"))
				return []hit{{message: message, evidence: record.Evidence{Flag: "--allow-calls", Count: n}}}
			}
			if v.Plan.CallReadOnly && !v.probe.CallsAllowed {
				return []hit{{message: "the plan has --call-read-only, which probe obeys only under --allow-calls", evidence: record.Evidence{Flag: "--allow-calls"}}}
			}
			return nil
		},
	}, {
		ID: callNotMadeID, Severity: fail, Clients: unsure, Blocking: true,
		Summary:  "A planned call was not made",
		Why:      "A gate must not pass without the calls that it was given.",
		Fix:      "Run probe --allow-calls with a credential that the server accepts. A tool is called only once it has been seen in the list.",
		Example:  "The server asks for a sign-in, and no credential is configured",
		Citation: citation,
		seen: func(v *view) []hit {
			explained := !v.checked() || spec.LacksAffinity(v.probe.Legacy)
			if n := v.countCalls(record.CallNotReached); n > 0 && !explained {
				message := fmt.Sprintf("%d of %s could not be made, since the probe did not get that far", n, text.Plural(len(v.Plan.Calls), "planned call"))
				return []hit{{message: message, evidence: record.Evidence{Count: n}}}
			}
			return untriedTools(v)
		},
	}, {
		ID: "mcp.call.tool_missing", Severity: fail, Clients: stopsAll,
		Summary:  "A planned call's tool is not listed",
		Why:      "Clients can call only the tools that they see.",
		Fix:      "Correct the call's tool name, or restore the tool. In a calls file, server keeps a call to the servers that have the tool.",
		Example:  "A release renamed the tool",
		Citation: legacySpec + "server/tools#listing-tools",
		seen:     callsWith(map[record.CallOutcome]string{record.CallMissing: "was not made, since the server does not list that tool"}),
	}, {
		ID: "mcp.call.not_read_only", Severity: fail, Clients: unsure,
		Summary:  "A planned call's tool may change things",
		Why:      "A check must not change a server unless its operator said so.",
		Fix:      "Set annotations.readOnlyHint on the tool if it changes nothing. Otherwise add mutates: true to the call.",
		Example:  "A call to a tool without annotations",
		Citation: legacySpec + "server/tools#tool",
		seen:     callsWith(map[record.CallOutcome]string{record.CallNotReadOnly: "was not made, since the tool does not declare readOnlyHint and the call does not say mutates: true"}),
	}, {
		ID: "mcp.call.failed", Severity: fail, Clients: stopsAll,
		Summary:  "A call failed",
		Why:      "The same call fails for clients.",
		Fix:      "Check the call's arguments, and the server's log. probe --show-errors prints the start of the error's text.",
		Example:  "The result has isError, since a backend is down",
		Citation: legacySpec + "server/tools#error-handling",
		seen:     together(eachPlannedCall(describeFailure), eachReadOnlyCall(describeBreakdown)),
	}, {
		ID: "mcp.call.result_invalid", Severity: fail, Clients: stopsStrict.blocks(clients.Codex).spares(clients.CopilotCLI),
		Summary:  "A call's result breaks the protocol",
		Why:      "Clients validate the result, and fail the call.",
		Fix:      "Give the member that the pointer names the type that the specification asks for. Leave an optional one out instead of sending null.",
		Example:  "content is a string instead of an array",
		Citation: legacySpec + "server/tools#tool-result",
		seen:     eachMadeCall(describeMalformed),
	}, {
		ID: "mcp.call.too_large", Severity: fail, Clients: harmless.but(degraded, clients.ClaudeCode, clients.ClaudeConnectors),
		Summary:  "A tool's result is too large for clients",
		Why:      "They cut it short, or put it in a file, so the model does not get what it asked for.",
		Fix:      "Return a summary, a page or a resource link, and give the tool a limit that is small by default.",
		Example:  "A tool returns every row of a table",
		Citation: legacySpec + "server/tools#tool-result",
		seen: together(eachMadeCall(describeSize), eachReadOnlyCall(func(c record.ReadOnlyCall) hit {
			if c.Exchange.Failure == record.FailureTooLarge {
				return hit{message: "got a result over the size limit, which was not read"}
			}
			return hit{}
		})),
	}, {
		ID: "mcp.call.output_draft", Severity: warn, Clients: harmless.blocks(ts2, python),
		Summary:  "A tool's result meets its outputSchema only as draft 7",
		Why:      "The TypeScript 1.x client passes over newer keywords, such as prefixItems. The 2.x and Python clients apply them, and fail the call.",
		Fix:      "Return structuredContent that meets the whole outputSchema, or correct the schema.",
		Example:  "A member that unevaluatedProperties forbids",
		Citation: legacySpec + "server/tools#output-schema",
		seen: eachMadeCall(func(report record.CallReport) hit {
			if report.NewerPointer == "" {
				return hit{}
			}
			return hit{message: "was answered, but " + outputMismatch + " in its own draft, at " + report.NewerPointer}
		}),
	}, {
		ID: "mcp.call.unexpected_result", Severity: fail, Clients: hampersAll,
		Summary:  "A planned call's result is not the expected one",
		Why:      "The server answers, but not as its operator expects.",
		Fix:      "Mend the server, or the call's expect or expectError. An expect must give true for the whole result, as in .content[0].text == \"ok\".",
		Example:  "expect: .structuredContent.count > 0, and the count is 0",
		Citation: legacySpec + "server/tools#tool-result",
		seen: callsWith(map[record.CallOutcome]string{
			record.CallExpectFalse:  "got a result for which expect is false",
			record.CallExpectFailed: "got a result for which expect gives an error, or something other than true or false",
			record.CallNoError:      "succeeded, although expectError is true",
		}),
	}, {
		ID: "mcp.call.late", Severity: fail, Clients: hampersAll,
		Summary:  "A planned call took too long",
		Why:      "The model, and its user, wait for it.",
		Fix:      "Make the tool faster, or raise the call's within.",
		Example:  "within: 2s, and the result comes after 2.4 s",
		Citation: legacySpec + "basic/lifecycle#timeouts",
		seen:     eachPlannedCall(describeLateness),
	}, {
		ID: "mcp.call.progress_buffered", Severity: warn, Clients: hampersAll,
		Summary:  "A call's progress arrives only with its result",
		Why:      "Users see no progress, and a client that relies on it to keep waiting times out.",
		Fix:      "Turn off response buffering and compression for event streams in each proxy, or send X-Accel-Buffering: no. Flush after each event.",
		Example:  "nginx with proxy_buffering on",
		Citation: legacySpec + "basic/utilities/progress",
		seen:     eachPlannedCall(describeBuffering),
	}}
}

// callReport is not_reached for a call that probe did not report on.
func (v *view) callReport(i int) record.CallReport {
	if i < len(v.probe.Calls) {
		return v.probe.Calls[i]
	}
	return record.CallReport{Outcome: record.CallNotReached}
}

func (v *view) countCalls(outcome record.CallOutcome) (n int) {
	for i := range v.Plan.Calls {
		if v.callReport(i).Outcome == outcome {
			n++
		}
	}
	return n
}

// plannedCallWorked reports whether a planned call of the method, or one under --call-read-only, got a successful result.
func (v *view) plannedCallWorked(method string) bool {
	for i, call := range v.Plan.Calls {
		if call.Method() == method && !call.ExpectError && v.callReport(i).Outcome == record.CallOK {
			return true
		}
	}
	return method == "tools/call" && slices.ContainsFunc(v.probe.ReadOnlyCalls, func(c record.ReadOnlyCall) bool { return c.Outcome == record.CallOK })
}

// eachPlannedCall reports the calls for which describe gives a message, which completes a sentence about the call.
func eachPlannedCall(describe func(record.PlannedCall, record.CallReport) hit) func(*view) []hit {
	return func(v *view) (hits []hit) {
		for i, call := range v.Plan.Calls {
			for _, report := range verdict.CallReports(v.Server, i) {
				report.Exchange = cmp.Or(report.Exchange, new(record.Exchange))
				h := describe(call, report)
				if h.message == "" {
					continue
				}
				v.completeCallHit(&h, fmt.Sprintf("%s %q (call %d)", call.Method(), text.Bounded(call.Target(), 80), i+1), call.Method(), report, false)
				h.subject, h.evidence.Pointer = string(report.Outcome)+call.String(), fmt.Sprint("/calls/", i)
				if call.Method() != "tools/call" {
					h.clients = hampersAll
				}
				hits = append(hits, h)
			}
		}
		return hits
	}
}

// completeCallHit names the era only for the second, since a fault of both gives one finding, the first's.
func (v *view) completeCallHit(h *hit, label, method string, report record.CallReport, unnamed bool) {
	if report.Revision == spec.Rev20260728 && v.probe.Legacy.Ready() {
		label += " in " + spec.Rev20260728
	}
	h.message = label + " " + h.message
	if report.Pointer != "" && report.Outcome != record.CallOK {
		h.message += ", at " + report.Pointer
	}
	if unnamed || strings.Contains(report.Pointer+report.NewerPointer, "/#") {
		h.message += namesHint
	}
	h.evidence, h.parts = about(method, report.Exchange, "").evidence, methodPart(method)
	h.evidence.Revision = report.Revision
}

func callsWith(messages map[record.CallOutcome]string) func(*view) []hit {
	return eachPlannedCall(func(_ record.PlannedCall, report record.CallReport) hit {
		return hit{message: messages[report.Outcome]}
	})
}

func describeFailure(call record.PlannedCall, report record.CallReport) hit {
	unrepeated := ""
	if call.Mutates {
		unrepeated = "; it was not repeated, and may have taken effect"
	}
	switch e := report.Exchange; {
	case report.Error == record.CallErrorOutput:
		return hit{}
	case report.Outcome == record.CallIsError:
		return hit{message: "returned isError"}
	case report.Outcome == record.CallInputRequired:
		return hit{
			message: "asked for input that the call's answers do not give", clients: unsure,
			fix: "Give the call answers, with a value for each field of the server's form. A page to open, or a request for sampling, cannot be answered.",
		}
	case report.Outcome == record.CallEndless:
		return hit{
			message: fmt.Sprintf("still asked for input after %d rounds, where clients give up", spec.MaxQuestions),
			fix:     "Read inputResponses and requestState when the call comes again, and check that the answers are ones that the tool accepts.",
		}
	case report.Outcome == record.CallTaskFailed:
		return hit{message: "became a task that failed, or was cancelled"}
	case report.Outcome == record.CallTaskUnfinished:
		return hit{message: fmt.Sprintf("became a task that had not ended after %v", elapsed(e)), fix: "For work that is merely slow, give the call a within, such as 60s."}
	case !slices.Contains(record.CallOutcomes(), report.Outcome):
		return hit{message: "has an outcome that this release does not know", fix: "Use one release for probe and score."}
	case report.Outcome != record.CallFailed:
		return hit{}
	case e.Failure == record.FailureTimeout:
		return hit{
			message: fmt.Sprintf("had no answer after %v", elapsed(e)) + unrepeated,
			fix:     "Answer every call. For work that is merely slow, give the call a within, such as 60s.",
		}
	case filtered(e):
		return hit{message: outcome(e) + " with an HTML page, probably from a firewall or filter", fix: "Look in the firewall's log for the rule that the call's arguments matched."}
	case e.Unauthorized() || e.Status == statusForbidden:
		return hit{message: outcome(e), fix: "Give probe a credential that may make this call, with the scope that it needs."}
	case e.Failure == record.FailureTooLarge:
		return hit{message: "got a result over the size limit, which was not read", fix: "Return a summary, a page or a resource link, or plan a call with a smaller result."}
	case e.Failure != "" || e.Status > statusInternalServerError:
		return hit{message: outcome(e) + unrepeated, fix: "Look in the logs of the server, and of any proxy before it, for a crash or a timeout during the call."}
	}
	return hit{message: outcome(report.Exchange), fix: callReplyFix(report.Exchange)}
}

// callReplyFix is empty for a well-formed error, the one reply that the arguments may be to blame for.
func callReplyFix(e *record.Exchange) string {
	switch {
	case e.Broken != "" || e.Reply == record.ReplyError:
		return envelopeFix(e)
	case e.Reply == record.ReplyMissing:
		return "Send the response before the stream ends, and check that no proxy closes it first."
	case e.Status == statusOK:
		return "Set Content-Type to application/json or text/event-stream on the reply to a call too, and check that no proxy replaces it."
	case e.Status/100 == 2:
		return "Answer a call with HTTP 200 and its response. 202 and 204 are for notifications."
	case e.Status != 0:
		return "Look in the logs of the server, and of any proxy before it. Report a tool's failure as isError or a JSON-RPC error, with HTTP 200."
	}
	return ""
}

func describeMalformed(report record.CallReport) hit {
	switch {
	case report.Outcome != record.CallMalformed:
		return hit{}
	case report.Pointer != "":
		return hit{message: "got a malformed result"}
	case report.Task:
		return hit{message: "became a task without a taskId, or without a known status", fix: "Give each task a taskId, and answer tasks/get with one of the five statuses."}
	}
	return hit{message: "got input_required, with nothing to answer", fix: "Send inputRequests or requestState with input_required."}
}

func describeOutput(report record.CallReport) hit {
	if report.Error == record.CallErrorOutput && report.Outcome != record.CallOK {
		return hit{message: outputRefused, clients: stopsAll}
	}
	switch report.Outcome {
	case record.CallOutputMissing:
		return hit{message: "was answered, but " + outputMissing}
	case record.CallOutputMismatch:
		return hit{message: "was answered, but " + outputMismatch}
	case record.CallOutputUnchecked:
		return hit{message: "was answered, but " + outputUnchecked, severity: warn, clients: harmless.but(unknown, ts1, ts2, python), why: outputUncheckedWhy, fix: outputUncheckedFix}
	}
	return hit{}
}

func describeLateness(call record.PlannedCall, report record.CallReport) hit {
	within, took := record.Duration(call.WithinMillis), elapsed(report.Exchange)
	switch {
	case report.Outcome != record.CallLate:
		return hit{}
	case report.Exchange.Answered() && !report.Task:
		return hit{message: fmt.Sprintf("took %v, and is due within %v", took, within)}
	}
	if report.Task {
		return hit{message: fmt.Sprintf("ran as a task for %v, and is due within %v", took, within)}
	}
	return hit{message: fmt.Sprintf("had no answer after %v, and is due within %v", took, within)}
}

// describeBuffering needs several notifications of a slow call over HTTP, all in
// its last moments: a single one may well be sent when the work is done.
func describeBuffering(_ record.PlannedCall, report record.CallReport) hit {
	const slowMillis, togetherMillis = 250, 25
	p, e := report.Progress, report.Exchange
	if p == nil || p.Count < 2 || report.Task || report.Questions > 0 || e.Status == 0 || !e.Answered() || e.Millis < slowMillis || p.LeadMillis > max(togetherMillis, e.Millis/20) {
		return hit{}
	}
	return hit{message: fmt.Sprintf("took %v, and its %d progress notifications all came with the result, so a proxy probably buffers the stream",
		elapsed(e), p.Count)}
}

func elapsed(e *record.Exchange) time.Duration {
	return record.Duration(e.Millis).Round(time.Millisecond)
}
