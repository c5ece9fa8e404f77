package policy

import (
	"mcplumb/pkg/record"
	"mcplumb/pkg/score/internal/rules"
)

// builtins all fail the gate on warnings. Each also rates some findings one step worse.
var builtins = map[string]func(*record.Finding) bool{
	"mcp-strict":    rules.SpecAdvice,
	"security":      rules.Security,
	"codex-publish": rules.Overlooked,
}

// IsBuiltin reports whether [Load] takes the name for a built-in policy.
func IsBuiltin(name string) bool {
	_, found := builtins[name]
	return found
}

func builtin(name string) *Policy {
	return &Policy{Identity: &record.Policy{Name: name}, failSeverities: []record.Severity{record.SeverityWarn}, raises: builtins[name]}
}

func raised(severity record.Severity) record.Severity {
	if severity == record.SeverityInfo {
		return record.SeverityWarn
	}
	return record.SeverityFail
}
