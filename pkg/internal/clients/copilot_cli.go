package clients

func copilotCLI() Client {
	return Client{
		Name: "copilot-cli", Title: "Copilot CLI",
		Configs: []Config{{
			Name: "copilot-plugin", Manifests: []string{".github/plugin/plugin.json", ".plugin/plugin.json"}, Required: []string{"name"},
			DefaultServers: []string{".mcp.json", ".github/mcp.json"},
			Containers:     []string{"mcpServers"}, DirectMap: true, Untyped: auto, FallbackUnknown: true, Variables: CommonVariables,
		}, {
			Name: "copilot-agent", Files: []string{".github/agents/**/*.md", "*.agent.md"}, HomeFiles: []string{".copilot/agents/*.md"},
			Containers: []string{"mcp-servers"}, Untyped: auto, FallbackUnknown: true, Variables: Braced | Bare | Mustache | EnvPrefixed | Inputs | CopilotName,
		}},
	}
}
