package clients

import "mcplumb/pkg/record"

// registryDirectory is the MCP Registry, which is no client and has no verdict.
func registryDirectory() *Directory {
	var (
		rules      = Evidence{"modelcontextprotocol/registry v1.8.21, official-registry-requirements.md", "2026-12", documented}
		validators = Evidence{"modelcontextprotocol/registry v1.8.21, internal/validators", "2026-12", sourceCode}
	)
	return &Directory{
		Name: "registry", Title: "the MCP Registry", Takes: record.SubmissionServerJSON, Input: "a run on its server.json",
		Requirements: []Requirement{
			{"registry.schema", "server.json is valid under the schema that it names", validators,
				without(record.SubmissionInvalid, "Correct that member of server.json.", record.SubmissionOtherSchema)},
			{"registry.description", "The description has at most 100 characters", validators, sizeUpTo(record.SizeDescription, 100, "character")},
			{"registry.size", "server.json has at most 128 KiB in compact form", rules, sizeUpTo(record.SizeCompactBytes, 128<<10, "byte")},
			{"registry.string_size", "Each string in packages and remotes has at most 4,096 bytes", rules, sizeUpTo(record.SizeStringBytes, 4096, "byte")},
			{"registry.remotes", "Each remote is an https URL of a public host", validators, without(record.SubmissionRemoteURL, "List the deployed server's URL.")},
			{"registry.packages", "Packages come from the public registries that it lists", rules,
				without(record.SubmissionOrigin, "Publish the package to a registry that is accepted, and name that one.")},
			{"registry.meta", "_meta holds only the publisher's key", rules,
				without(record.SubmissionForeignMeta, "Move it under io.modelcontextprotocol.registry/publisher-provided.")},
			{"registry.meta_size", "The publisher's _meta has at most 4,096 bytes", rules, sizeUpTo(record.SizeMetaBytes, 4096, "byte")},
			{"registry.ownership", "Each package carries the server's name: as mcpName in npm, or mcp-name: NAME in a README", validators,
				without(record.SubmissionOwnerMark, "Add the name from server.json, and publish the package again.", record.SubmissionOwnerUnseen)},
			{"registry.versions", "The versions in server.json agree with the package's own", validators,
				without(record.SubmissionVersion, "Set them in the step that sets the package's version.", record.SubmissionVersionUnseen)},
			{"registry.published", "Each package is published at that version", validators, byPerson},
			{"registry.namespace", "You own the namespace of the server's name", rules, byPerson},
		},
	}
}
