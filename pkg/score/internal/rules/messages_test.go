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
		{name: "unasked progress", change: deviates(spec.RPCProgressToken, "", ""), want: "info mcp.rpc.unsolicited_message", says: "progress"},
	})
	checkFacts(t, healthyStdio, []factsCase{
		{name: "ping is not answered", change: trialGets(record.TrialPing, timeout), want: "fail mcp.ping.failed"},
		{name: "two responses", change: deviates(spec.RPCRequestAnswered, "", "/id"), want: "warn mcp.rpc.message_invalid"},
	})
	checkFacts(t, healthyDualEra, []factsCase{
		{name: "no resultType", change: deviates(spec.ModernResultType, "tools/list", "/result/resultType"),
			want: "fail mcp.modern.result_invalid", says: "lacks resultType"},
		{name: "an untagged notification", change: deviates(spec.SubscriptionIDTag, "subscriptions/listen", ""),
			want: "fail mcp.modern.subscription_invalid"},
	})
}
