package clients

func kiro() Client {
	return Client{
		Name: "kiro", Title: "Kiro",
		Configs: []Config{{
			Name: "kiro", Files: []string{".kiro/settings/mcp.json", ".kiro/agents/*.json", ".kiro/agents/*.md", ".amazonq/*agents/*.json", ".amazonq/default.json"},
			HomeFiles: []string{".kiro/agents/*.json", ".kiro/settings/mcp.json"}, ProjectFiles: []string{".kiro/settings/mcp.json"},
			Containers: []string{"mcpServers"}, Untyped: auto, FallbackUnknown: true, Variables: CommonVariables, Obeys: DisabledKey,
			Dialect: &Dialect{Types: untyped(), Variable: "${NAME}"},
		}},
	}
}
