package clients

// neutralConfigs are the formats that belong to no one client. Generic claims the commonest names, so it follows every client's own.
func neutralConfigs() []Config {
	return []Config{{
		Name: "agent-plugin", Required: []string{"name"}, DefaultServers: []string{"mcp.json"}, Containers: []string{"mcpServers"},
		Types: []string{"stdio", "streamable-http", "sse"}, Untyped: auto, NeedsType: true, Variables: PluginRoots,
		Ignores: DisabledKey | EnabledKey, Packaged: true, OnlyKeys: []string{"type", "command", "args", "env", "cwd", "url", "headers"},
		Dialect: &Dialect{
			Preamble: []Member{{"$schema", "https://agent-plugins.org/schemas/1.0.0/mcp.schema.json"}},
			Types:    Spellings{stdio: "stdio", http: "streamable-http"}, HasCwd: true, Plugin: true, Root: "${PLUGIN_ROOT}",
		},
	}, {
		Name: "registry",
	}, {
		Name: "generic", Files: []string{
			".factory/mcp.json", ".amp/settings.json", "amp/settings.json", ".opencode.json",
			"mcp.json", "mcp-config.json", "server.json", "plugin.json", "manifest.json",
		},
		HomeFiles:  []string{".factory/mcp.json", ".config/amp/settings.json"},
		Containers: []string{"mcpServers", "amp.mcpServers", "mcp_servers"}, DirectMap: true,
		URLKeys: []string{"httpUrl", "url", "serverUrl", "uri"}, Untyped: auto, FallbackUnknown: true, Variables: CommonVariables,
		Dialect: &Dialect{Types: optionallyTyped(), HasCwd: true, Variable: "${NAME}", HasDefaults: true},
	}, {
		Name: "list", Untyped: auto, FallbackUnknown: true, Variables: Braced, Obeys: DisabledKey | EnabledKey,
	}}
}
