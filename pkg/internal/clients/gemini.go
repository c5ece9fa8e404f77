package clients

import "mcplumb/pkg/record"

const Gemini record.ClientName = "gemini"

var geminiCLI = Evidence{"google-gemini/gemini-cli 0.56, packages/core/src/tools", "2026-08", sourceCode}

func gemini() Client {
	types := Spellings{stdio: "", http: "", sse: "sse", auto: ""}
	return Client{
		Name: Gemini, Title: "Gemini CLI", Kind: Application, Embeds: TypeScript, LegacyOnly: true,
		Configs: []Config{{
			Name: "gemini", Files: []string{".gemini/settings.json"}, HomeFiles: []string{".gemini/settings.json"},
			ProjectFiles: []string{".gemini/settings.json"}, NeverReads: []string{".gemini/mcp.json", ".gemini/.mcp.json", ".gemini/config.json"},
			NoTrailingComma: true, NoBOM: true, Start: Start{Folder: WorkingFolder, PassesEnvironment: true},
			Loader:     &Loader{FileStopsAll: true, Prefers: "url", Members: map[string]Type{"env": TextMap, "headers": TextMap}},
			Containers: []string{"mcpServers"}, URLKeys: []string{"httpUrl", "url"}, Untyped: auto, Variables: Braced | Bare, Ignores: DisabledKey | EnabledKey,
			Dialect: &Dialect{Types: types, HTTPKey: "httpUrl", HasCwd: true, Variable: "${NAME}", HasDefaults: true},
		}, {
			Name: "gemini-agent", Files: []string{".gemini/agents/*.md"}, HomeFiles: []string{".gemini/agents/*.md"},
			Containers: []string{"mcp_servers", "mcpServers"}, URLKeys: []string{"http_url", "httpUrl", "url"}, Untyped: auto,
			Variables: Braced | Bare, Ignores: DisabledKey | EnabledKey,
		}, {
			Name: "gemini-extension", Manifests: []string{"gemini-extension.json", "qwen-extension.json"}, Required: []string{"name", "version"},
			HomePackages: ".gemini/extensions", Containers: []string{"mcpServers"}, URLKeys: []string{"httpUrl", "url"}, Untyped: auto,
			Variables: Braced | Bare | ExtensionPaths | Separator, Ignores: DisabledKey | EnabledKey,
			Dialect: &Dialect{Types: types, HTTPKey: "httpUrl", HasCwd: true, Variable: "${NAME}", HasDefaults: true, Plugin: true, Root: "${extensionPath}"},
		}},
		SignIn: SignIn{Registers: dynamic, TakesID: true, Sends: geminiSends, Evidence: geminiCLI},
		Limits: []Limit{
			{"gemini.revision", legacyOnly, blocked, geminiCLI, modernOnly()},
			{"gemini.name_characters", "Other characters than letters, digits, _, dots, colons and - become _ in a tool's name.", degraded, geminiCLI, withTrait("name", "with other characters", record.TraitNameSlash, record.TraitNameOther)},
			{"gemini.name_length", "mcp_SERVER_TOOL over 63 characters loses its middle.", degraded, geminiCLI, prefixedNames("cut short", 63, unbounded, around("mcp__"))},
			typescriptRootType(),
			typescriptBooleanSchema(),
			geminiReference(),
			geminiTools(),
		},
	}
}

var geminiSends = []*Metadata{{
	Redirects: []string{"http://localhost:49152/oauth/callback"}, Evidence: Evidence{"@google/gemini-cli 0.72.0", "2026-12", sourceCode},
}}
