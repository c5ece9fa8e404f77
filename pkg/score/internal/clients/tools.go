package clients

import (
	"math"

	"mcplumb/pkg/record"
)

func nameLimits() []Limit {
	const tooLong, shortened, odd = "too long", "cut short", "with other characters"
	plainOnly := withTrait("name", odd, record.TraitNameDot, record.TraitNameSlash, record.TraitNameColon, record.TraitNameOther)
	around := func(affixes string) func(*facts) int {
		return func(f *facts) int { return len(affixes) + f.aliasLength }
	}
	claudePrefix := func(f *facts) int {
		if f.server.Plan.Packaged {
			return len("mcp__plugin_P___") + f.aliasLength // the plugin's name has at least one letter
		}
		return len("mcp____") + f.aliasLength
	}
	vscodePrefix := func(f *facts) int { return min(18, len("mcp__")+f.aliasLength) }
	const plain, rewritten = "A tool's name has only letters, digits, _ and -.", "Other characters than letters, digits, _ and - become _ in a tool's name."
	return []Limit{
		{"claude.name_characters", plain, blocked, claudeNames, in(desktop, connectors), plainOnly},
		{"claude.name_length", "A tool's name has at most 128 characters.", blocked, claudeNames, in(desktop, connectors), namesOver(128)},
		{"code.name_characters", rewritten, degraded, claudeCodeDocs, in(code), plainOnly},
		{"code.name_length", "mcp__SERVER__TOOL has at most 128 characters.", blocked, claudeNames, in(code), prefixedNames(tooLong, 128, math.MaxInt, claudePrefix)},
		{"code.name_length_older", "mcp__SERVER__TOOL over 64 characters once failed, and may still.", degraded,
			evidence{"anthropics/claude-code#21136", "2026-01", weak}, in(code), prefixedNames("over 64 characters", 64, 128, claudePrefix)},
		{"openai.name_characters", plain, blocked, openAITypes, in(openAI), plainOnly},
		{"openai.name_length", "A tool's name has at most 64 characters.", blocked, openAITypes, in(openAI), namesOver(64)},
		{"chatgpt.name_length", "An app's tools have names of at most 64 characters.", degraded,
			evidence{"MCPJam/inspector, sdk/src/openai-readiness/profile.ts", "2026-08", weak}, in(chatGPT), namesOver(64)},
		{"codex.name_characters", rewritten, degraded, codexTools, in(codex), plainOnly},
		{"codex.name_length", "mcp__SERVER__TOOL over 64 bytes is cut, and ends in a hash.", degraded, codexTools, in(codex), prefixedNames(shortened, 64, math.MaxInt, around("mcp____"))},
		{"gemini_api.name_characters", "A tool's name starts with a letter or _, and goes on with those, digits, dots, colons and -.", blocked, geminiTypes, in(geminiAPI),
			withTrait("name", odd, record.TraitNameStart, record.TraitNameSlash, record.TraitNameOther)},
		{"gemini_api.name_length", "A tool's name has at most 128 characters.", blocked, geminiTypes, in(geminiAPI), namesOver(128)},
		{"gemini.name_characters", "Other characters than letters, digits, _, dots, colons and - become _ in a tool's name.", degraded, geminiCLI, in(gemini),
			withTrait("name", odd, record.TraitNameSlash, record.TraitNameOther)},
		{"gemini.name_length", "mcp_SERVER_TOOL over 63 characters loses its middle.", degraded, geminiCLI, in(gemini), prefixedNames(shortened, 63, math.MaxInt, around("mcp__"))},
		{"vscode.name_characters", rewritten, degraded, vscodeServer, in(vscode), plainOnly},
		{"vscode.name_length", "A prefix of up to 18 characters and the tool's name are cut at 64, so names can collide.", degraded, vscodeServer, in(vscode),
			prefixedNames(shortened, 64, math.MaxInt, vscodePrefix)},
		{"cursor.name_length", "The server's name and the tool's have at most 60 characters together.", blocked,
			evidence{"ComposioHQ/composio#2788, awslabs/mcp#1283", "2026-02", reported}, in(cursor), prefixedNames(tooLong, 60, math.MaxInt, around(""))},
		{"cursor.name_length_exact", "In one report, exactly 60 characters were refused too.", degraded,
			evidence{"ComposioHQ/composio#2788, awslabs/mcp#1283", "2026-02", weak}, in(cursor), prefixedNames("at the limit", 59, 60, around(""))},
		{"bedrock.name_characters", plain, blocked, bedrockDocs, in(bedrock), plainOnly},
		{"bedrock.name_length", "A tool's name has at most 64 characters.", blocked, bedrockDocs, in(bedrock), namesOver(64)},
	}
}

func schemaLimits() []Limit {
	schemas := func(problem string, traits ...record.Trait) test { return withTrait("schema", problem, traits...) }
	const notObject, rootUnion, boolean = "not of type object", "with a combinator at the root", "with true or false as a property"
	rootNotObject := schemas(notObject, record.TraitRootNotObject, record.TraitOutputNotObject)
	booleanProperty := schemas(boolean, record.TraitBooleanProperty, record.TraitOutputBooleanProperty)
	noItems := schemas("with an array that has no items", record.TraitArrayNoItems)
	typeArray := schemas("with a list of types", record.TraitTypeArray)
	badArgument := withTrait("tool", "with an odd argument name", record.TraitArgumentName)
	uncompilable := withTrait("outputSchema", "that cannot be compiled", record.TraitOutputUncompilable)
	claudeCodeIssues := evidence{"anthropics/claude-code#88049, anthropics/claude-code#92900", "2026-09", reported}
	const objectRoots, objectProperties = "One inputSchema or outputSchema whose type is not object loses the whole list.", "One property whose schema is true or false loses the whole list."
	const argumentNames = "An argument's name is 1 to 64 letters, digits, _, dots and -."
	return []Limit{
		{"typescript.root_type", objectRoots, blocked, ts1Run, in(ts1, gemini), rootNotObject},
		{"typescript.boolean_schema", objectProperties, blocked, ts1Run, in(ts1, gemini), booleanProperty},
		{"typescript.output_schema", "One outputSchema that cannot be compiled loses the whole list.", blocked, ts1Run, in(ts1), uncompilable},
		{"typescript2.root_type", objectRoots, blocked, ts2Run, in(ts2), rootNotObject},
		{"typescript2.output_schema", "Calls fail for a tool whose outputSchema cannot be compiled.", blocked, ts2Run, in(ts2), uncompilable},
		{"typescript2.output_dialect", "Calls fail for a tool whose outputSchema declares draft 4.", blocked, ts2Run, in(ts2), withTrait("outputSchema", "in draft 4", record.TraitOutputDraft4)},
		{"python.output_schema", "Calls can fail for a tool whose outputSchema cannot be compiled, as with a $ref to nothing.", degraded, pythonRun, in(python), uncompilable},

		{"claude.argument_name", argumentNames, blocked, evidence{"twilio-labs/mcp#56, decocms/studio#6874", "2026-09", reported}, in(code, desktop, connectors), badArgument},
		{"claude.root_combinator", "An inputSchema has no anyOf, oneOf or allOf at its root.", blocked, claudeCodeDocs, in(desktop, connectors), schemas(rootUnion, record.TraitRootCombinator)},
		{"claude.output_dialect", "Calls failed for a tool whose outputSchema declares draft 7. This may have been fixed.", degraded,
			evidence{"anthropics/claude-code#86142, anthropics/claude-code#88882", "2026-09", reported}, in(code, desktop), withTrait("outputSchema", "in draft 7", record.TraitOutputDraft7)},
		{"code.root_combinator", "An anyOf, oneOf or allOf at the root is flattened. Before 2.1.195 the tool is skipped.", degraded, claudeCodeDocs, in(code), schemas(rootUnion, record.TraitRootCombinator)},
		{"code.root_type", objectRoots, blocked, claudeCodeIssues, in(code), rootNotObject},
		{"code.boolean_schema", objectProperties, blocked, claudeCodeIssues, in(code), booleanProperty},

		{"openai.root", "An inputSchema has the type object, and no oneOf, anyOf, allOf, enum or not at its root.", blocked,
			evidence{"langchain-ai/langchainjs#9804", "2026-01", reported}, in(openAI),
			schemas("with a root that is no plain object", record.TraitRootNotObject, record.TraitRootCombinator, record.TraitRootNotOrEnum)},
		{"openai.root_properties", "An inputSchema has properties, even if it is empty.", blocked,
			evidence{"bnb-chain/bnbchain-mcp#68", "2026-03", reported}, in(openAI), schemas("without properties", record.TraitRootNoProperties)},
		{"openai.array_items", "Every array has items.", blocked, evidence{"anomalyco/opencode#20273", "2026-03", reported}, in(openAI), noItems},
		{"codex.keywords", "The model does not see format, pattern or bounds.", degraded, codexSchemas, in(codex),
			withKeyword("losing constraints", "format", "pattern", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minLength", "maxLength", "minItems", "maxItems")},
		{"codex.guessed_types", "A schema of true becomes a string, and so do the items of an array that has none.", degraded, codexSchemas, in(codex),
			schemas("with a guessed type", record.TraitBooleanProperty, record.TraitNestedBoolean, record.TraitArrayNoItems)},

		{"gemini_api.keywords", "The parameters form takes only anyOf, default, description, enum, example, format, items, nullable, pattern, properties, propertyOrdering, required, title, type and inclusive bounds.",
			blocked, geminiTypes, in(geminiAPI), keywordsBeyond("anyOf", "default", "enum", "example", "format", "items", "minItems", "maxItems", "minLength", "maxLength",
				"minProperties", "maxProperties", "minimum", "maximum", "nullable", "pattern", "propertyOrdering", "title")},
		{"gemini_api.type_array", "A type is one name, not a list.", blocked, geminiTypes, in(geminiAPI), typeArray},
		{"gemini_api.subschemas", "Each subschema is one object: not true or false, and not a list of items.", blocked, geminiTypes, in(geminiAPI),
			schemas("with a boolean or a tuple", record.TraitBooleanProperty, record.TraitNestedBoolean, record.TraitTupleItems)},
		{"gemini_api.enum", "The values of an enum are strings.", blocked, evidence{"weave-os/router#65", "2026-05", reported}, in(geminiAPI),
			schemas("with an enum that is not strings", record.TraitNonStringEnum)},
		{"gemini.reference", "Every $ref must resolve.", blocked, evidence{"anomalyco/opencode#12295, google-gemini/gemini-cli#13326", "2026-08", reported}, in(gemini, geminiAPI),
			schemas("with a $ref to nothing", record.TraitDanglingRef)},

		{"vscode.draft7", "An inputSchema must be valid as draft 7, whatever it declares.", blocked, vscodeServer, in(vscode), schemas("invalid as draft 7", record.TraitInvalidDraft7)},
		{"vscode.array_items", "Every array has items; prefixItems alone will not do.", blocked, copilotSchemas, in(vscode), noItems},
		{"vscode.root_combinator", "oneOf, anyOf, allOf, not and if are deleted from the root.", degraded, copilotSchemas, in(vscode),
			schemas(rootUnion, record.TraitRootCombinator, record.TraitRootNotOrEnum, record.TraitRootConditional)},
		{"vscode.tuple_items", "A list of items becomes an anyOf for some models.", degraded, copilotSchemas, in(vscode), schemas("with a tuple", record.TraitTupleItems)},

		{"bedrock.argument_name", "With Claude models, an argument's name is 1 to 64 letters, digits, _, dots and -.", blocked,
			evidence{"vantage-sh/vantage-mcp-server#43", "2026-08", reported}, in(bedrock), badArgument},
		{"studio.reference", "A tool with $ref in its inputs is left out.", blocked, studioDocs, in(studio), withKeyword("with $ref", "$ref")},
		{"studio.exclusive_minimum", "A numeric exclusiveMinimum raises an error.", blocked, studioDocs, in(studio), withKeyword("with exclusiveMinimum", "exclusiveMinimum")},
		{"studio.type_array", "A list of types cuts the schema short.", degraded, studioDocs, in(studio), typeArray},
		{"studio.enum", "An enum becomes a plain string.", degraded, studioDocs, in(studio), withKeyword("with an enum", "enum")},
	}
}

// sizeLimits cover counts, descriptions and tokens.
func sizeLimits() []Limit {
	const claudeText = 2048
	summarised := func(problem string, holds func(*record.CatalogSummary) bool) test {
		return serverThat(problem, func(f *facts) bool { return f.probe.Summary != nil && holds(f.probe.Summary) })
	}
	return []Limit{
		{"code.description", "A tool's description is cut at 2 KB.", degraded, claudeCodeDocs, in(code),
			toolsThat("description", "cut short", func(t *record.ToolFacts) bool { return t.DescriptionLength > claudeText })},
		{"code.instructions", "The server's instructions are cut at 2 KB.", degraded, claudeCodeDocs, in(code),
			summarised("instructions cut short", func(s *record.CatalogSummary) bool { return s.InstructionsLength > claudeText })},
		{"bedrock.description", "A description, if there is one, is not empty.", blocked, bedrockDocs, in(bedrock), withTrait("description", "empty", record.TraitEmptyDescription)},
		{"codex.schema_size", "A schema over 5,000 bytes loses its descriptions, and then its definitions, depth and unions.", degraded,
			evidence{"openai/codex#31497, openai/codex#27084", "2026-07", sourceCode}, in(codex),
			toolsThat("schema", "cut short", func(t *record.ToolFacts) bool { return t.SchemaBytes > 5000 })},
		{"chatgpt.tool_tokens", "A tool's name, description and schema seem to be held to 5,000 tokens.", degraded, evidence{"directus/mcp#14", "2025-11", weak}, in(chatGPT),
			toolsThat("tool", "over 5,000 tokens", func(t *record.ToolFacts) bool { return t.Tokens > 5000 })},
		{"chatgpt.total_tokens", "All tools together may be held to 16,000 tokens, depending on the plan.", degraded, evidence{"homeassistant-ai/ha-mcp#614", "2026-02", weak}, in(chatGPT),
			summarised("over 16,000 tokens in all", func(s *record.CatalogSummary) bool { return s.Tokens > 16_000 })},

		{"openai.tools", "Chat Completions takes at most 128 tools.", blocked, evidence{"zed-industries/zed#32946, Spshulem/openAGI#53", "2026-08", reported}, in(openAI), toolsOver(128)},
		{"gemini.tools", "A request takes at most 512 tools.", blocked, geminiTypes, in(gemini, geminiAPI), toolsOver(512)},
		{"vscode.tools", "A request takes at most 128 tools.", degraded, evidence{"microsoft/vscode-copilot-chat, configurationService.ts", "2026-03", sourceCode}, in(vscode), toolsOver(128)},
		{"cursor.tools", "It once sent only 40 tools, and later warned past 80. Today's figure is not known.", degraded, evidence{"Snowflake-Labs/mcp#77", "2025-09", weak}, in(cursor), toolsOver(80)},
		{"windsurf.tools", "It takes 100 tools in all.", degraded, zuplo, in(windsurf), toolsOver(100)},
		{"studio.tools", "An agent takes 128 tools.", degraded, zuplo, in(studio), toolsOver(128)},
	}
}
