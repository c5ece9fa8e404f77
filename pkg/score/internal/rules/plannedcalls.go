package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/text"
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
			return nil
		},
	}, {
		ID: "mcp.call.tool_missing", Severity: fail, Clients: stopsAll,
		Summary:  "A planned call's tool is not listed",
		Why:      "Clients can call only the tools that they see.",
		Fix:      "Correct the name in the calls file, or restore the tool. To keep the call to other servers, give it a server.",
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
		Summary:  "A planned call failed",
		Why:      "The same call fails for clients.",
		Fix:      "Check the call's arguments, and the server's log. probe --show-errors prints the start of the error's text.",
		Example:  "The result has isError, since a backend is down",
		Citation: legacySpec + "server/tools#error-handling",
		seen:     eachPlannedCall(describeFailure),
	}, {
		ID: "mcp.call.result_invalid", Severity: fail, Clients: stopsStrict,
		Summary:  "A planned call's result breaks the protocol",
		Why:      "Clients validate the result, and fail the call.",
		Fix:      "Give the member that the pointer names the type that the specification asks for. Leave an optional one out instead of sending null.",
		Example:  "content is a string instead of an array",
		Citation: legacySpec + "server/tools#tool-result",
		seen:     callsWith(map[record.CallOutcome]string{record.CallMalformed: "got a malformed result"}),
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

// plannedCallWorked reports whether a planned call of the method got a successful result.
func (v *view) plannedCallWorked(method string) bool {
	for i, call := range v.Plan.Calls {
		if call.Method() == method && !call.ExpectError && v.callReport(i).Outcome == record.CallOK {
			return true
		}
	}
	return false
}

// eachPlannedCall reports the calls for which describe gives a message, which completes a sentence about the call.
func eachPlannedCall(describe func(record.PlannedCall, record.CallReport) hit) func(*view) []hit {
	return func(v *view) (hits []hit) {
		for i, call := range v.Plan.Calls {
			report := v.callReport(i)
			report.Exchange = cmp.Or(report.Exchange, new(record.Exchange))
			h := describe(call, report)
			if h.message == "" {
				continue
			}
			h.message = fmt.Sprintf("%s %q (call %d) %s", call.Method(), text.Bounded(call.Target(), 80), i+1, h.message)
			if report.Pointer != "" && report.Outcome != record.CallOK {
				h.message += ", at " + report.Pointer
			}
			if strings.Contains(report.Pointer, "/#") {
				h.message += namesHint
			}
			h.evidence = about(call.Method(), report.Exchange, "").evidence
			h.evidence.Revision, h.evidence.Pointer = report.Revision, fmt.Sprint("/calls/", i)
			if call.Method() != "tools/call" {
				h.clients = hampersAll
			}
			h.subject, h.parts = string(report.Outcome)+call.String(), methodPart(call.Method())
			hits = append(hits, h)
		}
		return hits
	}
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
	case report.Outcome == record.CallIsError:
		return hit{message: "returned isError"}
	case report.Outcome == record.CallInputRequired:
		return hit{message: "asked for more input, which the probe does not give", fix: "Give the call every argument that it needs, or choose one that asks for nothing."}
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
	return hit{message: outcome(report.Exchange), fix: envelopeFix(report.Exchange)}
}

func describeOutput(_ record.PlannedCall, report record.CallReport) hit {
	switch report.Outcome {
	case record.CallOutputMissing:
		return hit{message: "was answered, but " + outputMissing}
	case record.CallOutputMismatch:
		return hit{message: "was answered, but " + outputMismatch}
	case record.CallOutputUnchecked:
		return hit{message: "was answered, but " + outputUnchecked, severity: warn, clients: harmless.but(unknown, ts1, ts2, python), fix: outputUncheckedFix}
	}
	return hit{}
}

func describeLateness(call record.PlannedCall, report record.CallReport) hit {
	within, took := record.Duration(call.WithinMillis), elapsed(report.Exchange)
	switch {
	case report.Outcome != record.CallLate:
		return hit{}
	case report.Exchange.Answered():
		return hit{message: fmt.Sprintf("took %v, and is due within %v", took, within)}
	}
	return hit{message: fmt.Sprintf("had no answer after %v, and is due within %v", took, within)}
}

// describeBuffering needs several notifications of a slow call over HTTP, all in
// its last moments: a single one may well be sent when the work is done.
func describeBuffering(_ record.PlannedCall, report record.CallReport) hit {
	const slowMillis, togetherMillis = 250, 25
	p, e := report.Progress, report.Exchange
	if p == nil || p.Count < 2 || e.Status == 0 || !e.Answered() || e.Millis < slowMillis || p.LeadMillis > max(togetherMillis, e.Millis/20) {
		return hit{}
	}
	return hit{message: fmt.Sprintf("took %v, and its %d progress notifications all came with the result, so a proxy probably buffers the stream",
		elapsed(e), p.Count)}
}

func elapsed(e *record.Exchange) time.Duration {
	return record.Duration(e.Millis).Round(time.Millisecond)
}
