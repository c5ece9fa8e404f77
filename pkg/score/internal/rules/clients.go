package rules

import "mcplumb/pkg/record"

// The rules that hold a config's servers to that config's own client. Package clients finds their faults.
const (
	ClientNameID  ID = "mcp.client.name_too_long"
	ClientToolID  ID = "mcp.client.tool_refused"
	ClientCountID ID = "mcp.client.too_many_tools"
)

func clientRules() []Rule {
	const citation = legacySpec + "server/tools#tool"
	return []Rule{{
		ID: ClientNameID, Severity: warn, Clients: leftToLimits,
		Summary:  "A tool's name is too long with the prefix that the config's client adds",
		Why:      "The client puts the server's name before the tool's, and drops, cuts or refuses a result that is too long.",
		Fix:      "Give the server a shorter name in this config, or shorten the tool's name.",
		Example:  "A tool of 45 characters, from a server that .cursor/mcp.json names with 20",
		Citation: namesSpec,
	}, {
		ID: ClientToolID, Severity: warn, Clients: leftToLimits,
		Summary:  "The config's client refuses a tool",
		Why:      "Other clients may accept the tool, but this config's users cannot use it.",
		Fix:      "Change the tool as the limit requires, or switch it off in this client. score clients gives the limit's source.",
		Example:  "A schema that is invalid as draft 7, from a server in .vscode/mcp.json",
		Citation: citation,
	}, {
		ID: ClientCountID, Severity: warn, Clients: leftToLimits,
		Summary:  "A config's servers have more tools than its client takes",
		Why:      "The client leaves tools out, or its model refuses the request.",
		Fix:      "Switch off some servers or tools in this config.",
		Example:  "Three servers of 50 tools each in .vscode/mcp.json",
		Citation: citation,
	}}
}

// Report makes the finding of a rule that is [JudgedApart].
func Report(id ID, s *record.Server, subject, message string, evidence record.Evidence) record.Finding {
	rule, _ := Lookup(string(id))
	return findings([]match{{&rule, hit{subject: subject, message: message, evidence: evidence}}}, s)[0]
}

// JudgedApart reports whether a rule is in the catalog, and yet [Judge] does not apply it.
func JudgedApart(id string) bool {
	rule, found := Lookup(id)
	return found && rule.seen == nil && rule.server == nil && rule.source == nil
}
