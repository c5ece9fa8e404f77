package rules

import (
	"testing"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

func TestSampleCallRules(t *testing.T) {
	ends := func(method string, call record.Call) func(*record.Server) {
		return func(s *record.Server) { newestEra(s).Calls[method] = &call }
	}
	refused := func(code int) record.Call {
		return record.Call{Exchange: &record.Exchange{Reply: record.ReplyError, Code: code}, Position: 2}
	}
	checkFacts(t, healthyStdio, []factsCase{
		{name: "nothing is safe to call", change: ends("tools/call", record.Call{}), want: "info plugin.runtime.tool_call.skipped"},
		{name: "the arguments are refused", change: ends("tools/call", refused(spec.CodeInvalidParams)), want: "info mcp.call.refused", says: "index 2"},
		{name: "the method is missing", change: ends("prompts/get", refused(spec.CodeUnknownMethod)), want: "fail plugin.runtime.prompt_get.invalid"},
		{name: "no answer", change: ends("resources/read", record.Call{Exchange: &record.Exchange{Failure: record.FailureTimeout}}), want: "fail plugin.runtime.resource_read.timeout"},
		{name: "isError", change: ends("tools/call", record.Call{Exchange: stdioResult(), IsError: true, Name: "find"}), want: "info mcp.call.refused", says: `"find" returned isError`},
		{name: "isError, but a planned call works", change: func(s *record.Server) {
			ends("tools/call", record.Call{Exchange: stdioResult(), IsError: true})(s)
			s.Plan.Calls, s.Probe.Calls = []record.PlannedCall{{Tool: "find"}}, []record.CallReport{{Outcome: record.CallOK, Exchange: stdioResult()}}
		}},
		{name: "no structuredContent", change: deviates(spec.CallOutputPresent, "tools/call", ""), want: "fail mcp.call.output_invalid"},
		{name: "a large result", change: ends("tools/call", record.Call{Exchange: stdioResult(), Bytes: 200 << 10}), want: "info mcp.call.large_content", says: "200 KiB"},
		{name: "a malformed result", change: deviates(spec.CallResultShape, "tools/call", "/result/content"), want: "fail plugin.runtime.tool_call.invalid"},
	})
}

func TestPlannedCallRules(t *testing.T) {
	ends := func(reports ...record.CallReport) func(*record.Server) {
		return func(s *record.Server) {
			s.Plan.Calls, s.Probe.Calls = []record.PlannedCall{{Tool: "forecast"}}, reports
		}
	}
	slow := httpResult()
	slow.Millis = 900
	progress := func(count int, lead float64) func(*record.Server) {
		return ends(record.CallReport{Outcome: record.CallOK, Exchange: slow, Progress: &record.Progress{Count: count, LeadMillis: lead}})
	}
	checkFacts(t, healthyRemote, []factsCase{
		{name: "no report", change: ends(), want: "fail mcp.call.not_made"},
		{name: "an outcome of a later release", change: ends(record.CallReport{Outcome: "new"}), want: "fail mcp.call.failed"},
		{name: "a broken list is the one cause", want: "fail plugin.runtime.tools_list.invalid", change: func(s *record.Server) {
			ends(record.CallReport{Outcome: record.CallNotReached})(s)
			listGets("tools/list", httpError(200, -32603))(s)
		}},
		{name: "a rate limit is no pass", change: ends(record.CallReport{Outcome: record.CallFailed, Exchange: httpStatus(429)}), want: "fail mcp.call.failed", says: "429"},
		{name: "not validated", change: ends(record.CallReport{Outcome: record.CallOutputUnchecked, Exchange: slow}), want: "warn mcp.call.output_invalid"},
		{name: "progress in good time", change: progress(3, 600)},
		{name: "one notification at the end", change: progress(1, 0)},
		{name: "all progress at the end", change: progress(3, 1), want: "warn mcp.call.progress_buffered"},
	})
}
