package rules

import (
	"path"
	"strings"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/record"
)

func configFileRules() []Rule {
	return []Rule{
		{
			ID: "mcp.config.invalid_json", Severity: fail, Clients: stopsOwn, Blocking: true,
			Summary:  "The config cannot be parsed",
			Why:      "A client loads no server from a config that it cannot parse, and none of them was checked. In a list of servers, only the faulty rows were left out.",
			Fix:      "Correct the syntax at the line and column given.",
			Example:  `{"mcpServers": {"docs": {"url": "https://mcp.example.com/mcp"}}`,
			Citation: "https://www.rfc-editor.org/rfc/rfc8259",
			source:   fileProblems(record.ProblemSyntax),
		},
		{
			ID: "mcp.config.invalid_shape", Severity: fail, Clients: stopsOwn, Blocking: true,
			Summary:  "The config does not hold a map of servers",
			Why:      "The client finds no server in it.",
			Fix:      "Put the servers in an object under the client's key, usually mcpServers, with one member for each.",
			Example:  `{"mcpServers": ["docs"]}`,
			Citation: transportsSpec,
			source:   fileProblems(record.ProblemShape),
		},
		{
			ID: "mcp.config.strict_json", Severity: fail, Clients: stopsOwn,
			Summary:  "The config's client needs plain JSON",
			Why:      "A client that reads only plain JSON refuses the whole file.",
			Fix:      "Remove comments and trailing commas, and save the file as UTF-8 without a byte order mark.",
			Example:  "A .mcp.json with a // comment.",
			Citation: "https://github.com/anthropics/claude-code/issues/9906",
			source:   func(s *record.Source) []hit { return gradedHits(s.Problems, record.ProblemLenient, warn, stopsOwn) },
		},
		{
			ID: "mcp.config.wrong_key", Severity: warn, Clients: stopsOwn,
			Summary:  "The servers are under another client's key",
			Why:      "The file's own client does not look there, and loads none of them.",
			Fix:      "Rename the key, or pass plan --client if the file is meant for another client.",
			Example:  "mcpServers in .vscode/mcp.json, where VS Code reads servers.",
			Citation: "https://github.com/openai/codex/issues/22105",
			source:   fileProblems(record.ProblemForeignKey),
		},
		{
			ID: "mcp.config.duplicate_name", Severity: warn, Clients: hampersOwn,
			Summary:  "Two servers have the same name",
			Why:      "Clients keep only one of them, usually the last, so a reader may review the wrong one.",
			Fix:      "Rename or remove one entry.",
			Example:  `{"mcpServers": {"docs": {…}, "docs": {…}}}`,
			Citation: "https://www.rfc-editor.org/rfc/rfc8259#section-4",
			source:   fileProblems(record.ProblemDuplicate),
		},
	}
}

func configEntryRules() []Rule {
	return []Rule{
		{
			ID: "mcp.server.invalid", Severity: fail, Clients: stopsOwn, Blocking: true,
			Summary:         "The server's entry is malformed",
			Why:             "A client cannot use the entry, and some refuse the whole file for it.",
			Fix:             "Give the member named the form that the client documents.",
			Example:         `"docs": {"command": "docs-server", "args": "--stdio"}`,
			Citation:        transportsSpec,
			preventsContact: true,
			server:          entryFailures(record.ProblemEntry),
		},
		{
			ID: "mcp.server.transport.missing", Severity: fail, Clients: stopsOwn, Blocking: true,
			Summary:         "The entry has neither a command nor a URL",
			Why:             "There is nothing for a client to start or connect to.",
			Fix:             "Add a command for a local server, or a url for a remote one.",
			Example:         `"docs": {"args": ["--stdio"]}`,
			Citation:        transportsSpec,
			preventsContact: true,
			server:          entryFailures(record.ProblemTransportMissing),
		},
		{
			ID: "mcp.server.transport.conflict", Severity: fail, Clients: stopsOwn, Blocking: true,
			Summary:         "The entry names two transports",
			Why:             "Some clients refuse it and others pick one, so no one can tell from the file what will run.",
			Fix:             "Keep either the command or the URL, and a type that matches it.",
			Example:         `"docs": {"command": "docs-server", "url": "https://mcp.example.com/mcp"}`,
			Citation:        transportsSpec,
			preventsContact: true,
			server:          entryFailures(record.ProblemTransportConflict),
		},
		{
			ID: "mcp.server.client_refuses", Severity: fail, Clients: stopsOwn,
			Summary:  "The config's own client would skip or refuse the entry",
			Why:      "The server may be healthy and still never appear in that client.",
			Fix:      "Write the entry in that client's form, or pass plan --client if the file is meant for another.",
			Example:  `A url without "type" in Claude Code's .mcp.json.`,
			Citation: transportsSpec,
			server:   refusedEntries,
		},
		{
			ID: "mcp.server.setting_ignored", Severity: warn, Clients: hampersOwn,
			Summary:  "The config's own client ignores a setting",
			Why:      "The entry does not do what it says: a header is not sent, or a server that looks switched off still runs.",
			Fix:      "Use the client's own setting for it.",
			Example:  `"disabled": true in Claude Code's .mcp.json.`,
			Citation: "https://github.com/anthropics/claude-code/issues/33958",
			source:   fileProblems(record.ProblemIgnored),
			server:   entryProblems(record.ProblemIgnored),
		},
		{
			ID: "mcp.server.variable_syntax", Severity: warn, Clients: hampersOwn,
			Summary:  "A variable is in a syntax that the client does not expand",
			Why:      "The server receives the variable's name instead of its value.",
			Fix:      "Use the client's own syntax, such as ${env:NAME} for Cursor and VS Code, or ${NAME} for Claude Code.",
			Example:  `"Authorization": "Bearer ${TOKEN}" in .cursor/mcp.json.`,
			Citation: transportsSpec,
			server:   entryProblems(record.ProblemVariableSyntax),
		},
		{
			ID: "mcp.server.placeholder", Severity: warn, Clients: harmless,
			Summary:  "A placeholder was left in",
			Why:      "The server gets sample text where it expects a real value.",
			Fix:      "Fill in the value, or refer to an environment variable if it is a secret.",
			Example:  `"API_KEY": "<YOUR_API_KEY>"`,
			Citation: transportsSpec,
			server:   unlessExample(record.ProblemPlaceholder),
		},
		{
			ID: "mcp.server.bind_address", Severity: warn, Clients: harmless,
			Summary:  "The URL names a bind address",
			Why:      "Connecting to it fails on some systems, and a server that listens on it is open to the whole network.",
			Fix:      "Connect to localhost or 127.0.0.1, and have a local server listen there too.",
			Example:  "http://0.0.0.0:8000/mcp",
			Citation: transportsSpec + "#security-warning",
			server:   entryProblems(record.ProblemBindAddress),
		},
		{
			ID: "mcp.server.setting_not_applied", Severity: info, Clients: harmless,
			Summary:  "A setting is left out of the check",
			Why:      "Reading a config never runs a helper or opens the files that it names, so the server is checked without what they supply.",
			Fix:      "Supply the values by reference, with plan --header or in the entry's env.",
			Example:  `"headersHelper": "print-headers"`,
			Citation: securityAdvice,
			server:   entryProblems(record.ProblemNotApplied),
		},
	}
}

// refusedEntries only warns about a server that is not in use.
func refusedEntries(s *record.Server) []hit {
	hits := gradedHits(s.Plan.Problems, record.ProblemClientRefuses, warn, stopsOwn)
	// --installed answers for Claude Code itself. In a repository, the file may be meant for another client.
	othersLoadIt := len(hits) == 1 && strings.HasSuffix(hits[0].message, "needs a type beside a URL") && s.Source != nil &&
		s.Source.Origin == "" && s.Source.Client == string(clients.ClaudeCode) && path.Base(s.Source.Path) == ".mcp.json"
	if othersLoadIt {
		hits[0].severity, hits[0].clients = warn, stopsOwn
		hits[0].why = "Claude Code skips the entry. This only warns, because Copilot CLI reads the file too, and loads it."
	}
	for i := 0; i < len(hits) && !s.Plan.InUse(); i++ {
		hits[i].severity = warn
		hits[i].why = "The entry is switched off or has nothing to check, so its client misses nothing yet."
	}
	return hits
}
