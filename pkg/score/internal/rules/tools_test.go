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
		breaks(spec.ToolSchemaValid, "warn mcp.tool.schema_invalid"),
		breaks(spec.ToolInputRef, "warn mcp.tool.schema_invalid"),
		breaks(spec.ToolOutputRef, "fail mcp.tool.schema_invalid"),
		breaks(spec.ToolNameCharacters, "warn mcp.tool.name_invalid"),
		breaks(spec.TaskCapabilityUnused, "info mcp.conformance.tasks.capability_mismatch"),
		breaks(spec.TextTagCharacters, "fail mcp.catalog.hidden_characters"),
		breaks(spec.TextZeroWidth, "warn mcp.catalog.hidden_characters"),
		breaks(spec.TextConceal, "warn mcp.catalog.suspicious_wording"),
		{name: "an older capture's invalid outputSchema", change: deviates(spec.ToolSchemaValid, "tools/list", "/tools/0/outputSchema/type"), want: "fail mcp.tool.schema_invalid", says: "--record-names"},
		{name: "bare tools", want: "info mcp.tool.description_missing, info mcp.tool.annotations_missing", says: `no description on 1 of 3 tools: "b"`, change: func(s *record.Server) {
			s.Probe.Tools = []record.Tool{{}, {Name: "b", Facts: &record.ToolFacts{Traits: []record.Trait{record.TraitEmptyDescription}}}, {Facts: &record.ToolFacts{Traits: []record.Trait{record.TraitNoHints}}}}
		}},
		breaks(spec.ToolDialectInvalid, "warn mcp.conformance.schema.dialect_invalid"),
		breaks(spec.ToolDialectUnsupported, "warn mcp.conformance.schema.dialect_unsupported"),
		breaks(spec.ToolArrayItems, "warn mcp.tool.schema_unportable"),
		breaks(spec.ToolNameUnique, "warn mcp.tool.name_invalid"),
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
