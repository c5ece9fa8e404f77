package lists

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/jq"
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/internal/wire/mcp"
	"mcplumb/pkg/internal/wire/shape"
	"mcplumb/pkg/probe/internal/toolschema"
	"mcplumb/pkg/record"
)

// Patience is how long a planned call's response is waited for. A call does real
// work, so without a limit of its own it gets longer than other requests.
func Patience(call record.PlannedCall, timeout time.Duration) time.Duration {
	if call.WithinMillis == 0 {
		return 5 * timeout
	}
	return max(record.Duration(min(call.WithinMillis, record.Millis(spec.MaxCallTime))), timeout)
}

// MakeCall makes a planned call, if it may be sent. The answer is its result or error, as JSON.
func (r *Reader) MakeCall(ctx context.Context, call record.PlannedCall) (report record.CallReport, answer string) {
	if obstacle := r.obstacle(ctx, call); obstacle != "" {
		return record.CallReport{Outcome: obstacle}, ""
	}
	r.mutated = r.mutated || call.Mutates
	tool := r.tools.planned[call.Tool]
	report, reply := r.send(ctx, r.conversation, call, tool, r.request(r.conversation, call, tool))
	return report, cmp.Or(reply.Error.Raw, reply.Result.Raw)
}

// ReadTools reads the list of tools alone, if the server declared it.
func (r *Reader) ReadTools(ctx context.Context) {
	if r.conversation.Declares("tools") {
		r.read(ctx, r.listingOf("tools"))
	}
}

// obstacle says why a call may not be sent, or is empty.
func (r *Reader) obstacle(ctx context.Context, call record.PlannedCall) record.CallOutcome {
	tool, listed := r.tools.planned[call.Tool]
	switch {
	case ctx.Err() != nil:
		return record.CallNotReached
	case call.Tool == "":
		return ""
	case !listed && r.known(r.listingOf("tools"), true):
		return record.CallMissing
	case !listed:
		return record.CallNotReached
	case !call.Mutates && !isReadOnly(tool):
		return record.CallNotReadOnly
	}
	return ""
}

func (r *Reader) request(c *mcp.Conversation, call record.PlannedCall, tool gjson.Result) mcp.Call {
	request := mcp.Call{
		Method: call.Method(), Params: mcp.Object{"name": call.Target(), "arguments": mcp.Object{}},
		Limit: mcp.MaxPageBytes, Patience: Patience(call, r.options.Timeout), Once: call.Mutates, Costly: true,
	}
	if call.Method() == "resources/read" {
		request.Params = mcp.Object{"uri": call.Resource}
	} else if call.Arguments != nil {
		request.Params["arguments"] = call.Arguments
	}
	if c.Modern {
		request.Header = callHeaders(call, tool)
	} else if needsTask(tool) && c.Declares("tasks.requests.tools.call") {
		request.Params["task"] = mcp.Object{"ttl": (request.Patience + time.Minute).Milliseconds()}
	}
	return request
}

// send follows a request to its end, and reports the first thing that is wrong with it.
func (r *Reader) send(ctx context.Context, c *mcp.Conversation, call record.PlannedCall, tool gjson.Result, request mcp.Call) (record.CallReport, mcp.Reply) {
	f := follower{conversation: c, answers: gjson.ParseBytes(call.Answers)}
	reply := f.follow(ctx, request)
	report, unanswered := f.report(reply)
	report.Structured, report.BareJSON = structuredOf(reply.Result), isBareJSON(reply.Result)
	report.Characters, report.Error = characters(reply.Result), classifyError(tool, reply)
	overdue := reply.Failure == record.FailureTimeout || f.stopped == record.CallTaskUnfinished
	switch {
	case overdue && call.WithinMillis > 0:
		report.Outcome = record.CallLate
	case f.stopped != "":
		report.Outcome = f.stopped
	case reply.Code == spec.CodeMissingCapability, reply.Code == codeURLElicitation:
		report.Outcome = record.CallInputRequired
	case !reply.Answered():
		report.Outcome = record.CallFailed
	default:
		r.checkResult(call, tool, reply, &report)
	}
	// What follows a cancelled form is the server's way out, and not what the call was for.
	expected := report.Outcome == record.CallOK && (call.Expect != "" || call.ExpectError)
	if unanswered && !expected && reply.Failure == "" && f.stopped == "" && report.Outcome != record.CallMalformed {
		report.Outcome, report.Pointer = record.CallInputRequired, ""
	}
	if report.Outcome == record.CallIsError || report.Outcome == record.CallTaskFailed {
		r.showError(reply)
	}
	report.Pointer = text.Bounded(report.Pointer, maxPointerLength)
	return report, reply
}

// codeURLElicitation is how 2025-11-25 asks for a person to open a page first.
const codeURLElicitation = -32042

const maxPointerLength = 200

func (r *Reader) checkResult(call record.PlannedCall, tool gjson.Result, reply mcp.Reply, report *record.CallReport) {
	result := reply.Result
	at := r.conversation.Place(call.Method(), "/result")
	at.Report = func(fault shape.Place) { report.Pointer = cmp.Or(report.Pointer, fault.Pointer) }
	resultShape(call.Method())(result, at)
	switch {
	case report.Pointer != "":
		report.Outcome = record.CallMalformed
	case call.Tool != "" && isError(result) && !call.ExpectError:
		report.Outcome = record.CallIsError
	case call.ExpectError && !isError(result):
		report.Outcome = record.CallNoError
	default:
		report.Outcome, report.Pointer = r.checkOutput(tool, result, r.conversation.Modern)
	}
	if report.Outcome == record.CallOK && !r.conversation.Modern && toolschema.DependsOnDraft(tool.Get("outputSchema")) {
		_, pointer := r.checkOutput(tool, result, true)
		report.NewerPointer = text.Bounded(pointer, maxPointerLength)
	}
	// A result that could not be validated may still fail in a way that is certain.
	if report.Outcome != record.CallOK && report.Outcome != record.CallOutputUnchecked {
		return
	}
	if unmet := r.evaluate(call, result); unmet != "" {
		report.Outcome = unmet
	} else if call.WithinMillis > 0 && reply.Millis > call.WithinMillis {
		report.Outcome = record.CallLate
	}
}

// evaluate gives no outcome when the call's expect holds.
func (r *Reader) evaluate(call record.PlannedCall, result gjson.Result) record.CallOutcome {
	if call.Expect == "" {
		return ""
	}
	query, compileErr := jq.Compile(call.Expect)
	input, decodeErr := jq.Decode([]byte(result.Raw))
	if compileErr != nil || decodeErr != nil {
		return record.CallExpectFailed
	}
	holds, err := query.Holds(input)
	if holds {
		return ""
	}
	if r.options.ShowValue != nil {
		part, value := jq.Met(call.Expect, input)
		r.options.ShowValue(call.Method()+" "+text.Bounded(call.Target(), 80)+": expect met "+part, part, value)
	}
	if err != nil { // its text may quote the result
		return record.CallExpectFailed
	}
	return record.CallExpectFalse
}

// callHeaders repeats parts of a call for the gateways of 2026-07-28.
func callHeaders(call record.PlannedCall, tool gjson.Result) map[string]string {
	headers := map[string]string{"Mcp-Name": headerValue(call.Target())}
	for name, value := range toolschema.HeaderArguments(tool.Get("inputSchema"), gjson.ParseBytes(call.Arguments)) {
		headers["Mcp-Param-"+name] = headerValue(value)
	}
	return headers
}

// headerValue wraps a value that a header could not carry unchanged.
func headerValue(value string) string {
	const prefix, suffix = "=?base64?", "?="
	visible := !strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' })
	looksWrapped := strings.HasPrefix(value, prefix) && strings.HasSuffix(value, suffix)
	if visible && !looksWrapped && value != "" && value == strings.TrimSpace(value) {
		return value
	}
	return prefix + base64.StdEncoding.EncodeToString([]byte(value)) + suffix
}

func structuredOf(result gjson.Result) record.Structured {
	structured, text := result.Get("structuredContent"), result.Get(`content.#(type=="text").text`).Str
	switch {
	case len(structured.Map()) == 0:
		return ""
	case result.Get("content.#").Int() == 0:
		return record.StructuredAlone
	// An SDK that wraps a plain value as {"result": ...} repeats it too.
	case text == "" || json.Valid([]byte(text)) || structured.Get("@values.0").Str == text:
		return record.StructuredRepeated
	}
	return record.StructuredApart
}

func isBareJSON(result gjson.Result) bool {
	text := result.Get("content.0.text").Str
	return result.Get("structuredContent").Type == gjson.Null && json.Valid([]byte(text)) && !gjson.Parse(text).IsObject()
}
