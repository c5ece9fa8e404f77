package clients

import (
	"path/filepath"
	"strings"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

const Codex record.ClientName = "codex"

func codex() Client {
	recipe := codexRecipe()
	ran := recipe.evidence()
	return Client{
		Name: Codex, Title: "Codex", Kind: Application,
		Run: recipe,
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
		Reacts: codexReacts,
		Limits: []Limit{
			{"codex.sse", "It speaks stdio and Streamable HTTP, and not HTTP+SSE.", blocked, ran, oldSSE()},
			{"codex.revision", "It speaks 2026-07-28 only over stdio.", blocked, ran,
				serverThat("2026-07-28 only", func(s *Server) bool { return s.modernOnly() && s.transport != stdio }).mend(serveLegacy)},
			{"codex.start", "It waits 30 s for a server to start.", blocked, ran, startOver(30)},
			{"codex.empty_cursor", emptyCursorText, blocked, ran, emptyCursor()},
			{"codex.same_name", oneName, blocked, ran, sameNames()},
			{"codex.name_characters", "Other characters than letters, digits and _ become _ in a tool's name.", degraded, ran, plainNames(record.TraitNameDash)},
			{"codex.name_length", "mcp__SERVER__TOOL over 128 bytes is cut, and ends in a hash.", degraded, ran, prefixedNames("cut short", 128, unbounded, around("mcp____"))},
			{"codex.misshapen_schema", "A tool is dropped when a keyword such as required, items or enum has a value of the wrong type.", blocked, ran,
				schemas("with a keyword of the wrong type", record.TraitMisshapen).mend(mendSchema)},
			{"codex.keywords", "The model sees only types, descriptions, enum, properties, items, minItems, unions and references.", degraded, ran,
				withKeywordsBeyond("losing keywords", "enum", "items", "minItems", "additionalProperties", "anyOf", "oneOf", "allOf", "$ref", "$defs", "definitions", "title", "$schema", "$id", "$comment")},
			{"codex.guessed_types", "A schema that is true or false, or has no valid type, is rewritten.", degraded, ran,
				schemas("with a guessed type", record.TraitBooleanProperty, record.TraitNestedBoolean, record.TraitUntyped)},
			{"codex.schema_size", "A schema over 5,000 bytes loses its descriptions, and then its definitions, depth and unions.", degraded, ran,
				toolsThat("schema", "cut short", func(t *record.ToolFacts) bool { return t.SchemaBytes > 5000 })},
			{"codex.result_size", "A result of over 48,000 characters or so loses its middle.", degraded, ran, resultsOver(48_000)},
			{"codex.structured", structuredText, degraded, ran, textBesideStructured()},
			{"codex.passed_on", passedOnText, degraded, ran, passedOn(record.TraitInvalid, record.TraitDanglingRef, record.TraitRootNotObject)},
		},
	}
}

var codexSends = []*Metadata{{
	Redirects: []string{"http://127.0.0.1:49152/callback/mcplumb"}, Native: true, AsksOffline: true, TakesIssuerScopes: true,
	Evidence: Evidence{"Codex 0.177.3", "2026-12", run},
}, {
	Redirects: []string{"http://127.0.0.1:49152/callback"}, RegistersNoScope: true, Older: true, Evidence: Evidence{"openai/codex#20503", "2026-12", reported},
}}

func codexRecipe() *Recipe {
	entry := func(e Entry) Object {
		if e.Transport == stdio {
			return Object{"command": e.Command, "args": e.Args, "env": e.Env, "default_tools_approval_mode": "approve"}
		}
		return Object{"url": e.URL, "default_tools_approval_mode": "approve"}
	}
	return &Recipe{
		Program: "codex", Package: "@openai/codex", Checked: "0.177.3", API: Responses, Prefix: "mcp__SERVER__",
		Launch: func(s Setup) Launch {
			return Launch{
				Args: []string{"exec", "--skip-git-repo-check", "--ephemeral", "--sandbox", "read-only", prompt},
				Env:  map[string]string{"CODEX_HOME": filepath.Join(s.Home, ".codex"), "STAND_IN_KEY": s.Key},
				Files: map[string]Object{".codex/config.toml": {
					// A model that it does not know gets plain function tools. Most others reach them only from JavaScript.
					"model": "stand-in", "model_provider": "stand-in",
					"tool_output_token_limit":    10_000, // as for all its own models
					"model_providers":            Object{"stand-in": Object{"name": "stand-in", "base_url": s.ModelURL, "env_key": "STAND_IN_KEY", "wire_api": "responses"}},
					"cli_auth_credentials_store": "file", "mcp_oauth_credentials_store": "file",
					"check_for_update_on_startup": false, "analytics": Object{"enabled": false}, "web_search": "disabled",
					"features":    Object{"plugins": false, "apps": false, "shell_tool": false, "shell_snapshot": false, "daemon_auto_start": false},
					"mcp_servers": s.each(entry),
				}},
			}
		},
	}
}

func codexReacts(f Fault) record.Fit {
	if f.breaks(spec.RPCVersionMember, spec.RPCResultXorError) || strings.HasSuffix(f.Pointer, "/inputSchema") {
		return blocked
	}
	return rustReacts(f)
}
