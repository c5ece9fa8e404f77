package rules

import (
	"slices"
	"strings"
)

// Security reports whether a rule is about security. Its findings lower the trust score, and the security policy raises them.
func Security(id string) bool {
	return strings.Contains(id, ".security.") || strings.HasPrefix(id, "trust.") || slices.Contains(otherSecurityRules, ID(id))
}

var otherSecurityRules = []ID{"mcp.auth.pkce_missing", "mcp.catalog.hidden_characters", "mcp.catalog.suspicious_wording"}

// SpecAdvice reports whether a rule is about something that the specification or
// an RFC asks for, and that clients get by without. The mcp-strict policy raises its findings.
func SpecAdvice(id string) bool { return slices.Contains(specAdviceRules, ID(id)) }

var specAdviceRules = []ID{
	"mcp.rpc.unsolicited_message", "mcp.http.allow_missing", "mcp.auth.metadata_nonconforming",
	"mcp.tool.description_missing", "mcp.tool.annotations_missing",
}
