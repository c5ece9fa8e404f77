package clients

func roo() Client {
	return Client{
		Name: "roo", Title: "Roo Code",
		Configs: []Config{{
			Name: "roo", Files: []string{".roo/mcp.json", "mcp_settings.json"},
			HomeFiles:  []string{"@/*/User/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json"},
			Containers: []string{"mcpServers"}, Types: []string{"stdio", "sse", "streamable-http"}, Untyped: auto, NeedsType: true,
			Variables: EnvPrefixed | WorkspacePaths | Separator, Obeys: DisabledKey, Ignores: EnabledKey, StrictJSON: true, ProjectFiles: []string{".roo/mcp.json"},
			Dialect: &Dialect{Types: hyphened(), HasCwd: true, Variable: "${env:NAME}", Root: "${workspaceFolder}"},
		}},
	}
}
