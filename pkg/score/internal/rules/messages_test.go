package rules

import (
	"testing"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

func TestMessageRules(t *testing.T) {
	timeout := &record.Exchange{Failure: record.FailureTimeout}
	checkFacts(t, healthyRemote, []factsCase{
		{name: "a capability of the wrong type", change: deviates(spec.CapabilityShape, "initialize", "/result/capabilities/tools"),
			want: "fail mcp.capabilities.invalid", says: "at /result/capabilities/tools"},
		{name: "a tasks capability of the wrong type", change: deviates(spec.TaskCapabilityShape, "initialize", "/result/capabilities/tasks"),
			want: "fail mcp.conformance.tasks.capability_invalid"},
		{name: "a null title", change: deviates(spec.InitMemberType, "initialize", "/result/serverInfo/title"),
			want: "fail mcp.handshake.member_invalid", says: "/result/serverInfo/title"},
		{name: "an extra member", change: deviates(spec.RPCResultMembers, "ping", "/#3"), want: "fail mcp.rpc.response_dropped", fix: "result._meta"},
		{name: "a null _meta", change: deviates(spec.RPCMetaObject, "ping", "/result/_meta"), want: "fail mcp.rpc.response_dropped", fix: "Leave _meta out"},
		{name: "unasked progress", change: deviates(spec.RPCProgressToken, "", ""), want: "info mcp.rpc.unsolicited_message", says: "progress"},
	})
	checkFacts(t, healthyStdio, []factsCase{
		{name: "ping is not answered", change: trialGets(record.TrialPing, timeout), want: "warn mcp.ping.failed"},
		{name: "two responses", change: deviates(spec.RPCRequestAnswered, "", "/id"), want: "warn mcp.rpc.message_invalid"},
	})
	checkFacts(t, healthyDualEra, []factsCase{
		{name: "no resultType", change: deviates(spec.ModernResultType, "tools/list", "/result/resultType"),
			want: "fail mcp.modern.result_invalid", says: "lacks resultType"},
		{name: "the same in server/discover", change: deviates(spec.ModernResultType, "server/discover", "/result/resultType"), want: "warn mcp.modern.result_invalid"},
		{name: "a capability that only server/discover gets wrong", change: deviates(spec.CapabilityShape, "server/discover", "/result/capabilities/tools"),
			want: "warn mcp.capabilities.invalid"},
		{name: "an untagged notification", change: deviates(spec.SubscriptionIDTag, "subscriptions/listen", ""),
			want: "warn mcp.modern.subscription_invalid"},
	})
}
