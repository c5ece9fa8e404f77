package rules

import (
	"testing"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

func TestToolRules(t *testing.T) {
	breaks := func(requirement spec.Requirement, want string) factsCase {
		return factsCase{name: requirement.Name, change: deviates(requirement, "tools/list", "/tools/3/x"), want: want, says: "the tool at index 3"}
	}
	checkFacts(t, healthyRemote, []factsCase{
		breaks(spec.ToolSchemaValid, "fail mcp.tool.schema_invalid"),
		breaks(spec.ToolDialectInvalid, "fail mcp.conformance.schema.dialect_invalid"),
		breaks(spec.ToolDialectUnsupported, "warn mcp.conformance.schema.dialect_unsupported"),
		breaks(spec.ToolArrayItems, "warn mcp.tool.schema_unportable"),
		breaks(spec.ToolNameUnique, "fail mcp.tool.name_invalid"),
		breaks(spec.ToolNameLength, "warn mcp.tool.name_unportable"),
		breaks(spec.ToolHeaderType, "fail mcp.tool.header_invalid"),
		breaks(spec.TaskSupportValue, "fail mcp.conformance.tasks.task_support_invalid"),
		breaks(spec.TaskCapabilityDeclared, "fail mcp.conformance.tasks.capability_mismatch"),
		{name: "a recorded name", want: "warn mcp.tool.name_unportable", says: `the tool "a.b" (index 0)`, change: func(s *record.Server) {
			deviates(spec.ToolNamePunctuation, "tools/list", "/tools/0/name")(s)
			newestEra(s).Deviations[0].ToolName = "a.b"
		}},
	})
}
