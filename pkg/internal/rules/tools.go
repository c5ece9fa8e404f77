package rules

const (
	schemaSpec = legacySpec + "basic/index#json-schema-usage"
	namesSpec  = legacySpec + "server/tools#tool-names"
)

func toolRules() []Rule {
	rules := []Rule{Rule{
		ID: "mcp.tool.schema_invalid", Severity: fail,
		Summary:  "A tool's schema is invalid in its dialect",
		Why:      "Model APIs refuse the whole request when one tool's schema is invalid.",
		Fix:      "Correct the keyword that the pointer names, or declare the dialect in $schema. In a pointer, #N is the Nth member, from 0.",
		Example:  `"type": "int"`,
		Citation: schemaSpec,
	}.noting("", breach{"tool.schema-valid", "has a schema with an invalid keyword"}), Rule{
		ID: "mcp.conformance.schema.dialect_invalid", Severity: fail,
		Summary:  "A tool's $schema is not a URI",
		Why:      "Clients cannot tell how to read the schema.",
		Fix:      "Leave $schema out, or give the dialect's full URI.",
		Example:  `"$schema": "draft-07"`,
		Citation: schemaSpec,
	}.noting("", breach{"tool.dialect-invalid", "has a $schema that is not an absolute URI"}), Rule{
		ID: "mcp.conformance.schema.dialect_unsupported", Severity: warn,
		Summary:  "A tool's schema is in an unknown dialect",
		Why:      "Clients need only support 2020-12. The schema was not checked, and its dialect was not fetched.",
		Fix:      "Use JSON Schema 2020-12.",
		Example:  `"$schema": "https://example.com/my-dialect"`,
		Citation: schemaSpec,
	}.noting("", breach{"tool.dialect-unsupported", "has a schema in a dialect other than drafts 4 to 2020-12"}), Rule{
		ID: "mcp.tool.schema_unportable", Severity: warn,
		Summary:  "A legal schema that model APIs refuse",
		Why:      "Clients pass it on unchanged, and the model's API rejects the request.",
		Fix:      "Give each array its items, move oneOf, anyOf and allOf below the root, and keep the schema small.",
		Example:  `{"type": "array"}`,
		Citation: legacySpec + "server/tools#tool",
	}.noting("",
		breach{"tool.array-items", "has an array without items"},
		breach{"tool.root-combinator", "has oneOf, anyOf or allOf at the root of its inputSchema"},
		breach{"tool.schema-bounds", "has a schema over 1 MiB or 64 levels, which was not checked"},
	), Rule{
		ID: "mcp.tool.name_invalid", Severity: fail,
		Summary:  "A tool's name is unusable",
		Why:      "Model APIs refuse the request, or the call reaches the wrong tool.",
		Fix:      "Give each tool its own name of letters, digits, _ and -. Put the readable one in title.",
		Example:  `"name": "search docs"`,
		Citation: namesSpec,
	}.noting("",
		breach{"tool.name-characters", "has a name that is empty, or has a space or another character that is not allowed"},
		breach{"tool.name-unique", "has a name that is listed twice"},
	), Rule{
		ID: "mcp.tool.name_unportable", Severity: warn,
		Summary:  "A tool's name does not suit every model API",
		Why:      "Some accept only 64 letters, digits, underscores and hyphens.",
		Fix:      "Shorten the name, and use _ in place of dots and slashes.",
		Example:  `"name": "docs.search"`,
		Citation: namesSpec,
	}.noting("",
		breach{"tool.name-punctuation", "has a name with a dot or a slash"},
		breach{"tool.name-length", "has a name over 64 characters"},
	), Rule{
		ID: "mcp.tool.header_invalid", Severity: fail,
		Summary:  "An x-mcp-header annotation is invalid",
		Why:      "HTTP clients must drop the tool.",
		Fix:      "Use a distinct HTTP token, on a string, integer or boolean property that only properties leads to.",
		Example:  `"x-mcp-header": "My Region"`,
		Citation: modernSpec + "server/tools#x-mcp-header",
	}.noting("",
		breach{"tool.header-token", "has an x-mcp-header that is not an HTTP token"},
		breach{"tool.header-unique", "uses one x-mcp-header twice"},
		breach{"tool.header-type", "has an x-mcp-header on a property that is not a string, integer or boolean"},
		breach{"tool.header-reachable", "has an x-mcp-header that is not reached through properties alone"},
	), Rule{
		ID: "mcp.conformance.tasks.task_support_invalid", Severity: fail,
		Summary:  "A tool's taskSupport is invalid",
		Why:      "Clients that validate the list refuse all of it.",
		Fix:      "Use forbidden, optional or required.",
		Example:  `"taskSupport": true`,
		Citation: tasksSpec + "#tool-level-negotiation",
	}.noting("", breach{"task.support-value", "has an invalid execution.taskSupport"}), Rule{
		ID: "mcp.conformance.tasks.capability_mismatch", Severity: fail,
		Summary:  "A tool supports tasks, but the server does not declare them",
		Why:      "Clients may not call it as a task, so a tool that requires one cannot be called at all.",
		Fix:      "Declare tasks.requests.tools.call, or remove taskSupport.",
		Example:  `"taskSupport": "required", and no tasks capability`,
		Citation: tasksSpec + "#capabilities",
	}.noting("", breach{"task.capability-declared", "supports tasks, but tasks.requests.tools.call is not declared"})}
	for i := range rules {
		rules[i].parts = methodPart("tools/list")
	}
	return rules
}
