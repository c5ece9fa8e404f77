package clients

func continueDev() Client {
	return Client{
		Name: "continue", Title: "Continue",
		Configs: []Config{{
			Name: "continue", Files: []string{
				".continue/config.yaml", ".continue/config.json", ".continue/mcpServers/**/*.y*ml", ".continue/mcpServers/**/*.json", ".continue/agents/*.y*ml",
			},
			HomeFiles:  []string{".continue/config.yaml", ".continue/config.json", ".continue/mcpServers/*.y*ml", ".continue/mcpServers/*.json"},
			Containers: []string{"mcpServers", "experimental>modelContextProtocolServers"}, Untyped: auto, Variables: Mustache | Braced, Ignores: DisabledKey | EnabledKey,
			Dialect: &Dialect{
				Extension: ".yaml", Listed: true, Named: true, Preamble: []Member{{"name", "MCP servers"}, {"version", "0.0.1"}, {"schema", "v1"}},
				Types: hyphened(), Headers: []string{"requestOptions", "headers"}, HasCwd: true, Variable: "${{ secrets.NAME }}",
			},
		}},
	}
}
