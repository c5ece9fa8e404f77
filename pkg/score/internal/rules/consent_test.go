package rules

import (
	"testing"

	"mcplumb/pkg/record"
)

func TestConsentRules(t *testing.T) {
	refused := func(reason record.RefusalReason, want, says string) factsCase {
		return factsCase{name: string(reason), want: "fail " + want, says: says, change: func(s *record.Server) {
			s.Probe = &record.Probe{Visit: record.Visit{Refusal: &record.Refusal{Reason: reason, Variable: "TOKEN"}}}
			s.Stream = nil
		}}
	}
	checkFacts(t, healthyRemote, []factsCase{
		refused(record.RefusedNetwork, "plugin.runtime.remote.network_not_approved", "--allow-network"),
		refused(record.RefusedLoopback, "plugin.runtime.remote.network_not_approved", "--allow-local-network"),
		refused(record.RefusedPrivate, "plugin.runtime.remote.network_not_approved", "--allow-cidr"),
		refused(record.RefusedForbidden, "mcp.network.address_forbidden", "never be allowed"),
		refused(record.RefusedURLPlainHTTP, "plugin.runtime.remote.url.invalid", "plain http"),
		refused(record.RefusedExec, "mcp.exec.not_approved", "--allow-exec"),
		refused(record.RefusedVariable, "mcp.credential.unavailable", "--allow-env TOKEN"),
		refused(record.RefusedVariableUnset, "mcp.credential.unavailable", "TOKEN is not set"),
		refused(record.RefusedSecrets, "mcp.credential.unavailable", "--allow-config-secrets"),
	})
}
