package clients

import "mcplumb/pkg/record"

const Codex record.ClientName = "codex"

var (
	codexTools   = Evidence{"openai/codex, codex-rs/codex-mcp/src/tools.rs at 00a35b1", "2026-08", sourceCode}
	codexSchemas = Evidence{"openai/codex, codex-rs/tools/src/json_schema.rs at 1048c68", "2026-08", sourceCode}
)

func codex() Client {
	return Client{
		Name: Codex, Title: "Codex", Kind: Application,
		Configs: []Config{{
			Name: "codex", Files: []string{".codex/config.toml", ".codex/agents/*.toml", "codex/config.toml"}, HomeFiles: []string{".codex/config.toml"},
			Containers: []string{"mcp_servers"}, Untyped: http, NoSSE: true, CodexHeaders: true, Obeys: EnabledKey, Ignores: DisabledKey,
			ProjectFiles: []string{".codex/config.toml"}, Reach: UpToRepository, Start: Start{Folder: WorkingFolder},
			NeverReads: []string{".codex/mcp.json", ".codex/config.json", ".codex/config.yaml", ".codex/mcp.toml", "~/.config/codex/config.toml"},
			Loader: &Loader{
				FileStopsAll: true, EntryStopsAll: true, Names: `^[\w.:@/-]+$`,
				Members: map[string]Type{
					"args": Texts, "env": TextMap, "cwd": Text, "http_headers": TextMap, "required": Boolean, "enabled_tools": Texts, "disabled_tools": Texts,
					"scopes": Texts, "startup_timeout_sec": Number, "startup_timeout_ms": Number, "tool_timeout_sec": Number,
				},
				Choices: map[string][]string{"default_tools_approval_mode": {"auto", "prompt", "writes", "approve"}},
			},
			Dialect: &Dialect{Extension: ".toml", Types: Spellings{stdio: "", http: ""}, HasCwd: true, PassKey: "env_vars"},
		}, {
			Name: "codex-plugin", Manifests: []string{".codex-plugin/plugin.json"}, Required: []string{"name", "version", "description"},
			DefaultServers: []string{".mcp.json"}, HomePackages: ".codex/plugins",
			Containers: []string{"mcpServers"}, DirectMap: true,
			Types: []string{"stdio", "http", "streamable_http", "streamable-http", "sse"}, Untyped: http, NoSSE: true, CodexHeaders: true,
			Obeys: EnabledKey, Ignores: DisabledKey, Packaged: true,
			Dialect: &Dialect{Types: Spellings{stdio: "", http: "http"}, HasCwd: true, PassKey: "env_vars", Plugin: true, Root: "."},
		}},
		SignIn: SignIn{Registers: dynamicOrPublicDocument, TakesID: true, Sends: codexSends, Evidence: Evidence{"openai/codex#13200, anomalyco/opencode#47743", "2026-09", reported}},
		Limits: []Limit{
			{"codex.sse", "It speaks stdio and Streamable HTTP, and not HTTP+SSE.", blocked,
				Evidence{"openai/codex, McpServerTransportConfig", "2026-08", sourceCode}, oldSSE()},
			revisionUnknown(),
			{"codex.start", "It waits 30 s for a server to start.", blocked,
				Evidence{"openai/codex, codex-mcp/src/rmcp_client.rs at 02b89ce", "2026-08", sourceCode}, startOver(30)},
			{"codex.start_older", "Some versions wait only 10 s for a server to start.", degraded,
				Evidence{"openai/codex, other versions of rmcp_client.rs", "2026-08", weak}, startOver(10)},
			{"codex.name_characters", rewrittenText, degraded, codexTools, plainNames()},
			{"codex.name_length", "mcp__SERVER__TOOL over 64 bytes is cut, and ends in a hash.", degraded, codexTools, prefixedNames("cut short", 64, unbounded, around("mcp____"))},
			{"codex.keywords", "The model does not see format, pattern or bounds.", degraded, codexSchemas, withKeyword("losing constraints", "format", "pattern", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minLength", "maxLength", "minItems", "maxItems")},
			{"codex.guessed_types", "A schema of true becomes a string, and so do the items of an array that has none.", degraded, codexSchemas, schemas("with a guessed type", record.TraitBooleanProperty, record.TraitNestedBoolean, record.TraitArrayNoItems)},
			{"codex.schema_size", "A schema over 5,000 bytes loses its descriptions, and then its definitions, depth and unions.", degraded,
				Evidence{"openai/codex#31497, openai/codex#27084", "2026-07", sourceCode}, toolsThat("schema", "cut short", func(t *record.ToolFacts) bool { return t.SchemaBytes > 5000 })},
		},
	}
}

var codexSends = []*Metadata{{
	Redirects: []string{"http://127.0.0.1:49152/callback/mcplumb"}, Native: true, AsksOffline: true, TakesIssuerScopes: true,
	Evidence: Evidence{"Codex 0.177.3", "2026-12", run},
}, {
	Redirects: []string{"http://127.0.0.1:49152/callback"}, RegistersNoScope: true, Older: true, Evidence: Evidence{"openai/codex#20503", "2026-12", reported},
}}
