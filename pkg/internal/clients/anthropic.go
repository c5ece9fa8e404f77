package clients

import "mcplumb/pkg/record"

// What Anthropic's API refuses holds for each Claude client that does not rewrite it first.

var claudeNames = Evidence{"anthropics/claude-code#96152, home-assistant/core#147760", "2026-09", reported}

func claudeArgumentName() Limit {
	return Limit{"claude.argument_name", "An argument's name is 1 to 64 letters, digits, _, dots and -.", blocked, Evidence{"twilio-labs/mcp#56, decocms/studio#6874", "2026-09", reported}, oddArgument()}
}

func claudeOutputDialect() Limit {
	return Limit{"claude.output_dialect", "Calls failed for a tool whose outputSchema declares draft 7. This may have been fixed.", degraded,
		Evidence{"anthropics/claude-code#86142, anthropics/claude-code#88882", "2026-09", reported}, withTrait("outputSchema", "in draft 7", record.TraitOutputDraft7)}
}

func claudeNameCharacters() Limit {
	return Limit{"claude.name_characters", plainText, blocked, claudeNames, plainNames()}
}

func claudeNameLength() Limit {
	return Limit{"claude.name_length", "A tool's name has at most 128 characters.", blocked, claudeNames, namesOver(128)}
}

func claudeRootCombinator() Limit {
	return Limit{"claude.root_combinator", "An inputSchema has no anyOf, oneOf or allOf at its root.", blocked, claudeCodeDocs, rootCombinator()}
}
