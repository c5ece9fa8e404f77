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
		{name: "a large result", change: ends("tools/call", record.Call{Exchange: stdioResult(), Bytes: 200 << 10}), want: "info mcp.call.large_content", says: "200 KiB"},
		{name: "a malformed result", change: deviates(spec.CallResultShape, "tools/call", "/result/content"), want: "fail plugin.runtime.tool_call.invalid"},
	})
}
