package rules

import (
	"slices"
	"strings"

	"mcplumb/pkg/record"
)

// Security reports whether a finding is about security. It lowers the trust score, and the security policy raises it.
func Security(f *record.Finding) bool {
	return strings.Contains(f.ID, ".security.") || strings.HasPrefix(f.ID, "trust.") || slices.Contains(otherSecurityRules, ID(f.ID))
}

var otherSecurityRules = []ID{"mcp.auth.pkce_missing", "mcp.auth.stranger_served", "mcp.catalog.hidden_characters", "mcp.catalog.suspicious_wording", "plugin.package.file_not_audited"}

// SpecAdvice reports whether a finding is about something that the specification
// or an RFC asks for, and that clients get by without. The mcp-strict policy raises it.
func SpecAdvice(f *record.Finding) bool {
	return f.Severity == info && (f.Evidence.Requirement != "" || slices.Contains(specAdviceRules, ID(f.ID)))
}

// specAdviceRules are those whose findings name no requirement.
var specAdviceRules = []ID{"mcp.http.allow_missing", "mcp.auth.metadata_nonconforming", "mcp.tool.description_missing"}
