package clients

import "mcplumb/pkg/record"

const Windsurf record.ClientName = "windsurf"

func windsurf() Client {
	return Client{
		Name: Windsurf, Title: "Windsurf", Kind: Application,
		Configs: []Config{{
			Name: "windsurf", Files: []string{".devin/mcp_config.json", "mcp_config.json"},
			HomeFiles:  []string{".codeium/windsurf/mcp_config.json", ".config/devin/mcp_config.json"},
			Containers: []string{"mcpServers"}, URLKeys: []string{"serverUrl", "url"}, Untyped: auto, Variables: EnvPrefixed | FilePrefixed, Obeys: DisabledKey,
			Start:   Start{Folder: AnyFolder, Desktop: true},
			Dialect: &Dialect{Types: untyped(), URLKey: "serverUrl", Variable: "${env:NAME}", Own: []string{"file"}, Global: true},
		}},
		SignIn: SignIn{Registers: dynamicAtLeast, Evidence: nothingFound},
		Limits: []Limit{
			revisionUnknown(),
			{"windsurf.tools", "It takes 100 tools in all.", degraded, zuplo, toolsOver(100)},
		},
	}
}
