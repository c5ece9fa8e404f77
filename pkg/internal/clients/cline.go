package clients

func cline() Client {
	return Client{
		Name: "cline", Title: "Cline",
		Configs: []Config{{
			Name: "cline", Files: []string{"cline_mcp_settings.json"},
			HomeFiles:  []string{"@/*/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json", ".cline/data/settings/cline_mcp_settings.json"},
			Containers: []string{"mcpServers"}, Types: []string{"stdio", "sse", "streamableHttp"}, Untyped: sse, Variables: EnvPrefixed,
			Obeys: DisabledKey, Ignores: EnabledKey, Start: Start{Folder: AnyFolder},
			Dialect: &Dialect{Types: Spellings{stdio: "stdio", http: "streamableHttp", sse: "sse"}, HasCwd: true, Variable: "${env:NAME}", Global: true},
		}},
	}
}
