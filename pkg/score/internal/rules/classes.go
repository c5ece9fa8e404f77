package rules

import (
	"slices"
	"strings"

	"mcplumb/pkg/record"
)

// Security reports whether a finding is about security. It lowers the trust score, and the security policy raises it.
func Security(f *record.Finding) bool { return (&Rule{ID: ID(f.ID)}).aboutSecurity() }

func (r *Rule) aboutSecurity() bool {
	return strings.Contains(string(r.ID), ".security.") || strings.HasPrefix(string(r.ID), "trust.") || slices.Contains(otherSecurityRules, r.ID)
}

var otherSecurityRules = []ID{
	"mcp.modern.contradiction_accepted", deletedSessionAcceptedID, runtime + "sandbox.cleanup_failed",
	"mcp.auth.pkce_missing", "mcp.auth.stranger_served", "mcp.catalog.hidden_characters", "mcp.catalog.suspicious_wording", "plugin.package.file_not_audited",
}

// SpecAdvice reports whether a finding is about something that the specification
// or an RFC asks for, and that clients get by without. The mcp-strict policy raises it.
func SpecAdvice(f *record.Finding) bool {
	return f.Severity == info && (f.Evidence.Requirement != "" || slices.Contains(specAdviceRules, ID(f.ID)))
}

// specAdviceRules are those whose findings name no requirement.
var specAdviceRules = []ID{"mcp.http.allow_missing", "mcp.auth.metadata_nonconforming", "mcp.tool.description_missing"}

// Overlooked reports whether a finding of a plugin.* rule that can fail is only advice, since clients
// get by. The codex-publish policy raises it.
func Overlooked(f *record.Finding) bool {
	if f.Severity != info || !strings.HasPrefix(f.ID, runtime) {
		return false
	}
	rule, _ := Lookup(f.ID)
	return rule.Severity == fail
}
