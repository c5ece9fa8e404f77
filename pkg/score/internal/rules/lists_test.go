package rules

import (
	"testing"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

func listEnds(method string, list record.List) func(*record.Server) {
	return func(s *record.Server) { newestEra(s).Lists[method] = &list }
}

func listGets(method string, e *record.Exchange) func(*record.Server) {
	return listEnds(method, record.List{Last: *e})
}

func TestListRules(t *testing.T) {
	timeout, unknown := &record.Exchange{Failure: record.FailureTimeout}, httpError(200, spec.CodeUnknownMethod)
	checkFacts(t, healthyRemote, []factsCase{
		{name: "a declared list is missing", change: listGets("tools/list", unknown), want: "fail plugin.runtime.tools_list.invalid", says: "capability is declared"},
		{name: "only templates are missing", change: listGets("resources/templates/list", unknown), want: "warn mcp.catalog.templates_missing"},
		{name: "a list is answered elsewhere", change: listGets("prompts/list", httpStatus(202)), want: "fail plugin.runtime.prompts_list.invalid", fix: "its own POST"},
		{name: "a list hangs", change: listGets("resources/list", timeout), want: "fail plugin.runtime.resources_list.timeout"},
		{name: "a malformed task", change: deviates(spec.TaskListShape, "tasks/list", "/tasks/0/status"), want: "fail mcp.conformance.tasks_list.invalid", says: "/tasks/0/status"},
		{name: "an icon counts for its own list", change: deviates(spec.ListIconShape, "prompts/list", "/prompts/0/icons"), want: "fail plugin.runtime.prompts_list.invalid"},
		{name: "a long list", change: listEnds("tools/list", record.List{Last: *httpResult(), Pages: 100, Items: 100, Truncated: true}), want: "info mcp.catalog.not_fully_read, warn mcp.catalog.too_many_pages", says: "100 pages"},
		{name: "slow pages", change: listEnds("tools/list", record.List{Last: *httpResult(), Pages: 50, Items: 50, Truncated: true, Slow: true}), want: "info mcp.catalog.not_fully_read", says: "all the time"},
		{name: "an older capture's empty pages", change: listEnds("tools/list", record.List{Last: *httpResult(), Pages: 100, Truncated: true}), want: "fail mcp.catalog.too_many_pages"},
		{name: "the handler fails", change: listGets("tools/list", httpError(200, -32603)), want: "fail plugin.runtime.tools_list.invalid", says: "inside the server", fix: "server's log"},
		{name: "a repeated cursor explains the rest", want: "fail mcp.catalog.pagination_invalid", change: func(s *record.Server) {
			listEnds("tools/list", record.List{Last: *httpResult(), Pages: 2, Items: 2, Truncated: true})(s)
			deviates(spec.ListCursorRepeats, "tools/list", "/nextCursor")(s)
			deviates(spec.ToolNameUnique, "tools/list", "/tools/1/name")(s)
		}},
	})
}

func TestToolsInOneEraOnly(t *testing.T) {
	const want = "warn mcp.catalog.modern_without_tools"
	checkFacts(t, healthyDualEra, []factsCase{
		{name: "an empty list", want: want, change: func(s *record.Server) { s.Probe.Modern.Lists["tools/list"].Items = 0 }},
		{name: "no capability", want: want, change: func(s *record.Server) { s.Probe.Modern.Capabilities, s.Probe.Modern.Lists = nil, nil }},
	})
}
