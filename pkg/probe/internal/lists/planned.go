package lists

import (
	"cmp"
	"context"
	"encoding/base64"
	"strings"
	"sync"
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

// MakeCalls makes the planned calls in their order, since one may rely on another.
func (r *Reader) MakeCalls(ctx context.Context) (reports []record.CallReport) {
	for _, call := range r.options.Calls {
		report := record.CallReport{Outcome: r.obstacle(ctx, call)}
		if report.Outcome == "" {
			report = r.makeCall(ctx, call.Canonical())
			r.mutated = r.mutated || call.Mutates
		}
		reports = append(reports, report)
	}
	return reports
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

func (r *Reader) makeCall(ctx context.Context, call record.PlannedCall) record.CallReport {
	tool := r.tools.planned[call.Tool]
	var progress progressLog
	request := mcp.Call{
		Method: call.Method(), Params: mcp.Object{"name": call.Target(), "arguments": mcp.Object{}},
		Limit: mcp.MaxPageBytes, Patience: Patience(call, r.options.Timeout), Once: call.Mutates, Costly: true, OnProgress: progress.note,
	}
	if call.Method() == "resources/read" {
		request.Params = mcp.Object{"uri": call.Resource}
	} else if call.Arguments != nil {
		request.Params["arguments"] = call.Arguments
	}
	if r.conversation.Modern {
		request.Header = callHeaders(call, tool)
	}
	reply := r.conversation.Request(ctx, request)
	report := record.CallReport{
		Exchange: reply.Fact(), Revision: r.conversation.Revision(), Bytes: len(reply.Result.Raw), Progress: progress.summary(),
	}
	outcome, pointer := r.classify(call, tool, reply)
	report.Outcome, report.Pointer = outcome, text.Bounded(pointer, 200)
	if outcome == record.CallIsError {
		r.showError(reply.Result)
	}
	return report
}

// classify gives the first thing that is wrong with a reply.
func (r *Reader) classify(call record.PlannedCall, tool gjson.Result, reply mcp.Reply) (outcome record.CallOutcome, pointer string) {
	result := reply.Result
	switch {
	case reply.Failure == record.FailureTimeout && call.WithinMillis > 0:
		return record.CallLate, ""
	case !reply.Answered():
		return record.CallFailed, ""
	case needsInput(result):
		return record.CallInputRequired, ""
	}
	at := r.conversation.Place(call.Method(), "/result")
	at.Report = func(fault shape.Place) { pointer = cmp.Or(pointer, fault.Pointer) }
	resultShape(call.Method())(result, at)
	switch {
	case pointer != "":
		return record.CallMalformed, pointer
	case call.Tool != "" && isError(result) && !call.ExpectError:
		return record.CallIsError, ""
	case call.ExpectError && !isError(result):
		return record.CallNoError, ""
	}
	// A result that could not be validated may still fail in a way that is certain.
	outcome, pointer = r.checkOutput(tool, result)
	if outcome != record.CallOK && outcome != record.CallOutputUnchecked {
		return outcome, pointer
	}
	switch holds, err := evaluate(call.Expect, result); {
	case err != nil: // its text may quote the result
		return record.CallExpectFailed, ""
	case !holds:
		return record.CallExpectFalse, ""
	case call.WithinMillis > 0 && reply.Millis > call.WithinMillis:
		return record.CallLate, ""
	}
	return outcome, ""
}

func evaluate(expression string, result gjson.Result) (bool, error) {
	if expression == "" {
		return true, nil
	}
	query, err := jq.Compile(expression)
	if err != nil {
		return false, err
	}
	input, err := jq.Decode([]byte(result.Raw))
	if err != nil {
		return false, err
	}
	return query.Holds(input)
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

// progressLog hears of a call's progress, on whichever goroutine reads the transport.
type progressLog struct {
	mu    sync.Mutex
	count int
	first time.Time
}

func (p *progressLog) note() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.count == 0 {
		p.first = time.Now()
	}
	p.count++
}

// summary must be asked as soon as the response has come.
func (p *progressLog) summary() *record.Progress {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.count == 0 {
		return nil
	}
	return &record.Progress{Count: p.count, LeadMillis: record.Millis(time.Since(p.first))}
}
