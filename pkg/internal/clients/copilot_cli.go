package clients

func copilotCLI() Client {
	return Client{
		Name: "copilot-cli", Title: "Copilot CLI",
		Configs: []Config{{
			Name: "copilot-cli", Files: []string{".github/mcp.json"}, HomeFiles: []string{".copilot/mcp-config.json"},
			ProjectFiles: []string{".mcp.json", ".github/mcp.json"},
			NeverReads:   []string{".copilot/mcp-config.json", ".copilot/mcp.json"},
			Containers:   []string{"mcpServers"}, DirectMap: true, Types: []string{"stdio", "local", "http", "streamable-http", "sse"}, Untyped: auto,
			Variables: Braced | Bare, Obeys: DisabledKey, Ignores: EnabledKey, StrictJSON: true, NoBOM: true,
			Start: Start{Folder: WorkingFolder, PassesEnvironment: true},
			Loader: &Loader{
				RefusesNull: true, Prefers: "command", LenientHome: true, OneProjectFile: true, BareProject: true, TildeInCwd: true,
				Members: map[string]Type{"args": Texts, "env": TextMap, "cwd": Text, "headers": TextMap, "timeout": Number, "tools": Texts},
			},
			Dialect: &Dialect{Types: typed(), HasCwd: true, Variable: "${NAME}", HasDefaults: true},
		}, {
			Name: "copilot-plugin", Manifests: []string{".github/plugin/plugin.json", ".plugin/plugin.json"}, Required: []string{"name"},
			DefaultServers: []string{".mcp.json", ".github/mcp.json"},
			Containers:     []string{"mcpServers"}, DirectMap: true, Untyped: auto, FallbackUnknown: true, Variables: CommonVariables,
		}, {
			Name: "copilot-agent", Files: []string{".github/agents/**/*.md", "*.agent.md"}, HomeFiles: []string{".copilot/agents/*.md"},
			Containers: []string{"mcp-servers"}, Untyped: auto, FallbackUnknown: true, Variables: Braced | Bare | Mustache | EnvPrefixed | Inputs | CopilotName,
		}},
	}
}
