package rules

import (
	"strings"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

const (
	schemaSpec = legacySpec + "basic/index#json-schema-usage"
	namesSpec  = legacySpec + "server/tools#tool-names"

	toolNameInvalidID ID = "mcp.tool.name_invalid"
)

func toolRules() []Rule {
	rules := []Rule{Rule{
		ID: "mcp.tool.schema_invalid", Severity: fail, Clients: refusedByModels,
		Summary:  "A tool's schema is invalid",
		Why:      "The TypeScript 1.x client lists no tool at all when it cannot compile one outputSchema.",
		Fix:      "Correct the keyword that the pointer names, or declare the dialect in $schema. In a pointer, #N is the Nth member, from 0.",
		Example:  `"type": "int"`,
		Citation: schemaSpec,
	}.withAdjusted("", gradeSchema,
		breach{spec.ToolOutputCompiles, "has an outputSchema with a keyword that clients cannot compile"},
		breach{spec.ToolOutputPattern, "has an outputSchema with a pattern that is invalid in JavaScript's Unicode mode"},
		breach{spec.ToolOutputRef, "has an outputSchema with a $ref that leads to nothing in it"},
		breach{spec.ToolInputRef, "has an inputSchema with a $ref that leads to nothing in it"},
		breach{spec.ToolSchemaValid, "has a schema with an invalid keyword"},
	), Rule{
		ID: "mcp.conformance.schema.dialect_invalid", Severity: warn, Clients: harmless,
		Summary:  "A tool's $schema is not a URI",
		Why:      "Clients cannot tell how to read the schema.",
		Fix:      "Leave $schema out, or give the dialect's full URI.",
		Example:  `"$schema": "draft-07"`,
		Citation: schemaSpec,
	}.withDeviations("", breach{spec.ToolDialectInvalid, "has a $schema that is not an absolute URI"}), Rule{
		ID: "mcp.conformance.schema.dialect_unsupported", Severity: warn, Clients: harmless,
		Summary:  "A tool's schema is in an unknown dialect",
		Why:      "Clients need only support 2020-12. The schema was not checked, and its dialect was not fetched.",
		Fix:      "Use JSON Schema 2020-12.",
		Example:  `"$schema": "https://example.com/my-dialect"`,
		Citation: schemaSpec,
	}.withDeviations("", breach{spec.ToolDialectUnsupported, "has a schema in a dialect other than drafts 4 to 2020-12"}), Rule{
		ID: "mcp.tool.schema_unportable", Severity: warn, Clients: leftToLimits,
		Summary:  "A legal schema that model APIs refuse",
		Why:      "Clients pass it on unchanged, and the model's API rejects the request.",
		Fix:      "Keep to the schemas that every model API takes: small ones, with a plain object at the root.",
		Example:  `{"type": "array"}`,
		Citation: legacySpec + "server/tools#tool",
	}.withDeviations("",
		breach{spec.ToolArrayItems, "has an array without items"},
		breach{spec.ToolRootCombinator, "has oneOf, anyOf or allOf at the root of its inputSchema"},
		breach{spec.ToolRootKeyword, "has not or enum at the root of its inputSchema"},
		breach{spec.ToolArgumentName, "has an argument whose name Anthropic's API refuses"},
		breach{spec.ToolSchemaBounds, "has a schema over 1 MiB or 64 levels, which was not checked"},
	).withFixes(fixes{
		spec.ToolArrayItems:     `Give the array its items. "items": {} allows anything.`,
		spec.ToolRootCombinator: "Move the alternatives under a property, or make their arguments optional and check them in the tool.",
		spec.ToolRootKeyword:    "Remove the keyword from the root, and check that condition in the tool.",
		spec.ToolArgumentName:   "Name the argument with at most 64 letters, digits, _, . and -, such as created_before for created<.",
	}), Rule{
		ID: toolNameInvalidID, Severity: warn, Clients: leftToLimits,
		Summary:  "A tool's name is unusable",
		Why:      "Clients list it, but model APIs refuse the request, or the call reaches the wrong tool.",
		Fix:      "Give each tool its own name of letters, digits, _ and -. Put the readable one in title.",
		Example:  `"name": "search docs"`,
		Citation: namesSpec,
	}.withDeviations("",
		breach{spec.ToolNameCharacters, "has a name that is empty, or has a space or another character that is not allowed"},
		breach{spec.ToolNameUnique, "has a name that is listed twice"},
	).withEffects(effects{spec.ToolNameUnique: refusedByModels.but(blocked, otherClients)}), Rule{
		ID: "mcp.tool.name_unportable", Severity: warn, Clients: leftToLimits,
		Summary:  "A tool's name does not suit every model API",
		Why:      "Some accept only 64 letters, digits, underscores and hyphens.",
		Fix:      "Shorten the name, and use _ in place of dots and slashes.",
		Example:  `"name": "docs.search"`,
		Citation: namesSpec,
	}.withDeviations("",
		breach{spec.ToolNamePunctuation, "has a name with a dot or a slash"},
		breach{spec.ToolNameLength, "has a name over 64 characters"},
	), Rule{
		ID: "mcp.tool.header_invalid", Severity: fail, Clients: unsure.blocks(ts2),
		Summary:  "An x-mcp-header annotation is invalid",
		Why:      "HTTP clients must drop the tool.",
		Fix:      "Use a distinct HTTP token, on a string, integer or boolean property that only properties leads to.",
		Example:  `"x-mcp-header": "My Region"`,
		Citation: modernSpec + "server/tools#x-mcp-header",
	}.withDeviations("",
		breach{spec.ToolHeaderToken, "has an x-mcp-header that is not an HTTP token"},
		breach{spec.ToolHeaderUnique, "uses one x-mcp-header twice"},
		breach{spec.ToolHeaderType, "has an x-mcp-header on a property that is not a string, integer or boolean"},
		breach{spec.ToolHeaderReachable, "has an x-mcp-header that is not reached through properties alone"},
	), Rule{
		ID: "mcp.conformance.tasks.task_support_invalid", Severity: fail, Clients: stopsStrict,
		Summary:  "A tool's taskSupport is invalid",
		Why:      "Clients that validate the list refuse all of it.",
		Fix:      "Use forbidden, optional or required.",
		Example:  `"taskSupport": true`,
		Citation: tasksSpec + "#tool-level-negotiation",
	}.withDeviations("", breach{spec.TaskSupportValue, "has an invalid execution.taskSupport"}), Rule{
		ID: "mcp.conformance.tasks.capability_mismatch", Severity: fail, Clients: stopsAll,
		Summary:  "A tool supports tasks, but the server does not declare them",
		Why:      "Clients may not call it as a task, so a tool that requires one cannot be called at all.",
		Fix:      "Declare tasks.requests.tools.call, or remove taskSupport.",
		Example:  `"taskSupport": "required", and no tasks capability`,
		Citation: tasksSpec + "#capabilities",
	}.withDeviations("",
		breach{spec.TaskCapabilityDeclared, "supports tasks, but tasks.requests.tools.call is not declared"},
		breach{spec.TaskCapabilityUnused, "offers tasks, but tasks.requests.tools.call is not declared, so it is only called plainly"},
	).lowered(info, spec.TaskCapabilityUnused)}
	for i := range rules {
		rules[i].parts = methodPart("tools/list")
	}
	return rules
}

func gradeSchema(d record.Deviation, h *hit) {
	const refFix = "Put what the $ref names in the $defs of this same schema, or write it out in place. Clients load nothing from elsewhere."
	// Gemini CLI does not compile an outputSchema as its SDK would.
	h.clients = harmless.blocks(ts1, ts2).but(degraded, python).spares(clients.Gemini)
	switch d.Requirement {
	case spec.ToolOutputCompiles.Name:
		h.subject = spec.ToolSchemaValid.Name + d.Tool // as stored baselines know it
		h.fix = "Correct the keyword that the pointer names. The TypeScript 1.x client reads every outputSchema as draft 7, whatever it declares."
	case spec.ToolOutputPattern.Name:
		h.subject = spec.ToolSchemaValid.Name + d.Tool
		h.fix = `Write a pattern that new RegExp(pattern, "u") accepts: escape only syntax characters, put a literal - last in its class, and use neither (?i) nor (?P<name>.`
	case spec.ToolOutputRef.Name:
		h.fix = refFix
	case spec.ToolInputRef.Name:
		h.severity, h.clients, h.fix = warn, refusedByModels, refFix
	// An older capture, which has no Found, does not tell whether an outputSchema compiles.
	case spec.ToolSchemaValid.Name:
		if !strings.Contains(d.Pointer, "/outputSchema") {
			h.severity, h.clients = warn, refusedByModels.blocks(clients.ClaudeCode, clients.ClaudeDesktop, clients.ClaudeConnectors,
				clients.OpenAIAPI, clients.GeminiAPI, clients.Bedrock)
			h.why = modelsRefuse
		} else if d.Found != "" {
			h.severity, h.clients = warn, harmless.but(unknown, python, clients.ClaudeCode)
			h.why = "The TypeScript clients compile this outputSchema, but a stricter validator may fail each call."
		}
	}
}
