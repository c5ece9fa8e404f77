package rules

import "mcplumb/pkg/internal/spec"

const (
	schemaSpec = legacySpec + "basic/index#json-schema-usage"
	namesSpec  = legacySpec + "server/tools#tool-names"

	toolNameInvalidID ID = "mcp.tool.name_invalid"
)

func toolRules() []Rule {
	rules := []Rule{Rule{
		ID: "mcp.tool.schema_invalid", Severity: fail,
		Summary:  "A tool's schema is invalid in its dialect",
		Why:      "Model APIs refuse the whole request when one tool's schema is invalid.",
		Fix:      "Correct the keyword that the pointer names, or declare the dialect in $schema. In a pointer, #N is the Nth member, from 0.",
		Example:  `"type": "int"`,
		Citation: schemaSpec,
	}.withDeviations("", breach{spec.ToolSchemaValid, "has a schema with an invalid keyword"}), Rule{
		ID: "mcp.conformance.schema.dialect_invalid", Severity: fail,
		Summary:  "A tool's $schema is not a URI",
		Why:      "Clients cannot tell how to read the schema.",
		Fix:      "Leave $schema out, or give the dialect's full URI.",
		Example:  `"$schema": "draft-07"`,
		Citation: schemaSpec,
	}.withDeviations("", breach{spec.ToolDialectInvalid, "has a $schema that is not an absolute URI"}), Rule{
		ID: "mcp.conformance.schema.dialect_unsupported", Severity: warn,
		Summary:  "A tool's schema is in an unknown dialect",
		Why:      "Clients need only support 2020-12. The schema was not checked, and its dialect was not fetched.",
		Fix:      "Use JSON Schema 2020-12.",
		Example:  `"$schema": "https://example.com/my-dialect"`,
		Citation: schemaSpec,
	}.withDeviations("", breach{spec.ToolDialectUnsupported, "has a schema in a dialect other than drafts 4 to 2020-12"}), Rule{
		ID: "mcp.tool.schema_unportable", Severity: warn,
		Summary:  "A legal schema that model APIs refuse",
		Why:      "Clients pass it on unchanged, and the model's API rejects the request.",
		Fix:      "Give each array its items, move oneOf, anyOf and allOf below the root, and keep the schema small.",
		Example:  `{"type": "array"}`,
		Citation: legacySpec + "server/tools#tool",
	}.withDeviations("",
		breach{spec.ToolArrayItems, "has an array without items"},
		breach{spec.ToolRootCombinator, "has oneOf, anyOf or allOf at the root of its inputSchema"},
		breach{spec.ToolSchemaBounds, "has a schema over 1 MiB or 64 levels, which was not checked"},
	), Rule{
		ID: toolNameInvalidID, Severity: fail,
		Summary:  "A tool's name is unusable",
		Why:      "Model APIs refuse the request, or the call reaches the wrong tool.",
		Fix:      "Give each tool its own name of letters, digits, _ and -. Put the readable one in title.",
		Example:  `"name": "search docs"`,
		Citation: namesSpec,
	}.withDeviations("",
		breach{spec.ToolNameCharacters, "has a name that is empty, or has a space or another character that is not allowed"},
		breach{spec.ToolNameUnique, "has a name that is listed twice"},
	), Rule{
		ID: "mcp.tool.name_unportable", Severity: warn,
		Summary:  "A tool's name does not suit every model API",
		Why:      "Some accept only 64 letters, digits, underscores and hyphens.",
		Fix:      "Shorten the name, and use _ in place of dots and slashes.",
		Example:  `"name": "docs.search"`,
		Citation: namesSpec,
	}.withDeviations("",
		breach{spec.ToolNamePunctuation, "has a name with a dot or a slash"},
		breach{spec.ToolNameLength, "has a name over 64 characters"},
	), Rule{
		ID: "mcp.tool.header_invalid", Severity: fail,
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
		ID: "mcp.conformance.tasks.task_support_invalid", Severity: fail,
		Summary:  "A tool's taskSupport is invalid",
		Why:      "Clients that validate the list refuse all of it.",
		Fix:      "Use forbidden, optional or required.",
		Example:  `"taskSupport": true`,
		Citation: tasksSpec + "#tool-level-negotiation",
	}.withDeviations("", breach{spec.TaskSupportValue, "has an invalid execution.taskSupport"}), Rule{
		ID: "mcp.conformance.tasks.capability_mismatch", Severity: fail,
		Summary:  "A tool supports tasks, but the server does not declare them",
		Why:      "Clients may not call it as a task, so a tool that requires one cannot be called at all.",
		Fix:      "Declare tasks.requests.tools.call, or remove taskSupport.",
		Example:  `"taskSupport": "required", and no tasks capability`,
		Citation: tasksSpec + "#capabilities",
	}.withDeviations("", breach{spec.TaskCapabilityDeclared, "supports tasks, but tasks.requests.tools.call is not declared"})}
	for i := range rules {
		rules[i].parts = methodPart("tools/list")
	}
	return rules
}
